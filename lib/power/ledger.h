/* The tallies of all tracks: how long each stayed at each value. {0} is an empty ledger. */
#ifndef DIAGPIPE_POWER_LEDGER_H
#define DIAGPIPE_POWER_LEDGER_H

#include "base/map.h"
#include "power/actor.h"

struct ledger {
	struct map keys;
	ARRAY(struct tally) tallies;
};

/* Charges what the actor's meter has run since the last call to the track's value. */
void ledger_charge(struct ledger *ledger, struct track *track);
/* Counts a sample of the track's value, which is known. */
void ledger_count(struct ledger *ledger, struct track *track);
/* Hands each track its tallies. Nothing may be charged or counted afterwards. */
void ledger_close(struct ledger *ledger);
void ledger_free(struct ledger *ledger);

#endif
