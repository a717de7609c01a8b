#include "regress/regress.h"

#include <stdlib.h>

#include "regress/baseline.h"
#include "regress/dimensions.h"
#include "regress/flaky.h"
#include "regress/load.h"
#include "regress/narrow.h"
#include "regress/readers.h"
#include "regress/reruns.h"

/* A failure list that names no test is a clean run. Anything else without results is none. */
static void spoil_if_empty(struct revision *revision, const struct intake_options *options)
{
	if (revision_size(revision) || revision->has_failure_list || options->allow_empty ||
	    (revision->opened && !revision->has_full_listing))
		return;
	revision_spoil(revision, "%.*s: empty: it holds no %s; if that is right, use --allow-empty",
	               SPAN_ARG(revision->label),
	               options->metrics.count ? "number for --metric" : "results");
}

static bool check_complete(struct revision *revision)
{
	if (!revision || !revision->problem)
		return true;
	if (revision->problem_told)
		return false;
	revision->problem_told = true;
	if (revision->has_rev)
		return message_error(NOWHERE, "revision %.*s: %s", SPAN_ARG(revision->label),
		                     revision->problem);
	return message_error(NOWHERE, "%s", revision->problem);
}

static bool check_metrics(const struct history *history, const struct intake_options *options)
{
	const struct lexicon *lexicon = &history->lexicon;

	for (size_t i = 0;
	     i < options->metrics.count && lexicon->tests.keys.count && !message_had_error(); i++) {
		bool found = false;

		for (size_t at = 0; at < lexicon->metrics.count; at++)
			found |= span_equal_nocase(lexicon->metrics.items[at].name,
			                           options->metrics.items[i].name);
		if (!found)
			return message_error(NOWHERE, "--metric: the input has no '%.*s'",
			                     SPAN_ARG(options->metrics.items[i].name));
	}
	return true;
}

static bool prepare(struct history *history, const struct regress_options *options)
{
	reruns_merge(history, options);
	for (size_t i = 0; i < history->revisions.count; i++)
		spoil_if_empty(history->revisions.items[i], &options->intake);
	readers_align(history);
	if (!check_metrics(history, &options->intake) || !rename_tests(history, options) ||
	    !narrow_to_wanted(history, options))
		return false;
	dimensions_settle(history, options);
	flaky_list_settle(options->flaky, &history->lexicon.tests);
	return true;
}

/* Two patterns that the shell expanded must not pass for a history, and its last two be compared.
 */
static bool check_operands(const struct history *history, const struct regress_options *options,
                           size_t operands)
{
	for (size_t i = 0; operands > 2 && !options->old && i < history->revisions.count; i++)
		if (!history->revisions.items[i]->has_rev)
			return message_error(NOWHERE,
			                     "%zu inputs, but only two are compared; put the files "
			                     "of each run in a "
			                     "folder, or choose with --old and --new",
			                     operands);
	return true;
}

static void check_loss(const struct comparison *comparison)
{
	const bool disjoint =
		comparison->lost_tests == comparison->old_tests && revision_size(comparison->new);
	const char *problem = comparison_problem(comparison);

	if (comparison->old_unit)
		message_error(
			NOWHERE,
			"the unit of '%.*s' is '%.*s' in %.*s, but '%.*s' in %.*s; convert one "
			"side",
			SPAN_ARG(comparison->old_unit->name), SPAN_ARG(comparison->old_unit->unit),
			SPAN_ARG(comparison->old->label), SPAN_ARG(comparison->new_unit->unit),
			SPAN_ARG(comparison->new->label));
	else if (comparison_lost_most(comparison))
		message_error(NOWHERE,
		              "%.*s lacks %ju of the %ju results of %.*s, more than --max-missing "
		              "%g%%; %s",
		              SPAN_ARG(comparison->new->label), (uintmax_t)comparison->lost_tests,
		              (uintmax_t)comparison->old_tests, SPAN_ARG(comparison->old->label),
		              comparison->options->max_missing_pct,
		              disjoint ? "if the names or dimensions changed, see --rename and "
		                         "--ignore-dim"
		                       : "did the run stop early?");
	else if (comparison->lost_tests && comparison->new->damaged)
		message_error(NOWHERE,
		              "%.*s has lines that cannot be read, and lacks %ju of the results of "
		              "%.*s, which may have failed; mend those lines",
		              SPAN_ARG(comparison->new->label), (uintmax_t)comparison->lost_tests,
		              SPAN_ARG(comparison->old->label));
	else if (problem && !comparison->new->replaced_job)
		message_error(NOWHERE, "%.*s against %.*s: %s", SPAN_ARG(comparison->new->label),
		              SPAN_ARG(comparison->old->label), problem);
}

