/* Our own `tasks` records as NDJSON. Keys that are not a task's are tags, and are kept. */
#include <stdlib.h>

#include "msprof/readers.h"
#include "record/json_block.h"

enum {
	GLANCE_BYTES = 64 * 1024
};

struct records_reader {
	struct blocks blocks;
	struct task_feed *feed;
	struct json_block slots[WORK_SLOTS];
};

bool task_records_recognise(struct source *source)
{
	struct span text = span_trim_left(source_peek(source, GLANCE_BYTES)), line;

	while (span_next(&text, '\n', &line))
		if (span_starts(span_trim_left(line), "{") &&
		    span_find(line, SPAN("\"duration_us\"")) &&
		    (span_find(line, SPAN("\"name\"")) || span_find(line, SPAN("\"type\"")) ||
		     span_find(line, SPAN("\"core\""))))
			return true;
	return false;
}

/* Keys mostly come in their usual order. */
static enum task_key key_named(struct span name, enum task_key expected)
{
	return expected < TASK_KEY_COUNT && span_is(name, task_columns[expected].name)
	               ? expected
	               : task_key_named(name);
}

static bool fill_draft(const struct task_feed *feed, struct task_draft *draft, struct fields record)
{
	const struct field *field;
	enum task_key expected = 0;

	draft->task.rank = draft->task.device_id = TASK_UNKNOWN;
	while ((field = fields_next(&record))) {
		const enum task_key key = key_named(field->key, expected);
		struct value value = field->value;

		expected = key + 1;
		if (key == TASK_KEY_COUNT) {
			record_add_all(&draft->tags, field_alone(field));
		} else if (key == TASK_METRICS) {
			if (value.type == VALUE_OBJECT)
				task_feed_count_all(feed, draft, field_members(field));
		} else if (feed->wants & TASK_BIT(key)) {
			if (value.type == VALUE_TEXT && feed->consumer->add)
				value = value_text(arena_copy(&draft->arena, value_span(value)));
			if (!task_set(&draft->task, key, value))
				return false;
		}
	}
	return draft->task.duration_ns != TASK_UNKNOWN;
}

static void parse_block(struct blocks *blocks, struct block *block)
{
	struct records_reader *reader = CONTAINER_OF(blocks, struct records_reader, blocks);
	struct json_block *json = &reader->slots[block->slot];

	json_block_begin(json, block);
	while (json_block_next(json)) {
		if (fill_draft(reader->feed, task_feed_draft(reader->feed, block->slot),
		               record_fields(&json->record)))
			task_feed_put(reader->feed, block->slot);
		else
			block_skip(block, json->line, "not a `tasks` record");
	}
}

static bool commit_block(struct blocks *blocks, struct block *block)
{
	struct records_reader *reader = CONTAINER_OF(blocks, struct records_reader, blocks);

	reader->feed->stopped = !task_feed_commit(reader->feed, block->slot, block->paused) ||
	                        !json_block_check(&reader->slots[block->slot]);
	return !reader->feed->stopped;
}

void task_records_read(struct task_feed *feed, struct profile_file *file)
{
	struct records_reader reader = {.blocks = {parse_block, commit_block}, .feed = feed};

	if (task_feed_begin(feed, NULL))
		blocks_run(&reader.blocks, file->source, feed->query->threads);
	for (size_t slot = 0; slot < WORK_SLOTS; slot++)
		json_block_free(&reader.slots[slot]);
}
