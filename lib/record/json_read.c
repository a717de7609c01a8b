#include "record/json_read.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "record/json_scan.h"

struct json_reader {
	yajl_handle parser; /* NULL after an error, from which yajl does not recover */
	struct span text, key;
	struct record *record;
	size_t opened[RECORD_MAX_DEPTH];
	size_t depth;
	bool complete, too_deep;
};

/* yajl points into the text, or into a buffer of its own where there were escapes. */
static struct span lasting(const struct json_reader *reader, const void *bytes, size_t length)
{
	const struct span span = {bytes, length};

	if ((uintptr_t)bytes - (uintptr_t)reader->text.ptr < reader->text.len)
		return span;
	return arena_copy(&reader->record->arena, span);
}

static int add(struct json_reader *reader, struct value value)
{
	record_add(reader->record, reader->key, value);
	reader->key = SPAN("");
	return reader->depth > 0;
}

static int on_null(void *reader)
{
	return add(reader, value_null());
}

static int on_boolean(void *reader, int flag)
{
	return add(reader, value_bool(flag));
}

static int on_number(void *reader, const char *digits, size_t length)
{
	return add(reader, value_digits(lasting(reader, digits, length)));
}

static int on_string(void *reader, const unsigned char *text, size_t length)
{
	return add(reader, value_text(lasting(reader, text, length)));
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
	struct json_reader *reader = context;

	reader->key = lasting(reader, text, length);
	return true;
}

static int open_container(struct json_reader *reader, enum value_type type)
{
	if (reader->depth == 0 && (type != VALUE_OBJECT || reader->complete))
		return false;
	reader->too_deep = reader->depth == RECORD_MAX_DEPTH;
	if (reader->too_deep)
		return false;
	if (reader->depth)
		reader->opened[reader->depth] = record_open_key(reader->record, reader->key, type);
	reader->key = SPAN("");
	reader->depth++;
	return true;
}

static int on_object(void *reader)
{
	return open_container(reader, VALUE_OBJECT);
}

static int on_array(void *reader)
{
	return open_container(reader, VALUE_ARRAY);
}

static int on_end(void *context)
{
	struct json_reader *reader = context;

	if (--reader->depth)
		record_close(reader->record, reader->opened[reader->depth]);
	else
		reader->complete = true;
	return true;
}

static void start_parser(struct json_reader *reader)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_object,
		.yajl_map_key = on_key,
		.yajl_end_map = on_end,
		.yajl_start_array = on_array,
		.yajl_end_array = on_end,
	};

	reader->parser = yajl_alloc(&callbacks, NULL, reader);
	if (!reader->parser)
		mem_exhausted();
	yajl_config(reader->parser, yajl_allow_multiple_values, 1);
	yajl_config(reader->parser, yajl_dont_validate_strings, 1);
}

struct json_reader *json_reader_new(void)
{
	return NEW(struct json_reader, 1);
}

enum json_result json_read_object(struct json_reader *reader, struct span text,
                                  struct record *record)
{
	text = span_trim(text);
	record_clear(record);
	if (json_scan_object(text, record))
		return JSON_OK;
	if (!span_starts(text, "{"))
		return JSON_INVALID;
	if (!reader->parser)
		start_parser(reader);
	reader->text = text;
	reader->record = record;
	reader->depth = 0;
	reader->complete = reader->too_deep = false;
	/* The last byte is checked apart, since `{} "x}` would leave an open string to the next
	 * line. */
	if (yajl_parse(reader->parser, (const unsigned char *)text.ptr, text.len - 1) ==
	            yajl_status_ok &&
	    !reader->complete &&
	    yajl_parse(reader->parser, (const unsigned char *)span_end(text) - 1, 1) ==
	            yajl_status_ok &&
	    reader->complete)
		return JSON_OK;
	yajl_free(reader->parser);
	reader->parser = NULL;
	record_clear(record);
	return reader->too_deep ? JSON_TOO_DEEP : JSON_INVALID;
}

void json_reader_free(struct json_reader *reader)
{
	if (reader && reader->parser)
		yajl_free(reader->parser);
	free(reader);
}
