/*
 * The tallies of all tracks: how long each stayed at each value. Measured frequencies are nearly
 * all different, so past a bound the tallies go to TMPDIR. {0} is an empty ledger. Failures are
 * reported here.
 */
#ifndef DIAGPIPE_POWER_LEDGER_H
#define DIAGPIPE_POWER_LEDGER_H

#include "base/map.h"
#include "power/actor.h"

/* What a track gathered at one value. */
struct tally {
	int64_t value;
	uint64_t samples;
	struct meter spent;
};

struct ledger {
	struct map keys;
	ARRAY(struct ledger_entry) entries;
	ARRAY(struct ledger_stretch) stretches; /* of the spool */
	int spool;                              /* open if there is a stretch */
	uint64_t spooled;                       /* tallies */
	bool spool_failed;                      /* tallies are lost, so there can be no report */
};

static inline void tally_add(struct tally *sum, const struct tally *part)
{
	sum->samples += part->samples;
	meter_add(&sum->spent, part->spent, 1);
}

/* Charges what the actor's meter has run since the last call to the track's value. */
void ledger_charge(struct ledger *ledger, struct track *track);
/* Counts a sample of the track's value, which is known. */
void ledger_count(struct ledger *ledger, struct track *track);
void ledger_free(struct ledger *ledger);

/* A pass over a track's known values, ascending. Reading it to its end frees it. */
struct tallies {
	const struct ledger *ledger;
	ARRAY(struct tally_cursor) heap;
};

/* A NULL track has none. */
struct tallies ledger_read(const struct ledger *ledger, const struct track *track);
bool tallies_next(struct tallies *tallies, struct tally *tally);

#endif
