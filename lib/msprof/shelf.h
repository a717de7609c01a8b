/*
 * Readings that come in any order, put away for the chunk that will need them. A unified database
 * lists one counter for every task and then the next counter, so a large one goes by way of TMPDIR.
 * {0} is an empty shelf.
 */
#ifndef DIAGPIPE_MSPROF_SHELF_H
#define DIAGPIPE_MSPROF_SHELF_H

#include "msprof/chunk.h"

struct shelf {
	ARRAY(struct shelf_box) boxes; /* one for each chunk */
	size_t held;                   /* readings in memory */
	uint64_t spooled;              /* bytes in the file, which is open unless this is 0 */
	int fd;
	bool failed; /* and reported */
};

/* `place` counts the tasks of all chunks. */
void shelf_put(struct shelf *shelf, size_t place, uint16_t counter, double value);
/* Gives the chunk of that number its readings, in the order in which they were put. */
void shelf_take(struct shelf *shelf, size_t number, struct task_chunk *chunk);
void shelf_free(struct shelf *shelf);

#endif
