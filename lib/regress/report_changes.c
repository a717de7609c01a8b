/* `changes`: what differs between the two revisions, worst first. */
#include <stdlib.h>

#include "record/chart.h"
#include "record/rows.h"
#include "regress/present.h"
#include "regress/table_column.h"

enum {
	P_DIGITS = 10,
	P_DIGITS_FOR_PEOPLE = 2,
};

/* Where some of the columns are. */
enum {
	AT_DIMS = 2,
	AT_STATUSES,
	AT_NUMBERS = 5,
	AT_UNIT,
	AT_MESSAGE = 19,
	AT_REASON,
};

static const struct column columns[] = {
	{"change", COLUMN_STRING, COLUMN_PLAIN, "regressed, new_failing, missing, fixed..."},
	{"test", COLUMN_STRING, COLUMN_PROSE, "the test's name"},
	[AT_DIMS] = {"dims", COLUMN_OBJECT, COLUMN_PLAIN,
                     "the rest of its identity: arch, opt, target..."},
	[AT_STATUSES] = {"old", COLUMN_STRING, COLUMN_PLAIN, "its old status; null if it had none"},
	{"new", COLUMN_STRING, COLUMN_PLAIN, "its new status; null if it has none"},
	[AT_NUMBERS] = {"metric", COLUMN_STRING, COLUMN_PLAIN, "what a number measures"},
	[AT_UNIT] = {"unit", COLUMN_STRING, COLUMN_PLAIN, "what it is measured in"},
	{"old_value", COLUMN_NUMBER, COLUMN_PLAIN, "the old median, or what --stat asks for"},
	{"new_value", COLUMN_NUMBER, COLUMN_PLAIN, "the new one"},
	{"delta_pct", COLUMN_NUMBER, COLUMN_PLAIN, "the change in percent; null from 0"},
	{"p", COLUMN_NUMBER, COLUMN_PLAIN, "the p-value of the Mann-Whitney U test"},
	{"n_old", COLUMN_INTEGER, COLUMN_PLAIN, "the number of old samples"},
	{"n_new", COLUMN_INTEGER, COLUMN_PLAIN, "the number of new samples"},
	{"old_total", COLUMN_NUMBER, COLUMN_DETAIL, "the sum of the old samples"},
	{"new_total", COLUMN_NUMBER, COLUMN_DETAIL, "the sum of the new samples"},
	{"old_low", COLUMN_NUMBER, COLUMN_DETAIL, "the start of the old median's 95% interval"},
	{"old_high", COLUMN_NUMBER, COLUMN_DETAIL, "its end"},
	{"new_low", COLUMN_NUMBER, COLUMN_DETAIL, "the start of the new median's 95% interval"},
	{"new_high", COLUMN_NUMBER, COLUMN_DETAIL, "its end"},
	[AT_MESSAGE] = {"message", COLUMN_STRING, COLUMN_PROSE,
                        "the first line of what the failure said"},
	[AT_REASON] = {"reason", COLUMN_STRING, COLUMN_PROSE,
                       "why it is judged so, where that is not plain"},
	{"gates", COLUMN_BOOLEAN, COLUMN_DETAIL, "whether it makes the exit status 1"},
	{"old_raw_status", COLUMN_STRING, COLUMN_DETAIL,
         "the old input's own word; null if unlisted"},
	{"new_raw_status", COLUMN_STRING, COLUMN_DETAIL,
         "the new input's own word; null if unlisted"},
};

static const struct chart numbers_chart = {
	.kind = CHART_SIGNED,
	.title = "How the numbers changed",
	.panel = "metric",
	.series = "change",
	.series_order = "improved,regressed,fixed,new_failing",
	.x = {.key = "test,dims"},
	.y = {.label = "Change", .unit = UNIT_PERCENT},
	.values = {{"delta_pct"}},
};

static const struct chart kinds_chart = {
	.kind = CHART_RANKED,
	.title = "Changes by kind",
	.series = "change",
	.series_order = "improved,regressed,fixed,new_failing",
	.x = {.key = "change"},
	.y = {.label = "Tests"},
	.next = &numbers_chart,
};

static const struct result *result_of(const struct revision *revision, const struct change *change,
                                      uint32_t side)
{
	return !change->is_number && side_is_listed(side) ? &revision->results.items[side] : NULL;
}

