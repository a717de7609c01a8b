/*
 * Statuses. The results that share an identity are matched as a multiset: equal statuses cancel,
 * and the rest pair up in the order read. So a name that repeats cannot hide a failure.
 */
#include <stdlib.h>

#include "regress/compare.h"

/* The results of one side that have the identity in hand. */
struct group {
	const struct revision *revision;
	const uint32_t *order;
	size_t count;
};

struct matching {
	struct comparison *comparison;
	struct identity id;
	ARRAY(uint32_t) left[2]; /* of the old and the new side, after cancelling */
	ARRAY(uint32_t) by_outcome;
};

static const struct result *result_at(const struct revision *revision, uint32_t side)
{
	return side_is_listed(side) ? &revision->results.items[side] : NULL;
}

static enum outcome outcome_at(const struct revision *revision, uint32_t side)
{
	return side_is_listed(side) ? revision->results.items[side].outcome : OUTCOME_PASS;
}

bool passed_unlisted(const struct revision *run, const struct result *result,
                     const struct revision *other)
{
	if (revision_is_failure_list(other))
		return true;
	return result->unlisted_is_pass &&
	       !(run->has_failure_list && other->has_full_listing && !other->has_failure_list);
}

static enum change_kind kind_of(enum outcome old, enum outcome new)
{
	const enum rank before = outcome_rank(old), after = outcome_rank(new);

	if (old == new)
		return CHANGE_UNCHANGED;
	if (new == OUTCOME_SKIP)
		return CHANGE_SKIPPED;
	if (old == OUTCOME_SKIP)
		return outcome_is_failure(new) ? CHANGE_NEW_FAILING : CHANGE_ENABLED;
	if (after != before)
		return after > before       ? CHANGE_REGRESSED
		       : after == RANK_GOOD ? CHANGE_FIXED
		                            : CHANGE_IMPROVED;
	return new == OUTCOME_FLAKY ? CHANGE_FLAKY : CHANGE_UNCHANGED;
}

static struct change judge(const struct matching *matching, uint32_t old, uint32_t new)
{
	const struct comparison *comparison = matching->comparison;
	const struct result *before = result_at(comparison->old, old),
			    *after = result_at(comparison->new, new);
	const enum outcome from = outcome_at(comparison->old, old),
			   to = outcome_at(comparison->new, new);
	struct change change = {matching->id, old, new, kind_of(from, to), .measured = NO_ID};
	const struct result *alone = !before ? after : !after ? before : NULL;

	if (new == SIDE_ABSENT) {
		change.kind = CHANGE_MISSING;
	} else if (old == SIDE_ABSENT) {
		change.kind = outcome_is_failure(to) ? CHANGE_NEW_FAILING : CHANGE_NEW;
	} else if (alone && !alone->unlisted_is_pass && !outcome_is_failure(alone->outcome)) {
		change.kind = CHANGE_UNCHANGED;
		change.reason = REASON_NOT_LISTED;
	} else if (change.kind == CHANGE_UNCHANGED) {
		change.reason = from == to ? REASON_SAME_STATUS : REASON_SAME_RANK;
	}
	if (change.kind <= CHANGE_NEW_FAILING && after && after->failing_child &&
	    to == OUTCOME_FAIL && !(before && before->failing_child))
		change.reason = REASON_SUBTEST;
	return change;
}

/* The side that stands against a result which has no partner. */
static uint32_t side_against(const struct revision *run, uint32_t result,
                             const struct revision *other)
{
	return passed_unlisted(run, &run->results.items[result], other) ? SIDE_UNLISTED
	                                                                : SIDE_ABSENT;
}

static enum rank worst_rank(struct group group)
{
	enum rank worst = RANK_NONE;

	for (size_t i = 0; i < group.count; i++)
		worst = MAX(worst, outcome_rank(outcome_at(group.revision, group.order[i])));
	return worst;
}

/* A list that names a test twice says no more than its worse line, so only that one is a change. */
static void judge_listed_twice(struct change *change, const struct comparison *comparison,
                               enum rank before, enum rank after)
{
	const bool is_new = side_is_listed(change->new);
	const enum rank own = outcome_rank(is_new ? outcome_at(comparison->new, change->new)
	                                          : outcome_at(comparison->old, change->old));

	if (own < (is_new ? after : before) || own <= (is_new ? before : after)) {
		change->kind = CHANGE_UNCHANGED;
		change->reason = REASON_LISTED_WORSE;
	} else if (!is_new && after > RANK_GOOD) {
		change->kind = CHANGE_IMPROVED;
	}
}

