/* Numbers. One has changed only if it is past the threshold and the floor, and is significant. */
#include <stdlib.h>

#include "regress/compare.h"

struct measuring {
	struct comparison *comparison;
	const struct series_list *old, *new;
	ARRAY(struct change) waiting; /* for --fdr, which needs every p first */
	struct map alone; /* identity and metric name of what only one side has, as `firsts` */
	ARRAY(struct change) firsts;
	struct buf key;
};

static enum change_kind kind_of(enum direction better, bool rose)
{
	if (better == DIRECTION_UNKNOWN)
		return CHANGE_CHANGED;
	return better != DIRECTION_SAME && rose == (better == DIRECTION_HIGHER) ? CHANGE_IMPROVED
	                                                                        : CHANGE_REGRESSED;
}

/* Why the change is too small to count, if it is. The slack keeps 100 to 105 from being past 5%. */
static enum reason too_small(const struct regress_options *options, double old, double new)
{
	const double slack = 1 + 1e-12, size = fabs(new - old);

	if (old == new)
		return REASON_SAME_VALUE;
	if (size * 100 <= fabs(old) * options->threshold_pct * slack)
		return REASON_BELOW_THRESHOLD;
	return size <= options->floor * slack ? REASON_BELOW_FLOOR : REASON_NONE;
}

/* Why no test of significance can decide, if none can. */
static enum reason untestable(const struct regress_options *options, const struct metric *metric,
                              size_t old_count, size_t new_count)
{
	if (metric->exact)
		return REASON_EXACT;
	if (u_test_lowest(old_count, new_count) > options->alpha || MIN(old_count, new_count) == 1)
		return REASON_TOO_FEW;
	return options->statistic == STATISTIC_SUM && old_count != new_count ? REASON_COUNT_CHANGED
	                                                                     : REASON_NONE;
}

static bool awaits_test(struct change change)
{
	return change.kind != CHANGE_UNCHANGED && change.reason == REASON_NONE;
}

static void conclude(struct comparison *comparison, struct change change, double highest_p)
{
	if (awaits_test(change) && !(comparison->measures.items[change.measured].p <= highest_p)) {
		change.kind = CHANGE_UNCHANGED;
		change.reason = REASON_NOT_SIGNIFICANT;
	}
	comparison_add(comparison, change);
}

static void measure(struct measuring *measuring, struct change change)
{
	struct comparison *comparison = measuring->comparison;
	const struct regress_options *options = comparison->options;
	const struct metric *metric =
		&comparison->lexicon->metrics.items[measuring->old->items[change.old].metric];
	const struct numbers before = series_numbers(measuring->old, change.old);
	const struct numbers after = series_numbers(measuring->new, change.new);
	const double old =
		series_value(comparison->lexicon, measuring->old, change.old, options->statistic);
	const double new =
		series_value(comparison->lexicon, measuring->new, change.new, options->statistic);
	const enum reason small = too_small(options, old, new);
	const enum reason untested = untestable(options, metric, before.count, after.count);
	struct measured measured = {old == new ? 1 : 1 + (new - old) / fabs(old), NAN};

	if (revision_says_failed(comparison->lexicon, comparison->old, change.id) ||
	    revision_says_failed(comparison->lexicon, comparison->new, change.id)) {
		change.reason = REASON_TEST_FAILED;
	} else if (small) {
		change.reason =
			untested == REASON_TOO_FEW && old != new ? REASON_TOO_FEW_BELOW : small;
	} else {
		change.kind = kind_of(metric->better, new > old);
		change.reason = untested;
	}
	/* The exact test is dear, so it is left out where nothing depends on it. */
	if (change.kind == CHANGE_UNCHANGED && comparison->listing != LIST_ALL && !options->fdr) {
		comparison_add(comparison, change);
		return;
	}
	if (!metric->exact && MIN(before.count, after.count) > 1)
		measured.p = u_test(before, after);
	change.measured = (uint32_t)comparison->measures.count;
	ARRAY_PUSH(comparison->measures, measured);
	if (options->fdr)
		ARRAY_PUSH(measuring->waiting, change);
	else
		conclude(comparison, change, options->alpha);
}

