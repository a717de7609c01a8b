/* What a column of a CSV file, or a key of a JSON record, means by its name. */
#ifndef DIAGPIPE_REGRESS_TABLE_COLUMN_H
#define DIAGPIPE_REGRESS_TABLE_COLUMN_H

#include "regress/lexicon.h"

#define PLACE_NAMES "arch opt target variant"

enum role {
	ROLE_TEST,
	ROLE_DIMS,
	ROLE_STATUS,
	ROLE_RAW_STATUS,
	ROLE_MESSAGE,
	ROLE_UNLISTED_IS_PASS,
	ROLE_FAILING_CHILD,
	ROLE_METRIC,
	ROLE_UNIT,
	ROLE_VALUE,
	ROLE_BETTER,
	ROLE_EXACT,
	ROLE_RUN,
	ROLE_END,
	ROLE_REV,
	ROLE_RUNFAILED,
	ROLE_COMPFAILED,
	ROLE_COUNT, /* a row has at most one cell in each of the roles above */

	ROLE_PLACE,     /* arch, opt, target or variant: identity even as a tag */
	ROLE_DIMENSION, /* identity in a table */
	ROLE_REMARK,    /* never identity: a duration, a date, a message */
	ROLE_HINT,      /* seldom identity: a link, a size, a timeout */
	ROLE_UNKNOWN,
};

struct meaning {
	enum role role;
	unsigned distance; /* 0 for our own name; of two columns in one role, the nearer counts */
};

/* Letter case, blanks, _ and - make no difference. */
struct meaning table_column_meaning(struct span name);
/* How sure it is that a column in this role is identity. */
enum dim_kind table_column_kind(enum role role);
/* The unit that a name such as duration_us ends in, or an empty span. */
struct span table_column_unit(struct span name);

#endif
