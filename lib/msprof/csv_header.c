#include "msprof/csv_header.h"

#include <stdlib.h>

/* In snake_case, beside each key's own name. */
static const char *const other_names[TASK_KEY_COUNT] = {
	[TASK_RANK] = "rank_id",
	[TASK_STEP] = "step_id infer_id",
	[TASK_NAME] = "op_name",
	[TASK_TYPE] = "op_type",
	[TASK_CORE] = "task_type accelerator_core",
	[TASK_START] = "task_start_time_us start_time_us task_start_time start_time",
	[TASK_DURATION] = "task_duration_us",
	[TASK_BLOCKS] = "block_dim block_num",
	[TASK_MIX_BLOCKS] = "mix_block_dim mix_block_num",
};

#define WAIT_NAMES "task_wait_time_us wait_time_us"
#define NO_COUNTER_NAMES "context_id model_name batch_id"

static bool is_among(struct span name, const char *names)
{
	struct span rest = span_of(names ? names : ""), word;

	while (span_next_word(&rest, &word))
		if (span_equal(word, name))
			return true;
	return false;
}

static enum task_key key_of(struct span name)
{
	for (enum task_key key = 0; key < TASK_KEY_COUNT; key++)
		if (span_is(name, task_columns[key].name) || is_among(name, other_names[key]))
			return key;
	return TASK_KEY_COUNT;
}

static void add_column(struct task_header *header, size_t column, struct span heading,
                       struct span name)
{
	const bool is_metric = span_take(&heading, "metrics.");
	const enum task_key key = is_metric ? TASK_KEY_COUNT : key_of(name);

	header->is_of_calls |= span_is(name, "thread_id");
	if (key != TASK_KEY_COUNT && header->keys[key] == CSV_NO_COLUMN) {
		header->keys[key] = column;
		header->start_lacks_unit |= key == TASK_START && span_ends(name, "time");
	} else if (header->is_ours && !is_metric) {
		if (key == TASK_KEY_COUNT && heading.len)
			ARRAY_PUSH(header->tag_columns, column);
	} else if (is_among(name, WAIT_NAMES)) {
		header->wait = column;
	} else if (key == TASK_KEY_COUNT && !is_among(name, NO_COUNTER_NAMES) &&
	           counter_set_add(&header->counters, heading, COUNTERS_IN_US) != MAP_NONE) {
		ARRAY_PUSH(header->counter_columns, column);
	}
}

bool task_header_read(struct task_header *header, const struct csv_reader *csv)
{
	const size_t *keys = header->keys;
	struct buf name = {0};

	task_header_free(header);
	header->wait = CSV_NO_COLUMN;
	for (enum task_key key = 0; key < TASK_KEY_COUNT; key++)
		header->keys[key] = CSV_NO_COLUMN;
	header->is_ours = csv_column(csv, SPAN("duration_us")) != CSV_NO_COLUMN;
	for (size_t i = 0; i < csv->names.count; i++) {
		name.len = 0;
		counter_add_snake_case(&name, csv->names.items[i]);
		add_column(header, i, csv->names.items[i], buf_span(&name));
	}
	buf_free(&name);
	if (keys[TASK_DURATION] == CSV_NO_COLUMN ||
	    (keys[TASK_NAME] == CSV_NO_COLUMN && keys[TASK_TYPE] == CSV_NO_COLUMN))
		return false;
	return header->is_ours || keys[TASK_CORE] != CSV_NO_COLUMN ||
	       (!header->is_of_calls &&
	        (keys[TASK_START] != CSV_NO_COLUMN || keys[TASK_TYPE] != CSV_NO_COLUMN));
}

void task_header_free(struct task_header *header)
{
	counter_set_free(&header->counters);
	free(header->counter_columns.items);
	free(header->tag_columns.items);
	*header = (struct task_header){0};
}

static bool is_absent(struct span cell)
{
	return cell.len == 0 || (!is_digit(cell.ptr[0]) &&
	                         (task_is_missing(cell) || span_equal_nocase(cell, SPAN("NA")) ||
	                          span_equal_nocase(cell, SPAN("nan")) || span_is(cell, "-")));
}

struct value task_header_number(struct csv_row *row, size_t column)
{
	struct value number;

	if (csv_plain_number(row, column, &number))
		return number;
	const struct span cell = span_trim(csv_cell(row, column));

	return is_absent(cell) ? value_null() : value_digits(csv_number(row, cell));
}

bool task_header_set(struct task *task, enum task_key key, struct csv_row *row, size_t column)
{
	const enum column_type type = task_columns[key].type;

	if (type != COLUMN_STRING && type != COLUMN_BOOLEAN)
		return task_set(task, key, task_header_number(row, column));
	task_set_text(task, key, csv_cell(row, column));
	return true;
}

double task_header_reading(struct csv_row *row, size_t column)
{
	double reading;

	return value_to_real(task_header_number(row, column), &reading) ? reading : NAN;
}
