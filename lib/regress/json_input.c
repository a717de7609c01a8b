#include "regress/json_input.h"

#include <stdlib.h>

#include "record/jq_value.h"
#include "record/json_read.h"

bool json_input_has_array(struct span head, const char *quoted_key)
{
	const struct span key = span_of(quoted_key);
	const char *at;

	if (!span_starts(span_trim_left(head), "{"))
		return false;
	while ((at = span_find(head, key))) {
		head = span_trim_left(span_between(at + key.len, span_end(head)));
		if (span_take(&head, ":") && span_starts(span_trim_left(head), "["))
			return true;
	}
	return false;
}

static void take_objects(struct json_document *document, const struct field *value)
{
	struct fields items =
		value->value.type == VALUE_ARRAY ? field_members(value) : field_alone(value);
	const struct field *item;

	while ((item = fields_next(&items)))
		if (item->value.type == VALUE_OBJECT)
			document->take(document, field_members(item));
}

/* libjq takes what programs write beside strict JSON (NaN, Infinity), and says where a fault is. */
static bool read_leniently(struct json_document *document, struct span text)
{
	const struct intake *intake = document->intake;
	jv_parser *parser = jv_parser_new(0);
	struct record record = {0};
	bool sound = true;
	jv value;

	jv_parser_set_buf(parser, text.ptr, (int)MIN(text.len, INT32_MAX), 0);
	while (sound && jv_is_valid(value = jv_parser_next(parser))) {
		record_clear(&record);
		sound = jq_value_add(&record, SPAN(""), value) ||
		        message_error(IN_FILE(intake->path), JSON_TOO_DEEP_TEXT);
		if (sound)
			take_objects(document, record.fields.items);
	}
	if (sound) {
		value = jv_invalid_get_msg(value);
		if (jv_get_kind(value) == JV_KIND_STRING)
			sound = message_error(IN_FILE(intake->path), "cut off, or not JSON: %s",
			                      jv_string_value(value));
		jv_free(value);
	}
	record_free(&record);
	jv_parser_free(parser);
	return sound;
}

/* A lit report can hold a hundred thousand tests, so the fast and strict parser has the first go.
 */
void json_input_document(struct json_document *document, struct source *source)
{
	struct json_reader *reader = json_reader_new();
	struct record record = {0};
	struct buf text = {0};
	bool sound = source_read_all(source, &text) || !source_failed(source);

	if (sound && json_read_object(reader, buf_span(&text), &record) == JSON_OK)
		document->take(document, record_fields(&record));
	else if (!sound || !read_leniently(document, buf_span(&text)))
		intake_failed(document->intake);
	json_reader_free(reader);
	record_free(&record);
	buf_free(&text);
}

/* The objects of one block, end to end. */
struct json_batch {
	struct json_reader *reader;
	struct record one, all;
	ARRAY(struct json_line {
		struct span text;
		enum json_result result;
		size_t size;
	})
	lines;
};

static void parse_block(struct blocks *blocks, struct block *block)
{
	struct json_batch *batch =
		&CONTAINER_OF(blocks, struct json_lines, blocks)->batches[block->slot];
	struct span text = block->text, line;

	if (!batch->reader)
		batch->reader = json_reader_new();
	record_clear(&batch->all);
	batch->lines.count = 0;
	while (span_next(&text, '\n', &line)) {
		if (span_trim_left(line).len == 0)
			continue;
		const enum json_result result = json_read_object(batch->reader, line, &batch->one);
		const size_t first = batch->all.fields.count;

		record_add_all(&batch->all, record_fields(&batch->one));
		if (batch->one.arena.used)
			record_own(&batch->all, first);
		ARRAY_PUSH(batch->lines, (struct json_line){line, result, batch->one.fields.count});
	}
}

static bool commit_block(struct blocks *blocks, struct block *block)
{
	struct json_lines *lines = CONTAINER_OF(blocks, struct json_lines, blocks);
	const struct json_batch *batch = &lines->batches[block->slot];
	size_t first = 0;

	lines->block = block;
	for (size_t i = 0; i < batch->lines.count && !lines->stopped; i++) {
		const struct json_line *line = &batch->lines.items[i];

		if (line->result == JSON_TOO_DEEP) {
			message_error(block_place(block, line->text.ptr), JSON_TOO_DEEP_TEXT);
			intake_failed(lines->intake);
			return false;
		}
		if (line->result == JSON_INVALID)
			lines->other(lines, line->text,
			             block->unended && i + 1 == batch->lines.count);
		else if (line->size)
			lines->object(lines,
			              (struct fields){batch->all.fields.items + first, line->size},
			              line->text);
		first += line->size;
	}
	if (block->failed)
		intake_failed(lines->intake);
	return !lines->stopped;
}

void json_input_lines(struct json_lines *lines, struct source *source)
{
	lines->batches = NEW(struct json_batch, WORK_SLOTS);
	lines->blocks = (struct blocks){.parse = parse_block, .commit = commit_block};
	blocks_run(&lines->blocks, source, lines->intake->options->threads);
	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		json_reader_free(lines->batches[slot].reader);
		record_free(&lines->batches[slot].one);
		record_free(&lines->batches[slot].all);
		free(lines->batches[slot].lines.items);
	}
	free(lines->batches);
}
