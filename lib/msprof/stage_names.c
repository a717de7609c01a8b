#include "msprof/stage_names.h"

#include <stdlib.h>

static const struct {
	const char *table, *columns;
} sources[NAME_TABLES] = {
	{"TaskInfo", STAGE_KEY_COLUMNS " op_name"},
	{"ge_summary", STAGE_KEY_COLUMNS " op_name"},
	{"TaskTrack", STAGE_KEY_COLUMNS " kernel_name|kernelname"},
	{"HostTask", STAGE_KEY_COLUMNS " kernel_name|kernelname"},
};

static void add_name(struct name_table *table, struct stage_key key, struct span name)
{
	if (map_add(&table->keys, MAP_KEY(key)) == table->names.count)
		ARRAY_PUSH(table->names, name);
}

/* A name is also filed without its context, for the tables that have none. */
static void load(struct stage_names *names, size_t source)
{
	struct database *database = stage_find(names->stage, sources[source].table);
	sqlite3_stmt *rows = database ? stage_select(names->stage, database, sources[source].table,
	                                             sources[source].columns)
	                              : NULL;

	names->tables[source].loaded = true;
	while (rows && database_next(database, &rows)) {
		struct stage_key key = stage_key_at(rows, 0);
		const struct span name =
			arena_copy(&names->arena, database_text(rows, STAGE_KEY_WIDTH));

		if (name.len == 0 || task_is_missing(name))
			continue;
		add_name(&names->tables[source], key, name);
		if (key.context_id != TASK_NO_ID) {
			key.context_id = TASK_NO_ID;
			add_name(&names->tables[source], key, name);
		}
	}
}

struct span stage_name_of(struct stage_names *names, struct stage_key key)
{
	struct stage_key whole = key;

	whole.context_id = TASK_NO_ID;
	for (size_t source = 0; source < NAME_TABLES; source++) {
		const struct name_table *table = &names->tables[source];

		if (!table->loaded)
			load(names, source);
		size_t number = map_find(&table->keys, MAP_KEY(key));

		if (number == MAP_NONE)
			number = map_find(&table->keys, MAP_KEY(whole));
		if (number != MAP_NONE)
			return table->names.items[number];
	}
	return SPAN("");
}

void stage_names_free(struct stage_names *names)
{
	for (size_t source = 0; source < NAME_TABLES; source++) {
		map_free(&names->tables[source].keys);
		free(names->tables[source].names.items);
	}
	arena_free(&names->arena);
}
