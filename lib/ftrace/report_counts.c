/* `counts`: how often each event occurs, the most frequent first. */
#include <stdlib.h>

#include "ftrace/query.h"
#include "record/chart.h"

static const struct column columns[] = {
	{"event", COLUMN_STRING, COLUMN_PLAIN, "the event's name"},
	{"count", COLUMN_INTEGER, COLUMN_BAR, "how many there are, in all the traces"},
};

static const struct chart chart = {
	.kind = CHART_RANKED,
	.title = "The most frequent events",
	.x = {.key = "event"},
	.y = {.label = "Events"},
	.values = {{"count"}},
};

struct count {
	struct span name;
	uint64_t events;
};

struct counter {
	_Alignas(64) struct map names;
	ARRAY(struct count) counts;
};

struct counts {
	struct tally tally;
	struct counter all, slots[WORK_SLOTS];
};

static void add(struct counter *counter, struct span name, uint64_t events)
{
	const size_t number = map_add(&counter->names, name);

	if (number == counter->counts.count)
		ARRAY_PUSH(counter->counts, (struct count){counter->names.keys.items[number], 0});
	counter->counts.items[number].events += events;
}

static void empty(struct counter *counter)
{
	map_free(&counter->names);
	free(counter->counts.items);
	*counter = (struct counter){0};
}

static void add_event(struct tally *tally, size_t slot, struct event *event)
{
	add(&CONTAINER_OF(tally, struct counts, tally)->slots[slot], event->name, 1);
}

static bool commit(struct tally *tally, size_t slot, bool paused)
{
	struct counts *counts = CONTAINER_OF(tally, struct counts, tally);
	struct counter *counter = &counts->slots[slot];

	(void)paused;
	for (size_t i = 0; i < counter->counts.count; i++)
		add(&counts->all, counter->counts.items[i].name, counter->counts.items[i].events);
	empty(counter);
	return true;
}

static int most_first(const void *left, const void *right)
{
	const struct count *a = left, *b = right;

	if (a->events != b->events)
		return a->events > b->events ? -1 : 1;
	return span_compare(a->name, b->name);
}

static void run(const struct query *query)
{
	struct counts counts = {.tally = {query, add_event, commit}};
	struct counter *all = &counts.all;

	query_run(&counts.tally);
	if (all->counts.count)
		qsort(all->counts.items, all->counts.count, sizeof *all->counts.items, most_first);
	for (size_t i = 0; i < all->counts.count; i++) {
		struct record *record = sink_record(query->sink);

		record_put(record, "event", value_text(all->counts.items[i].name));
		record_put(record, "count", value_uint(all->counts.items[i].events));
		if (!sink_put(query->sink))
			break;
	}
	empty(all);
	for (size_t slot = 0; slot < WORK_SLOTS; slot++)
		empty(&counts.slots[slot]);
}

const struct trace_report trace_counts_report = {
	{"counts", "how often each event occurs", COLUMNS(columns), &chart},
	run,
};
