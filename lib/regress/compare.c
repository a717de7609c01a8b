#include "regress/compare.h"

#include <stdlib.h>

#include "regress/flaky.h"

const char *reason_text(enum reason reason)
{
	static const char *const texts[REASON_COUNT] = {
		[REASON_SAME_STATUS] = "same status",
		[REASON_SAME_RANK] = "no better and no worse",
		[REASON_LISTED_WORSE] = "also listed with a worse status",
		[REASON_NOT_LISTED] = "a failure list would not name it",
		[REASON_SUBTEST] = "a subtest failed",
		[REASON_KNOWN_FLAKY] = "listed in --flaky",
		[REASON_SAME_VALUE] = "same value",
		[REASON_NOT_SIGNIFICANT] = "not significant",
		[REASON_BELOW_THRESHOLD] = "below the threshold",
		[REASON_BELOW_FLOOR] = "below the floor",
		[REASON_TEST_FAILED] = "the test failed, so its numbers mean nothing",
		[REASON_TOO_FEW] = "too few samples to test",
		[REASON_TOO_FEW_BELOW] = "too few samples to test; below the threshold or floor",
		[REASON_EXACT] = "an exact unit needs no test",
		[REASON_COUNT_CHANGED] = "the number of samples changed",
	};

	return texts[reason];
}

static bool could_be_a_flake(enum change_kind kind)
{
	return kind == CHANGE_REGRESSED || kind == CHANGE_NEW_FAILING || kind == CHANGE_IMPROVED ||
	       kind == CHANGE_FIXED;
}

void comparison_add(struct comparison *comparison, struct change change)
{
	const struct regress_options *options = comparison->options;

	if (options->flaky && could_be_a_flake(change.kind) &&
	    flaky_list_has(options->flaky, name_of(&comparison->lexicon->tests, change.id.test))) {
		change.kind = CHANGE_FLAKY;
		change.reason = REASON_KNOWN_FLAKY;
	}
	change.gates = options->gates[change.kind] && change.reason != REASON_SUBTEST;
	comparison->totals[change.kind]++;
	comparison->gating += change.gates;
	if (comparison->listing == LIST_ALL ||
	    (comparison->listing == LIST_NOTABLE && (change.kind < CHANGE_NEW || change.gates)))
		ARRAY_PUSH(comparison->changes, change);
}

void comparison_run(struct comparison *comparison)
{
	const struct revision *old = comparison->old, *new = comparison->new;

	identities_order(&comparison->old->result_ids, comparison->lexicon->tests.keys.count);
	identities_order(&comparison->new->result_ids, comparison->lexicon->tests.keys.count);
	compare_results(comparison);
	compare_numbers(comparison);
	/* A failure list that counts its passes shows a loss in that count. */
	if (old->unnamed_passes && new->unnamed_passes) {
		const uint64_t after = new->unnamed_passes + new->results.count;

		comparison->old_tests = old->unnamed_passes + old->results.count;
		comparison->lost_tests = comparison->old_tests - MIN(after, comparison->old_tests);
	}
}

bool comparison_lost_most(const struct comparison *comparison)
{
	if (comparison->options->intake.allow_empty && revision_size(comparison->new) == 0)
		return false;
	return (double)comparison->lost_tests * 100 >
	       (double)comparison->old_tests * comparison->options->max_missing_pct;
}

const char *comparison_problem(const struct comparison *comparison)
{
	const struct revision *old = comparison->old, *new = comparison->new;

	if (new->problem || old->problem)
		return new->problem ? new->problem : old->problem;
	if (comparison->old_unit)
		return "the unit of a number changed";
	/* Large suites always have some such lines, so they must not hide a verdict that is red. */
	if (comparison->lost_tests && !comparison->gating &&
	    new->harness_errors > old->harness_errors)
		return "tests are missing, and more of the harness's lines start with `ERROR:`";
	if (comparison->lost_tests && new->not_numbers > old->not_numbers)
		return "a number is missing, and more values are NaN or infinite";
	if (comparison_lost_most(comparison))
		return "most of the old tests are missing";
	if (comparison->lost_tests && new->damaged)
		return "tests are missing, and lines cannot be read";
	return new->replaced_job ? "a run was replaced by one with other tags" : NULL;
}

void comparison_free(struct comparison *comparison)
{
	free(comparison->changes.items);
	free(comparison->measures.items);
}
