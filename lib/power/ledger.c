#include "power/ledger.h"

#include <stdlib.h>

/* A value that never counts, such as one from before the window, gets no tally. */
static struct tally *tally_of(struct ledger *ledger, struct track *track)
{
	if (track->tally == 0) {
		const int64_t key[] = {(intptr_t)track, track->value};

		track->tally = 1 + map_add(&ledger->keys, MAP_KEY(key));
		if (track->tally > ledger->tallies.count)
			ARRAY_PUSH(ledger->tallies, (struct tally){track, track->value});
	}
	return &ledger->tallies.items[track->tally - 1];
}

void ledger_charge(struct ledger *ledger, struct track *track)
{
	struct meter spent = track->actor->meter;

	meter_add(&spent, track->mark, -1);
	track->mark = track->actor->meter;
	if (track->value != UNKNOWN && spent.time)
		meter_add(&tally_of(ledger, track)->spent, spent, 1);
}

void ledger_count(struct ledger *ledger, struct track *track)
{
	tally_of(ledger, track)->samples++;
}

static int by_track_and_value(const void *a, const void *b)
{
	const struct tally *left = a, *right = b;

	if (left->track != right->track)
		return (uintptr_t)left->track < (uintptr_t)right->track ? -1 : 1;
	return (left->value > right->value) - (left->value < right->value);
}

void ledger_close(struct ledger *ledger)
{
	map_free(&ledger->keys);
	if (ledger->tallies.count)
		qsort(ledger->tallies.items, ledger->tallies.count, sizeof(struct tally),
		      by_track_and_value);
	for (size_t i = 0; i < ledger->tallies.count; i++) {
		const struct tally *tally = &ledger->tallies.items[i];

		if (tally->track->tally_count++ == 0)
			tally->track->tallies = tally;
		meter_add(&tally->track->unknown, tally->spent, -1);
	}
}

void ledger_free(struct ledger *ledger)
{
	map_free(&ledger->keys);
	free(ledger->tallies.items);
}
