/* CSV and TSV with a header. Workers turn the rows into fields, which a table then takes in order.
 */
#include <stdlib.h>

#include "record/csv_read.h"
#include "record/json_read.h"
#include "regress/readers.h"
#include "regress/table.h"
#include "regress/table_column.h"

enum cell_kind {
	CELL_TEXT,
	CELL_NUMBER,
	CELL_OBJECT,
};

struct csv_heading {
	struct span name;
	enum cell_kind kind;
};

/* The rows of one block, end to end. */
struct csv_batch {
	struct record all, object;
	struct json_reader *json;
	ARRAY(struct csv_line {
		struct span text;
		size_t size;
	})
	lines;
};

struct csv {
	struct csv_reader reader;
	const struct intake_options *options;
	struct intake *intake;
	struct table *table;
	struct csv_heading *headings;
	bool escaped;  /* it is TSV of our own */
	size_t needed; /* the columns after these hold only messages and remarks */
	struct arena arena;
	struct csv_batch *batches;
};

static bool has_role(const struct csv_reader *reader, enum role role)
{
	for (size_t i = 0; i < reader->names.count; i++)
		if (table_column_meaning(reader->names.items[i]).role == role)
			return true;
	return false;
}

/* Half of what is needed will do, so that the table can say what the other half is. */
static bool is_header(const struct csv_reader *reader)
{
	const struct intake_options *options =
		CONTAINER_OF(reader, const struct csv, reader)->options;

	if (reader->names.count < 2 || span_starts(reader->names.items[0], "# "))
		return false;
	for (size_t i = 0; i < options->keys.count; i++)
		if (csv_column(reader, options->keys.items[i]) != CSV_NO_COLUMN)
			return true;
	for (size_t i = 0; i < options->metrics.count; i++)
		if (csv_column(reader, options->metrics.items[i].name) != CSV_NO_COLUMN)
			return true;
	if (has_role(reader, ROLE_RUNFAILED) || has_role(reader, ROLE_COMPFAILED))
		return true;
	return has_role(reader, ROLE_TEST) &&
	       (has_role(reader, ROLE_STATUS) ||
	        (has_role(reader, ROLE_METRIC) && has_role(reader, ROLE_VALUE)));
}

/* `Test Suite` as test_suite, so that a file pairs with one whose header was retyped. */
static struct span as_key(struct arena *arena, struct span name)
{
	char *key = arena_bytes(arena, name.len);

	for (size_t i = 0; i < name.len; i++) {
		const char c = name.ptr[i];

		key[i] = (char)(is_letter(c) ? c | 0x20 : is_blank(c) ? '_' : c);
	}
	return (struct span){key, name.len};
}

static void name_column(struct csv *csv, struct span name, enum cell_kind kind)
{
	const size_t column = csv_column(&csv->reader, name);

	if (column == CSV_NO_COLUMN)
		return;
	csv->headings[column] = (struct csv_heading){name, kind};
	csv->needed = MAX(csv->needed, column + 1);
}

static void read_header(struct csv *csv)
{
	const struct csv_reader *reader = &csv->reader;
	const bool chosen = csv->options->keys.count || csv->options->metrics.count;

	csv->headings = ARENA_NEW(&csv->arena, struct csv_heading, reader->names.count);
	for (size_t i = 0; i < reader->names.count; i++) {
		const struct span name = as_key(&csv->arena, reader->names.items[i]);
		const enum role role = table_column_meaning(name).role;

		csv->headings[i].name = name;
		if (role != ROLE_MESSAGE && role != ROLE_REMARK)
			csv->needed = i + 1;
		if (role == ROLE_VALUE || role == ROLE_RUNFAILED || role == ROLE_COMPFAILED)
			csv->headings[i].kind = CELL_NUMBER;
		else if (role == ROLE_DIMS || role == ROLE_RUN ||
		         (chosen && (span_is(name, "fields") || span_is(name, "metrics"))))
			csv->headings[i].kind = CELL_OBJECT;
	}
	for (size_t i = 0; i < csv->options->keys.count; i++)
		name_column(csv, csv->options->keys.items[i], CELL_TEXT);
	for (size_t i = 0; i < csv->options->metrics.count; i++)
		name_column(csv, csv->options->metrics.items[i].name, CELL_NUMBER);
	csv->escaped = reader->separator == '\t' && has_role(reader, ROLE_RAW_STATUS);
}

/* Scripts leave out the message of a test that passed, and do not quote one that has commas. */
static bool takes_ragged(const struct csv_reader *reader, struct csv_row *row)
{
	const struct csv *csv = CONTAINER_OF(reader, const struct csv, reader);

	return csv->needed < reader->names.count && csv_cell_count(row) >= csv->needed &&
	       (csv_cell_count(row) < reader->names.count || csv->options->metrics.count == 0);
}

