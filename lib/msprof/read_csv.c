/* op_summary and kernel_details CSV of any version, and our own `tasks` as CSV. */
#include <inttypes.h>
#include <stdlib.h>

#include "msprof/csv_header.h"
#include "msprof/readers.h"
#include "record/json_read.h"

enum {
	SPREADSHEET_STEP_NS = 10000, /* of 16 digits of us, a spreadsheet keeps 15 */
	ENOUGH_STARTS = 4,
};

#define SIXTEEN_DIGITS_NS INT64_C(1000000000000000000)

/* What the first rows show of the start times. */
struct start_signs {
	size_t count, rounded, fractions, exponents;
	size_t as_us, as_ns; /* rows whose wait fits the times in that unit */
	double last_start, last_duration;
};

struct csv_slot {
	struct json_reader *json;
	struct record record;
	uint64_t ragged_rows;
};

struct task_csv {
	struct csv_reader csv;
	struct task_header header;
	struct start_signs signs;
	struct task_feed *feed;
	task_keys keys; /* wanted, and there */
	bool start_in_ns;
	ARRAY(size_t) counters; /* those wanted */
	struct csv_slot slots[WORK_SLOTS];
};

static bool is_header(const struct csv_reader *csv)
{
	return task_header_read(&CONTAINER_OF(csv, struct task_csv, csv)->header, csv);
}

static void preview_start(struct csv_reader *csv, struct csv_row *row)
{
	struct task_csv *reader = CONTAINER_OF(csv, struct task_csv, csv);
	struct start_signs *signs = &reader->signs;
	const struct span text = csv_number(row, csv_cell(row, reader->header.keys[TASK_START]));
	const bool has_exponent = span_find_byte(text, 'E') || span_find_byte(text, 'e');
	const bool has_fraction = !has_exponent && span_find_byte(text, '.');
	const double wait = task_header_reading(row, reader->header.wait);
	double start;
	int64_t ns;

	if (!number_parse_real(text, &start))
		return;
	/* A task starts its wait after the end of the one before, and both of those are in us. */
	const double pace = (start - signs->last_start) / (signs->last_duration + wait);

	signs->as_us += signs->count && wait > 0 && fabs(pace - 1) < 0.5;
	signs->as_ns += signs->count && wait > 0 && fabs(pace - 1000) < 500;
	signs->last_start = start;
	signs->last_duration = task_header_reading(row, reader->header.keys[TASK_DURATION]);
	signs->count++;
	signs->fractions += has_fraction;
	signs->exponents += has_exponent;
	signs->rounded += !has_fraction && number_parse_fixed(text, 3, &ns) &&
	                  ns % SPREADSHEET_STEP_NS == 0 &&
	                  (has_exponent || ns >= SIXTEEN_DIGITS_NS);
}

static void judge_starts(struct task_csv *reader, const char *name)
{
	const struct start_signs *signs = &reader->signs;

	if (reader->header.start_lacks_unit)
		reader->start_in_ns = signs->as_us + signs->as_ns ? signs->as_ns > signs->as_us
		                                                  : signs->fractions == 0;
	if (reader->keys & TASK_BIT(TASK_START) && signs->rounded == signs->count &&
	    (signs->exponents || signs->count >= ENOUGH_STARTS)) {
		message_warn(IN_FILE(name),
		             "a spreadsheet has rounded the start times, so they are "
		             "left out; use the file as the profiler wrote it");
		reader->keys &= ~(TASK_BIT(TASK_START) | TASK_BIT(TASK_LAUNCH));
	}
}

static bool read_key(const struct task_csv *reader, struct csv_row *row, enum task_key key,
                     struct task *task)
{
	const size_t column = reader->header.keys[key];
	int64_t ns;

	if (key == TASK_START && reader->start_in_ns &&
	    value_to_fixed(task_header_number(row, column), 0, &ns))
		return task_set(task, key, value_fixed(ns, 3));
	return task_header_set(task, key, row, column);
}

/* Returns why the row cannot be read, or NULL. */
static const char *read_keys(const struct task_csv *reader, struct csv_row *row, struct task *task)
{
	for (task_keys keys = reader->keys; keys; keys &= keys - 1) {
		const enum task_key key = (enum task_key)__builtin_ctz(keys);

		if (!read_key(reader, row, key, task))
			return "a time, an id or a count is not clearly a number";
	}
	return task->duration_ns == TASK_UNKNOWN ? "it has no duration" : NULL;
}

static const char *read_counters(const struct task_csv *reader, struct csv_row *row,
                                 struct task_draft *draft)
{
	for (size_t i = 0; i < reader->counters.count; i++) {
		const size_t index = reader->counters.items[i];
		const struct counter *counter = &reader->header.counters.counters.items[index];
		const size_t column = reader->header.counter_columns.items[index];
		const struct value reading = task_header_number(row, column);

		if (reading.type == VALUE_NULL ||
		    task_feed_count_value(reader->feed, draft, counter, reading))
			continue;
		if (counter->role.measure != ROLE_NONE)
			return "a ratio or a count of cycles is not clearly a number";
		record_add(&draft->metrics, counter->key, value_text(csv_cell(row, column)));
	}
	return NULL;
}

