#include "regress/lit.h"

static const struct outcome_word codes[] = {
	{SPAN_INIT("PASS"), OUTCOME_PASS},       {SPAN_INIT("UNSUPPORTED"), OUTCOME_SKIP},
	{SPAN_INIT("XFAIL"), OUTCOME_XFAIL},     {SPAN_INIT("FAIL"), OUTCOME_FAIL},
	{SPAN_INIT("XPASS"), OUTCOME_XPASS},     {SPAN_INIT("TIMEOUT"), OUTCOME_TIMEOUT},
	{SPAN_INIT("FLAKYPASS"), OUTCOME_FLAKY}, {SPAN_INIT("UNRESOLVED"), OUTCOME_ERROR},
	{SPAN_INIT("SKIPPED"), OUTCOME_SKIP},    {SPAN_INIT("EXCLUDED"), OUTCOME_SKIP},
	{SPAN_INIT("NOEXE"), OUTCOME_COMPFAIL},  {SPAN_INIT("NOCHANGE"), OUTCOME_PASS},
	{SPAN_INIT("FIXED"), OUTCOME_PASS},      {{0}},
};

struct finding lit_finding(struct span name, struct span code)
{
	const struct outcome_word *word = outcome_find(codes, code);

	return (struct finding){name, NO_DIMS, word ? word->outcome : OUTCOME_ERROR, code};
}

/* The LLVM test-suite's: compile_time, exec_time, size, size..text, score. */
void lit_add_metric(struct intake *intake, struct span test, struct span name, double value)
{
	const bool is_time = span_ends(name, "_time"), is_size = span_starts(name, "size");
	enum direction better = is_time || is_size ? DIRECTION_LOWER : DIRECTION_UNKNOWN;

	if (span_is(name, "score"))
		better = DIRECTION_HIGHER;
	const struct span unit = span_of(is_time ? "s" : is_size ? "B" : "");

	intake_sample(intake, test, NO_DIMS, intake_metric(intake, name, unit, better), value);
}

bool lit_take_complaint(struct span *line)
{
	if (!span_find(*line, SPAN("error: ")) && !span_find(*line, SPAN("Assertion")))
		return false;
	span_take(line, "# ");
	span_take(line, "| ");
	return true;
}
