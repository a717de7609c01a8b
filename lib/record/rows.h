/* The records of a report that has all its rows at hand: made on every core, written in order. */
#ifndef DIAGPIPE_RECORD_ROWS_H
#define DIAGPIPE_RECORD_ROWS_H

#include "record/sink.h"

/* Embed this in the struct that holds the rows, and use CONTAINER_OF. */
struct report_rows {
	/* Runs on any thread. */
	void (*write)(const struct report_rows *rows, size_t index, struct record *record);
};

/* False when the run must stop. */
bool report_rows_put(const struct report_rows *rows, size_t count, struct sink *sink,
                     unsigned threads);

#endif
