/* The objects in a block of NDJSON, one after another. Keep one for each slot; {0} is ready. */
#ifndef DIAGPIPE_RECORD_JSON_BLOCK_H
#define DIAGPIPE_RECORD_JSON_BLOCK_H

#include "io/blocks.h"
#include "record/json_read.h"

struct json_block {
	struct record record; /* the members of the current object */
	struct span line;     /* which they borrow from */

	struct json_reader *reader;
	struct block *block;
	struct span rest;
	const char *too_deep;
};

void json_block_begin(struct json_block *json, struct block *block);
/* Other lines that are not blank count as skipped. One that is nested too deep ends the block. */
bool json_block_next(struct json_block *json);
/* In the commit: false, after an error, if the block ended that way. */
bool json_block_check(const struct json_block *json);
void json_block_free(struct json_block *json);

#endif
