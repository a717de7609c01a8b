/*
 * Where a report puts its records: record -> --tag -> --jq -> --columns -> format -> output.
 * Reports never print. On one thread:
 *
 *	struct record *record = sink_record(sink);
 *	record_put(record, "count", value_uint(count));
 *	if (!sink_put(sink))
 *		return;
 *
 * On workers (io/work.h, io/blocks.h), fill the slot's batch in the same way, with batch_record
 * and batch_put, and call sink_commit from the commit. What a record borrows need only last until
 * it is put. A record from the sink is for adding to: it cannot be read back.
 */
#ifndef DIAGPIPE_RECORD_SINK_H
#define DIAGPIPE_RECORD_SINK_H

#include "io/output.h"
#include "record/format.h"

struct sink;
struct batch;

/* All of it must outlive the sink. */
struct sink_settings {
	struct output *output;
	const struct format *format;
	struct page page; /* its tool, report and options */
	const char *columns;
	const char *jq;
	struct fields jq_args, tags;
};

/* NULL after an error in the settings. */
struct sink *sink_open(const struct sink_settings *settings);
/* Writes the end of the output, and returns how many records were written. */
uint64_t sink_close(struct sink *sink);

/* An empty record to fill. */
struct record *sink_record(struct sink *sink);
/* False when the run must stop: a write failed, a key has no column, or jq halted. */
bool sink_put(struct sink *sink);
/* Writes all that is held. Call it when the input pauses. False as above. */
bool sink_flush(struct sink *sink);

struct batch *sink_batch(struct sink *sink, size_t slot);
struct record *batch_record(struct batch *batch);
void batch_put(struct batch *batch);
/* Writes the slot's batch and empties it. False as above. */
bool sink_commit(struct sink *sink, size_t slot);

/* The value of a --tag, or NULL. */
const struct field *sink_tag(const struct sink *sink, const char *key);
/* A line for people, shown by the formats that are made for them: the window, a total. */
void sink_note(struct sink *sink, const char *format, ...) PRINTF_LIKE(2, 3);
/* The time that the records speak for, so that a chart's lines run to its end. */
void sink_set_period(struct sink *sink, struct period period);

/* The rest only counts before the first record. What they are given must outlive the run. */

/* Replaces the report's columns, where options or the input decide them. */
void sink_set_columns(struct sink *sink, struct columns columns);
void sink_set_chart(struct sink *sink, const struct chart *chart);
/* Markdown stops after so many rows, and says how many remain. */
void sink_set_row_limit(struct sink *sink, size_t rows);
/*
 * Says that this object has the same keys in every record, so that they become columns: the keys
 * given here, which are copied and may be none, and then those of the first record.
 */
void sink_spread(struct sink *sink, const char *column, const struct span *keys, size_t count);

#endif