static struct value status_of(const struct result *result, uint32_t side)
{
	if (result)
		return value_string(outcome_name(result->outcome));
	return value_string(side == SIDE_UNLISTED ? outcome_name(OUTCOME_PASS) : NULL);
}

static uint32_t metric_of(const struct comparison *comparison, const struct change *change)
{
	if (!change->is_number)
		return NO_ID;
	return side_is_listed(change->old) ? comparison->old->series->items[change->old].metric
	                                   : comparison->new->series->items[change->new].metric;
}

/* One side of a number. All is NAN where it has no samples. */
struct side {
	size_t count;
	double value, total, low, high;
};

static struct side side_of(const struct review *review, const struct revision *revision,
                           uint32_t index)
{
	struct side side = {0, NAN, NAN, NAN, NAN};

	if (!side_is_listed(index))
		return side;
	const struct numbers numbers = series_numbers(revision->series, index);

	side.count = numbers.count;
	side.value = series_value(&review->history->lexicon, revision->series, index,
	                          review->options->statistic);
	side.total = numbers_sum(numbers);
	numbers_interval(numbers, &side.low, &side.high);
	return side;
}

static void put_number(const struct review *review, const struct change *change,
                       struct record *record)
{
	const struct comparison *comparison = review->comparison;
	const struct metric *metric =
		&comparison->lexicon->metrics.items[metric_of(comparison, change)];
	const struct side old = side_of(review, comparison->old, change->old);
	const struct side new = side_of(review, comparison->new, change->new);
	const struct measured measured = change->measured == NO_ID
	                                         ? (struct measured){NAN, NAN}
	                                         : comparison->measures.items[change->measured];

	record_put(record, "metric", value_text(metric->name));
	record_put(record, "unit", value_text_or_null(metric->unit));
	record_put(record, "old_value", present_value(review, record, old.value));
	record_put(record, "new_value", present_value(review, record, new.value));
	record_put(record, "delta_pct", present_change(review, measured.ratio));
	record_put(record, "p",
	           present_number(record, measured.p,
	                          review->options->for_people ? P_DIGITS_FOR_PEOPLE : P_DIGITS));
	record_put(record, "n_old", value_uint(old.count));
	record_put(record, "n_new", value_uint(new.count));
	record_put(record, "old_total", present_value(review, record, old.total));
	record_put(record, "new_total", present_value(review, record, new.total));
	record_put(record, "old_low", present_value(review, record, old.low));
	record_put(record, "old_high", present_value(review, record, old.high));
	record_put(record, "new_low", present_value(review, record, new.low));
	record_put(record, "new_high", present_value(review, record, new.high));
}

static struct value word_of(const struct lexicon *lexicon, const struct result *result)
{
	return result ? value_text(name_of(&lexicon->words, result->word)) : value_null();
}

struct change_rows {
	struct report_rows rows;
	const struct review *review;
};

static void put_change(const struct report_rows *rows, size_t index, struct record *record)
{
	const struct review *review = CONTAINER_OF(rows, const struct change_rows, rows)->review;
	const struct comparison *comparison = review->comparison;
	const struct lexicon *lexicon = comparison->lexicon;
	const struct change *change = &comparison->changes.items[index];
	const struct result *old = result_of(comparison->old, change, change->old);
	const struct result *new = result_of(comparison->new, change, change->new);

	record_put(record, "change", value_string(change_name(change->kind)));
	lexicon_put_identity(lexicon, change->id.test, change->id.dims, record);
	record_put(record, "old", status_of(old, change->old));
	record_put(record, "new", status_of(new, change->new));
	if (change->is_number)
		put_number(review, change, record);
	record_put(
		record, "message",
		value_text_or_null(name_of(&lexicon->messages, new ? new->message : NO_MESSAGE)));
	record_put(record, "reason", value_string(reason_text(change->reason)));
	record_put(record, "gates", value_bool(change->gates));
	if (change->is_number)
		return;
	record_put(record, "old_raw_status", word_of(lexicon, old));
	record_put(record, "new_raw_status", word_of(lexicon, new));
}

/* How bad a change is among those of its kind. Any failure is worse than any number. */
static double weight_of(const struct comparison *comparison, const struct change *change)
{
	const struct result *new = result_of(comparison->new, change, change->new);

	if (!change->is_number)
		return 1 + (new ? (double)outcome_rank(new->outcome) : 0);
	if (change->measured == NO_ID)
		return 0;
	const double ratio = comparison->measures.items[change->measured].ratio;

	return ratio > 0 ? 1 - fmin(ratio, 1 / ratio) : 1;
}