static const char *read_our_cells(struct task_csv *reader, size_t slot, struct csv_row *row,
                                  struct task_draft *draft)
{
	const struct span metrics = csv_cell(row, reader->header.keys[TASK_METRICS]);
	struct csv_slot *own = &reader->slots[slot];

	for (size_t i = 0; i < reader->header.tag_columns.count; i++) {
		const size_t column = reader->header.tag_columns.items[i];

		record_add(&draft->tags, reader->csv.names.items[column],
		           value_text_or_null(csv_cell(row, column)));
	}
	if (metrics.len == 0)
		return NULL;
	if (!own->json)
		own->json = json_reader_new();
	if (json_read_object(own->json, metrics, &own->record) != JSON_OK)
		return "its metrics are not a JSON object";
	task_feed_count_all(reader->feed, draft, record_fields(&own->record));
	return NULL;
}

/*
 * Rows that were joined from runs with other counters have another length. Their own keys are
 * sound if the flag that follows the times and counts is where the header has it.
 */
static bool is_aligned(const struct csv_reader *csv, struct csv_row *row)
{
	const size_t *keys = CONTAINER_OF(csv, const struct task_csv, csv)->header.keys;
	const struct span flag = csv_cell(row, keys[TASK_HF32_ELIGIBLE]);

	return keys[TASK_OUTPUT_FORMATS] < csv_cell_count(row) - 1 &&
	       (span_is(flag, "YES") || span_is(flag, "NO") || task_is_missing(flag));
}

static bool has_other_counters(const struct csv_reader *csv, struct csv_row *row)
{
	for (size_t column = csv->names.count; column < csv_cell_count(row); column++)
		if (task_header_number(row, column).type != VALUE_NULL)
			return true;
	return csv_cell_count(row) < csv->names.count;
}

static void read_row(struct csv_reader *csv, struct block *block, struct csv_row *row)
{
	struct task_csv *reader = CONTAINER_OF(csv, struct task_csv, csv);
	struct task_draft *draft = task_feed_draft(reader->feed, block->slot);
	const char *why = read_keys(reader, row, &draft->task);

	if (!why && has_other_counters(csv, row))
		reader->slots[block->slot].ragged_rows++;
	else if (!why)
		why = read_counters(reader, row, draft);
	if (!why && reader->header.is_ours)
		why = read_our_cells(reader, block->slot, row, draft);
	if (why)
		block_skip(block, csv_row_text(row), why);
	else
		task_feed_put(reader->feed, block->slot);
}

static bool commit_rows(struct csv_reader *csv, struct block *block)
{
	return task_feed_commit(CONTAINER_OF(csv, struct task_csv, csv)->feed, block->slot,
	                        block->paused);
}

static void choose_columns(struct task_csv *reader)
{
	const struct task_header *header = &reader->header;

	for (enum task_key key = 0; key < TASK_METRICS; key++)
		if (header->keys[key] != CSV_NO_COLUMN)
			reader->keys |= reader->feed->wants & TASK_BIT(key);
	for (size_t i = 0; i < header->counters.counters.count; i++)
		if (task_feed_wants(reader->feed, &header->counters.counters.items[i]))
			ARRAY_PUSH(reader->counters, i);
}

static void tell_of_ragged_rows(const struct task_csv *reader, const char *name)
{
	uint64_t count = 0;

	for (size_t slot = 0; slot < WORK_SLOTS; slot++)
		count += reader->slots[slot].ragged_rows;
	if (count)
		message_pass_by(IN_FILE(name),
		                "left out the counters of %" PRIu64
		                " row%s whose length is not the header's; was the file cut, or "
		                "joined from two?",
		                count, count == 1 ? "" : "s");
}

static void free_reader(struct task_csv *reader)
{
	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		json_reader_free(reader->slots[slot].json);
		record_free(&reader->slots[slot].record);
	}
	free(reader->counters.items);
	task_header_free(&reader->header);
	csv_reader_free(&reader->csv);
}

bool task_csv_recognise(struct source *source)
{
	struct task_csv reader = {.csv = {is_header}};
	const bool found = csv_has_header(&reader.csv, source);

	free_reader(&reader);
	return found;
}

void task_csv_read(struct task_feed *feed, struct profile_file *file)
{
	struct task_csv reader = {
		.csv = {is_header, read_row, commit_rows, preview_start, is_aligned}, .feed = feed};

	if (csv_find_header(&reader.csv, file->source) &&
	    task_feed_begin(feed, reader.header.keys[TASK_METRICS] == CSV_NO_COLUMN
	                                  ? &reader.header.counters
	                                  : NULL)) {
		choose_columns(&reader);
		judge_starts(&reader, file->source->name);
		csv_read_rows(&reader.csv, file->source, feed->query->threads);
		tell_of_ragged_rows(&reader, file->source->name);
	}
	free_reader(&reader);
}
