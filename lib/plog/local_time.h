/*
 * The time of a log line: microseconds since 1970 on the wall clock of the machine that wrote it.
 * Logs name no zone, so none is applied.
 */
#ifndef DIAGPIPE_PLOG_LOCAL_TIME_H
#define DIAGPIPE_PLOG_LOCAL_TIME_H

#include <stdint.h>

#include "base/span.h"

/* Of a time, an id or any other number that a log gives: none of them is negative. */
#define UNKNOWN INT64_C(-1)
#define SECOND INT64_C(1000000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)

enum {
	LOCAL_TIME_LENGTH = sizeof "2025-01-31T23:59:59.123456" - 1
};

/* Whether it has a fraction. torch_npu's line gives whole seconds only. */
static inline bool local_time_is_precise(int64_t time)
{
	return time % SECOND > 0;
}

/* Whether `time` says more exactly what `other` says in whole seconds. */
static inline bool local_time_refines(int64_t time, int64_t other)
{
	return local_time_is_precise(time) && time - time % SECOND == other;
}

/* A whole second comes after the precise times within it, and UNKNOWN after everything. */
static inline bool local_time_precedes(int64_t a, int64_t b)
{
	return local_time_refines(a, b) || ((uint64_t)a < (uint64_t)b && !local_time_refines(b, a));
}

/*
 * Takes 2025-01-31-23:59:59{.123.456}, as logs write it, or the ISO form. Otherwise returns
 * UNKNOWN and takes nothing.
 */
int64_t local_time_take(struct span *text);
/* Writes the ISO form, in LOCAL_TIME_LENGTH bytes. */
struct span local_time_print(char *to, int64_t time);
/* A date, a date and time, or an age such as 90m, as a user types them; otherwise UNKNOWN. */
int64_t local_time_of_option(struct span text);

#endif
