/* Anybody's JSON records: one to a line, which is our stored form too, or indented, or in an array.
 */
#include "record/json_read.h"
#include "regress/json_input.h"
#include "regress/readers.h"
#include "regress/table.h"

#define RUN_OPENING "{\"run\":{"

struct ndjson {
	struct json_lines lines;
	struct table *table;
};

static void read_object(struct json_lines *lines, struct fields members, struct span line)
{
	struct table *table = CONTAINER_OF(lines, struct ndjson, lines)->table;

	lines->stopped = !table_row(table, members, lines->block, line);
}

static bool read_part(struct json_lines *lines, struct span part)
{
	struct json_reader *reader = json_reader_new();
	struct record record = {0};
	const bool sound = json_read_object(reader, part, &record) == JSON_OK;

	if (sound && !lines->stopped)
		read_object(lines, record_fields(&record), part);
	json_reader_free(reader);
	record_free(&record);
	return sound;
}

/* After an append that was cut, the next one goes on in the same line. */
static bool read_joined(struct json_lines *lines, struct span line)
{
	const char *last = NULL, *next;

	for (struct span rest = span_after(line, 1); (next = span_find(rest, SPAN(RUN_OPENING)));) {
		last = next;
		rest = span_between(next + 1, span_end(line));
	}
	if (!last)
		return false;
	read_part(lines, span_between(line.ptr, last));
	return read_part(lines, span_between(last, span_end(line)));
}

static void read_other(struct json_lines *lines, struct span line, bool cut)
{
	if (read_joined(lines, line))
		return;
	if (cut) {
		table_cut(CONTAINER_OF(lines, struct ndjson, lines)->table);
		return;
	}
	if (lines->intake->revision)
		lines->intake->revision->damaged = true;
	block_skip(lines->block, line, "not a JSON object");
}

static void read_lines(struct intake *intake, struct source *source)
{
	struct ndjson ndjson = {{intake, read_object, read_other}, table_open(intake)};

	json_input_lines(&ndjson.lines, source);
	table_close(ndjson.table);
}

static bool is_object(struct span line)
{
	return span_starts(line, "{") && span_ends(line, "}");
}

static bool recognise_lines(struct span head, const struct intake_options *options)
{
	(void)options;
	head = span_trim_left(head);
	return span_starts(head, "{") &&
	       (any_line(head, is_object) ||
	        (span_starts(head, "{\"") && !span_find_byte(head, '\n')));
}

const struct reader reader_ndjson = {"ndjson", recognise_lines, read_lines, .tabular = true};

static bool is_result(struct span line)
{
	return is_object(line) && span_find(line, SPAN("\"test\":"));
}

static bool recognise_in_log(struct span head, const struct intake_options *options)
{
	(void)options;
	return any_line(head, is_result);
}

/* Records after other lines, which no other format has claimed. */
const struct reader reader_ndjson_in_log = {"ndjson", recognise_in_log, read_lines,
                                            .tabular = true};

struct json {
	struct json_document document;
	struct table *table;
	bool stopped;
};

static void read_item(struct json_document *document, struct fields members)
{
	struct json *json = CONTAINER_OF(document, struct json, document);

	if (!json->stopped && members.size)
		json->stopped = !table_row(json->table, members, NULL, SPAN(""));
}

static void read_document(struct intake *intake, struct source *source)
{
	struct json json = {{intake, read_item}, table_open(intake)};

	json_input_document(&json.document, source);
	table_close(json.table);
}

static bool recognise_document(struct span head, const struct intake_options *options)
{
	(void)options;
	head = span_trim_left(head);
	if (span_take(&head, "[") && span_starts(head = span_trim_left(head), "]"))
		return true;
	return span_take(&head, "{") && span_starts(span_trim_left(head), "\"");
}

const struct reader reader_json = {"json", recognise_document, read_document, .tabular = true};
