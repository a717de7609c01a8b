/* Reads a block of `faults` records into findings. Runs on the workers. */
#ifndef DIAGPIPE_PLOG_STORED_H
#define DIAGPIPE_PLOG_STORED_H

#include "io/blocks.h"
#include "plog/fault_record.h"
#include "record/json_read.h"

/* {0} is ready for use. The findings last as long as the block. */
struct stored {
	ARRAY(struct finding) findings;
	const char *too_deep; /* the first line that is nested past the limit, or NULL */

	struct json_reader *reader;
	struct record line;
	struct arena arena;
};

/* Replaces the findings. A line that is no such record is counted as skipped. */
void stored_read(struct stored *stored, struct block *block);
/* In the commit: reports a line that was nested too deep. */
void stored_check(const struct stored *stored, const struct block *block);
void stored_free(struct stored *stored);

#endif
