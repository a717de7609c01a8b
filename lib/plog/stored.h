/* Reads a block of `faults` records into findings. Runs on the workers. */
#ifndef DIAGPIPE_PLOG_STORED_H
#define DIAGPIPE_PLOG_STORED_H

#include "plog/fault_record.h"
#include "record/json_block.h"

/* {0} is ready for use. The findings last as long as the block. */
struct stored {
	ARRAY(struct finding) findings;
	struct json_block json; /* for json_block_check in the commit */
	struct arena arena;
};

/* Replaces the findings. A line that is no such record is counted as skipped. */
void stored_read(struct stored *stored, struct block *block);
void stored_free(struct stored *stored);

#endif
