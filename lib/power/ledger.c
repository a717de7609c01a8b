#include "power/ledger.h"

#include <stdlib.h>
#include <unistd.h>

#include "io/spool.h"

enum {
	MOST_ENTRIES = 128 * 1024,
	READ_AT_ONCE = 128, /* of each stretch that is being merged */
};

/* A track's entries are a chain from its newest, and so are its stretches. Links count from 1. */
struct ledger_entry {
	struct tally tally;
	struct track *track;
	uint32_t older;
};

struct ledger_stretch {
	uint64_t first;
	uint32_t count, older;
};

struct tally_list {
	struct tally *items;
	size_t count, capacity;
};

/* A place in sorted tallies: those held, and then what is left of a stretch. */
struct tally_cursor {
	struct tally_list held;
	size_t at;
	struct ledger_stretch left;
};

static int by_value(const void *a, const void *b)
{
	const struct tally *left = a, *right = b;

	return (left->value > right->value) - (left->value < right->value);
}

/* Adds a chain of at least one, sorted. */
static void add_entries(const struct ledger *ledger, uint32_t link, struct tally_list *out)
{
	const size_t first = out->count;

	do {
		ARRAY_PUSH(*out, ledger->entries.items[link - 1].tally);
		link = ledger->entries.items[link - 1].older;
	} while (link);
	qsort(out->items + first, out->count - first, sizeof *out->items, by_value);
}

/* Moves the entries to the spool, as a stretch for each track. After a failure, they are lost. */
static void spill(struct ledger *ledger)
{
	struct tally_list all = {0};

	if (ledger->stretches.count == 0)
		ledger->spool = spool_create();
	for (size_t i = 0; i < ledger->entries.count; i++) {
		struct track *track = ledger->entries.items[i].track;
		const size_t first = all.count;

		if (!track->links.newest)
			continue;
		add_entries(ledger, track->links.newest, &all);
		ARRAY_PUSH(ledger->stretches, (struct ledger_stretch){ledger->spooled + first,
		                                                      (uint32_t)(all.count - first),
		                                                      track->links.stretch});
		track->links = (struct ledger_links){.stretch = (uint32_t)ledger->stretches.count};
	}
	ledger->spool_failed =
		ledger->spool_failed || ledger->spool < 0 ||
		!spool_write(ledger->spool,
	                     (struct span){(const char *)all.items, all.count * sizeof *all.items});
	ledger->spooled += all.count;
	ledger->entries.count = 0;
	map_free(&ledger->keys);
	free(all.items);
}

/* A value that never counts, such as one from before the window, gets no tally. */
static struct tally *tally_of(struct ledger *ledger, struct track *track)
{
	if (track->links.current == 0) {
		const int64_t key[] = {(intptr_t)track, track->value};

		if (ledger->entries.count == MOST_ENTRIES)
			spill(ledger);
		track->links.current = 1 + (uint32_t)map_add(&ledger->keys, MAP_KEY(key));
		if (track->links.current > ledger->entries.count) {
			ARRAY_PUSH(
				ledger->entries,
				(struct ledger_entry){{track->value}, track, track->links.newest});
			track->links.newest = track->links.current;
			track->lowest = track->lowest == UNKNOWN ? track->value
			                                         : MIN(track->lowest, track->value);
			track->highest = MAX(track->highest, track->value);
		}
	}
	return &ledger->entries.items[track->links.current - 1].tally;
}

void ledger_charge(struct ledger *ledger, struct track *track)
{
	struct meter spent = track->actor->meter;

	meter_add(&spent, track->mark, -1);
	track->mark = track->actor->meter;
	if (track->value == UNKNOWN)
		meter_add(&track->unknown, spent, 1);
	else if (spent.time)
		meter_add(&tally_of(ledger, track)->spent, spent, 1);
}

void ledger_count(struct ledger *ledger, struct track *track)
{
	tally_of(ledger, track)->samples++;
}

static int64_t value_at(const struct tally_cursor *cursor)
{
	return cursor->held.items[cursor->at].value;
}

/* False at the end of the stretch, and after a failure. */
static bool refill(const struct ledger *ledger, struct tally_cursor *cursor)
{
	const uint32_t count = MIN(cursor->left.count, READ_AT_ONCE);
	const uint64_t first = cursor->left.first;

	ARRAY_RESERVE(cursor->held, count);
	cursor->held.count = count;
	cursor->at = 0;
	cursor->left.first += count;
	cursor->left.count -= count;
	if (count && spool_read(ledger->spool, (char *)cursor->held.items,
	                        count * sizeof(struct tally), first * sizeof(struct tally)))
		return true;
	free(cursor->held.items);
	return false;
}

static void sift_down(struct tallies *tallies, size_t at)
{
	struct tally_cursor *heap = tallies->heap.items;
	const struct tally_cursor moved = heap[at];

	for (size_t child; (child = 2 * at + 1) < tallies->heap.count; at = child) {
		child += child + 1 < tallies->heap.count &&
		         value_at(&heap[child + 1]) < value_at(&heap[child]);
		if (value_at(&moved) <= value_at(&heap[child]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moved;
}

struct tallies ledger_read(const struct ledger *ledger, const struct track *track)
{
	const struct ledger_links links = track ? track->links : (struct ledger_links){0};
	struct tallies tallies = {ledger};

	if (links.newest) {
		ARRAY_PUSH(tallies.heap, (struct tally_cursor){0});
		add_entries(ledger, links.newest, &tallies.heap.items[0].held);
	}
	for (uint32_t link = links.stretch; link; link = ledger->stretches.items[link - 1].older) {
		struct tally_cursor cursor = {.left = ledger->stretches.items[link - 1]};

		if (refill(ledger, &cursor))
			ARRAY_PUSH(tallies.heap, cursor);
	}
	for (size_t i = tallies.heap.count / 2; i-- > 0;)
		sift_down(&tallies, i);
	return tallies;
}

bool tallies_next(struct tallies *tallies, struct tally *tally)
{
	struct tally_cursor *least = tallies->heap.items;

	if (tallies->heap.count == 0) {
		free(least);
		*tallies = (struct tallies){0};
		return false;
	}
	*tally = (struct tally){value_at(least)};
	while (tallies->heap.count && value_at(least) == tally->value) {
		tally_add(tally, &least->held.items[least->at++]);
		if (least->at == least->held.count && !refill(tallies->ledger, least))
			*least = least[--tallies->heap.count];
		if (tallies->heap.count > 1)
			sift_down(tallies, 0);
	}
	return true;
}

void ledger_free(struct ledger *ledger)
{
	if (ledger->stretches.count && ledger->spool >= 0)
		close(ledger->spool);
	map_free(&ledger->keys);
	free(ledger->entries.items);
	free(ledger->stretches.items);
}
