#include "ftrace/query.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"
#include "io/spool.h"

/* Slots lie a cache line apart, as each is written by its own thread. */
struct filter_slot {
	_Alignas(64) struct selection_cache cache;
	uint64_t gaps, lost, uncounted_gaps;
};

struct filter {
	struct trace_consumer consumer;
	struct tally *tally;
	bool takes_all;
	bool in_regions, inside; /* --markers */
	bool has_origin;         /* --relative */
	int64_t origin;
	struct filter_slot slots[WORK_SLOTS];
};

/* A first pass, which stops at the first START marker. */
struct marker_search {
	struct trace_consumer consumer;
	bool found[WORK_SLOTS];
};

static void pass_gap(struct filter *filter, size_t slot, struct event *gap)
{
	const struct query *query = filter->tally->query;
	const struct id_set *cpus = &query->selection.cpus;
	int64_t count = 0;

	if (cpus->ranges.count && !id_set_has(cpus, gap->cpu))
		return;
	if (query->keeps_gaps) {
		filter->tally->event(filter->tally, slot, gap);
		return;
	}
	filter->slots[slot].gaps++;
	filter->slots[slot].uncounted_gaps += !value_to_int(event_field(gap, "count"), &count);
	filter->slots[slot].lost += (uint64_t)count;
}

static void make_relative(struct filter *filter, struct event *event)
{
	if (!filter->has_origin) {
		filter->origin = event->time;
		filter->has_origin = true;
		filter->consumer.in_order = filter->in_regions;
	}
	event->time = (int64_t)((uint64_t)event->time - (uint64_t)filter->origin);
	event->time_digits.len = 0;
}

/* The markers themselves are left out. */
static bool is_in_region(struct filter *filter, struct event *event)
{
	const enum event_mark mark = event_mark(event);

	if (mark != EVENT_NO_MARK)
		filter->inside = mark == EVENT_START_MARK;
	return filter->inside && mark == EVENT_NO_MARK;
}

static void filter_event(struct trace_consumer *consumer, size_t slot, struct event *event)
{
	struct filter *filter = CONTAINER_OF(consumer, struct filter, consumer);
	const struct query *query = filter->tally->query;

	if (query->relative && event->clock != EVENT_UNTIMED)
		make_relative(filter, event);
	if (filter->in_regions && !is_in_region(filter, event))
		return;
	if (event->is_gap)
		pass_gap(filter, slot, event);
	else if (filter->takes_all ||
	         selection_takes(&query->selection, &filter->slots[slot].cache, event))
		filter->tally->event(filter->tally, slot, event);
}

static bool filter_commit(struct trace_consumer *consumer, size_t slot, bool paused)
{
	struct tally *tally = CONTAINER_OF(consumer, struct filter, consumer)->tally;

	return tally->commit(tally, slot, paused);
}

static void search_event(struct trace_consumer *consumer, size_t slot, struct event *event)
{
	if (event_mark(event) == EVENT_START_MARK)
		CONTAINER_OF(consumer, struct marker_search, consumer)->found[slot] = true;
}

static bool search_commit(struct trace_consumer *consumer, size_t slot, bool paused)
{
	(void)paused;
	return !CONTAINER_OF(consumer, struct marker_search, consumer)->found[slot];
}

/* Looks for a START marker, and returns the trace to be read again, or NULL. */
static struct source *prepare_regions(struct filter *filter, struct source *source)
{
	struct marker_search search = {
		.consumer = {.event = search_event, .commit = search_commit}};
	struct source *again = NULL;
	struct file_range range;

	if (spool_source(source, &range)) {
		/* Whatever is wrong with the trace is said by the second pass. */
		message_mute(true);
		filter->in_regions =
			!trace_read(spool_replay(&range, source->name), &search.consumer,
		                    filter->tally->query->threads, NULL);
		message_mute(false);
		if (!filter->in_regions)
			message_warn(IN_FILE(source->name),
			             "no TRACE_MARKER_START in this trace, so all of it is taken");
		again = spool_replay(&range, source->name);
		close(range.fd);
	}
	source_close(source);
	return again;
}

static bool read_trace(struct filter *filter, struct source *source)
{
	struct tally *tally = filter->tally;
	struct trace_info info;

	filter->has_origin = filter->in_regions = filter->inside = false;
	if (source && tally->query->markers)
		source = prepare_regions(filter, source);
	if (!source)
		return true;
	char *name = mem_printf("%s", source->name);

	filter->consumer.in_order = filter->in_regions || tally->query->relative;
	const bool going = trace_read(source, &filter->consumer, tally->query->threads, &info) &&
	                   (!tally->end_trace || tally->end_trace(tally, name, &info));

	free(name);
	return going;
}

static void warn_of_gaps(const struct filter *filter)
{
	uint64_t gaps = 0, lost = 0, uncounted = 0;

	for (size_t i = 0; i < WORK_SLOTS; i++) {
		gaps += filter->slots[i].gaps;
		lost += filter->slots[i].lost;
		uncounted += filter->slots[i].uncounted_gaps;
	}
	if (gaps)
		message_warn(NOWHERE,
		             "the kernel lost %s%" PRIu64 " events in %" PRIu64
		             " gap%s; --gaps shows where",
		             uncounted ? "at least " : "", lost, gaps, gaps > 1 ? "s" : "");
}

bool query_run(struct tally *tally)
{
	const struct query *query = tally->query;
	struct filter filter = {
		.consumer = {.event = filter_event,
	                     .commit = filter_commit,
	                     .options = query->options,
	                     .only_name = query->selection.only_name},
		.tally = tally,
		.takes_all = selection_takes_all(&query->selection),
	};
	bool going = true;

	for (size_t i = 0; going && i < query->file_count; i++)
		going = read_trace(&filter, trace_open(query->files[i]));
	if (going)
		warn_of_gaps(&filter);
	for (size_t i = 0; i < WORK_SLOTS; i++)
		selection_cache_free(&filter.slots[i].cache);
	return going;
}
