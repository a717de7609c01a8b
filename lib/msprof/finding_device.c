/* The rules about a whole device: idle time, communication that nothing hides, and late ranks. */
#include <inttypes.h>
#include <stdlib.h>

#include "msprof/arrival.h"
#include "msprof/finding.h"

struct idleness {
	uint64_t gaps;
	int64_t ns;
	int64_t launched_ns; /* in gaps whose next task's launch is known */
	int64_t host_late_ns;
	struct gap longest;
};

static double share_of_lane(const struct case_file *file, size_t lane, int64_t ns)
{
	return 100 * (double)ns / (double)file->whole_ns[lane];
}

static struct idleness idleness_of(const struct track *track)
{
	struct idleness idle = {0};
	struct gap gap;

	for (struct gap_walk walk = {track}; gap_next(&walk, &gap); idle.gaps++) {
		const int64_t late_ns = gap_host_late_ns(gap);

		idle.ns += gap_ns(gap);
		idle.launched_ns += late_ns == TASK_UNKNOWN ? 0 : gap_ns(gap);
		idle.host_late_ns += MAX(late_ns, 0);
		if (idle.gaps == 0 || gap_ns(gap) > gap_ns(idle.longest))
			idle.longest = gap;
	}
	return idle;
}

static const char *idle_advice(const struct idleness *idle)
{
	if (idle->launched_ns == 0)
		return "Most often the host launches too slowly. See -r gaps; with the profiler's "
		       "database it tells whether the host was late.";
	if (idle->host_late_ns >= idle->launched_ns / 2)
		return "The host is the limit: launch fewer and larger operators (fuse them, raise "
		       "the batch size, use graph mode) and take out synchronising calls. See -r "
		       "gaps.";
	return "The tasks were launched in time, so look for copies and for waits on other "
	       "streams. See -r gaps.";
}

static void judge_idleness(struct case_file *file, size_t lane)
{
	const struct idleness idle = idleness_of(&file->timeline.tracks.items[lane]);
	struct buf evidence = {0};

	if (idle.gaps == 0 || !finding_matters(file, lane, idle.ns))
		return;
	buf_printf(&evidence,
	           "The device is idle for %.1f%% of %s, in %" PRIu64
	           " gap%s. The longest is %s, before %.*s.",
	           share_of_lane(file, lane, idle.ns),
	           finding_time(file, (double)file->whole_ns[lane]), idle.gaps,
	           idle.gaps == 1 ? "" : "s", finding_time(file, (double)gap_ns(idle.longest)),
	           SPAN_ARG(file->timeline.names.keys.items[idle.longest.after->name]));
	if (idle.launched_ns)
		buf_printf(
			&evidence,
			" For %.0f%% of the idle time the host had not yet launched the next task.",
			100 * (double)idle.host_late_ns / (double)idle.launched_ns);
	finding_add(file, (struct finding){"idle",
	                                   {0},
	                                   idle.ns,
	                                   arena_copy(&file->arena, buf_span(&evidence)),
	                                   idle_advice(&idle),
	                                   lane});
	buf_free(&evidence);
}

static void judge_communication(struct case_file *file, size_t lane,
                                const struct arrivals *arrivals)
{
	const int64_t exposed_ns = track_total(&file->timeline.tracks.items[lane]).exposed_ns;

	if (!finding_matters(file, lane, exposed_ns))
		return;
	const char *waits =
		arrivals->collectives
			? arena_printf(&file->arena, " In collectives it waits %s for later ranks.",
	                               finding_time(file, (double)arrivals->waited_ns))
				  .ptr
			: "";

	finding_add(file,
	            (struct finding){
			    "exposed_communication",
			    {0},
			    exposed_ns,
			    arena_printf(&file->arena, "For %.1f%% of %s only collectives run.%s",
	                                 share_of_lane(file, lane, exposed_ns),
	                                 finding_time(file, (double)file->whole_ns[lane]), waits),
			    "Overlap communication with compute, or send less. See -r ops "
			    "--collectives, and -r ranks for time spent waiting.",
			    lane});
}

static void judge_lateness(struct case_file *file, size_t lane, const struct arrivals *arrivals)
{
	if (!arrivals->last_count || !finding_matters(file, lane, arrivals->late_ns))
		return;
	const struct track_time time = track_total(&file->timeline.tracks.items[lane]);

	finding_add(file, (struct finding){
				  "late_rank", lane_name(&file->timeline.lanes, lane, &file->arena),
				  arrivals->late_ns,
				  arena_printf(&file->arena,
	                                       "It arrives last at %" PRIu64 " of %" PRIu64
	                                       " collectives, by up to %s (%.*s). It computes for "
	                                       "%s and idles for %s.",
	                                       arrivals->last_count, arrivals->collectives,
	                                       finding_time(file, (double)arrivals->worst_ns),
	                                       SPAN_ARG(arrivals->worst_name),
	                                       finding_time(file, (double)time.compute_ns),
	                                       finding_time(file, (double)time.idle_ns)),
				  "Compare it with the others in -r ranks: more compute means "
				  "uneven work, and more idle time a slow host.",
				  lane});
}

void findings_about_devices(struct case_file *file)
{
	const struct timeline *timeline = &file->timeline;
	struct arrivals *arrivals = arrivals_repeated_rank(timeline) == TASK_UNKNOWN
	                                    ? arrivals_of(timeline)
	                                    : NEW(struct arrivals, timeline->tracks.count);

	for (size_t i = 0; i < timeline->tracks.count; i++) {
		const size_t lane = timeline->order[i];

		judge_idleness(file, lane);
		judge_communication(file, lane, &arrivals[lane]);
		judge_lateness(file, lane, &arrivals[lane]);
	}
	free(arrivals);
}
