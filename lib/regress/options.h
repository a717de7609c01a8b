/* What the command line of regress-diff says. The functions report a bad value, and return false.
 */
#ifndef DIAGPIPE_REGRESS_OPTIONS_H
#define DIAGPIPE_REGRESS_OPTIONS_H

#include "base/regex.h"
#include "regress/intake.h"

#define LAST_GOOD "last-good"

/* Worst first. */
enum __attribute__((packed)) change_kind {
	CHANGE_REGRESSED,
	CHANGE_NEW_FAILING,
	CHANGE_MISSING,
	CHANGE_SKIPPED,
	CHANGE_FLAKY,
	CHANGE_CHANGED, /* a number for which neither way is known to be better */
	CHANGE_IMPROVED,
	CHANGE_FIXED,
	CHANGE_ENABLED,
	CHANGE_NEW,
	CHANGE_UNCHANGED,
	CHANGE_COUNT,
};

enum statistic {
	STATISTIC_MEDIAN,
	STATISTIC_SUM,
	STATISTIC_MIN,
};

struct wanted_value {
	struct span dim, value;
};

struct renaming {
	struct regex *pattern;
	struct span text;
};

struct regress_options {
	struct intake_options intake;
	const char *old, *new;

	ARRAY(struct wanted_value) only;
	ARRAY(struct span) ignored_dims;
	ARRAY(struct renaming) renamings;

	bool gates[CHANGE_COUNT];
	struct flaky_list *flaky; /* or NULL */
	double max_missing_pct;
	enum statistic statistic;
	double threshold_pct, floor, alpha;
	bool fdr;

	bool all;
	uint64_t limit;
	bool for_people;   /* the output is a page, and is not read back */
	bool results_only; /* the user's columns have no room for a run's own records */
};

#define REGRESS_DEFAULTS                                                                           \
	{                                                                                          \
		.gates = {[CHANGE_REGRESSED] = true, [CHANGE_NEW_FAILING] = true},                 \
		.max_missing_pct = 50, .threshold_pct = 5, .alpha = 0.05, .limit = 100             \
	}

const char *change_name(enum change_kind kind);

/* The options keep pointing into the text. */
bool regress_options_add_keys(struct regress_options *options, const char *list);
bool regress_options_add_metrics(struct regress_options *options, const char *list);
bool regress_options_add_status(struct regress_options *options, const char *text);
bool regress_options_add_only(struct regress_options *options, const char *text);
bool regress_options_ignore_dims(struct regress_options *options, const char *list);
bool regress_options_add_renaming(struct regress_options *options, const char *text);
bool regress_options_set_gates(struct regress_options *options, const char *list);
void regress_options_free(struct regress_options *options);

#endif
