/*
 * A fault while its facts are gathered. It begins as one telling: the run of messages in which a
 * process reports it (join.h). Tellings of one fault are then merged (twins.h). It owns its texts.
 */
#ifndef DIAGPIPE_PLOG_FAULT_H
#define DIAGPIPE_PLOG_FAULT_H

#include <sys/queue.h>

#include "plog/bits.h"
#include "plog/clue.h"

struct fault {
	struct nature nature;
	bool stamped;     /* it comes from plog lines, and not from a console's block */
	bool closed;      /* the line that names its task has come, which ends a telling */
	bool has_result;  /* so has its return code, which follows the last core line */
	bool reported;    /* it is kept only so that its echoes are known as such */
	bool merged;      /* into another, and about to go */
	bool fell_silent; /* on a live input, which is why it is reported */
	enum clue_type last_type;
	int64_t numbers[NUMBER_COUNT];

	uint64_t scope;   /* a hash of the place in which its pid is unique */
	uint64_t speaker; /* a hash of the process or prefix that told it */
	uint64_t order;   /* of its first message, among all faults */
	uint64_t source;  /* the number of the last log that added to it */
	uint64_t line;    /* of its first message, in the last TEXT_LOG that was `first` */
	uint64_t repeats;

	/* Of its last message. */
	uint64_t block, position;
	int64_t thread, last_time, heard_ms;
	LIST_ENTRY(fault) peers; /* the faults of its speaker, the last one added to first */

	struct error_bits bits;
	struct bit_set cores;
	uint32_t texts_held; /* a bit for each enum text */
	struct buf texts;
};

/* One of a fault's texts. It lasts until the fault next changes. */
struct fault_text {
	enum text name;
	int32_t index; /* of a tensor, or of the first argument in the text */
	struct span text;
};

/* Makes an empty fault of `used`, and keeps its memory. NULL gives a new one. */
struct fault *fault_new(struct fault *used);
void fault_free(struct fault *fault);
/* The bytes that it takes. */
size_t fault_size(const struct fault *fault);

void fault_add_clue(struct fault *fault, const struct clue *clue);
/* What is known already stays. */
void fault_add_text(struct fault *fault, struct fault_text text);
/* Says that a log gave a line to the fault. `first` makes it the one that the fault is found in. */
void fault_add_log(struct fault *fault, struct span path, uint64_t line, bool first);
/* Adds all that another telling knows. */
void fault_merge(struct fault *fault, const struct fault *other);

/* Takes the next of its texts from `rest`, which starts as buf_span(&fault->texts). */
bool fault_next_text(struct span *rest, struct fault_text *text);
/* The last text of that name, or an empty one. */
struct span fault_text(const struct fault *fault, enum text name);

/* The sizes in torch_npu's out-of-memory text, which tell one such fault from the next; or none. */
struct span fault_memory_figures(struct span error);

static inline bool fault_has(const struct fault *fault, enum text name)
{
	return fault->texts_held >> name & 1;
}

static inline bool fault_is_firm(const struct fault *fault)
{
	return fault->nature.strength == STRENGTH_FIRM;
}

static inline int64_t time_between(int64_t a, int64_t b)
{
	return a == UNKNOWN || b == UNKNOWN ? 0 : a > b ? a - b : b - a;
}

#endif
