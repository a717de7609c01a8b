/* `results`: any input as uniform records. This is the stored form: see stored.h before changing
 * it. */
#include <stdlib.h>

#include "record/rows.h"
#include "regress/present.h"
#include "regress/stored.h"

static const struct column columns[] = {
	{"test", COLUMN_STRING, COLUMN_PLAIN, "the test's name"},
	{"dims", COLUMN_OBJECT, COLUMN_PLAIN, "the rest of its identity: arch, opt, target..."},
	{"status", COLUMN_STRING, COLUMN_PLAIN, "pass, fail, skip..."},
	{"raw_status", COLUMN_STRING, COLUMN_DETAIL, "the input's own word"},
	{"metric", COLUMN_STRING, COLUMN_PLAIN, "what a sample measures"},
	{"unit", COLUMN_STRING, COLUMN_PLAIN, "what it is measured in"},
	{"value", COLUMN_NUMBER, COLUMN_PLAIN, "the sample"},
	{"better", COLUMN_STRING, COLUMN_DETAIL, "lower, higher or same; null if it is not known"},
	{"exact", COLUMN_BOOLEAN, COLUMN_DETAIL, "only if true: the unit has no noise"},
	{"message", COLUMN_STRING, COLUMN_PROSE,
         "only if there is one: the first line of what it said"},
	{"unlisted_is_pass", COLUMN_BOOLEAN, COLUMN_DETAIL,
         "only if true: a run that lacks it passed it"},
	{"failing_child", COLUMN_BOOLEAN, COLUMN_DETAIL, "only if true: a subtest failed"},
	{"run", COLUMN_OBJECT, COLUMN_DETAIL, "opens a run: version, format, listing, complete..."},
	{"end", COLUMN_INTEGER, COLUMN_DETAIL, "closes a run: how many records it has"},
};

struct storing {
	struct report_rows rows;
	const struct review *review;
	const struct revision *revision;
	struct record tags;
};

static bool is_tag(const struct context *context, size_t index)
{
	const struct span key = context->keys.keys.items[index];

	return context->values.items[index].is_tag && !span_is(key, "rev") &&
	       !columns_find((struct columns)COLUMNS(columns), key);
}

static void put_result(const struct lexicon *lexicon, const struct revision *revision, size_t index,
                       struct record *record)
{
	const struct identity id = revision->result_ids.items[index];
	const struct result *result = &revision->results.items[index];

	lexicon_put_identity(lexicon, id.test, id.dims, record);
	record_put(record, "status", value_string(outcome_name(result->outcome)));
	record_put(record, "raw_status", value_text(name_of(&lexicon->words, result->word)));
	if (result->message != NO_MESSAGE)
		record_put(record, "message",
		           value_text(name_of(&lexicon->messages, result->message)));
	if (result->unlisted_is_pass && !revision_is_failure_list(revision))
		record_put(record, "unlisted_is_pass", value_bool(true));
	if (result->failing_child)
		record_put(record, "failing_child", value_bool(true));
}

static void put_sample(const struct lexicon *lexicon, const struct revision *revision, size_t index,
                       struct record *record)
{
	const struct identity id = revision->sample_ids.items[index];
	const struct metric *metric =
		&lexicon->metrics.items[revision->samples.items[index].metric];

	lexicon_put_identity(lexicon, id.test, id.dims, record);
	record_put(record, "metric", value_text(metric->name));
	record_put(record, "unit", value_text_or_null(metric->unit));
	record_put(record, "value", value_real(revision->samples.items[index].value));
	record_put(record, "better", value_string(direction_name(metric->better)));
	if (metric->exact)
		record_put(record, "exact", value_bool(true));
}

static void put_record(const struct report_rows *rows, size_t index, struct record *record)
{
	const struct storing *storing = CONTAINER_OF(rows, const struct storing, rows);
	const struct revision *revision = storing->revision;
	const struct lexicon *lexicon = &storing->review->history->lexicon;

	if (index < revision->results.count)
		put_result(lexicon, revision, index, record);
	else
		put_sample(lexicon, revision, index - revision->results.count, record);
	record_add_all(record, record_fields(&storing->tags));
}

/* The keys of every revision's tags. The first record has them all, since it makes the header. */
static void gather_tags(const struct history *history, struct map *keys)
{
	for (size_t i = 0; i < history->revisions.count; i++) {
		const struct revision *revision = history->revisions.items[i];

		if (revision->has_rev)
			map_add(keys, SPAN("rev"));
		for (size_t at = 0; at < revision->context.values.count; at++)
			if (revision->context.values.items[at].text.len &&
			    is_tag(&revision->context, at))
				map_add(keys, revision->context.keys.keys.items[at]);
	}
}

static void set_tags(struct storing *storing, const struct map *all)
{
	const struct revision *revision = storing->revision;
	const struct context *context = &revision->context;
	struct record *tags = &storing->tags;

	record_clear(tags);
	if (revision->has_rev)
		record_put(tags, "rev", value_text(revision->label));
	for (size_t i = 0; i < context->values.count; i++)
		if (context->values.items[i].text.len && is_tag(context, i))
			record_add(tags, context->keys.keys.items[i],
			           value_text(context->values.items[i].text));
	for (size_t i = 0; all && i < all->keys.count; i++)
		if (span_is(all->keys.items[i], "rev")
		            ? !revision->has_rev
		            : !context_get(context, all->keys.items[i]).len)
			record_add(tags, all->keys.items[i], value_null());
}

static bool write_run(struct storing *storing)
{
	const struct review *review = storing->review;
	const struct revision *revision = storing->revision;
	const size_t count = revision_size(revision);
	const unsigned threads = review->options->intake.threads;
	struct record *record;

	if (review->options->for_people && revision->problem)
		sink_note(review->sink, "Not complete: %s.", revision->problem);
	if (review->options->for_people || review->options->results_only)
		return report_rows_put(&storing->rows, count, review->sink, threads);
	stored_put_run(revision, is_tag, record = sink_record(review->sink));
	record_add_all(record, record_fields(&storing->tags));
	if (!sink_put(review->sink) ||
	    !report_rows_put(&storing->rows, count, review->sink, threads))
		return false;
	record_put(record = sink_record(review->sink), "end", value_uint(count));
	record_add_all(record, record_fields(&storing->tags));
	return sink_put(review->sink);
}

/* A run that died is stored if it has a revision, so that the history does not look as if it was
 * fine. */
static void write_results(const struct review *review)
{
	const struct history *history = review->history;
	struct storing storing = {{put_record}, review};
	struct map keys = {0};
	bool going = true;

	gather_tags(history, &keys);
	for (size_t i = 0; going && i < history->revisions.count; i++) {
		const struct revision *revision = storing.revision = history->revisions.items[i];

		if (revision->problem && revision_size(revision) == 0 && !revision->has_rev &&
		    !sink_tag(review->sink, "rev"))
			continue;
		set_tags(&storing, i == 0 ? &keys : NULL);
		going = write_run(&storing);
	}
	record_free(&storing.tags);
	map_free(&keys);
}

const struct regress_report regress_results_report = {
	{"results", "any input as uniform records, to append to a history", COLUMNS(columns),
         .open = true},
	NEED_RUN,
	write_results,
};
