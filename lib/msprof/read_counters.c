/* The rows of MetricSummary or AivMetricSummary, by task id, for the `aic` and `aiv` reports. */
#include "msprof/readers.h"
#include "msprof/stage_counters.h"
#include "msprof/stage_names.h"

enum {
	TABLE_DECIMALS = 6 /* of the ratios in the vendor's form of this table */
};

struct table_choice {
	const char *table, *prefix;
};

struct counters_reader {
	struct chunk_reader chunks;
	struct counter_table table;
	struct stage_names names;
	sqlite3_stmt *rows;
};

/* The total row has task id -1, so it comes first, and tidying takes its ids away. */
static void fill_chunk(struct chunk_reader *chunks, struct task_chunk *chunk)
{
	struct counters_reader *reader = CONTAINER_OF(chunks, struct counters_reader, chunks);

	while (chunk->tasks.count < CHUNK_TASKS &&
	       database_next(reader->table.database, &reader->rows)) {
		const struct stage_key key = stage_key_at(reader->rows, 0);
		struct task *task = chunk_add_task(chunks, chunk);

		if (key.task_id != TASK_NO_ID) {
			task->stream_id = key.stream_id;
			task->task_id = key.task_id;
			task->batch_id = key.batch_id;
			task->name = stage_name_of(&reader->names, key);
		}
		counter_table_read(&reader->table, reader->rows, chunk);
	}
}

static bool open_table(struct counters_reader *reader, const struct table_choice *choices)
{
	for (; choices->table; choices++)
		if (counter_table_open(&reader->table, reader->names.stage, choices->table,
		                       choices->prefix, &reader->chunks))
			return true;
	return false;
}

static void read_table(struct task_feed *feed, struct profile_file *file,
                       const struct table_choice *choices, const char *lack)
{
	struct stage stage;
	struct counters_reader reader = {.chunks = {.feed = feed, .fill = fill_chunk},
	                                 .names = {&stage}};

	if (!stage_open(&stage, feed->input, file))
		return;
	feed->ratio_decimals = TABLE_DECIMALS;
	if (open_table(&reader, choices)) {
		reader.rows = database_query(reader.table.database,
		                             "SELECT %s FROM %s ORDER BY task_id, rowid",
		                             buf_string(&reader.table.columns), reader.table.name);
		chunk_reader_run(&reader.chunks);
		sqlite3_finalize(reader.rows);
	} else {
		stage_lacks(&stage, feed->input, lack);
	}
	counter_set_free(&reader.chunks.counters);
	counter_table_free(&reader.table);
	stage_names_free(&reader.names);
	stage_close(&stage);
}

void task_aic_read(struct task_feed *feed, struct profile_file *file)
{
	static const struct table_choice choices[] = {
		{"MetricSummary", ""}, {"ai_core_metrics", ""}, {0}};

	read_table(feed, file, choices,
	           "no stage database has counters for each task; profile with "
	           "--aic-mode=task-based and keep device_N/sqlite, or use -r tasks");
}

/* Where the cores are split, one table has the counters of both kinds. */
void task_aiv_read(struct task_feed *feed, struct profile_file *file)
{
	static const struct table_choice choices[] = {{"AivMetricSummary", ""},
	                                              {"MetricSummary", "aiv_"},
	                                              {"ai_core_metrics", "aiv_"},
	                                              {0}};

	read_table(feed, file, choices,
	           "no stage database has counters of vector cores; try -r aic or -r tasks");
}
