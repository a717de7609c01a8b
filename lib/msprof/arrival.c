#include "msprof/arrival.h"

#include <stdlib.h>

/* One run of a collective, across the lanes. */
struct meeting {
	size_t lanes;
	int64_t shortest_ns, longest_ns;
};

struct name_use {
	size_t pass; /* in which it was last met */
	uint32_t count;
};

struct matcher {
	struct map keys;
	ARRAY(struct meeting) meetings; /* numbered as the keys */
	struct name_use *uses;          /* numbered as the timeline's names */
	size_t pass;                    /* counts the walks over a lane, from 1 */
};

/* A graph that is run again repeats its names, so each lane's nth use of a name is one meeting. */
static struct meeting *meeting_of(struct matcher *matcher, const struct interval *interval)
{
	struct name_use *use = &matcher->uses[interval->name];

	*use = (struct name_use){matcher->pass, use->pass == matcher->pass ? use->count + 1 : 0};
	const uint32_t key[] = {interval->name, use->count};
	const size_t number = map_add(&matcher->keys, MAP_KEY(key));

	if (number >= matcher->meetings.count)
		ARRAY_PUSH(matcher->meetings, (struct meeting){.shortest_ns = INT64_MAX});
	return &matcher->meetings.items[number];
}

static void attend(struct meeting *meeting, int64_t ns)
{
	meeting->lanes++;
	meeting->shortest_ns = MIN(meeting->shortest_ns, ns);
	meeting->longest_ns = MAX(meeting->longest_ns, ns);
}

static void tally(struct arrivals *arrivals, const struct meeting *meeting, int64_t ns,
                  struct span name)
{
	const int64_t late_ns = meeting->longest_ns - ns;

	if (meeting->lanes < 2)
		return;
	arrivals->collectives++;
	arrivals->last_count += ns == meeting->shortest_ns && late_ns > 0;
	task_add_ns(&arrivals->late_ns, late_ns);
	task_add_ns(&arrivals->waited_ns, ns - meeting->shortest_ns);
	if (late_ns > arrivals->worst_ns) {
		arrivals->worst_ns = late_ns;
		arrivals->worst_name = name;
	}
}

/* Without `arrivals`, the walk only makes the meetings. */
static void walk_lane(struct matcher *matcher, const struct timeline *timeline, size_t lane,
                      struct arrivals *arrivals)
{
	const struct track *track = &timeline->tracks.items[lane];

	matcher->pass++;
	for (size_t i = 0; i < track->intervals.count; i++) {
		const struct interval *interval = &track->intervals.items[i];
		const int64_t ns = interval->end_ns - interval->start_ns;

		if (interval->kind != INTERVAL_COLLECTIVE)
			continue;
		if (arrivals)
			tally(arrivals, meeting_of(matcher, interval), ns,
			      timeline->names.keys.items[interval->name]);
		else
			attend(meeting_of(matcher, interval), ns);
	}
}

struct arrivals *arrivals_of(const struct timeline *timeline)
{
	struct arrivals *arrivals = NEW(struct arrivals, timeline->tracks.count + 1);
	struct matcher matcher = {.uses = NEW(struct name_use, timeline->names.keys.count + 1)};

	for (size_t lane = 0; lane < timeline->tracks.count; lane++)
		walk_lane(&matcher, timeline, lane, NULL);
	for (size_t lane = 0; lane < timeline->tracks.count; lane++)
		walk_lane(&matcher, timeline, lane, &arrivals[lane]);
	map_free(&matcher.keys);
	free(matcher.meetings.items);
	free(matcher.uses);
	return arrivals;
}

int64_t arrivals_repeated_rank(const struct timeline *timeline)
{
	const struct lane *lanes = timeline->lanes.lanes.items;

	for (size_t i = 1; i < timeline->tracks.count; i++) {
		const int64_t rank = lanes[timeline->order[i]].rank;

		if (rank != TASK_UNKNOWN && rank == lanes[timeline->order[i - 1]].rank)
			return rank;
	}
	return TASK_UNKNOWN;
}
