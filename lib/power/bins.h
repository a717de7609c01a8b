/*
 * A track's tallies in equal bins from its lowest value to its highest. Each bin holds its lower
 * edge, and the last holds its upper one too. Edges are whole units, so a narrow range gets fewer
 * bins than were asked for, and a single value gets one.
 */
#ifndef DIAGPIPE_POWER_BINS_H
#define DIAGPIPE_POWER_BINS_H

#include "power/ledger.h"

struct bins {
	const struct track *track;
	uint64_t count, done;
	struct tallies rest;
	struct tally next;
	bool has_next;
};

struct bin {
	struct tally sum; /* its value is the lower edge */
	int64_t upper;
};

struct bins bins_of(const struct ledger *ledger, const struct track *track, uint64_t count);
/* Gives the bins in order, the empty ones too. Reading them to their end frees them. */
bool bins_next(struct bins *bins, struct bin *bin);

#endif
