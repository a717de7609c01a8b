/* A stage database's table of counters, a row for each task, in any of its layouts. */
#ifndef DIAGPIPE_MSPROF_STAGE_COUNTERS_H
#define DIAGPIPE_MSPROF_STAGE_COUNTERS_H

#include "msprof/chunk.h"
#include "msprof/stage.h"

/* {0} is no table. */
struct counter_table {
	struct database *database;
	const char *name;
	struct buf columns; /* a SELECT list: STAGE_KEY_COLUMNS, and then the wanted counters */
	ARRAY(uint16_t) counters; /* those, in the reader's set */
};

/*
 * Adds the table's counters whose names begin with `prefix` to the reader's set. False if there is
 * no such table or counter, or the table holds samples and not tasks.
 */
bool counter_table_open(struct counter_table *table, struct stage *stage, const char *name,
                        const char *prefix, struct chunk_reader *reader);
/* Gives the chunk's last task the readings in a row of those columns. */
void counter_table_read(const struct counter_table *table, sqlite3_stmt *row,
                        struct task_chunk *chunk);
void counter_table_free(struct counter_table *table);

#endif
