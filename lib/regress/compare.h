/* What changed between two revisions of one history. It knows no input format, and no output. */
#ifndef DIAGPIPE_REGRESS_COMPARE_H
#define DIAGPIPE_REGRESS_COMPARE_H

#include "regress/series.h"

/* A side of a change that has no result or series of its own. */
#define SIDE_ABSENT NO_ID
#define SIDE_UNLISTED (NO_ID - 1) /* it passed, since a list of failures does not name it */

enum __attribute__((packed)) reason {
	REASON_NONE,
	REASON_SAME_STATUS,
	REASON_SAME_RANK,
	REASON_LISTED_WORSE,
	REASON_NOT_LISTED,
	REASON_SUBTEST,
	REASON_KNOWN_FLAKY,
	REASON_SAME_VALUE,
	REASON_NOT_SIGNIFICANT,
	REASON_BELOW_THRESHOLD,
	REASON_BELOW_FLOOR,
	REASON_TEST_FAILED,
	REASON_TOO_FEW,
	REASON_TOO_FEW_BELOW,
	REASON_EXACT,
	REASON_COUNT_CHANGED,
	REASON_COUNT,
};

struct change {
	struct identity id;
	uint32_t old, new; /* indexes of results or, for a number, of series; or a SIDE_ */
	enum change_kind kind;
	enum reason reason;
	bool gates;
	bool is_number;
	uint32_t measured; /* for a number that both sides have: its index in `measures` */
};

struct measured {
	double ratio; /* new / old; infinite from 0, and 1 if they are equal */
	double p;     /* NAN if there was no test */
};

enum listing {
	LIST_NOTHING,
	LIST_NOTABLE, /* all but `new` and `unchanged`, unless they gate */
	LIST_ALL,
};

struct comparison {
	const struct lexicon *lexicon;
	const struct regress_options *options;
	struct revision *old, *new;
	enum listing listing;

	ARRAY(struct change) changes; /* in no useful order */
	ARRAY(struct measured) measures;
	uint64_t totals[CHANGE_COUNT];
	uint64_t gating;
	uint64_t old_tests, lost_tests;           /* of those that the new run should list */
	const struct metric *old_unit, *new_unit; /* of a number whose unit changed, or NULL */
};

/* Fill in the members before `changes`, and leave the rest zero. */
void comparison_run(struct comparison *comparison);
void comparison_free(struct comparison *comparison);
/* Whether the new run lacks more of the old one's tests than --max-missing allows. */
bool comparison_lost_most(const struct comparison *comparison);
/* Why the comparison cannot be trusted, in a few words; NULL if it can. */
const char *comparison_problem(const struct comparison *comparison);
/* NULL for REASON_NONE. */
const char *reason_text(enum reason reason);
/* Whether the test of one of a run's results passed in another run, which does not name it. */
bool passed_unlisted(const struct revision *run, const struct result *result,
                     const struct revision *other);

/* For the two halves of comparison_run. */
void comparison_add(struct comparison *comparison, struct change change);
void compare_results(struct comparison *comparison);
void compare_numbers(struct comparison *comparison);

static inline bool side_is_listed(uint32_t side)
{
	return side < SIDE_UNLISTED;
}

#endif
