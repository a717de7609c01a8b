#include "power/bins.h"

static uint64_t range_of(const struct track *track)
{
	return (uint64_t)(track->tallies[track->tally_count - 1].value - track->tallies[0].value);
}

struct bins bins_of(const struct track *track, uint64_t count)
{
	if (track->tally_count == 0)
		return (struct bins){track};
	return (struct bins){track, MIN(count, MAX(range_of(track), 1))};
}

/* The lowest whole value that is not below the exact edge. */
static int64_t edge(const struct bins *bins, uint64_t number)
{
	const uint64_t range = range_of(bins->track), count = bins->count;

	return bins->track->tallies[0].value +
	       (int64_t)(range / count * number + (range % count * number + count - 1) / count);
}

bool bins_next(struct bins *bins, struct bin *bin)
{
	const struct track *track = bins->track;

	if (bins->done == bins->count)
		return false;
	*bin = (struct bin){.sum.value = edge(bins, bins->done),
	                    .upper = edge(bins, bins->done + 1)};
	bins->done++;
	for (; bins->taken < track->tally_count; bins->taken++) {
		const struct tally *tally = &track->tallies[bins->taken];

		if (tally->value >= bin->upper && bins->done < bins->count)
			break;
		bin->sum.samples += tally->samples;
		meter_add(&bin->sum.spent, tally->spent, 1);
	}
	return true;
}
