#include "regress/present.h"

#include <float.h>

#include "regress/geomean.h"

enum {
	DIGITS_FOR_PEOPLE = 5,
	MOST_MEANS_NOTED = 6,
};

struct value present_number(struct record *record, double number, int digits)
{
	if (!isfinite(number) || number == floor(number))
		return value_real(number);
	const int decimals = digits - 1 - (int)floor(log10(fabs(number)));

	if (fabs(number) < 1e-4 || decimals > NUMBER_MAX_DECIMALS)
		return value_digits(arena_printf(&record->arena, "%.*g", digits, number));
	return value_rounded(number, (unsigned)MAX(decimals, 0));
}

struct value present_value(const struct review *review, struct record *record, double number)
{
	return present_number(record, number,
	                      review->options->for_people ? DIGITS_FOR_PEOPLE : DBL_DIG);
}

struct value present_change(const struct review *review, double ratio)
{
	return value_rounded((ratio - 1) * 100, review->options->for_people ? 2 : 4);
}

static void note_means(const struct review *review)
{
	const struct comparison *comparison = review->comparison;
	struct geomeans means = geomeans_of_change(comparison->lexicon, comparison->old,
	                                           comparison->new, review->options->statistic);
	struct buf text = {0};

	for (size_t i = 0; i < MIN(means.count, MOST_MEANS_NOTED); i++)
		buf_printf(&text, "%s%.*s %+.2f%%", i ? ", " : "",
		           SPAN_ARG(comparison->lexicon->metrics.items[means.items[i].metric].name),
		           (means.items[i].mean - 1) * 100);
	if (means.count)
		sink_note(review->sink, "Geometric mean: %s%s.", buf_string(&text),
		          means.count > MOST_MEANS_NOTED ? ", ..." : "");
	geomeans_free(&means);
	buf_free(&text);
}

void present_verdict(const struct review *review)
{
	const struct comparison *comparison = review->comparison;
	struct buf totals = {0};

	if (!comparison || !review->options->for_people)
		return;
	const char *problem = comparison_problem(comparison);
	const char *verdict = comparison->gating ? "FAILED" : "PASSED";

	for (unsigned kind = 0; kind < CHANGE_COUNT; kind++)
		if (comparison->totals[kind] || kind == CHANGE_REGRESSED)
			buf_printf(&totals, "%s%ju %s", totals.len ? ", " : "",
			           (uintmax_t)comparison->totals[kind],
			           kind == CHANGE_NEW_FAILING
			                   ? "new and failing"
			                   : change_name((enum change_kind)kind));
	sink_note(review->sink, "%s: %.*s against %.*s: %s.",
	          problem || message_had_error() ? "INCOMPLETE" : verdict,
	          SPAN_ARG(comparison->new->label), SPAN_ARG(comparison->old->label),
	          buf_string(&totals));
	if (problem)
		sink_note(review->sink, "Not to be trusted: %s.", problem);
	note_means(review);
	buf_free(&totals);
}

int present_order(const struct lexicon *lexicon, struct identity a, struct identity b)
{
	if (a.test != b.test)
		return span_compare(name_of(&lexicon->tests, a.test),
		                    name_of(&lexicon->tests, b.test));
	return a.dims == b.dims ? 0 : lexicon_compare_dims(lexicon, a.dims, b.dims);
}
