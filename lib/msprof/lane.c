#include "msprof/lane.h"

#include <stdlib.h>

size_t tag_sets_add(struct tag_sets *sets, struct fields tags)
{
	const struct field *tag;

	if (LIKELY(tags.size == 0))
		return 0;
	record_clear(&sets->strings);
	while ((tag = fields_next(&tags)))
		if (tag->value.type == VALUE_TEXT && !span_is(tag->key, TASK_PROFILE_TAG))
			record_add(&sets->strings, tag->key, tag->value);
	if (sets->strings.fields.count == 0)
		return 0;
	sets->text.len = 0;
	json_write_object(&sets->text, record_fields(&sets->strings));
	const size_t number = map_add(&sets->texts, buf_span(&sets->text));

	if (number == sets->starts.count) {
		ARRAY_PUSH(sets->starts, sets->all.fields.count);
		record_add_all(&sets->all, record_fields(&sets->strings));
		record_own(&sets->all, sets->starts.items[number]);
	}
	return number + 1;
}

void tag_sets_write(const struct tag_sets *sets, size_t number, struct columns columns,
                    struct record *record)
{
	const size_t end =
		number < sets->starts.count ? sets->starts.items[number] : sets->all.fields.count;

	for (size_t i = number ? sets->starts.items[number - 1] : end; i < end; i++) {
		const struct field *tag = &sets->all.fields.items[i];

		if (!columns_find(columns, tag->key))
			record_add(record, tag->key, tag->value);
	}
}

void tag_sets_free(struct tag_sets *sets)
{
	map_free(&sets->texts);
	record_free(&sets->all);
	free(sets->starts.items);
	record_free(&sets->strings);
	buf_free(&sets->text);
}

size_t lanes_add(struct lanes *lanes, const struct task *task)
{
	struct lane lane = {task->rank, task->device_id, tag_sets_add(&lanes->tags, task->tags)};
	const struct span tagged = value_span(fields_get(task->tags, TASK_PROFILE_TAG));

	if (lanes->lanes.count && task->profile == lanes->last_path && !tagged.len) {
		const struct lane *last = &lanes->lanes.items[lanes->last];

		if (lane.rank == last->rank && lane.device_id == last->device_id &&
		    lane.tags == last->tags)
			return lanes->last;
	}
	map_add(&lanes->twins, MAP_KEY(lane));
	lane.profile = map_add(&lanes->paths, tagged.len ? tagged : span_of(task->profile));
	lanes->last_path = tagged.len ? NULL : task->profile;
	lanes->last = map_add(&lanes->keys, MAP_KEY(lane));
	if (lanes->last == lanes->lanes.count)
		ARRAY_PUSH(lanes->lanes, lane);
	return lanes->last;
}

static int compare_lanes(const void *first, const void *second, void *lanes)
{
	const size_t i = *(const size_t *)first, j = *(const size_t *)second;
	const struct lane *a = (const struct lane *)lanes + i, *b = (const struct lane *)lanes + j;

	if (a->rank != b->rank)
		return COMPARE(a->rank, b->rank);
	return a->device_id != b->device_id ? COMPARE(a->device_id, b->device_id) : COMPARE(i, j);
}

size_t *lanes_in_order(const struct lanes *lanes)
{
	size_t *order = NEW(size_t, lanes->lanes.count + 1);

	for (size_t i = 0; i < lanes->lanes.count; i++)
		order[i] = i;
	qsort_r(order, lanes->lanes.count, sizeof *order, compare_lanes, lanes->lanes.items);
	return order;
}

static bool has_twins(const struct lanes *lanes)
{
	return lanes->twins.keys.count < lanes->lanes.count;
}

void lane_write_ids(const struct lanes *lanes, size_t number, struct record *record)
{
	record_put(record, "rank", task_id_value(lanes->lanes.items[number].rank));
	record_put(record, "device_id", task_id_value(lanes->lanes.items[number].device_id));
}

void lane_write_rest(const struct lanes *lanes, size_t number, struct columns columns,
                     struct record *record)
{
	const struct lane *lane = &lanes->lanes.items[number];

	if (has_twins(lanes))
		record_put(record, "profile", value_text(lanes->paths.keys.items[lane->profile]));
	tag_sets_write(&lanes->tags, lane->tags, columns, record);
}

struct span lane_name(const struct lanes *lanes, size_t number, struct arena *arena)
{
	const struct lane *lane = &lanes->lanes.items[number];

	if (lane->rank != TASK_UNKNOWN)
		return arena_printf(arena, "rank %lld", (long long)lane->rank);
	if (lane->device_id != TASK_UNKNOWN && !has_twins(lanes))
		return arena_printf(arena, "device %lld", (long long)lane->device_id);
	return lanes->paths.keys.items[lane->profile];
}

void lanes_free(struct lanes *lanes)
{
	free(lanes->lanes.items);
	tag_sets_free(&lanes->tags);
	map_free(&lanes->keys);
	map_free(&lanes->paths);
	map_free(&lanes->twins);
}
