/* The messages of a block that bear on faults, each read into its facts. Runs on the workers. */
#ifndef DIAGPIPE_PLOG_CLUE_H
#define DIAGPIPE_PLOG_CLUE_H

#include "plog/facts.h"
#include "plog/launcher.h"
#include "plog/sieve.h"

/* How a message finds its fault. */
enum clue_type {
	CLUE_NONE,
	/* These say who is speaking. */
	CLUE_BANNER,   /* EZ9999: Inner Error! */
	CLUE_HEAD,     /* EZ9999: [PID: 7] 2025-... */
	CLUE_HERALD,   /* a framework's line before the block, with its pid, device and rank */
	CLUE_FAREWELL, /* the same line, after an exception that had no block */
	CLUE_MEMBER,   /* HCCL's note of the process's rank in a group */
	/* These may open a fault. */
	CLUE_OPENER,    /* Task run failed */
	CLUE_DEVICE,    /* the device's own report, with a serial number: the core line is one */
	CLUE_EXTENSION, /* more of the core line before it */
	CLUE_RESULT,    /* retCode= */
	CLUE_KERNEL,    /* the line that names the task, which ends the first telling */
	CLUE_TASK,      /* any other that has a task's ids, or needs none */
	CLUE_EXCEPTION, /* a framework's own words, outside any block */
	CLUE_API,       /* what a call returned */
	/* These only add to one. */
	CLUE_DETAIL,
	CLUE_ASSERTION,
};

enum {
	CLUE_MAX_TEXTS = 6
};

struct clue {
	enum clue_type type;
	struct nature nature;
	bool stamped;  /* in a plog line, which gave its pid, thread and time */
	bool on_head;  /* the message of a head, whose time is therefore its own */
	bool of_fault; /* a head whose code is one that faults have */
	bool fragment; /* the message's start is missing */
	uint32_t line; /* in the block, from 0 */
	struct launcher launcher;
	int64_t numbers[NUMBER_CLUE_COUNT];
	size_t text_count;
	struct clue_text {
		enum text name;
		struct span text; /* in the block */
	} texts[CLUE_MAX_TEXTS];
};

/* {0} is ready for use, and one that is reused allocates nothing. */
struct clues {
	ARRAY(struct clue) list;
	struct hits hits;
};

/* Replaces the list. `text` is a block's; `unended` says that its last line may be cut. */
void clues_read(struct clues *clues, const struct sieve *sieve, struct span text, bool unended);
void clues_free(struct clues *clues);

/* Empty if the clue has none of that name. */
static inline struct span clue_text(const struct clue *clue, enum text name)
{
	for (size_t i = 0; i < clue->text_count; i++)
		if (clue->texts[i].name == name)
			return clue->texts[i].text;
	return (struct span){0};
}

#endif
