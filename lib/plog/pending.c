#include "plog/pending.h"

#include <stdlib.h>

#include "base/clock.h"
#include "plog/twins.h"

struct fault *pending_add(struct pending *pending)
{
	struct fault *fault = fault_new(
		pending->spare.count ? pending->spare.items[--pending->spare.count] : NULL);

	fault->order = pending->added++;
	pending->bytes += fault_size(fault);
	ARRAY_PUSH(pending->faults, fault);
	return fault;
}

static void drop(struct pending *pending, struct fault *fault)
{
	LIST_REMOVE(fault, peers);
	/* A spare one keeps its texts' memory, which `bytes` no longer counts. */
	if (fault->texts.capacity > sizeof *fault)
		buf_free(&fault->texts);
	ARRAY_PUSH(pending->spare, fault);
}

static int by_order(const void *left, const void *right)
{
	return (*(struct fault *const *)left)->order < (*(struct fault *const *)right)->order ? -1
	                                                                                      : 1;
}

/* An API's code is no fault of its own in a log that tells the fault that it was relayed from. */
static void drop_relays(struct fault *const *faults, size_t count)
{
	for (size_t start = 0, end = 0; start < count; start = end) {
		bool has_stronger = false;

		for (; end < count && faults[end]->source == faults[start]->source; end++)
			has_stronger |= faults[end]->nature.strength > STRENGTH_HINT;
		for (size_t i = start; has_stronger && i < end; i++)
			faults[i]->merged |= faults[i]->nature.strength == STRENGTH_HINT;
	}
}

static void settle(struct pending *pending, const struct speakers *speakers)
{
	struct fault **faults = pending->faults.items;
	const size_t count = pending->faults.count;
	size_t kept = 0;
	bool ordered = true;

	for (size_t i = 0; i < count; i++)
		speakers_fill_in(speakers, faults[i]);
	twins_merge(faults, count);
	drop_relays(faults, count);
	pending->bytes = 0;
	for (size_t i = 0; i < count; i++) {
		if (faults[i]->merged) {
			drop(pending, faults[i]);
			continue;
		}
		ordered &= !kept || faults[kept - 1]->order < faults[i]->order;
		pending->bytes += fault_size(faults[i]);
		faults[kept++] = faults[i];
	}
	pending->faults.count = kept;
	if (!ordered)
		qsort(faults, kept, sizeof(struct fault *), by_order);
}

static bool is_untold(const struct fault *fault)
{
	return !fault->reported && fault->nature.strength > STRENGTH_NONE;
}

static bool hand_over(struct fault *fault, struct fault_taker *taker)
{
	if (!is_untold(fault))
		return true;
	fault->reported = true;
	return taker->take(taker, fault);
}

static bool release_silent(struct pending *pending, const struct speakers *speakers,
                           struct fault_taker *taker)
{
	const int64_t due_ms = clock_ms() - PENDING_SILENCE_MS;
	bool due = false;

	for (size_t i = 0; i < pending->faults.count; i++)
		due |= is_untold(pending->faults.items[i]) &&
		       pending->faults.items[i]->heard_ms <= due_ms;
	if (!due)
		return true;
	settle(pending, speakers);
	for (size_t i = 0; i < pending->faults.count; i++) {
		struct fault *fault = pending->faults.items[i];

		fault->fell_silent = fault->heard_ms <= due_ms;
		if (fault->fell_silent && !hand_over(fault, taker))
			return false;
	}
	return true;
}

bool pending_release(struct pending *pending, const struct speakers *speakers, enum release release,
                     struct fault_taker *taker)
{
	const size_t left = release == RELEASE_OLDER ? PENDING_MOST_BYTES / 2 : 0;
	size_t gone = 0;
	bool going = true;

	if (release == RELEASE_SILENT)
		return release_silent(pending, speakers, taker);
	settle(pending, speakers);
	while (going && gone < pending->faults.count && pending->bytes > left) {
		struct fault *fault = pending->faults.items[gone++];

		going = hand_over(fault, taker);
		pending->bytes -= fault_size(fault);
		drop(pending, fault);
	}
	pending->faults.count -= gone;
	if (gone)
		memmove(pending->faults.items, pending->faults.items + gone,
		        pending->faults.count * sizeof(struct fault *));
	return going;
}

void pending_free(struct pending *pending)
{
	for (size_t i = 0; i < pending->faults.count; i++)
		fault_free(pending->faults.items[i]);
	for (size_t i = 0; i < pending->spare.count; i++)
		fault_free(pending->spare.items[i]);
	free(pending->faults.items);
	free(pending->spare.items);
}
