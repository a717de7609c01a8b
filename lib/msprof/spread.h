/* The least, the greatest and the percentiles of some durations, in linear time. */
#ifndef DIAGPIPE_MSPROF_SPREAD_H
#define DIAGPIPE_MSPROF_SPREAD_H

#include <stddef.h>
#include <stdint.h>

struct spread {
	int64_t min_ns, p50_ns, p99_ns, max_ns;
};

/*
 * A percentile that falls between two durations is interpolated, as in NumPy and DuckDB. There must
 * be at least one duration. Their order changes.
 */
struct spread spread_of(int64_t *durations, size_t count);

#endif
