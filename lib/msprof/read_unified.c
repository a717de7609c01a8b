/*
 * The tasks of a unified database: TASK joined to what describes an operator, and the collectives,
 * in order of their start. TASK's other rows are events, copies, the pieces of collectives and the
 * wrappers of MIX kernels, none of which has such a description.
 */
#include <stdlib.h>

#include "msprof/readers.h"
#include "msprof/unified.h"

/* The first columns of the query. The wanted ones of key_columns follow. */
enum {
	AT_START,
	AT_GLOBAL_ID,
	AT_END,
	AT_DEVICE,
	AT_LAUNCH,
	AT_ASKED, /* when the framework asked for it */
	AT_KEYS,
};

static const struct key_column {
	enum task_key key;
	const char *of_task, *of_operator, *of_collective;
} key_columns[] = {
	{TASK_STREAM_ID, .of_task = "streamId"},
	{TASK_TASK_ID, .of_task = "taskId"},
	{TASK_MODEL_ID, .of_task = "modelId"},
	{TASK_NAME, .of_operator = "!name", .of_collective = "!opName"},
	{TASK_TYPE, .of_operator = "opType", .of_collective = "opType"},
	{TASK_CORE, .of_operator = "taskType"},
	{TASK_OP_STATE, .of_operator = "opState"},
	{TASK_BLOCKS, .of_operator = "blockNum|blockDim"},
	{TASK_MIX_BLOCKS, .of_operator = "mixBlockNum|mixBlockDim"},
	{TASK_HF32_ELIGIBLE, .of_operator = "hf32Eligible"},
	{TASK_INPUT_SHAPES, .of_operator = "inputShapes"},
	{TASK_INPUT_DATA_TYPES, .of_operator = "inputDataTypes"},
	{TASK_INPUT_FORMATS, .of_operator = "inputFormats"},
	{TASK_OUTPUT_SHAPES, .of_operator = "outputShapes"},
	{TASK_OUTPUT_DATA_TYPES, .of_operator = "outputDataTypes"},
	{TASK_OUTPUT_FORMATS, .of_operator = "outputFormats"},
};

#define COLLECTIVES "COMMUNICATION_OP"

/* The second holds the AI CPU tasks that drive collectives. */
static const char *const parts[] = {"COMPUTE_TASK_INFO", "COMMUNICATION_SCHEDULE_TASK_INFO",
                                    COLLECTIVES};

struct unified_reader {
	struct chunk_reader chunks;
	struct database *database;
	struct unified_facts facts;
	struct shelf shelf;
	task_keys keys;
	bool joins_launch, joins_framework;
	sqlite3_stmt *rows;
	size_t chunk_count;
};

/* One part of the query, while it is being made. */
struct select {
	struct buf list, joins;
	const char *timed; /* the table with the times */
};

/* Older databases do not say which device ran a collective, but its pieces in TASK do. */
static void add_device(const struct unified_reader *reader, struct select *select)
{
	struct database *database = reader->database;

	if (database_has_column(database, select->timed, SPAN("deviceId")) ||
	    !database_has_column(database, "TASK", SPAN("deviceId"))) {
		database_list_columns(database, &select->list, select->timed, "deviceId");
		return;
	}
	sqlite3_stmt *rows =
		database_query(database, "SELECT min(deviceId), max(deviceId) FROM TASK");

	while (database_next(database, &rows)) {
		if (database_int(rows, 0) == database_int(rows, 1)) {
			buf_printf(&select->list, ", %lld", (long long)database_int(rows, 0));
			continue;
		}
		buf_add_string(&select->list, ", piece.deviceId");
		buf_add_string(&select->joins,
		               " LEFT JOIN (SELECT connectionId, min(deviceId) AS deviceId FROM "
		               "TASK GROUP BY 1) AS piece"
		               " ON piece.connectionId = " COLLECTIVES ".connectionId");
	}
}

/* PyTorch hands its calls to another thread, which may launch them when the next step has begun. */
static void add_host_times(const struct unified_reader *reader, struct select *select)
{
	const bool linked =
		database_has_column(reader->database, select->timed, SPAN("connectionId"));

	buf_add_string(&select->list,
	               linked && reader->joins_launch ? ", CANN_API.startNs" : ", NULL");
	buf_add_string(&select->list, linked && reader->joins_framework ? ", asked.ns" : ", NULL");
	if (linked && reader->joins_launch)
		buf_printf(&select->joins,
		           " LEFT JOIN CANN_API ON CANN_API.connectionId = %s.connectionId",
		           select->timed);
	if (linked && reader->joins_framework)
		buf_printf(&select->joins,
		           " LEFT JOIN (SELECT link.connectionId, min(call.startNs + 0) AS ns"
		           " FROM PYTORCH_API AS call JOIN CONNECTION_IDS AS link ON link.id = "
		           "call.connectionId GROUP BY 1) AS asked"
		           " ON asked.connectionId = %s.connectionId",
		           select->timed);
}

static void add_keys(const struct unified_reader *reader, struct select *select, const char *part)
{
	const bool is_collective = select->timed == part;

	for (size_t i = 0; i < COUNT_OF(key_columns); i++) {
		const struct key_column *column = &key_columns[i];
		const char *of_part = is_collective ? column->of_collective : column->of_operator;

		if (!(reader->keys & TASK_BIT(column->key)))
			continue;
		if (column->of_task)
			database_list_columns(reader->database, &select->list, select->timed,
			                      column->of_task);
		else if (of_part)
			database_list_columns(reader->database, &select->list, part, of_part);
		else
			buf_add_string(&select->list, ", NULL");
	}
}

