#include "msprof/op_profile.h"

#include <stdlib.h>

#include "msprof/csv_header.h"

struct op_table {
	struct csv_reader csv;
	struct op_profile *profile;
	size_t block_id, sub_block_id; /* columns; OpBasicInfo has neither */
	ARRAY(size_t) counters;        /* for each column, or MAP_NONE */
};

static size_t column_of(const struct csv_reader *csv, const char *name)
{
	return csv_column(csv, span_of(name));
}

static bool is_header(const struct csv_reader *csv)
{
	return column_of(csv, "sub_block_id") != CSV_NO_COLUMN
	               ? column_of(csv, "block_id") != CSV_NO_COLUMN
	               : column_of(csv, "Current Freq") != CSV_NO_COLUMN &&
	                         column_of(csv, "Op Name") != CSV_NO_COLUMN;
}

bool op_profile_recognise(struct source *source)
{
	struct csv_reader csv = {is_header};
	const bool found = csv_has_header(&csv, source);

	csv_reader_free(&csv);
	return found;
}

/* Its `Op Type` is the kind of core. */
static struct span core_named(struct span kind, struct span name)
{
	if (span_equal_nocase(kind, SPAN("mix")))
		return span_ends(name, "mix_aiv") ? SPAN("MIX_AIV") : SPAN("MIX_AIC");
	if (span_equal_nocase(kind, SPAN("vector")))
		return SPAN("AI_VECTOR_CORE");
	return span_equal_nocase(kind, SPAN("cube")) || span_equal_nocase(kind, SPAN("AI Core"))
	               ? SPAN("AI_CORE")
	               : SPAN("");
}

static bool read_basics(const struct op_table *table, struct csv_row *row)
{
	static const struct {
		enum task_key key;
		const char *heading;
	} numbers[] = {
		{TASK_DURATION, "Task Duration(us)"}, {TASK_DEVICE_ID, "Device Id"},
		{TASK_BLOCKS, "Block Dim"},           {TASK_BLOCKS, "Block Num"},
		{TASK_MIX_BLOCKS, "Mix Block Dim"},   {TASK_MIX_BLOCKS, "Mix Block Num"},
	};
	const struct csv_reader *csv = &table->csv;
	struct op_profile *profile = table->profile;
	struct task *task = &profile->task;

	task->name = arena_copy(&profile->arena, csv_cell(row, column_of(csv, "Op Name")));
	task->core = core_named(csv_cell(row, column_of(csv, "Op Type")), task->name);
	profile->mhz = task_header_reading(row, column_of(csv, "Current Freq"));
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		if (!task_header_set(task, numbers[i].key, row, column_of(csv, numbers[i].heading)))
			return false;
	return true;
}

static struct op_core *core_of(struct op_profile *profile, int64_t block_id,
                               struct span sub_block_id)
{
	const struct span key = arena_printf(&profile->arena, "%lld %.*s", (long long)block_id,
	                                     SPAN_ARG(sub_block_id));
	const size_t number = map_add(&profile->core_keys, key);

	if (number == profile->cores.count)
		ARRAY_PUSH(profile->cores,
		           (struct op_core){block_id, arena_copy(&profile->arena, sub_block_id)});
	return &profile->cores.items[number];
}

static bool read_core(const struct op_table *table, struct csv_row *row)
{
	const struct counter *counters = table->profile->counters.counters.items;
	int64_t block_id;
	bool is_clear = true;

	if (!value_to_int(task_header_number(row, table->block_id), &block_id))
		return false;
	struct op_core *core =
		core_of(table->profile, block_id, csv_cell(row, table->sub_block_id));

	for (size_t column = 0; column < table->counters.count; column++) {
		const size_t counter = table->counters.items[column];
		const struct value cell =
			counter == MAP_NONE ? value_null() : task_header_number(row, column);
		double reading;

		if (cell.type == VALUE_NULL)
			continue;
		while (core->readings.count <= counter)
			ARRAY_PUSH(core->readings, NAN);
		if (value_to_real(cell, &reading))
			core->readings.items[counter] = reading;
		else
			is_clear &= counters[counter].role.measure == ROLE_NONE;
	}
	return is_clear;
}

static void read_row(struct csv_reader *csv, struct block *block, struct csv_row *row)
{
	const struct op_table *table = CONTAINER_OF(csv, struct op_table, csv);

	if (!(table->sub_block_id == CSV_NO_COLUMN ? read_basics(table, row)
	                                           : read_core(table, row)))
		block_skip(block, csv_row_text(row), "a cell is not clearly a number");
}

static bool commit_rows(struct csv_reader *csv, struct block *block)
{
	(void)csv;
	(void)block;
	return true;
}

/* Every table repeats the cores' times and cycles, and the first to come gives them. */
static void read_table(struct op_profile *profile, struct source *source)
{
	struct op_table table = {.csv = {is_header, read_row, commit_rows}, .profile = profile};

	if (csv_find_header(&table.csv, source)) {
		table.block_id = column_of(&table.csv, "block_id");
		table.sub_block_id = column_of(&table.csv, "sub_block_id");
		for (size_t i = 0; table.sub_block_id != CSV_NO_COLUMN && i < table.csv.names.count;
		     i++) {
			const bool is_key = i == table.block_id || i == table.sub_block_id;

			ARRAY_PUSH(table.counters,
			           is_key ? MAP_NONE
			                  : counter_set_add(&profile->counters,
			                                    table.csv.names.items[i],
			                                    COUNTERS_IN_US));
		}
		csv_read_rows(&table.csv, source, 1);
	}
	source_failed(source);
	free(table.counters.items);
	csv_reader_free(&table.csv);
}

static void read_tables(struct op_profile *profile, const char *folder, bool of_pipes)
{
	glob_t found = profile_glob(folder, "*.csv*");

	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];
		const bool is_due =
			span_starts(span_of(strrchr(path, '/')), "/PipeUtilization") == of_pipes;
		struct source *source = is_due ? source_open(path) : NULL;

		if (source)
			read_table(profile, source);
		source_close(source);
	}
	globfree(&found);
}

void op_profile_read(struct op_profile *profile, const struct profile_input *input,
                     struct profile_file *file)
{
	profile->task = task_blank;
	if (file->source) {
		read_table(profile, file->source);
		return;
	}
	/* Each table is of a run of its own, and the times should be those of the pipes' run. */
	read_tables(profile, input->place.folder, true);
	read_tables(profile, input->place.folder, false);
}

void op_profile_free(struct op_profile *profile)
{
	for (size_t i = 0; i < profile->cores.count; i++)
		free(profile->cores.items[i].readings.items);
	free(profile->cores.items);
	counter_set_free(&profile->counters);
	map_free(&profile->core_keys);
	arena_free(&profile->arena);
}
