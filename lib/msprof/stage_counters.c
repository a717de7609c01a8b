#include "msprof/stage_counters.h"

#include <stdlib.h>

static bool is_counter(struct span name)
{
	static const char *const others[] = {"task_type", "core_type", "ffts_type", "start_time",
	                                     "end_time"};

	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (span_is(name, others[i]))
			return false;
	return !span_ends(name, "_id");
}

/* Before the table got its own file and a column for the kind of core, its times were in ms. */
static enum counter_units units_of(const struct counter_table *table)
{
	const struct span path = span_of(table->database->name);
	const bool is_current =
		database_has_column(table->database, table->name, SPAN("core_type")) ||
		database_has_column(table->database, table->name, SPAN("subtask_id")) ||
		span_find(path, SPAN("_summary.db"));

	return is_current ? COUNTERS_IN_US : COUNTERS_IN_MS;
}

static void add_counter(struct counter_table *table, struct chunk_reader *reader,
                        const char *column, enum counter_units units)
{
	const size_t index = counter_set_add(&reader->counters, span_of(column), units);

	if (index == MAP_NONE ||
	    !task_feed_wants(reader->feed, &reader->counters.counters.items[index]))
		return;
	char *quoted = sqlite3_mprintf(", \"%w\"", column);

	if (!quoted)
		mem_exhausted();
	buf_add_string(&table->columns, quoted);
	ARRAY_PUSH(table->counters, (uint16_t)index);
	sqlite3_free(quoted);
}

bool counter_table_open(struct counter_table *table, struct stage *stage, const char *name,
                        const char *prefix, struct chunk_reader *reader)
{
	struct database *database = stage_find(stage, name);

	if (!database || !database_has_column(database, name, SPAN("task_id")))
		return false;
	counter_table_free(table);
	*table = (struct counter_table){.database = database, .name = name};
	const enum counter_units units = units_of(table);
	sqlite3_stmt *rows = database_query(database, "SELECT * FROM %s", name);

	database_list_columns(database, &table->columns, name, STAGE_KEY_COLUMNS);
	for (int i = 0; rows && i < sqlite3_column_count(rows); i++) {
		const char *column = sqlite3_column_name(rows, i);

		if (column && span_starts(span_of(column), prefix) && is_counter(span_of(column)))
			add_counter(table, reader, column, units);
	}
	sqlite3_finalize(rows);
	return table->counters.count > 0;
}

void counter_table_read(const struct counter_table *table, sqlite3_stmt *row,
                        struct task_chunk *chunk)
{
	const uint16_t task = (uint16_t)(chunk->tasks.count - 1);

	for (size_t i = 0; i < table->counters.count; i++)
		ARRAY_PUSH(chunk->readings,
		           (struct reading){task, table->counters.items[i],
		                            database_real(row, STAGE_KEY_WIDTH + (int)i)});
}

void counter_table_free(struct counter_table *table)
{
	buf_free(&table->columns);
	free(table->counters.items);
}
