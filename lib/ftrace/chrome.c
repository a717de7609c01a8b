/*
 * Chrome's JSON, which has the whole trace text as one string under `systemTraceEvents`. A JSON
 * parser would hold all of that string, so it is given a few lines of it at a time.
 */
#include <stdlib.h>

#include "ftrace/reader.h"
#include "io/blocks.h"
#include "record/json_read.h"

#define TEXT_KEY "\"systemTraceEvents\""

enum stage {
	BEFORE_KEY,
	BEFORE_STRING,
	IN_STRING,
	AFTER_STRING,
};

struct chrome_layer {
	struct source source;
	enum stage stage;
	struct json_reader *json;
	struct buf piece;
	struct record record;
};

static bool is_before_value(char c)
{
	return c == ':' || is_space(c);
}

/* Returns how many bytes have been passed. */
static size_t seek_string(struct chrome_layer *layer, struct span held)
{
	struct span rest = held;

	while (layer->stage != IN_STRING) {
		if (layer->stage == BEFORE_KEY) {
			const char *key = span_find(rest, SPAN(TEXT_KEY));

			if (!key)
				return held.len - MIN(rest.len, strlen(TEXT_KEY));
			rest = span_between(key + strlen(TEXT_KEY), span_end(rest));
			layer->stage = BEFORE_STRING;
		}
		span_take_while(&rest, is_before_value);
		if (rest.len == 0)
			break;
		layer->stage = span_take(&rest, "\"") ? IN_STRING : BEFORE_KEY;
	}
	return held.len - rest.len;
}

/* The length of the whole lines of the string that are held, or of all that is left of it. */
static size_t measure_lines(struct chrome_layer *layer, struct span held)
{
	size_t whole = 0;

	for (size_t at = 0; at < held.len; at++) {
		if (held.ptr[at] == '"') {
			layer->stage = AFTER_STRING;
			return at;
		}
		if (held.ptr[at] == '\\' && ++at < held.len && held.ptr[at] == 'n')
			whole = at + 1;
	}
	return whole;
}

static bool unescape(struct chrome_layer *layer, struct span escaped, struct buf *out)
{
	layer->piece.len = 0;
	buf_add_string(&layer->piece, "{\"text\":\"");
	buf_add(&layer->piece, escaped);
	buf_add_string(&layer->piece, "\"}");
	if (json_read_object(layer->json, buf_span(&layer->piece), &layer->record) != JSON_OK)
		return false;
	buf_add(out, value_span(fields_get(record_fields(&layer->record), "text")));
	return true;
}

static enum flow read_string(struct source *source, struct buf *out, size_t wanted,
                             int64_t deadline_ms)
{
	struct chrome_layer *layer = CONTAINER_OF(source, struct chrome_layer, source);
	struct source *inner = source->inner;
	enum flow flow = FLOW_DATA;

	(void)wanted;
	while (flow == FLOW_DATA) {
		if (layer->stage < IN_STRING)
			source_skip(inner, seek_string(layer, source_held(inner)));
		const struct span held = source_held(inner);
		const size_t length = layer->stage == IN_STRING ? measure_lines(layer, held) : 0;

		if (length && !unescape(layer, span_first(held, length), out))
			return source_fail(source, "the JSON is corrupt; get the file again");
		source_skip(inner, layer->stage == AFTER_STRING ? held.len : length);
		if (length)
			return FLOW_DATA;
		if (held.len > BLOCK_LONGEST_LINE)
			return source_fail(source, "a line is longer than the limit of %d MiB",
			                   BLOCK_LONGEST_LINE >> 20);
		flow = source_fill(inner, MAX(source_held(inner).len, SOURCE_CHUNK), deadline_ms);
	}
	if (flow != FLOW_END || layer->stage == AFTER_STRING)
		return flow;
	if (layer->stage == IN_STRING)
		return source_fail(source, "the JSON is cut short; get the whole file");
	return source_fail(source, "not a trace; this JSON has no " TEXT_KEY
	                           ", and is not tc-parse's `events` records");
}

static void destroy_layer(struct source *source)
{
	struct chrome_layer *layer = CONTAINER_OF(source, struct chrome_layer, source);

	json_reader_free(layer->json);
	buf_free(&layer->piece);
	record_free(&layer->record);
	free(layer);
}

static bool knows(struct span line)
{
	line = span_trim(line);
	return span_take(&line, "{") && (line.len == 0 || span_starts(span_trim_left(line), "\""));
}

static bool read_chrome(struct reading *reading)
{
	static const struct source_type type = {read_string, destroy_layer};
	struct chrome_layer *layer = NEW(struct chrome_layer, 1);

	source_init(&layer->source, &type, reading->source, reading->source->name);
	layer->json = json_reader_new();
	reading->source = &layer->source;
	return trace_text.read(reading);
}

const struct trace_format trace_chrome = {"chrome", knows, read_chrome};
