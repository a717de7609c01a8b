/*
 * What a reader of one input format is, and what it is given to put its findings in. An intake
 * serves one file. Its functions run in input order, never on a worker, and copy what they keep.
 */
#ifndef DIAGPIPE_REGRESS_INTAKE_H
#define DIAGPIPE_REGRESS_INTAKE_H

#include "io/blocks.h"
#include "regress/revision.h"

struct metric_choice {
	struct span name;
	enum direction better;
	bool has_direction; /* the user gave one */
};

/* A word of a table's status column, and what the user says it means. */
struct status_choice {
	struct span word;
	enum outcome outcome;
};

/* What the command line says about reading. */
struct intake_options {
	const char *format;                   /* --input-format, or NULL */
	ARRAY(struct span) keys;              /* --key */
	ARRAY(struct metric_choice) metrics;  /* --metric */
	ARRAY(struct status_choice) statuses; /* --status */
	bool allow_empty;
	unsigned threads;
};

struct intake {
	struct history *history;
	struct lexicon *lexicon;
	const struct intake_options *options;
	const char *path, *format;
	struct span member; /* its name among the files of one run; empty if it is the only one */
	size_t operand;
	struct span operand_name;

	struct revision *revision; /* NULL until something is put */
	bool failure_list;         /* set by the reader, at any time */
	uint16_t last_words[OUTCOME_COUNT];
};

struct reader {
	const char *name;
	/* Whether the start of a file, without colours and CRs, is in this format. May be NULL. */
	bool (*recognise)(struct span head, const struct intake_options *options);
	void (*read)(struct intake *intake, struct source *source);
	/* The records say which revision and what listing they are of. */
	bool tabular;
	/* May be NULL. Renames tests, once all is read, where runs spell one test in two ways. */
	void (*align)(struct history *history);
	/* May be NULL. Finds a file and an optimisation level in the name of a test. */
	void (*name_parts)(struct span test, struct span *file, struct span *opt);
	/* Its results name their file themselves. */
	bool names_files;
};

/* A result as a reader has it. */
struct finding {
	struct span test;
	uint32_t dims;
	enum outcome outcome;
	struct span word, message;
	bool unlisted_is_pass, failing_child;
};

/* The revision that is being filled: the operand's own, until intake_switch. */
struct revision *intake_revision(struct intake *intake);
/* An empty `rev` is the operand's own revision. */
void intake_switch(struct intake *intake, struct span rev);

void intake_result(struct intake *intake, const struct finding *finding);
/* Gives the last result a message, unless it has one. */
void intake_explain(struct intake *intake, struct span message);
/* NO_ID if --metric leaves it out. */
uint32_t intake_metric(struct intake *intake, struct span name, struct span unit,
                       enum direction better);
/* NO_ID unless --metric names it: for the durations of tests, which are too noisy to gate on. */
uint32_t intake_duration(struct intake *intake, const char *name);
/* Does nothing for NO_ID. A value that is not finite is only counted. */
void intake_sample(struct intake *intake, struct span test, uint32_t dims, uint32_t metric,
                   double value);
void intake_context(struct intake *intake, const char *key, struct span value);
/* Says why the run is not complete. That is an error if the run is compared or stored. */
void intake_cut(struct intake *intake, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same, after an error that has been reported. */
void intake_failed(struct intake *intake);

/* Embed this in the reader's own struct, and use CONTAINER_OF. */
struct line_reader {
	struct intake *intake;
	void (*line)(struct line_reader *reader, struct span line); /* without blanks at its end */
	struct block *block;                                        /* for block_skip */
	struct blocks blocks;
};

void intake_lines(struct line_reader *reader, struct source *source);

/* Whether the input ends in this line of the block, without an LF. */
static inline bool is_unended(const struct block *block, struct span line)
{
	return block->unended &&
	       span_trim_left(span_between(span_end(line), span_end(block->text))).len == 0;
}

/* Counts a line as unreadable; if the input ends in the middle of it, the run was cut off. */
void intake_skip(struct intake *intake, struct block *block, struct span line, const char *why);

/* Whether any line of the text passes the test. */
bool any_line(struct span text, bool (*test)(struct span line));
/* Takes a whole number from the front of the text. */
bool take_count(struct span *text, uint64_t *count);

#endif