static void check_replaced(const struct revision *revision)
{
	if (!revision->replaced)
		return;
	char *text = mem_printf(
		"revision %.*s: the run tagged %s is replaced by one with other tags; if they are "
		"jobs of a matrix, give --key TAG, and if it is a retry, --ignore-dim TAG",
		SPAN_ARG(revision->label), revision->replaced);

	if (revision->replaced_job)
		message_error(NOWHERE, "%s", text);
	else
		message_pass_by(NOWHERE, "%s", text);
	free(text);
}

static bool is_void(const struct revision *revision)
{
	return revision->problem && revision_size(revision) == 0;
}

/* False if there is nothing to compare. A run that was cut off is compared as far as it goes. */
static bool compare_chosen(struct comparison *comparison, enum review_need need)
{
	const bool old_complete = check_complete(comparison->old);
	const bool new_complete = check_complete(comparison->new);

	check_replaced(comparison->new);
	if (!comparison->old && need == NEED_CHANGES && new_complete)
		message_error(
			NOWHERE,
			"there is no revision before '%.*s' to compare it with; give OLD and NEW, "
			"or a history whose records have a `rev`",
			SPAN_ARG(comparison->new->label));
	if (!comparison->old || is_void(comparison->old) || is_void(comparison->new))
		return false;
	comparison_run(comparison);
	if (old_complete && new_complete)
		check_loss(comparison);
	return true;
}

bool regress_review(const struct regress_report *report, const struct regress_options *options,
                    struct history *history, size_t operands, struct sink *sink)
{
	struct review review = {history, options, .sink = sink};
	struct comparison comparison = {&history->lexicon, options};

	if (!prepare(history, options))
		return false;
	if (report->need == NEED_CHANGES)
		comparison.listing = options->all ? LIST_ALL : LIST_NOTABLE;
	if (report->need == NEED_RUN) {
		/* What a history knows of its earlier runs is no news. */
		for (size_t i = 0; i < history->revisions.count; i++) {
			if (!history->revisions.items[i]->problem_stored ||
			    i + 1 == history->revisions.count)
				check_complete(history->revisions.items[i]);
			check_replaced(history->revisions.items[i]);
		}
	} else if ((report->need == NEED_CHANGES && !check_operands(history, options, operands)) ||
	           !baseline_choose(history, operands, &comparison)) {
		return false;
	} else if (compare_chosen(&comparison, report->need)) {
		review.comparison = &comparison;
	}
	if (review.comparison || report->need != NEED_CHANGES)
		report->write(&review);
	comparison_free(&comparison);
	return comparison.gating > 0;
}

bool regress_run(const struct regress_report *report, const struct regress_options *options,
                 const char *const *paths, size_t count, struct sink *sink)
{
	struct history history;
	size_t dashes = 0;

	for (size_t i = 0; i < count; i++)
		dashes += strcmp(paths[i], "-") == 0;
	if (dashes > 1)
		return message_error(
			NOWHERE,
			"- is given twice, but stdin can be read only once; use <(command)");
	history_init(&history);
	load_operands(&history, paths, count, report->need == NEED_RUN, &options->intake);
	const bool gates = regress_review(report, options, &history, count, sink);

	history_free(&history);
	return gates;
}
