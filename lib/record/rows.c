#include "record/rows.h"

#include "io/work.h"

enum {
	JOB_ROWS = 1024
};

struct rows_work {
	struct work work;
	const struct report_rows *rows;
	struct sink *sink;
	size_t count, next;
	size_t firsts[WORK_SLOTS];
};

static bool fetch_rows(struct work *work, size_t slot)
{
	struct rows_work *own = CONTAINER_OF(work, struct rows_work, work);

	own->firsts[slot] = own->next;
	own->next += JOB_ROWS;
	return own->firsts[slot] < own->count;
}

static void write_rows(struct work *work, size_t slot)
{
	const struct rows_work *own = CONTAINER_OF(work, struct rows_work, work);
	struct batch *batch = sink_batch(own->sink, slot);

	for (size_t i = own->firsts[slot]; i < MIN(own->count, own->firsts[slot] + JOB_ROWS); i++) {
		own->rows->write(own->rows, i, batch_record(batch));
		batch_put(batch);
	}
}

static bool commit_rows(struct work *work, size_t slot)
{
	return sink_commit(CONTAINER_OF(work, struct rows_work, work)->sink, slot);
}

bool report_rows_put(const struct report_rows *rows, size_t count, struct sink *sink,
                     unsigned threads)
{
	struct rows_work own = {{fetch_rows, write_rows, commit_rows}, rows, sink, count};

	return work_run(&own.work, threads);
}