/* Leaves out what a failure list says twice. */
static bool is_repeat(struct group group, uint32_t index, bool seen[OUTCOME_COUNT])
{
	const struct result *result = &group.revision->results.items[index];
	const bool repeat = seen[result->outcome] && result->unlisted_is_pass;

	seen[result->outcome] = true;
	return repeat;
}

static void cancel_equals(struct matching *matching, struct group old, struct group new)
{
	size_t first[OUTCOME_COUNT + 1] = {0}, end[OUTCOME_COUNT];
	bool seen_old[OUTCOME_COUNT] = {0}, seen_new[OUTCOME_COUNT] = {0};

	/* The old results, by outcome, as queues. */
	ARRAY_RESERVE(matching->by_outcome, old.count + 1);
	for (size_t i = 0; i < old.count; i++)
		first[outcome_at(old.revision, old.order[i]) + 1]++;
	for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
		end[outcome] = first[outcome];
		first[outcome + 1] += first[outcome];
	}
	for (size_t i = 0; i < old.count; i++)
		if (!is_repeat(old, old.order[i], seen_old))
			matching->by_outcome.items[end[outcome_at(old.revision, old.order[i])]++] =
				old.order[i];
	matching->left[0].count = matching->left[1].count = 0;
	for (size_t i = 0; i < new.count; i++) {
		const enum outcome outcome = outcome_at(new.revision, new.order[i]);

		if (is_repeat(new, new.order[i], seen_new))
			continue;
		if (first[outcome] == end[outcome])
			ARRAY_PUSH(matching->left[1], new.order[i]);
		else
			comparison_add(matching->comparison,
			               judge(matching, matching->by_outcome.items[first[outcome]++],
			                     new.order[i]));
	}
	for (size_t i = 0; i < old.count; i++) {
		const enum outcome outcome = outcome_at(old.revision, old.order[i]);

		if (first[outcome] < end[outcome] &&
		    matching->by_outcome.items[first[outcome]] == old.order[i])
			ARRAY_PUSH(matching->left[0], matching->by_outcome.items[first[outcome]++]);
	}
}

static void add_pair(struct matching *matching, uint32_t old, uint32_t new, const enum rank *worst)
{
	struct comparison *comparison = matching->comparison;

	if (old == SIDE_ABSENT)
		old = side_against(comparison->new, new, comparison->old);
	else if (new == SIDE_ABSENT)
		new = side_against(comparison->old, old, comparison->new);
	struct change change = judge(matching, old, new);

	if (worst && (old == SIDE_UNLISTED || new == SIDE_UNLISTED) &&
	    (change.kind == CHANGE_REGRESSED || change.kind == CHANGE_FIXED))
		judge_listed_twice(&change, comparison, worst[0], worst[1]);
	comparison_add(comparison, change);
}

static void match(struct matching *matching, struct group old, struct group new)
{
	if (old.count <= 1 && new.count <= 1) {
		add_pair(matching, old.count ? old.order[0] : SIDE_ABSENT,
		         new.count ? new.order[0] : SIDE_ABSENT, NULL);
		return;
	}
	const enum rank worst[] = {worst_rank(old), worst_rank(new)};

	cancel_equals(matching, old, new);
	for (size_t i = 0; i < MAX(matching->left[0].count, matching->left[1].count); i++)
		add_pair(matching,
		         i < matching->left[0].count ? matching->left[0].items[i] : SIDE_ABSENT,
		         i < matching->left[1].count ? matching->left[1].items[i] : SIDE_ABSENT,
		         worst);
}

static uint64_t number_at(const struct identities *ids, size_t place)
{
	return place < ids->count ? identity_number(identities_at(ids, place)) : UINT64_MAX;
}

static struct group take_group(const struct revision *revision, size_t *place, uint64_t number)
{
	const struct identities *ids = &revision->result_ids;
	const size_t start = *place;

	while (number_at(ids, *place) == number)
		++*place;
	return (struct group){revision, ids->order + start, *place - start};
}

void compare_results(struct comparison *comparison)
{
	const struct revision *old = comparison->old, *new = comparison->new;
	struct matching matching = {comparison};
	size_t i = 0, j = 0;

	while (i < old->results.count || j < new->results.count) {
		const uint64_t number =
			MIN(number_at(&old->result_ids, i), number_at(&new->result_ids, j));
		const struct group before = take_group(old, &i, number),
				   after = take_group(new, &j, number);

		matching.id = (struct identity){(uint32_t)(number >> 32), (uint32_t)number};
		if (before.count && side_against(old, before.order[0], new) == SIDE_ABSENT) {
			comparison->old_tests += before.count;
			comparison->lost_tests += before.count - MIN(before.count, after.count);
		}
		match(&matching, before, after);
	}
	free(matching.left[0].items);
	free(matching.left[1].items);
	free(matching.by_outcome.items);
}
