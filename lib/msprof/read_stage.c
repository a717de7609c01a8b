/*
 * The tasks of one device's stage databases, in order of their start. The times, the operators and
 * the counters are three tables without an index, so the last two are indexed here by their keys.
 */
#include <stdlib.h>

#include "msprof/readers.h"
#include "msprof/stage_counters.h"

#define NO_LINK 0 /* links count from 1 */

/* The columns of the query of times, after those of its key. */
enum {
	AT_START = STAGE_KEY_WIDTH,
	AT_DURATION,
};

enum joined_table {
	JOIN_OPERATORS,
	JOIN_COUNTERS,
	JOINS,
};

static const struct {
	enum task_key key;
	const char *column;
} operator_columns[] = {
	{TASK_MODEL_ID, "model_id"},
	{TASK_NAME, "!op_name"},
	{TASK_TYPE, "op_type"},
	{TASK_CORE, "task_type"},
	{TASK_OP_STATE, "op_state"},
	{TASK_BLOCKS, "block_num|block_dim"},
	{TASK_MIX_BLOCKS, "mix_block_num|mix_block_dim"},
	{TASK_HF32_ELIGIBLE, "op_flag"},
	{TASK_INPUT_SHAPES, "input_shapes"},
	{TASK_INPUT_DATA_TYPES, "input_data_types"},
	{TASK_INPUT_FORMATS, "input_formats"},
	{TASK_OUTPUT_SHAPES, "output_shapes"},
	{TASK_OUTPUT_DATA_TYPES, "output_data_types"},
	{TASK_OUTPUT_FORMATS, "output_formats"},
};

struct __attribute__((packed)) link {
	int64_t rowid;
	uint32_t next;
};

/* The rows of each joined table that have one key, first in, first out. */
struct queues {
	uint32_t first[JOINS], last[JOINS];
};

struct stage_reader {
	struct chunk_reader chunks;
	struct stage stage;
	int64_t epoch_offset;
	struct database *times_database, *operators_database, *collectives_database;
	sqlite3_stmt *times, *operator_row, *counter_row, *collectives;
	bool has_time, has_collective; /* those two queries stand on a row that is not yet taken */
	struct counter_table counters;

	struct map keys;
	ARRAY(struct queues) queues; /* numbered as the keys */
	ARRAY(struct link) links;
};

static void index_rows(struct stage_reader *reader, enum joined_table join,
                       struct database *database, const char *table)
{
	sqlite3_stmt *rows =
		stage_select(&reader->stage, database, table, STAGE_KEY_COLUMNS " rowid");

	while (database_next(database, &rows)) {
		const struct stage_key key = stage_key_at(rows, 0);
		const size_t number = map_add(&reader->keys, MAP_KEY(key));
		const uint32_t link = (uint32_t)reader->links.count;

		if (number == reader->queues.count)
			ARRAY_PUSH(reader->queues, (struct queues){0});
		struct queues *queues = &reader->queues.items[number];

		ARRAY_PUSH(reader->links,
		           (struct link){.rowid = database_int(rows, STAGE_KEY_WIDTH)});
		if (queues->first[join] == NO_LINK)
			queues->first[join] = link;
		else
			reader->links.items[queues->last[join]].next = link;
		queues->last[join] = link;
	}
}

/* A graph's operator is described once, however often it runs, so its last row stays. */
static int64_t take_row(const struct stage_reader *reader, struct queues *queues,
                        enum joined_table join)
{
	const struct link link = reader->links.items[queues->first[join]];

	if (link.next != NO_LINK || join == JOIN_COUNTERS)
		queues->first[join] = link.next;
	return link.rowid;
}

static void open_operators(struct stage_reader *reader, const char *table)
{
	struct database *database = reader->operators_database;
	struct buf list = {0};

	for (size_t i = 0; i < COUNT_OF(operator_columns); i++)
		if (reader->chunks.feed->wants & TASK_BIT(operator_columns[i].key))
			database_list_columns(database, &list, table, operator_columns[i].column);
	reader->operator_row = database_query(database, "SELECT %s FROM %s WHERE rowid = ?",
	                                      buf_string(&list), table);
	index_rows(reader, JOIN_OPERATORS, database, table);
	buf_free(&list);
}

static void open_counters(struct stage_reader *reader)
{
	struct counter_table *table = &reader->counters;

	if (!(reader->chunks.feed->wants & (TASK_DERIVED_KEYS | TASK_BIT(TASK_METRICS))) ||
	    (!counter_table_open(table, &reader->stage, "ai_core_metrics", "", &reader->chunks) &&
	     !counter_table_open(table, &reader->stage, "MetricSummary", "", &reader->chunks)))
		return;
	reader->counter_row = database_query(table->database, "SELECT %s FROM %s WHERE rowid = ?",
	                                     buf_string(&table->columns), table->name);
	index_rows(reader, JOIN_COUNTERS, table->database, table->name);
}

/* A collective lasts from the first to the last of its pieces on the main stream. */
static void open_collectives(struct stage_reader *reader)
{
	static const char table[] = "HCCLTaskSingleDevice";
	struct database *database = stage_find(&reader->stage, table);

	if (!database)
		return;
	reader->collectives_database = database;
	reader->collectives = database_query(
		database,
		"SELECT min(timestamp), max(timestamp + duration), op_name, op_type, model_id"
		" FROM %s %s GROUP BY op_name, group_name ORDER BY 1",
		table,
		database_has_column(database, table, SPAN("is_master")) ? "WHERE is_master" : "");
	reader->has_collective = database_next(database, &reader->collectives);
}