static int worst_first(const void *left, const void *right, void *context)
{
	const struct comparison *comparison = context;
	const struct change *a = left, *b = right;

	if (a->gates != b->gates || a->kind != b->kind)
		return a->gates != b->gates ? b->gates - a->gates : (int)a->kind - (int)b->kind;
	const double x = weight_of(comparison, a), y = weight_of(comparison, b);
	int order = x != y ? COMPARE(y, x) : present_order(comparison->lexicon, a->id, b->id);

	if (order == 0 && a->is_number && b->is_number)
		order = span_compare(
			name_of(&comparison->lexicon->metric_keys, metric_of(comparison, a)),
			name_of(&comparison->lexicon->metric_keys, metric_of(comparison, b)));
	if (order == 0)
		order = a->old != b->old ? COMPARE(a->old, b->old) : COMPARE(a->new, b->new);
	return order;
}

static void choose_chart(const struct review *review)
{
	const struct comparison *comparison = review->comparison;
	bool has_statuses = false;

	if (comparison->new->samples.count == 0)
		return;
	for (size_t i = 0; i < comparison->changes.count; i++)
		has_statuses |= comparison->changes.items[i].measured == NO_ID;
	sink_set_chart(review->sink, has_statuses ? &kinds_chart : &numbers_chart);
}

/* ns/op and duration_us say their unit themselves. */
static bool needs_units(const struct lexicon *lexicon)
{
	for (size_t i = 0; i < lexicon->metrics.count; i++) {
		const struct metric *metric = &lexicon->metrics.items[i];

		if (metric->unit.len && !span_equal(metric->name, metric->unit) &&
		    table_column_unit(metric->name).len == 0)
			return true;
	}
	return false;
}

/* A long table cannot wait to see which of its columns stay empty. */
static void choose_columns(const struct review *review)
{
	static struct column shown[COUNT_OF(columns)];
	const struct comparison *comparison = review->comparison;
	bool has_kind[2] = {false}, has_dims = false, has_message = false, has_reason = false;

	for (size_t i = 0; i < comparison->changes.count; i++) {
		const struct change *change = &comparison->changes.items[i];
		const struct result *new = result_of(comparison->new, change, change->new);

		has_kind[change->is_number] = true;
		has_dims |= change->id.dims != NO_DIMS;
		has_message |= new &&new->message != NO_MESSAGE;
		has_reason |= change->reason != REASON_NONE;
	}
	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		const bool empty =
			(i == AT_DIMS && !has_dims) || (i == AT_MESSAGE && !has_message) ||
			(i == AT_REASON && !has_reason) ||
			(i == AT_UNIT && !needs_units(comparison->lexicon)) ||
			(i >= AT_STATUSES && i < AT_MESSAGE && !has_kind[i >= AT_NUMBERS]);

		shown[i] = columns[i];
		shown[i].flags |= empty ? COLUMN_DETAIL : 0;
	}
	sink_set_columns(review->sink, (struct columns)COLUMNS(shown));
}

static void write_changes(const struct review *review)
{
	struct comparison *comparison = review->comparison;
	const struct change_rows changes = {{put_change}, review};

	if (comparison->changes.count)
		qsort_r(comparison->changes.items, comparison->changes.count, sizeof(struct change),
		        worst_first, comparison);
	choose_chart(review);
	if (review->options->for_people)
		choose_columns(review);
	present_verdict(review);
	report_rows_put(&changes.rows, comparison->changes.count, review->sink,
	                review->options->intake.threads);
	/* After an error, a page without rows is not written, and its verdict would be lost. */
	if (review->options->for_people && comparison->changes.count == 0 &&
	    comparison_problem(comparison)) {
		struct record *record = sink_record(review->sink);

		record_put(record, "change", value_string("incomplete"));
		record_put(record, "test", value_text(comparison->new->label));
		sink_put(review->sink);
	}
}

const struct regress_report regress_changes_report = {
	{"changes", "what differs between two revisions, worst first", COLUMNS(columns),
         &kinds_chart},
	NEED_CHANGES,
	write_changes,
};
