/*
 * A run of regress-diff: read the operands, settle identities, choose two revisions, compare them,
 * and have a report write its records.
 */
#ifndef DIAGPIPE_REGRESS_REGRESS_H
#define DIAGPIPE_REGRESS_REGRESS_H

#include "record/sink.h"
#include "regress/compare.h"

/* All that a report is made from. */
struct review {
	const struct history *history;
	const struct regress_options *options;
	struct comparison *comparison; /* NULL if nothing was compared */
	struct sink *sink;
};

enum review_need {
	NEED_RUN,       /* the operands are the parts of one run, and nothing is compared */
	NEED_REVISIONS, /* one will do; of several, two are compared for the gate */
	NEED_CHANGES,
};

struct regress_report {
	struct report report;
	enum review_need need;
	void (*write)(const struct review *review);
};

extern const struct regress_report regress_changes_report, regress_counts_report,
	regress_summary_report, regress_results_report, regress_history_report;

/* Both return whether a change gates, and report their own trouble. */
bool regress_run(const struct regress_report *report, const struct regress_options *options,
                 const char *const *paths, size_t count, struct sink *sink);
/* The same for a history that has been loaded (load.h) from so many operands. */
bool regress_review(const struct regress_report *report, const struct regress_options *options,
                    struct history *history, size_t operands, struct sink *sink);

#endif
