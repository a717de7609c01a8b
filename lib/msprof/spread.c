#include "msprof/spread.h"

#include "base/map.h"

/* Moves the durations below the limit to the front, without a branch, and returns their number. */
static size_t partition(int64_t *durations, size_t count, int64_t limit)
{
	size_t below = 0;

	for (size_t i = 0; i < count; i++) {
		const int64_t ns = durations[i];

		durations[i] = durations[below];
		durations[below] = ns;
		below += ns < limit;
	}
	return below;
}

/* Quickselect: puts the duration of that rank in its place, with none smaller after it. */
static void place_rank(int64_t *durations, size_t count, size_t rank)
{
	while (count > 1) {
		const int64_t pivot = durations[map_hash(MAP_KEY(count)) % count];
		size_t passed = partition(durations, count, pivot);

		if (rank < passed) {
			count = passed;
			continue;
		}
		passed += partition(durations + passed, count - passed, pivot + 1);
		if (rank < passed)
			return;
		durations += passed;
		count -= passed;
		rank -= passed;
	}
}

static int64_t least(const int64_t *durations, size_t count)
{
	int64_t ns = durations[0];

	for (size_t i = 1; i < count; i++)
		ns = MIN(ns, durations[i]);
	return ns;
}

static int64_t percentile(int64_t *durations, size_t count, size_t pct)
{
	const size_t rank = (count - 1) * pct / 100;
	const int64_t hundredths = (int64_t)((count - 1) * pct % 100);

	place_rank(durations, count, rank);
	if (hundredths == 0)
		return durations[rank];
	const int64_t step_ns = least(durations + rank + 1, count - rank - 1) - durations[rank];

	return durations[rank] + (step_ns * hundredths + 50) / 100;
}

struct spread spread_of(int64_t *durations, size_t count)
{
	struct spread spread = {.min_ns = least(durations, count)};

	for (size_t i = 0; i < count; i++)
		spread.max_ns = MAX(spread.max_ns, durations[i]);
	spread.p50_ns = percentile(durations, count, 50);
	spread.p99_ns = percentile(durations, count, 99);
	return spread;
}
