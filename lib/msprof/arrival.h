/*
 * Who keeps whom waiting. A collective has the same name on every rank and ends on all at once, so
 * the rank that spends least time in it came last. Durations need no clock that hosts share.
 */
#ifndef DIAGPIPE_MSPROF_ARRIVAL_H
#define DIAGPIPE_MSPROF_ARRIVAL_H

#include "msprof/timeline.h"

/* Over the collectives that a lane shares with another. */
struct arrivals {
	uint64_t collectives, last_count;
	int64_t late_ns;   /* after the first to come */
	int64_t waited_ns; /* for the last to come */
	int64_t worst_ns;
	struct span worst_name; /* lasts as long as the timeline */
};

/* One for each lane of a finished timeline. The caller frees them. */
struct arrivals *arrivals_of(const struct timeline *timeline);
/* A rank that two lanes have, so that they cannot be of one job; otherwise TASK_UNKNOWN. */
int64_t arrivals_repeated_rank(const struct timeline *timeline);

#endif
