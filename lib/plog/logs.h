/* Picks the logs out of the inputs, by their content, and hands them to io/blocks.h. */
#ifndef DIAGPIPE_PLOG_LOGS_H
#define DIAGPIPE_PLOG_LOGS_H

#include "io/blocks.h"
#include "plog/inputs.h"
#include "plog/origin.h"

enum content {
	CONTENT_PLOG,    /* it opens with a plog line */
	CONTENT_CONSOLE, /* any other text */
	CONTENT_FAULTS,  /* our own records */
	CONTENT_REPORT,  /* other output of ours, which cannot be read back */
	CONTENT_BINARY,
};

struct log {
	enum content content;
	struct origin origin;
	size_t operand;
};

/* Set the first fields, and leave the rest zero. Embed it, and use CONTAINER_OF. */
struct logs {
	struct blocks blocks; /* logs_run sets next_source */
	struct inputs *inputs;
	const struct host_rule *hosts;

	const struct log *fetched; /* for `opens_record` */
	size_t count;
	struct log open[2 * WORK_SLOTS]; /* more than can be in work at once */
	struct holding {
		bool is_container, looks_like_log, has_news;
	} * operands;
};

/* False if a commit stopped the run. A folder or bundle with no log in it is an error. */
bool logs_run(struct logs *logs, unsigned threads);

static inline const struct log *logs_of(const struct logs *logs, const struct block *block)
{
	return &logs->open[block->source_index % COUNT_OF(logs->open)];
}

/* Says, in a commit, that the block proved its file to be a log. */
static inline void logs_confirm(struct logs *logs, const struct block *block)
{
	logs->operands[logs_of(logs, block)->operand].has_news = true;
}

#endif