static void add_part(const struct unified_reader *reader, struct buf *sql, const char *part,
                     bool ids_only)
{
	const bool is_collective = strcmp(part, COLLECTIVES) == 0;
	struct select select = {.timed = is_collective ? part : "TASK"};

	database_list_columns(reader->database, &select.list, select.timed, "!startNs");
	buf_add_string(&select.list, is_collective ? ", NULL" : ", TASK.globalTaskId");
	if (!is_collective)
		buf_printf(&select.joins, " CROSS JOIN %s ON %s.globalTaskId = TASK.globalTaskId",
		           part, part);
	if (!ids_only) {
		database_list_columns(reader->database, &select.list, select.timed, "!endNs");
		add_device(reader, &select);
		add_host_times(reader, &select);
		add_keys(reader, &select, part);
	}
	buf_printf(sql, "%sSELECT %s FROM %s%s", sql->len ? " UNION ALL " : "",
	           buf_string(&select.list), select.timed, buf_string(&select.joins));
	buf_free(&select.list);
	buf_free(&select.joins);
}

/* The caller frees it. */
static char *make_query(const struct unified_reader *reader, bool ids_only)
{
	struct buf sql = {0};

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (database_has_table(reader->database, parts[i]))
			add_part(reader, &sql, parts[i], ids_only);
	buf_add_string(&sql, " ORDER BY 1, 2");
	return buf_string(&sql);
}

static void read_keys(const struct unified_reader *reader, struct task *task)
{
	int at = AT_KEYS;

	for (size_t i = 0; i < COUNT_OF(key_columns); i++) {
		const enum task_key key = key_columns[i].key;

		if (!(reader->keys & TASK_BIT(key)))
			continue;
		const int64_t cell = database_int(reader->rows, at++);

		if (task_columns[key].type == COLUMN_INTEGER)
			task_set(task, key, task_id_value(cell));
		else if (cell != TASK_UNKNOWN)
			task_set_text(task, key, unified_string(&reader->facts, cell));
	}
}

static void read_task(const struct unified_reader *reader, struct task *task)
{
	sqlite3_stmt *row = reader->rows;
	const int64_t device_id = database_int(row, AT_DEVICE);
	int64_t asked_ns = database_int(row, AT_ASKED);

	read_keys(reader, task);
	if (database_int(row, AT_GLOBAL_ID) == TASK_UNKNOWN)
		task->core = SPAN(TASK_COMMUNICATION);
	chunk_set_times(task, database_int(row, AT_START), database_int(row, AT_END),
	                reader->database);
	task_set(task, TASK_LAUNCH, task_us_value(database_int(row, AT_LAUNCH)));
	if (device_id != TASK_UNKNOWN)
		task->device_id = device_id;
	if (task->rank == TASK_UNKNOWN)
		task->rank = unified_rank(&reader->facts, task->device_id);
	if (asked_ns == TASK_UNKNOWN)
		asked_ns = task->launch_ns == TASK_UNKNOWN ? task->start_ns : task->launch_ns;
	task->step = unified_step(&reader->facts, asked_ns);
}

static void fill_chunk(struct chunk_reader *chunks, struct task_chunk *chunk)
{
	struct unified_reader *reader = CONTAINER_OF(chunks, struct unified_reader, chunks);

	shelf_take(&reader->shelf, reader->chunk_count++, chunk);
	while (!reader->shelf.failed && chunk->tasks.count < CHUNK_TASKS &&
	       database_next(reader->database, &reader->rows))
		read_task(reader, chunk_add_task(chunks, chunk));
}

static void read_counters(struct unified_reader *reader)
{
	struct task_feed *feed = reader->chunks.feed;
	char *task_ids = make_query(reader, true);

	unified_read_counters(&reader->chunks, reader->database, &reader->facts, task_ids,
	                      &reader->shelf);
	if (feed->wants & TASK_BIT(TASK_CUBE_UTILIZATION))
		unified_complete_chip(&reader->facts, reader->database, &feed->chip);
	free(task_ids);
}

void task_unified_read(struct task_feed *feed, struct profile_file *file)
{
	struct database *database = &file->database;
	struct unified_reader reader = {.chunks = {.feed = feed, .fill = fill_chunk},
	                                .database = database,
	                                .keys = feed->wants | TASK_BIT(TASK_TASK_ID)};

	unified_facts_load(&reader.facts, database);
	reader.joins_launch = (feed->wants & TASK_BIT(TASK_LAUNCH) || reader.facts.steps.count) &&
	                      database_has_table(database, "CANN_API");
	reader.joins_framework = reader.facts.steps.count > 1 &&
	                         database_has_table(database, "PYTORCH_API") &&
	                         database_has_table(database, "CONNECTION_IDS");
	if (feed->wants & (TASK_DERIVED_KEYS | TASK_BIT(TASK_METRICS)) &&
	    database_has_table(database, "TASK_PMU_INFO"))
		read_counters(&reader);
	char *query = make_query(&reader, false);

	reader.rows = database_query(database, "%s", query);
	chunk_reader_run(&reader.chunks);
	sqlite3_finalize(reader.rows);
	free(query);
	counter_set_free(&reader.chunks.counters);
	shelf_free(&reader.shelf);
	unified_facts_free(&reader.facts);
}
