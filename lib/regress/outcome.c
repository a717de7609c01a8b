#include "regress/outcome.h"

#include "base/mem.h"

static const struct {
	const char *name;
	enum rank rank;
	const char *synonyms; /* between blanks, without _, - or blanks of their own */
} outcomes[OUTCOME_COUNT] = {
	{"pass", RANK_GOOD, "pass passed passing ok success succeeded successful"},
	{"flaky", RANK_GOOD, "flaky flake knownflake flakypass"},
	{"xpass", RANK_GOOD, "xpass xpassed kpass unexpectedpass unexpectedsuccess"},
	{"warn", RANK_GOOD, "warn warning dmesgwarn"},
	{"xfail", RANK_EXPECTED_FAILURE, "xfail xfailed kfail expectedfail expectedfailure"},
	{"fail", RANK_FAILED,
         "fail failed failing failure notok runfail runfailed failedexecution dmesgfail"},
	{"timeout", RANK_ABORTED, "timeout timedout"},
	{"crash", RANK_ABORTED, "crash crashed abort aborted segfault"},
	{"error", RANK_ABORTED, "error errored broken unresolved"},
	{"incomplete", RANK_ABORTED, "incomplete missing cancelled canceled"},
	{"compfail", RANK_NOT_BUILT,
         "compfail compfailed failedcompilation buildfail buildfailed noexe"},
	{"skip", RANK_NONE,
         "skip skipped unsupported untested notrun disabled ignored excluded pending"},
};

const char *outcome_name(enum outcome outcome)
{
	return outcomes[outcome].name;
}

enum rank outcome_rank(enum outcome outcome)
{
	return outcomes[outcome].rank;
}

const struct outcome_word *outcome_find(const struct outcome_word *table, struct span word)
{
	for (; table->word.len; table++)
		if (span_equal(table->word, word))
			return table;
	return NULL;
}

bool outcome_parse(struct span word, enum outcome *outcome)
{
	char letters[32];
	size_t count = 0;

	for (size_t i = 0; i < word.len && count < sizeof letters; i++)
		if (word.ptr[i] != '_' && word.ptr[i] != '-' && !is_blank(word.ptr[i]))
			letters[count++] = word.ptr[i];
	for (size_t i = 0; i < OUTCOME_COUNT; i++) {
		struct span synonyms = span_of(outcomes[i].synonyms), synonym;

		while (span_next(&synonyms, ' ', &synonym))
			if (span_equal_nocase(synonym, (struct span){letters, count})) {
				*outcome = (enum outcome)i;
				return true;
			}
	}
	return false;
}
