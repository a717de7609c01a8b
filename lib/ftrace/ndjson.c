/* tc-parse's own `events` records, read back. Keys that are not an event's are its tags. */
#include <stdlib.h>

#include "ftrace/reader.h"
#include "ftrace/schema.h"
#include "record/json_block.h"

struct record_slot {
	struct json_block json;
	struct record tags;
	bool is_read;
};

struct record_reader {
	struct blocks blocks;
	struct trace_consumer *consumer;
	bool in_seconds; /* jq writes 12.000000 as 12, which must not pass for ticks */
	struct record_slot slots[WORK_SLOTS];
};

static bool is_whole_number(struct span digits)
{
	span_take(&digits, "-");
	span_take_while(&digits, is_digit);
	return digits.len == 0;
}

static bool read_time(const struct record_reader *reader, struct value ts, struct event *event)
{
	struct span whole, fraction = {0};

	if (ts.type != VALUE_DIGITS)
		return ts.type == VALUE_NULL;
	if (!reader->in_seconds && is_whole_number(value_span(ts))) {
		event->clock = EVENT_TICKS;
		return value_to_int(ts, &event->time);
	}
	span_cut(value_span(ts), '.', &whole, &fraction);
	event->clock = EVENT_NANOSECONDS;
	event->decimals = (uint8_t)MIN(MAX(fraction.len, 1), EVENT_NS_DECIMALS);
	return value_to_fixed(ts, EVENT_NS_DECIMALS, &event->time);
}

static bool read_id(struct value value, int32_t *id)
{
	int64_t number;

	if (!value_to_int(value, &number) || number <= INT32_MIN || number > INT32_MAX)
		return value.type == VALUE_NULL;
	*id = (int32_t)number;
	return true;
}

static bool read_text(struct value value, struct span *text)
{
	*text = value_span(value);
	return value.type == VALUE_TEXT || value.type == VALUE_NULL;
}

static bool read_members(const struct field *field, enum value_type type, struct fields *members)
{
	*members = field_members(field);
	return field->value.type == type || field->value.type == VALUE_NULL;
}

/* False if the value is not of its key's type. */
static bool read_field(const struct record_reader *reader, struct record_slot *slot,
                       const struct field *field, struct event *event)
{
	const struct span key = field->key;

	if (span_is(key, "ts"))
		return read_time(reader, field->value, event);
	if (span_is(key, "cpu"))
		return read_id(field->value, &event->cpu);
	if (span_is(key, "pid"))
		return read_id(field->value, &event->pid);
	if (span_is(key, "comm"))
		return read_text(field->value, &event->comm);
	if (span_is(key, "event"))
		return read_text(field->value, &event->name);
	if (span_is(key, "fields"))
		return read_members(field, VALUE_OBJECT, &event->body.fields);
	if (span_is(key, "tgid"))
		return read_id(field->value, &event->tgid);
	if (span_is(key, "flags"))
		return read_text(field->value, &event->flags);
	if (span_is(key, "instance"))
		return read_text(field->value, &event->instance);
	if (span_is(key, "inner"))
		return read_text(field->value, &event->body.inner);
	if (span_is(key, "caller"))
		return read_text(field->value, &event->body.caller);
	if (span_is(key, "text"))
		return read_text(field->value, &event->body.text);
	if (span_is(key, "stack"))
		return read_members(field, VALUE_ARRAY, &event->body.stack);
	record_add_all(&slot->tags, field_alone(field));
	return true;
}

static bool read_event(const struct record_reader *reader, struct record_slot *slot,
                       struct event *event)
{
	struct fields members = record_fields(&slot->json.record);
	const struct field *field;

	event_clear(event);
	event->body = (struct event_body){0};
	record_clear(&slot->tags);
	while ((field = fields_next(&members)))
		if (!read_field(reader, slot, field, event))
			return false;
	const struct schema *schema = schema_find(event->name);

	event->tags = record_fields(&slot->tags);
	event->is_gap = span_is(event->name, EVENT_GAP);
	event->is_message = schema_is_message(schema) || event->body.inner.len;
	event->is_regular = schema && schema->keys;
	return event->name.len > 0;
}

static void read_lines(struct record_reader *reader, struct block *block)
{
	struct record_slot *slot = &reader->slots[block->slot];
	struct event event;

	slot->is_read = true;
	json_block_begin(&slot->json, block);
	while (json_block_next(&slot->json)) {
		if (read_event(reader, slot, &event))
			reader->consumer->event(reader->consumer, block->slot, &event);
		else
			block_skip(block, slot->json.line, "not an event record");
	}
}

static void parse(struct blocks *blocks, struct block *block)
{
	struct record_reader *reader = CONTAINER_OF(blocks, struct record_reader, blocks);

	reader->slots[block->slot].is_read = false;
	if (!reader->consumer->in_order)
		read_lines(reader, block);
}

static bool commit(struct blocks *blocks, struct block *block)
{
	struct record_reader *reader = CONTAINER_OF(blocks, struct record_reader, blocks);
	const struct record_slot *slot = &reader->slots[block->slot];

	if (!slot->is_read)
		read_lines(reader, block);
	return reader->consumer->commit(reader->consumer, block->slot, block->paused) &&
	       json_block_check(&slot->json);
}

static bool knows(struct span line)
{
	line = span_trim_left(line);
	return (span_starts(line, "{") || span_starts(line, "\033[")) &&
	       span_find(line, SPAN("\"event\"")) && span_find(line, SPAN("\"ts\"")) &&
	       !span_find(line, SPAN("\"traceEvents\""));
}

/* Takes what lies between a key and its value, in text that may still have its colours. */
static void take_to_value(struct span *text)
{
	struct span colour;

	do
		*text = span_trim_left(*text);
	while (span_take(text, ":") ||
	       (span_starts(*text, "\033[") && span_cut(*text, 'm', &colour, text)));
}

/* Whether a time among the first records has a fraction. */
static bool shows_seconds(struct span head)
{
	const char *key;

	while ((key = span_find(head, SPAN("\"ts\"")))) {
		head = span_between(key + strlen("\"ts\""), span_end(head));
		take_to_value(&head);
		if (span_take_while(&head, is_digit).len &&
		    (span_starts(head, ".") || span_starts(head, "e")))
			return true;
	}
	return false;
}

static bool read_records(struct reading *reading)
{
	struct record_reader *reader = NEW(struct record_reader, 1);

	reader->blocks = (struct blocks){.parse = parse, .commit = commit};
	reader->consumer = reading->consumer;
	reader->in_seconds =
		shows_seconds(span_first(source_peek(reading->source, SOURCE_CHUNK), SOURCE_CHUNK));
	const bool completed = blocks_run(&reader->blocks, reading->source, reading->threads);

	for (size_t i = 0; i < WORK_SLOTS; i++) {
		json_block_free(&reader->slots[i].json);
		record_free(&reader->slots[i].tags);
	}
	free(reader);
	return completed;
}

const struct trace_format trace_ndjson = {"ndjson", knows, read_records};
