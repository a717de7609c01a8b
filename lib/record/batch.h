/*
 * The inside of a sink, shared by its two halves: batch.c, which runs on the workers, and sink.c,
 * which runs in order. Nothing else includes this.
 */
#ifndef DIAGPIPE_RECORD_BATCH_H
#define DIAGPIPE_RECORD_BATCH_H

#include "io/work.h"
#include "record/jq_filter.h"
#include "record/layout.h"
#include "record/sink.h"

/* What comes out of --jq. Without it, every item is a record of the report. */
enum item_kind {
	ITEM_RECORD,
	ITEM_RESHAPED,
	ITEM_LINE, /* one field that is no object, to be written as it is */
};

struct item {
	enum item_kind kind;
	size_t size; /* of its fields in `held` */
};

/* A count of failures, and the message of the first. */
struct failures {
	uint64_t count;
	struct buf first;
};

struct batch {
	struct sink *sink;
	struct record record;
	size_t record_start; /* in `text`, if the record is being written there */
	struct jq_filter *filter;

	/*
	 * Items become text at once, if the writer was ready for threads when the batch began.
	 * Otherwise they are held until the commit.
	 */
	struct buf text;
	ARRAY(struct item) items;
	struct record held;
	uint64_t count;

	struct failures jq_errors;
	bool stopped;
	char *stop_reason; /* NULL for jq's `halt` */

	ARRAY(const struct field *) cells;
	struct buf scratch;
};

struct sink {
	struct sink_settings settings;
	struct layout layout;
	bool only_selects; /* no --jq, or one that reshapes nothing */
	bool only_writes;  /* NDJSON of the records as they are */
	struct writer *writer;
	atomic_bool parallel; /* the writer is open, and takes rows from any thread */
	bool stopped;
	uint64_t count;
	struct failures jq_errors;
	struct batch own; /* for sink_put */
	struct batch *batches[WORK_SLOTS];
};

/* Adds the item to the batch's text. The writer must be open, unless the item is a line. */
void batch_render(struct batch *batch, enum item_kind kind, struct fields fields);
/* Forgets a record that was begun and never put. */
void batch_drop_record(struct batch *batch);
void batch_release(struct batch *batch);

#endif
