/* `summary`: a record for each revision, with what sets it apart from the one before. */
#include <stdlib.h>

#include "record/chart.h"
#include "regress/geomean.h"
#include "regress/present.h"

enum {
	VALUES_FOR_PEOPLE = 8,
	MEAN_DIGITS = 6,
};

static const struct column columns[] = {
	{"rev", COLUMN_STRING, COLUMN_TAG, "the revision, or else the name of its input"},
	{"format", COLUMN_STRING, COLUMN_PLAIN, "what it was read from"},
	{"listing", COLUMN_STRING, COLUMN_PLAIN, "full, failures or mixed"},
	{"complete", COLUMN_BOOLEAN, COLUMN_PLAIN, "false if it is empty or was cut off"},
	{"problem", COLUMN_STRING, COLUMN_PROSE, "why it is not complete"},
	{"results", COLUMN_INTEGER, COLUMN_PLAIN,
         "how many it has, with passes that are only counted"},
	{"failing", COLUMN_INTEGER, COLUMN_PLAIN, "how many of them are fail or worse"},
	{"statuses", COLUMN_OBJECT, COLUMN_PLAIN, "how many have each status"},
	{"samples", COLUMN_INTEGER, COLUMN_PLAIN, "how many numbers it has"},
	{"geomean", COLUMN_OBJECT, COLUMN_PLAIN,
         "for each metric, the geometric mean over the tests"},
	{"dims", COLUMN_OBJECT, COLUMN_PLAIN, "the values of each dimension"},
	{"context", COLUMN_OBJECT, COLUMN_PLAIN, "its tags, host and versions"},
	{"against", COLUMN_STRING, COLUMN_PLAIN,
         "the revision that the next three compare it with"},
	{"context_changes", COLUMN_OBJECT, COLUMN_PLAIN,
         "the old and new value of each that differs"},
	{"changes", COLUMN_OBJECT, COLUMN_PLAIN, "how many changes there are of each kind"},
	{"geomean_delta_pct", COLUMN_OBJECT, COLUMN_PLAIN,
         "for each metric, the mean change in percent"},
};

static const struct chart chart = {
	.kind = CHART_STACKED,
	.title = "Failing tests in each revision",
	.x = {.key = "rev"},
	.y = {.label = "Failing"},
	.values = {{"failing"}},
};

struct summary {
	const struct review *review;
	const struct lexicon *lexicon;
	uint32_t *stamps; /* for each set of dimensions, the last revision with it, from 1 */
	struct map seen;  /* the revision's dimensions, as `dims` */
	ARRAY(struct dim) dims;
};

static void put_statuses(const struct revision *revision, struct record *record)
{
	uint64_t counts[OUTCOME_COUNT] = {[OUTCOME_PASS] = revision->unnamed_passes}, failing = 0;

	for (size_t i = 0; i < revision->results.count; i++) {
		counts[revision->results.items[i].outcome]++;
		failing += outcome_is_failure(revision->results.items[i].outcome);
	}
	record_put(record, "results",
	           value_uint(revision->results.count + revision->unnamed_passes));
	record_put(record, "failing", value_uint(failing));
	const size_t opened = record_open(record, "statuses", VALUE_OBJECT);

	for (unsigned outcome = 0; outcome < OUTCOME_COUNT; outcome++)
		if (counts[outcome])
			record_put(record, outcome_name((enum outcome)outcome),
			           value_uint(counts[outcome]));
	record_close(record, opened);
}

static void put_means(const struct summary *summary, const char *key, struct geomeans means,
                      bool of_ratios, struct record *record)
{
	const size_t opened = record_open(record, key, VALUE_OBJECT);

	for (size_t i = 0; i < means.count; i++)
		record_add(record, summary->lexicon->metrics.items[means.items[i].metric].name,
		           of_ratios ? present_change(summary->review, means.items[i].mean)
		                     : present_number(record, means.items[i].mean, MEAN_DIGITS));
	record_close(record, opened);
	geomeans_free(&means);
}

static void gather_dims(struct summary *summary, const struct identities *ids, uint32_t stamp)
{
	for (size_t i = 0; i < ids->count; i++) {
		if (summary->stamps[ids->items[i].dims] == stamp)
			continue;
		const struct dims dims = lexicon_dims(summary->lexicon, ids->items[i].dims);

		summary->stamps[ids->items[i].dims] = stamp;
		for (size_t at = 0; at < dims.count; at++) {
			const struct dim dim = dims_at(dims, at);

			if (map_add(&summary->seen, MAP_KEY(dim)) == summary->dims.count)
				ARRAY_PUSH(summary->dims, dim);
		}
	}
}

static int by_text(const void *left, const void *right, void *context)
{
	const struct map *values = &((const struct summary *)context)->lexicon->dim_values;
	const struct dim *a = left, *b = right;

	if (a->name != b->name)
		return a->name < b->name ? -1 : 1;
	return span_compare(name_of(values, a->value), name_of(values, b->value));
}

static void put_dims(struct summary *summary, const struct revision *revision, uint32_t stamp,
                     struct record *record)
{
	const size_t most = summary->review->options->for_people ? VALUES_FOR_PEOPLE : SIZE_MAX;

