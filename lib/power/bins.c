#include "power/bins.h"

static uint64_t range_of(const struct track *track)
{
	return (uint64_t)(track->highest - track->lowest);
}

struct bins bins_of(const struct ledger *ledger, const struct track *track, uint64_t count)
{
	struct bins bins = {track, .rest = ledger_read(ledger, track)};

	bins.has_next = tallies_next(&bins.rest, &bins.next);
	bins.count = bins.has_next ? MIN(count, MAX(range_of(track), 1)) : 0;
	return bins;
}

/* The lowest whole value that is not below the exact edge. */
static int64_t edge(const struct bins *bins, uint64_t number)
{
	const uint64_t range = range_of(bins->track), count = bins->count;

	return bins->track->lowest +
	       (int64_t)(range / count * number + (range % count * number + count - 1) / count);
}

bool bins_next(struct bins *bins, struct bin *bin)
{
	if (bins->done == bins->count)
		return false;
	*bin = (struct bin){.sum.value = edge(bins, bins->done),
	                    .upper = edge(bins, bins->done + 1)};
	bins->done++;
	while (bins->has_next && (bins->next.value < bin->upper || bins->done == bins->count)) {
		tally_add(&bin->sum, &bins->next);
		bins->has_next = tallies_next(&bins->rest, &bins->next);
	}
	return true;
}
