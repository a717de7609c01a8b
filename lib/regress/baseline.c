#include "regress/baseline.h"

enum {
	SHORTEST_PREFIX = 7, /* as git abbreviates */
	MOST_NAMED = 40,
};

static void report_unknown(const struct history *history, const char *option, const char *rev)
{
	const size_t count = history->revisions.count, first = count - MIN(count, MOST_NAMED);
	struct buf known = {0};

	if (first)
		buf_printf(&known, "%zu older ones that -r summary lists, ", first);
	for (size_t i = first; i < count; i++)
		buf_printf(&known, "%s%.*s", i > first ? ", " : "",
		           SPAN_ARG(history->revisions.items[i]->label));
	message_error(NOWHERE, "%s: unknown revision '%s'; the known ones are: %s", option, rev,
	              buf_string(&known));
	buf_free(&known);
}

/* The last of that name among the first `count`, or else the only one that starts with it. */
static size_t find_named(const struct history *history, size_t count, const char *rev)
{
	size_t found = SIZE_MAX, prefixed = 0;

	while (count--) {
		const struct span label = history->revisions.items[count]->label;

		if (span_is(label, rev))
			return count;
		if (strlen(rev) >= SHORTEST_PREFIX && span_starts(label, rev) && prefixed++ == 0)
			found = count;
	}
	return prefixed == 1 ? found : SIZE_MAX;
}

static size_t find(const struct history *history, size_t preferred, const char *option,
                   const char *rev)
{
	size_t found = find_named(history, preferred, rev);

	if (found == SIZE_MAX)
		found = find_named(history, history->revisions.count, rev);
	if (found == SIZE_MAX)
		report_unknown(history, option, rev);
	return found;
}

/* The last of the first `count` that is complete, so that one dead night does not spoil the next.
 */
static struct revision *last_complete(const struct history *history, size_t count)
{
	struct revision *last = history->revisions.items[count - 1];

	while (count && history->revisions.items[count - 1]->problem)
		count--;
	if (count == 0)
		return last;
	struct revision *complete = history->revisions.items[count - 1];

	if (complete != last)
		message_pass_by(NOWHERE, "revision %.*s is not complete (%s); comparing with %.*s",
		                SPAN_ARG(last->label), last->problem, SPAN_ARG(complete->label));
	return complete;
}

/* A revision is good if it does not gate against the good one before it. The first one is. */
static struct revision *last_good(const struct history *history, size_t count,
                                  const struct comparison *model)
{
	struct revision *good = NULL;

	for (size_t i = 0; i < count; i++) {
		struct comparison trial = {model->lexicon, model->options, good,
		                           history->revisions.items[i]};

		if (trial.new->problem)
			continue;
		if (good)
			comparison_run(&trial);
		if (!good || (trial.gating == 0 && !comparison_problem(&trial)))
			good = trial.new;
		comparison_free(&trial);
	}
	return good ? good : history->revisions.items[count - 1];
}

bool baseline_choose(const struct history *history, size_t operands, struct comparison *comparison)
{
	const struct regress_options *options = comparison->options;
	const size_t count = history->revisions.count;
	const size_t new = options->new ? find(history, count, "--new", options->new) : count - 1;
	size_t earlier = 0;

	if (new == SIZE_MAX)
		return false;
	comparison->new = history->revisions.items[new];
	while (earlier < new && (operands != 2 || comparison->new->operand == 0 ||
	                         history->revisions.items[earlier]->operand == 0))
		earlier++;
	if (options->old && strcmp(options->old, LAST_GOOD) != 0) {
		const size_t old = find(history, earlier, "--old", options->old);

		if (old == SIZE_MAX)
			return false;
		comparison->old = history->revisions.items[old];
	} else if (earlier) {
		comparison->old = options->old ? last_good(history, earlier, comparison)
		                               : last_complete(history, earlier);
	}
	return true;
}
