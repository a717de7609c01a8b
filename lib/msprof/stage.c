#include "msprof/stage.h"

#include <stdlib.h>

#include "base/message.h"

static const struct {
	const char *name, *tables[4];
} known_files[STAGE_FILES] = {
	{"ai_core_op_summary", {"task_time", "ge_summary", "ai_core_metrics"}},
	{"ascend_task", {"AscendTask"}},
	{"metric_summary", {"MetricSummary", "AivMetricSummary"}},
	{"memory_copy", {"TsMemcpyCalculation"}},
	{"hccl_single_device", {"HCCLTaskSingleDevice"}},
	{"runtime", {"ReportTask", "HostTask", "MetricSummary", "AivMetricSummary"}},
	{"ge_info", {"TaskInfo"}},
	{"rts_track", {"TaskTrack"}},
};

static const char *table_of(size_t file, size_t index)
{
	return index < COUNT_OF(known_files[file].tables) ? known_files[file].tables[index] : NULL;
}

bool stage_has_file(struct span name)
{
	for (size_t file = 0; file < STAGE_FILES; file++)
		if (span_is(name, known_files[file].name))
			return true;
	return false;
}

bool stage_recognise(struct database *database)
{
	for (size_t file = 0; file < STAGE_FILES; file++)
		for (size_t i = 0; table_of(file, i); i++)
			if (database_has_table(database, table_of(file, i)))
				return true;
	return false;
}

bool stage_open(struct stage *stage, const struct profile_input *input, struct profile_file *file)
{
	*stage = (struct stage){.place = &input->place,
	                        .device_id = input->place.device_id,
	                        .given = file->source ? &file->database : NULL};
	return file->form == FORM_STAGE ||
	       message_error(IN_FILE(file->source ? file->source->name : input->path), "%s",
	                     PLAN_NO_STAGE);
}

/* NULL if there is no such file. The caller frees it. */
static char *path_of(const struct stage *stage, size_t file, size_t folder)
{
	const char *name = known_files[file].name;
	char *below[STAGE_FOLDERS] = {
		mem_printf("device_%lld/sqlite/%s.db", (long long)stage->device_id, name),
		mem_printf("host/sqlite/%s.db", name),
		mem_printf("%s.db", name),
	};
	char *path = profile_existing(folder == STAGE_FOLDERS - 1 ? stage->place->folder
	                                                          : stage->place->prof,
	                              below[folder]);

	for (size_t i = 0; i < STAGE_FOLDERS; i++)
		free(below[i]);
	return path;
}

static struct database *database_at(struct stage *stage, size_t file, size_t folder)
{
	struct stage_file *own = &stage->files[file][folder];
	char *path = own->sought ? NULL : path_of(stage, file, folder);
	struct source *source = path ? source_open(path) : NULL;

	own->sought = true;
	if (source)
		database_open(&own->database, source, path);
	else if (path)
		own->database.failed = true;
	source_close(source);
	free(path);
	return &own->database;
}

static struct database *find_in(struct stage *stage, size_t file, const char *table)
{
	for (size_t folder = 0; folder < STAGE_FOLDERS; folder++) {
		struct database *database = database_at(stage, file, folder);

		if (database->handle && database_has_table(database, table))
			return database;
		if (database->failed)
			break;
	}
	return NULL;
}

struct database *stage_find(struct stage *stage, const char *table)
{
	struct database *found = NULL;

	if (stage->given)
		return database_has_table(stage->given, table) ? stage->given : NULL;
	for (size_t file = 0; file < STAGE_FILES; file++)
		for (size_t i = 0; !found && table_of(file, i); i++)
			if (strcmp(table, table_of(file, i)) == 0)
				found = find_in(stage, file, table);
	return found;
}

sqlite3_stmt *stage_select(const struct stage *stage, struct database *database, const char *table,
                           const char *columns)
{
	const bool narrows = stage->device_id != TASK_UNKNOWN &&
	                     database_has_column(database, table, SPAN("device_id"));
	char *clauses =
		narrows ? mem_printf("WHERE device_id = %lld", (long long)stage->device_id) : NULL;
	sqlite3_stmt *rows = database_select(database, table, columns, narrows ? clauses : "");

	free(clauses);
	return rows;
}

void stage_lacks(const struct stage *stage, const struct profile_input *input, const char *what)
{
	bool failed = stage->given && stage->given->failed;

	for (size_t file = 0; file < STAGE_FILES; file++)
		for (size_t folder = 0; folder < STAGE_FOLDERS; folder++)
			failed |= stage->files[file][folder].database.failed;
	if (!failed)
		message_error(IN_FILE(stage->given ? stage->given->name : input->place.shown), "%s",
		              what);
}

void stage_close(struct stage *stage)
{
	for (size_t file = 0; file < STAGE_FILES; file++)
		for (size_t folder = 0; folder < STAGE_FOLDERS; folder++)
			database_close(&stage->files[file][folder].database);
}

struct stage_key stage_key_at(sqlite3_stmt *row, int first_column)
{
	const int64_t batch_id = database_int(row, first_column + 2),
		      context_id = database_int(row, first_column + 3);

	return (struct stage_key){
		.stream_id = (uint32_t)database_int(row, first_column),
		.task_id = (uint32_t)database_int(row, first_column + 1),
		.batch_id = batch_id == TASK_UNKNOWN ? 0 : (uint32_t)batch_id,
		.context_id = context_id == TASK_UNKNOWN ? TASK_NO_ID : (uint32_t)context_id,
	};
}