/* Benjamini and Hochberg: the highest p that is within its rank's share of alpha. */
static double highest_discovery(const struct comparison *comparison, size_t *tests)
{
	double *sorted = NEW(double, comparison->measures.count + 1), highest = -1;
	size_t count = 0;

	for (size_t i = 0; i < comparison->measures.count; i++)
		if (!isnan(comparison->measures.items[i].p))
			sorted[count++] = comparison->measures.items[i].p;
	numbers_sort(sorted, count);
	for (size_t i = 0; i < count; i++)
		if (sorted[i] * (double)count <= comparison->options->alpha * (double)(i + 1))
			highest = sorted[i];
	free(sorted);
	*tests = count;
	return highest;
}

/*
 * Samples that are too few for the corrected level could never gate alone. The thresholds decide
 * then, but among those that reach the plain level only, so that --fdr adds no alarm.
 */
static void conclude_waiting(const struct measuring *measuring)
{
	struct comparison *comparison = measuring->comparison;
	const double alpha = comparison->options->alpha;
	size_t tests;
	const double highest_p = highest_discovery(comparison, &tests);

	for (size_t i = 0; i < measuring->waiting.count; i++) {
		struct change change = measuring->waiting.items[i];
		const double p = comparison->measures.items[change.measured].p;

		if (awaits_test(change) && p > highest_p && p <= alpha &&
		    u_test_lowest(series_numbers(measuring->old, change.old).count,
		                  series_numbers(measuring->new, change.new).count) *
		                    (double)tests >
		            alpha)
			change.reason = REASON_TOO_FEW;
		conclude(comparison, change, highest_p);
	}
}

static const struct metric *metric_alone(const struct measuring *measuring, struct change change)
{
	const struct series *series = change.new == SIDE_ABSENT
	                                      ? &measuring->old->items[change.old]
	                                      : &measuring->new->items[change.new];

	return &measuring->comparison->lexicon->metrics.items[series->metric];
}

/* A number that is missing in one unit and new in another has not been compared. */
static void check_unit(struct measuring *measuring, struct change change)
{
	const bool lost = change.new == SIDE_ABSENT;

	measuring->key.len = 0;
	buf_add(&measuring->key, MAP_KEY(change.id));
	buf_add(&measuring->key, metric_alone(measuring, change)->name);
	const size_t index = map_add(&measuring->alone, buf_span(&measuring->key));

	if (index == measuring->firsts.count)
		ARRAY_PUSH(measuring->firsts, change);
	const struct change first = measuring->firsts.items[index];

	if (lost == (first.new == SIDE_ABSENT))
		return;
	measuring->comparison->old_unit = metric_alone(measuring, lost ? change : first);
	measuring->comparison->new_unit = metric_alone(measuring, lost ? first : change);
}

/* Where a test has a result that says why it has no numbers, that result is the change. */
static void add_one_sided(struct comparison *comparison, struct change change)
{
	const bool lost = change.new == SIDE_ABSENT;

	if (revision_says_failed(comparison->lexicon, lost ? comparison->new : comparison->old,
	                         change.id))
		return;
	change.kind = lost ? CHANGE_MISSING : CHANGE_NEW;
	comparison->lost_tests += lost;
	comparison_add(comparison, change);
}

void compare_numbers(struct comparison *comparison)
{
	const struct series_list *old = series_of(comparison->lexicon, comparison->old);
	const struct series_list *new = series_of(comparison->lexicon, comparison->new);
	struct measuring measuring = {comparison, old, new};

	comparison->old_tests += old->count;
	for (uint32_t i = 0, j = 0; i < old->count || j < new->count;) {
		const int order = i == old->count ? 1
		                  : j == new->count
		                          ? -1
		                          : series_compare(&old->items[i], &new->items[j]);
		struct change change = {order <= 0 ? old->items[i].id : new->items[j].id,
		                        SIDE_ABSENT,
		                        SIDE_ABSENT,
		                        CHANGE_UNCHANGED,
		                        .is_number = true,
		                        .measured = NO_ID};

		if (order <= 0)
			change.old = i++;
		if (order >= 0)
			change.new = j++;
		if (order == 0) {
			measure(&measuring, change);
		} else {
			check_unit(&measuring, change);
			add_one_sided(comparison, change);
		}
	}
	if (measuring.waiting.count)
		conclude_waiting(&measuring);
	free(measuring.waiting.items);
	free(measuring.firsts.items);
	map_free(&measuring.alone);
	buf_free(&measuring.key);
}