static struct span unescape(struct arena *arena, struct span cell)
{
	char *text = arena_bytes(arena, cell.len);
	size_t length = 0;

	for (size_t i = 0; i < cell.len; i++) {
		char c = cell.ptr[i];

		if (c == '\\' && i + 1 < cell.len) {
			c = cell.ptr[++i];
			c = (char)(c == 't' ? '\t' : c == 'n' ? '\n' : c == 'r' ? '\r' : c);
		}
		text[length++] = c;
	}
	return (struct span){text, length};
}

static bool add_object(struct csv_batch *batch, struct span name, struct span cell)
{
	if (!batch->json)
		batch->json = json_reader_new();
	if (json_read_object(batch->json, cell, &batch->object) != JSON_OK)
		return false;
	const size_t opened = record_open_key(&batch->all, name, VALUE_OBJECT);

	record_add_all(&batch->all, record_fields(&batch->object));
	if (batch->object.arena.used)
		record_own(&batch->all, opened);
	record_close(&batch->all, opened);
	return true;
}

static void parse_row(struct csv_reader *reader, struct block *block, struct csv_row *row)
{
	const struct csv *csv = CONTAINER_OF(reader, struct csv, reader);
	struct csv_batch *batch = &csv->batches[block->slot];
	const size_t first = batch->all.fields.count;

	for (size_t i = 0; i < reader->names.count; i++) {
		const struct csv_heading *heading = &csv->headings[i];
		struct span cell = csv_cell(row, i);

		if (csv->escaped && span_find_byte(cell, '\\'))
			cell = unescape(&batch->all.arena, cell);
		if (heading->kind == CELL_NUMBER && cell.len) {
			const struct span number = csv_number(row, cell);

			/* What could be either of two numbers must not pass for no number. */
			cell = number.len ? number : SPAN("?");
		}
		if (heading->name.len &&
		    (heading->kind != CELL_OBJECT || !add_object(batch, heading->name, cell)))
			ARRAY_PUSH(batch->all.fields,
			           (struct field){heading->name, value_text(cell)});
	}
	ARRAY_PUSH(batch->lines,
	           (struct csv_line){csv_row_text(row), batch->all.fields.count - first});
}

static bool commit(struct csv_reader *reader, struct block *block)
{
	struct csv *csv = CONTAINER_OF(reader, struct csv, reader);
	struct csv_batch *batch = &csv->batches[block->slot];
	const struct field *at = batch->all.fields.items;
	const char *read_to = block->text.ptr;
	const bool skipped = block->skipped.count > 0;
	bool going = true;

	for (size_t i = 0; going && i < batch->lines.count; at += batch->lines.items[i++].size) {
		const struct csv_line *line = &batch->lines.items[i];

		going = table_row(csv->table, (struct fields){at, line->size}, block, line->text);
		if (skipped && csv->intake->revision)
			csv->intake->revision->damaged = true;
		read_to = span_end(line->text);
	}
	if (going && skipped && block->unended &&
	    span_trim(span_between(read_to, span_end(block->text))).len)
		table_cut(csv->table);
	if (block->failed || reader->told_unclosed)
		intake_failed(csv->intake);
	record_clear(&batch->all);
	batch->lines.count = 0;
	return going;
}

static void read_rows(struct csv *csv, struct source *source)
{
	csv->table = table_open(csv->intake);
	csv->batches = NEW(struct csv_batch, WORK_SLOTS);
	read_header(csv);
	csv_read_rows(&csv->reader, source, csv->options->threads);
	table_close(csv->table);
	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		record_free(&csv->batches[slot].all);
		record_free(&csv->batches[slot].object);
		json_reader_free(csv->batches[slot].json);
		free(csv->batches[slot].lines.items);
	}
	free(csv->batches);
	arena_free(&csv->arena);
}

static void read_csv(struct intake *intake, struct source *source)
{
	struct csv csv = {{is_header, parse_row, commit, .takes_ragged = takes_ragged},
	                  intake->options,
	                  intake};

	if (csv_find_header(&csv.reader, source)) {
		read_rows(&csv, source);
	} else {
		message_error(IN_FILE(intake->path),
		              "no header with `test` and `status`, or with --key and --metric");
		intake_failed(intake);
	}
	csv_reader_free(&csv.reader);
}

static bool recognise(struct span head, const struct intake_options *options)
{
	struct csv csv = {{is_header}, options};
	struct source *source = source_of_memory(span_first(head, SOURCE_CHUNK), "");
	const bool found = csv_has_header(&csv.reader, source);

	csv_reader_free(&csv.reader);
	source_close(source);
	return found;
}

const struct reader reader_csv = {"csv", recognise, read_csv, .tabular = true};
