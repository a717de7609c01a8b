/*
 * From the ring buffer's time stamps to the times that trace-cmd reports: a guest's are moved onto
 * its host's clock, TSC cycles become nanoseconds, and fixed offsets are added. {0} changes
 * nothing.
 */
#ifndef DIAGPIPE_FTRACE_DAT_CLOCK_H
#define DIAGPIPE_FTRACE_DAT_CLOCK_H

#include "ftrace/dat_cursor.h"

struct dat_clock {
	uint64_t offset; /* wraps, as it may be negative */
	uint32_t tsc_multiplier, tsc_shift;
	bool interpolates;
	ARRAY(struct dat_corrections { ARRAY(struct dat_correction) samples; }) cpus;
};

/* Reads the TIME_SHIFT option. */
void dat_clock_read_shift(struct dat_clock *clock, struct dat_cursor *option);
uint64_t dat_clock_correct(const struct dat_clock *clock, uint64_t stamp, int32_t cpu);

static inline int64_t dat_clock_time(const struct dat_clock *clock, uint64_t stamp, int32_t cpu)
{
	if (clock->cpus.count || clock->tsc_multiplier)
		stamp = dat_clock_correct(clock, stamp, cpu);
	return (int64_t)(stamp + clock->offset);
}

/* Whether a clock of this name counts something other than nanoseconds. */
bool dat_clock_ticks(const struct dat_clock *clock, struct span name);
void dat_clock_free(struct dat_clock *clock);

#endif