	map_free(&summary->seen);
	summary->dims.count = 0;
	gather_dims(summary, &revision->result_ids, stamp);
	gather_dims(summary, &revision->sample_ids, stamp);
	if (summary->dims.count)
		qsort_r(summary->dims.items, summary->dims.count, sizeof(struct dim), by_text,
		        summary);
	const size_t opened = record_open(record, "dims", VALUE_OBJECT);
	const struct dim *dims = summary->dims.items;

	for (size_t start = 0, end = 0; start < summary->dims.count; start = end) {
		const size_t list = record_open_key(
			record, name_of(&summary->lexicon->dim_names, dims[start].name),
			VALUE_ARRAY);

		for (; end < summary->dims.count && dims[end].name == dims[start].name; end++)
			if (end - start < most)
				record_push(record, lexicon_show_dim(summary->lexicon, dims[end]));
		if (end - start > most)
			record_push(record, value_text(arena_printf(&record->arena, "%zu more",
			                                            end - start - most)));
		record_close(record, list);
	}
	record_close(record, opened);
}

static void put_context(const struct context *context, struct record *record)
{
	const size_t opened = record_open(record, "context", VALUE_OBJECT);

	for (size_t i = 0; i < context->values.count; i++)
		if (context->values.items[i].text.len)
			record_add(record, context->keys.keys.items[i],
			           value_text(context->values.items[i].text));
	record_close(record, opened);
}

static void put_difference(struct span key, struct span old, struct span new, struct record *record)
{
	if (span_equal(old, new))
		return;
	const size_t opened = record_open_key(record, key, VALUE_OBJECT);

	record_put(record, "old", value_text_or_null(old));
	record_put(record, "new", value_text_or_null(new));
	record_close(record, opened);
}

static void put_context_changes(const struct context *old, const struct context *new,
                                struct record *record)
{
	const size_t opened = record_open(record, "context_changes", VALUE_OBJECT);

	for (size_t i = 0; i < new->values.count; i++)
		put_difference(new->keys.keys.items[i], context_get(old, new->keys.keys.items[i]),
		               new->values.items[i].text, record);
	for (size_t i = 0; i < old->values.count; i++)
		if (map_find(&new->keys, old->keys.keys.items[i]) == MAP_NONE)
			put_difference(old->keys.keys.items[i], old->values.items[i].text, SPAN(""),
			               record);
	record_close(record, opened);
}

static void put_comparison(const struct summary *summary, const struct comparison *comparison,
                           struct record *record)
{
	record_put(record, "against", value_text(comparison->old->label));
	put_context_changes(&comparison->old->context, &comparison->new->context, record);
	const size_t opened = record_open(record, "changes", VALUE_OBJECT);

	for (unsigned kind = 0; kind < CHANGE_COUNT; kind++)
		if (comparison->totals[kind])
			record_put(record, change_name((enum change_kind)kind),
			           value_uint(comparison->totals[kind]));
	record_close(record, opened);
	put_means(summary, "geomean_delta_pct",
	          geomeans_of_change(summary->lexicon, comparison->old, comparison->new,
	                             comparison->options->statistic),
	          true, record);
}

/* The revision that the gate is about stands against the gate's own baseline. */
static void put_against(const struct summary *summary, struct revision *before,
                        struct revision *revision, struct record *record)
{
	static const char *const keys[] = {"against", "context_changes", "changes",
	                                   "geomean_delta_pct"};
	const struct comparison *gate = summary->review->comparison;
	struct comparison own = {summary->lexicon, summary->review->options, before, revision};

	if (gate && gate->new == revision) {
		put_comparison(summary, gate, record);
	} else if (before) {
		comparison_run(&own);
		put_comparison(summary, &own, record);
		comparison_free(&own);
	} else {
		for (size_t i = 0; i < COUNT_OF(keys); i++)
			record_put(record, keys[i], value_null());
	}
}

static void write_summary(const struct review *review)
{
	const struct history *history = review->history;
	struct summary summary = {review, &history->lexicon,
	                          NEW(uint32_t, history->lexicon.dim_sets.keys.count)};
	struct revision *before = NULL;

	present_verdict(review);
	for (uint32_t i = 0; i < history->revisions.count; i++) {
		struct revision *revision = history->revisions.items[i];

		if (revision->problem_told && !revision->has_rev && revision->format.len == 0)
			continue;
		struct record *record = sink_record(review->sink);

		record_put(record, "rev",
		           value_if(revision->has_rev || !sink_tag(review->sink, "rev"),
		                    value_text(revision->label)));
		record_put(record, "format", value_text_or_null(revision->format));
		record_put(record, "listing", value_string(revision_listing(revision)));
		record_put(record, "complete", value_bool(!revision->problem));
		record_put(record, "problem", value_string(revision->problem));
		put_statuses(revision, record);
		record_put(record, "samples", value_uint(revision->samples.count));
		put_means(&summary, "geomean",
		          geomeans_of(summary.lexicon, revision, review->options->statistic), false,
		          record);
		put_dims(&summary, revision, i + 1, record);
		put_context(&revision->context, record);
		put_against(&summary, before, revision, record);
		if (!sink_put(review->sink))
			break;
		before = revision->problem ? before : revision;
	}
	map_free(&summary.seen);
	free(summary.dims.items);
	free(summary.stamps);
}

const struct regress_report regress_summary_report = {
	{"summary", "each revision's totals and context, and what differs from the one before",
         COLUMNS(columns), &chart, .cards = true},
	NEED_REVISIONS,
	write_summary,
};
