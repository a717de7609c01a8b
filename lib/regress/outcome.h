/* What became of a test, in one vocabulary for every format, and which outcome is worse. */
#ifndef DIAGPIPE_REGRESS_OUTCOME_H
#define DIAGPIPE_REGRESS_OUTCOME_H

#include "base/span.h"

enum __attribute__((packed)) outcome {
	OUTCOME_PASS,
	OUTCOME_FLAKY,
	OUTCOME_XPASS,
	OUTCOME_WARN,
	OUTCOME_XFAIL,
	OUTCOME_FAIL,
	OUTCOME_TIMEOUT,
	OUTCOME_CRASH,
	OUTCOME_ERROR,
	OUTCOME_INCOMPLETE,
	OUTCOME_COMPFAIL,
	OUTCOME_SKIP,
	OUTCOME_COUNT,
};

/* A higher rank is worse. A skip stands outside the order. */
enum rank {
	RANK_NONE,
	RANK_GOOD,
	RANK_EXPECTED_FAILURE,
	RANK_FAILED,
	RANK_ABORTED,
	RANK_NOT_BUILT,
};

/* A row of a format's own vocabulary. A table of them ends with an empty word. */
struct outcome_word {
	struct span word;
	enum outcome outcome;
};

const char *outcome_name(enum outcome outcome);
enum rank outcome_rank(enum outcome outcome);
/* The row of a word, or NULL. */
const struct outcome_word *outcome_find(const struct outcome_word *table, struct span word);
/* Our own names and the usual words of other tools, in any case. */
bool outcome_parse(struct span word, enum outcome *outcome);

static inline bool outcome_is_failure(enum outcome outcome)
{
	return outcome >= OUTCOME_FAIL && outcome <= OUTCOME_COMPFAIL;
}

#endif
