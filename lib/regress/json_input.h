/* JSON for the readers: a whole document, or a stream of lines that is parsed on worker threads. */
#ifndef DIAGPIPE_REGRESS_JSON_INPUT_H
#define DIAGPIPE_REGRESS_JSON_INPUT_H

#include "regress/intake.h"

/* Whether the text opens an object, and has an array under the key, which is given in its quotes.
 */
bool json_input_has_array(struct span head, const char *quoted_key);
/* Embed this in the reader's own struct, if it has one, and use CONTAINER_OF. */
struct json_document {
	struct intake *intake;
	/* Is given the members of each object of the source, or of an array of objects. */
	void (*take)(struct json_document *document, struct fields members);
};

/* Reports it if the source is not JSON. */
void json_input_document(struct json_document *document, struct source *source);

/* Embed this in the reader's own struct, and use CONTAINER_OF. Both functions run in order. */
struct json_lines {
	struct intake *intake;
	void (*object)(struct json_lines *lines, struct fields members, struct span line);
	/* A line that is no object and not blank. With `cut`, the input ends in the middle of it.
	 */
	void (*other)(struct json_lines *lines, struct span line, bool cut);
	bool stopped; /* set it to end the reading */

	struct block *block; /* for block_skip */
	struct blocks blocks;
	struct json_batch *batches;
};

void json_input_lines(struct json_lines *lines, struct source *source);

#endif
