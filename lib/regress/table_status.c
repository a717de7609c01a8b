#include "regress/table_status.h"

#include <stdlib.h>

enum flag {
	FLAG_CLEAR,
	FLAG_SET,
	FLAG_UNDEFINED, /* ISPC's -1, of a test that was not run */
	FLAG_EMPTY,
	FLAG_UNKNOWN,
};

static enum outcome outcome_of(const struct intake_options *options, struct span word)
{
	enum outcome outcome;

	for (size_t i = 0; i < options->statuses.count; i++)
		if (span_equal_nocase(options->statuses.items[i].word, word))
			return options->statuses.items[i].outcome;
	if (word.len == 0)
		return OUTCOME_INCOMPLETE;
	return outcome_parse(word, &outcome) ? outcome : OUTCOME_COUNT;
}

bool status_of_word(struct vocabulary *vocabulary, const struct intake_options *options,
                    struct span word, struct finding *finding)
{
	const uint32_t id = number_of(&vocabulary->words, word, &vocabulary->last);

	if (id == vocabulary->outcomes.count)
		ARRAY_PUSH(vocabulary->outcomes, outcome_of(options, word));
	finding->outcome = vocabulary->outcomes.items[id];
	finding->word = word;
	return finding->outcome != OUTCOME_COUNT;
}

static enum flag flag_of(struct span cell)
{
	double number;

	if (cell.len == 1 && is_digit(cell.ptr[0]))
		return cell.ptr[0] == '0' ? FLAG_CLEAR : FLAG_SET;
	if (cell.len == 0)
		return FLAG_EMPTY;
	if (span_equal_nocase(cell, SPAN("true")) || span_equal_nocase(cell, SPAN("yes")))
		return FLAG_SET;
	if (span_equal_nocase(cell, SPAN("false")) || span_equal_nocase(cell, SPAN("no")))
		return FLAG_CLEAR;
	if (!number_parse_real(cell, &number))
		return FLAG_UNKNOWN;
	return number < 0 ? FLAG_UNDEFINED : number > 0 ? FLAG_SET : FLAG_CLEAR;
}

bool flag_is_set(struct span cell)
{
	return flag_of(cell) == FLAG_SET;
}

bool status_of_flags(struct span runfailed, struct span compfailed, struct finding *finding)
{
	const enum flag run = flag_of(runfailed), build = flag_of(compfailed);

	finding->word = SPAN("");
	if (run == FLAG_UNKNOWN || build == FLAG_UNKNOWN) {
		finding->word = run == FLAG_UNKNOWN ? runfailed : compfailed;
		return false;
	}
	if (build == FLAG_SET) {
		finding->outcome = OUTCOME_COMPFAIL;
	} else if (run == FLAG_SET) {
		finding->outcome = OUTCOME_FAIL;
		finding->word = SPAN("runfail");
	} else if (run == FLAG_UNDEFINED || build == FLAG_UNDEFINED) {
		finding->outcome = OUTCOME_SKIP;
	} else {
		finding->outcome = run == FLAG_EMPTY && build == FLAG_EMPTY ? OUTCOME_INCOMPLETE
		                                                            : OUTCOME_PASS;
	}
	return true;
}

bool says_unknown(struct span text)
{
	static const char *const words[] = {"", "-", "n/a", "na", "nan", "null", "none"};

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (span_equal_nocase(text, span_of(words[i])))
			return true;
	return false;
}

void vocabulary_free(struct vocabulary *vocabulary)
{
	map_free(&vocabulary->words);
	free(vocabulary->outcomes.items);
}
