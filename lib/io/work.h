/*
 * Ordered work on threads: the one way in which the tools use more than one core. A job is
 * fetched, processed and committed. Fetches happen one at a time, and so do commits, in the order
 * of the fetches; processing overlaps. A fetch may run at the same time as a commit.
 *
 * A job keeps one slot, a number below WORK_SLOTS, for all three steps. Keep a job's state in an
 * array under that number and reuse it. The first job is committed before the second is fetched,
 * so small inputs start no thread.
 */
#ifndef DIAGPIPE_IO_WORK_H
#define DIAGPIPE_IO_WORK_H

#include <stdbool.h>
#include <stddef.h>

enum {
	WORK_MAX_THREADS = 32,
	WORK_SLOTS = 2 * WORK_MAX_THREADS,
};

/* Embed this in the struct that holds the work's state, and use CONTAINER_OF. */
struct work {
	/* False when there is no job left. */
	bool (*fetch)(struct work *work, size_t slot);
	void (*process)(struct work *work, size_t slot);
	/* False stops the work: jobs that were fetched later are not committed. */
	bool (*commit)(struct work *work, size_t slot);
};

/* Returns when all is committed, or false if a commit stopped the work. */
bool work_run(struct work *work, unsigned threads);

#endif
