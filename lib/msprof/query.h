/* What a run of ms-metrics was asked, and the reports that answer. */
#ifndef DIAGPIPE_MSPROF_QUERY_H
#define DIAGPIPE_MSPROF_QUERY_H

#include "base/id_set.h"
#include "record/sink.h"

struct profile_query {
	struct sink *sink;
	const char *const *files;
	size_t file_count;
	unsigned threads;
	bool has_header; /* the output has columns, which must be known before its first row */

	struct id_set devices, ranks, steps; /* empty for all */
	const char *source;                  /* csv, db or stage; NULL for the best */
	const char *by;                      /* NULL for the usual keys */
	bool collectives;                    /* `ops` is of those, and not of the compute tasks */
	double min_gap_us;
	uint64_t cores; /* 0 for what the profile says */
};

struct profile_report {
	struct report report;
	void (*make)(const struct profile_query *query);
};

extern const struct profile_report profile_tasks, profile_ops, profile_time, profile_gaps,
	profile_ranks, profile_findings, profile_scheduler, profile_aic, profile_aiv, profile_cores;

/* Whether --device, --rank or --step lets this one through. */
static inline bool profile_allows(const struct id_set *set, int64_t id)
{
	return set->ranges.count == 0 || id_set_has(set, id);
}

/* What a message about the input as a whole calls it; NULL if there are several. */
static inline const char *profile_query_name(const struct profile_query *query)
{
	if (query->file_count > 1)
		return NULL;
	return strcmp(query->files[0], "-") == 0 ? "stdin" : query->files[0];
}

#endif
