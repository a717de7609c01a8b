/* What each column of a per-task CSV file is, under any of the names that it has had. */
#ifndef DIAGPIPE_MSPROF_CSV_HEADER_H
#define DIAGPIPE_MSPROF_CSV_HEADER_H

#include "msprof/counter.h"
#include "record/csv_read.h"

/* {0} is empty. Columns that are not there are CSV_NO_COLUMN. */
struct task_header {
	size_t keys[TASK_KEY_COUNT]; /* the column of each key; `metrics` is a JSON cell of ours */
	size_t wait;
	bool start_lacks_unit;
	bool is_ours;     /* written by ms-metrics, so unknown columns are tags */
	bool is_of_calls; /* a table of the host's API calls, which has similar columns */

	struct counter_set counters;
	ARRAY(size_t) counter_columns; /* numbered as the counters */
	ARRAY(size_t) tag_columns;
};

/* Fills the header from the reader's names. False if they are not those of a table of tasks. */
bool task_header_read(struct task_header *header, const struct csv_reader *csv);
/* Sets a key from a cell. False if it holds something that the key cannot be. */
bool task_header_set(struct task *task, enum task_key key, struct csv_row *row, size_t column);
/* Null if the cell says that there is no number. What is no number fails to convert. */
struct value task_header_number(struct csv_row *row, size_t column);
/* The same as a double, or NAN. */
double task_header_reading(struct csv_row *row, size_t column);
void task_header_free(struct task_header *header);

#endif
