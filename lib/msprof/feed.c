#include "msprof/feed.h"

#include <stdlib.h>

bool task_feed_begin(struct task_feed *feed, const struct counter_set *set)
{
	if (feed->consumer->counters)
		feed->consumer->counters(feed->consumer, set);
	return !feed->consumer->is_survey;
}

void task_feed_blank(const struct task_feed *feed, struct task *task)
{
	*task = task_blank;
	task->rank = feed->input->place.rank;
	task->device_id = feed->input->place.device_id;
	task->profile = feed->input->profile;
}

struct task_draft *task_feed_draft(struct task_feed *feed, size_t slot)
{
	if (!feed->drafts[slot])
		feed->drafts[slot] = NEW(struct task_draft, 1);
	struct task_draft *draft = feed->drafts[slot];

	task_feed_blank(feed, &draft->task);
	draft->usage = (struct core_usage){0};
	record_clear(&draft->metrics);
	record_clear(&draft->tags);
	return draft;
}

void task_feed_count_all(const struct task_feed *feed, struct task_draft *draft,
                         struct fields metrics)
{
	const struct field *metric;

	if (feed->wants & TASK_BIT(TASK_METRICS))
		record_add_all(&draft->metrics, metrics);
	while (feed->wants & TASK_DERIVED_KEYS && (metric = fields_next(&metrics))) {
		const struct counter_role role = counter_role_of(metric->key);
		double reading;

		if (role.measure != ROLE_NONE && value_to_real(metric->value, &reading))
			core_usage_note(&draft->usage, role, reading);
	}
}

/* The held tags may still move, so a held task knows only their size. */
static void hold(struct task_draft *draft)
{
	const size_t first = draft->held_tags.fields.count;

	if (draft->task.tags.size) {
		record_add_all(&draft->held_tags, draft->task.tags);
		record_own(&draft->held_tags, first);
	}
	ARRAY_PUSH(draft->held, draft->task);
}

void task_feed_put(struct task_feed *feed, size_t slot)
{
	const struct profile_query *query = feed->query;
	struct task_draft *draft = feed->drafts[slot];
	struct task *task = &draft->task;

	task_tidy(task);
	draft->read++;
	if (!profile_allows(&query->devices, task->device_id) ||
	    !profile_allows(&query->ranks, task->rank) ||
	    !profile_allows(&query->steps, task->step))
		return;
	draft->kept++;
	if (feed->wants & TASK_DERIVED_KEYS)
		core_usage_apply(&draft->usage, feed->chip, feed->ratio_decimals, task);
	if (feed->consumer->tags_profiles &&
	    !fields_find(record_fields(&draft->tags), SPAN(TASK_PROFILE_TAG)))
		record_put(&draft->tags, TASK_PROFILE_TAG, value_string(task->profile));
	task->tags = record_fields(&draft->tags);
	if (feed->consumer->add) {
		hold(draft);
		return;
	}
	struct batch *batch = sink_batch(query->sink, slot);

	task->metrics = record_fields(&draft->metrics);
	feed->consumer->write(task, batch_record(batch));
	batch_put(batch);
}

static void add_held(struct task_consumer *consumer, struct task_draft *draft)
{
	const struct field *tags = draft->held_tags.fields.items;

	for (size_t i = 0; i < draft->held.count; i++) {
		struct task *task = &draft->held.items[i];

		task->tags.at = tags;
		tags = task->tags.size ? tags + task->tags.size : tags;
		consumer->add(consumer, task);
	}
	draft->held.count = 0;
	record_clear(&draft->held_tags);
}

bool task_feed_commit(struct task_feed *feed, size_t slot, bool paused)
{
	struct task_draft *draft = feed->drafts[slot];
	struct sink *sink = feed->query->sink;

	if (draft) {
		add_held(feed->consumer, draft);
		arena_reset(&draft->arena);
		feed->read += draft->read;
		feed->kept += draft->kept;
		draft->read = draft->kept = 0;
	}
	if (!feed->consumer->add)
		feed->stopped = !sink_commit(sink, slot) || (paused && !sink_flush(sink));
	return !feed->stopped;
}

void task_feed_free(struct task_feed *feed)
{
	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		struct task_draft *draft = feed->drafts[slot];

		if (!draft)
			continue;
		record_free(&draft->metrics);
		record_free(&draft->tags);
		record_free(&draft->held_tags);
		arena_free(&draft->arena);
		free(draft->held.items);
		free(draft);
	}
}
