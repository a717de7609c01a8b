/*
 * How the readers of databases use several cores. SQLite gives rows to one thread at a time, so
 * that thread only copies them into a chunk; workers then make tasks and records of the chunks.
 */
#ifndef DIAGPIPE_MSPROF_CHUNK_H
#define DIAGPIPE_MSPROF_CHUNK_H

#include "msprof/feed.h"

enum {
	CHUNK_TASKS = 512,
	CHUNK_MOST_COUNTERS = UINT16_MAX,
};

/* Packed, since a large profile has tens of millions. */
struct __attribute__((packed)) reading {
	uint16_t task;    /* its place in the chunk */
	uint16_t counter; /* in the reader's counter_set */
	double value;
};

struct task_chunk {
	ARRAY(struct task) tasks;
	ARRAY(struct reading) readings; /* in any order; a task's first of each counter counts */
	struct arena arena;             /* for the tasks' text */
};

/* Embed this in the reader's own struct, and use CONTAINER_OF. */
struct chunk_reader {
	struct task_feed *feed;
	struct counter_set counters;
	/* Adds up to CHUNK_TASKS tasks, and none only at the end. */
	void (*fill)(struct chunk_reader *reader, struct task_chunk *chunk);
};

/* Tells the feed of the counters, and then feeds it every chunk. */
void chunk_reader_run(struct chunk_reader *reader);
/* Adds a task as task_feed_blank gives it. It may move when the next is added. */
struct task *chunk_add_task(const struct chunk_reader *reader, struct task_chunk *chunk);
/* Sets the times. If they cannot be, reports the row as skipped, and the task is passed by. */
void chunk_set_times(struct task *task, int64_t start_ns, int64_t end_ns,
                     const struct database *database);

#endif