/* The summary's tables are copies of the other two, which are there even when it is not. */
static bool open_tables(struct stage_reader *reader)
{
	struct stage *stage = &reader->stage;
	const bool has_summary = stage_find(stage, "task_time") && stage_find(stage, "ge_summary");
	const char *times = has_summary ? "task_time" : "AscendTask";
	const char *operators = has_summary ? "ge_summary" : "TaskInfo";

	reader->times_database = stage_find(stage, times);
	reader->operators_database = stage_find(stage, operators);
	if (!reader->times_database || !reader->operators_database)
		return false;
	ARRAY_PUSH(reader->links, (struct link){0});
	open_operators(reader, operators);
	open_counters(reader);
	open_collectives(reader);
	reader->times = database_select(reader->times_database, times,
	                                STAGE_KEY_COLUMNS " !start_time !duration_time|duration",
	                                "WHERE start_time != -1 ORDER BY start_time, rowid");
	reader->has_time = database_next(reader->times_database, &reader->times);
	return true;
}

/* Times may have fractions of a ns, which the exporter cuts off. */
static int64_t epoch_ns(const struct stage_reader *reader, double device_ns)
{
	return device_ns >= 0 && device_ns <= (double)TASK_LATEST_NS
	               ? (int64_t)device_ns + reader->epoch_offset
	               : TASK_UNKNOWN;
}

static void read_operator(const struct stage_reader *reader, struct task_chunk *chunk,
                          struct task *task)
{
	int at = 0;

	for (size_t i = 0; i < COUNT_OF(operator_columns); i++) {
		const enum task_key key = operator_columns[i].key;

		if (!(reader->chunks.feed->wants & TASK_BIT(key)))
			continue;
		if (task_columns[key].type == COLUMN_INTEGER)
			task_set(task, key,
			         task_id_value(database_int(reader->operator_row, at++)));
		else
			task_set_text(task, key,
			              arena_copy(&chunk->arena,
			                         database_text(reader->operator_row, at++)));
	}
}

/* A row of times with no operator is an event, a copy or the wrapper of a MIX kernel. */
static void add_operator(struct stage_reader *reader, struct task_chunk *chunk)
{
	const struct stage_key key = stage_key_at(reader->times, 0);
	const size_t number = map_find(&reader->keys, MAP_KEY(key));
	struct queues *queues = number == MAP_NONE ? NULL : &reader->queues.items[number];

	if (!queues || queues->first[JOIN_OPERATORS] == NO_LINK ||
	    !database_seek(reader->operators_database, reader->operator_row,
	                   take_row(reader, queues, JOIN_OPERATORS)))
		return;
	struct task *task = chunk_add_task(&reader->chunks, chunk);
	const double start = database_real(reader->times, AT_START);

	task->stream_id = key.stream_id;
	task->task_id = key.task_id;
	read_operator(reader, chunk, task);
	chunk_set_times(task, epoch_ns(reader, start),
	                epoch_ns(reader, start + database_real(reader->times, AT_DURATION)),
	                reader->times_database);
	if (queues->first[JOIN_COUNTERS] != NO_LINK &&
	    database_seek(reader->counters.database, reader->counter_row,
	                  take_row(reader, queues, JOIN_COUNTERS)))
		counter_table_read(&reader->counters, reader->counter_row, chunk);
}

static void add_collective(const struct stage_reader *reader, struct task_chunk *chunk)
{
	sqlite3_stmt *row = reader->collectives;
	struct task *task = chunk_add_task(&reader->chunks, chunk);

	task->name = arena_copy(&chunk->arena, database_text(row, 2));
	task->type = arena_copy(&chunk->arena, database_text(row, 3));
	task->core = SPAN(TASK_COMMUNICATION);
	task->model_id = database_int(row, 4);
	chunk_set_times(task, epoch_ns(reader, database_real(row, 0)),
	                epoch_ns(reader, database_real(row, 1)), reader->collectives_database);
}

static void fill_chunk(struct chunk_reader *chunks, struct task_chunk *chunk)
{
	struct stage_reader *reader = CONTAINER_OF(chunks, struct stage_reader, chunks);

	while (chunk->tasks.count < CHUNK_TASKS && (reader->has_time || reader->has_collective)) {
		if (reader->has_collective &&
		    (!reader->has_time || database_real(reader->collectives, 0) <
		                                  database_real(reader->times, AT_START))) {
			add_collective(reader, chunk);
			reader->has_collective =
				database_next(reader->collectives_database, &reader->collectives);
		} else {
			add_operator(reader, chunk);
			reader->has_time = database_next(reader->times_database, &reader->times);
		}
	}
}

void task_stage_read(struct task_feed *feed, struct profile_file *file)
{
	struct stage_reader reader = {.chunks = {.feed = feed, .fill = fill_chunk},
	                              .epoch_offset = profile_epoch_offset(&feed->input->place)};

	if (stage_open(&reader.stage, feed->input, file) && open_tables(&reader))
		chunk_reader_run(&reader.chunks);
	else
		stage_lacks(&reader.stage, feed->input,
		            "the tasks' times and operators are not both here; give the whole PROF "
		            "folder, or try -r scheduler or -r aic");
	sqlite3_finalize(reader.times);
	sqlite3_finalize(reader.operator_row);
	sqlite3_finalize(reader.counter_row);
	sqlite3_finalize(reader.collectives);
	map_free(&reader.keys);
	free(reader.queues.items);
	free(reader.links.items);
	counter_table_free(&reader.counters);
	counter_set_free(&reader.chunks.counters);
	stage_close(&reader.stage);
}
