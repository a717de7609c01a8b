#include "msprof/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/message.h"
#include "msprof/readers.h"

static enum interval_kind kind_of(const struct task *task)
{
	if (span_ends(task->name, "AivKernel"))
		return INTERVAL_COLLECTIVE_KERNEL;
	return task_is_communication(task) ? INTERVAL_COLLECTIVE : INTERVAL_COMPUTE;
}

size_t timeline_add(struct timeline *timeline, const struct task *task)
{
	const size_t lane = lanes_add(&timeline->lanes, task);

	if (lane == timeline->tracks.count)
		ARRAY_PUSH(timeline->tracks, (struct track){0});
	timeline->untimed += task->start_ns == TASK_UNKNOWN;
	if (task->start_ns == TASK_UNKNOWN || task_drives_collective(task))
		return lane;
	struct track *track = &timeline->tracks.items[lane];
	struct interval interval = {task->start_ns, task->start_ns + task->duration_ns,
	                            task->launch_ns, task->step, .kind = kind_of(task)};

	if (timeline->names_all || interval.kind == INTERVAL_COLLECTIVE)
		interval.name = (uint32_t)map_add(&timeline->names,
		                                  task->name.len ? task->name : task->type);
	if (track->intervals.count)
		track->is_unsorted |= interval.start_ns <
		                      track->intervals.items[track->intervals.count - 1].start_ns;
	ARRAY_PUSH(track->intervals, interval);
	timeline->timed++;
	return lane;
}

static int compare_intervals(const void *first, const void *second)
{
	const struct interval *a = first, *b = second;

	return a->start_ns != b->start_ns ? COMPARE(a->start_ns, b->start_ns)
	                                  : COMPARE(a->end_ns, b->end_ns);
}

void timeline_finish(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->tracks.count; i++) {
		const struct track *track = &timeline->tracks.items[i];

		if (track->is_unsorted)
			qsort(track->intervals.items, track->intervals.count,
			      sizeof(struct interval), compare_intervals);
	}
	timeline->order = lanes_in_order(&timeline->lanes);
	if (timeline->timed && timeline->untimed)
		message_pass_by(NOWHERE,
		                "tasks without a start time are left out of the timeline: %" PRIu64,
		                timeline->untimed);
}

static void add_task(struct task_consumer *consumer, const struct task *task)
{
	timeline_add(CONTAINER_OF(consumer, struct timeline, consumer), task);
}

bool timeline_read(struct timeline *timeline, const struct profile_query *query,
                   enum plan_need need)
{
	timeline->consumer = (struct task_consumer){
		.wants = TASK_BIT(TASK_START), .need = need, .add = add_task};
	if (need == NEED_LAUNCHES)
		timeline->consumer.wants |= TASK_BIT(TASK_LAUNCH) | TASK_BIT(TASK_TYPE);
	if (!tasks_read(query, &timeline->consumer))
		return false;
	timeline_finish(timeline);
	return timeline->timed ||
	       message_error(IN_FILE(profile_query_name(query)),
	                     "this report needs the tasks' start times, and there are none; give "
	                     "the profile as the profiler wrote it, or use -r ops");
}

void timeline_free(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->tracks.count; i++)
		free(timeline->tracks.items[i].intervals.items);
	free(timeline->tracks.items);
	free(timeline->order);
	lanes_free(&timeline->lanes);
	map_free(&timeline->names);
}

static void cover_add(struct cover *cover, const struct interval *interval)
{
	if (interval->end_ns <= cover->end_ns)
		return;
	cover->ns += interval->end_ns - MAX(interval->start_ns, cover->end_ns);
	cover->end_ns = interval->end_ns;
}

static int compare_steps(const void *first, const void *second)
{
	const struct step_time *a = first, *b = second;

	return COMPARE(a->step, b->step);
}

struct step_times track_steps(const struct track *track)
{
	struct step_times times = {0};
	struct map numbers = {0};
	size_t number = 0;

	for (size_t i = 0; i < track->intervals.count; i++) {
		const struct interval *interval = &track->intervals.items[i];
		const struct cover none = {.end_ns = interval->start_ns};

		if (i == 0 || interval->step != interval[-1].step)
			number = map_add(&numbers, MAP_KEY(interval->step));
		if (number >= times.count)
			ARRAY_PUSH(times, (struct step_time){interval->step, interval->start_ns, 0,
			                                     none, none, none});
		struct step_time *time = &times.items[number];

		time->tasks++;
		cover_add(&time->busy, interval);
		cover_add(interval->kind == INTERVAL_COMPUTE ? &time->compute
		                                             : &time->communication,
		          interval);
	}
	if (times.count)
		qsort(times.items, times.count, sizeof *times.items, compare_steps);
	map_free(&numbers);
	return times;
}

struct track_time track_total(const struct track *track)
{
	const struct step_times times = track_steps(track);
	struct track_time total = {0};

	for (size_t i = 0; i < times.count; i++) {
		const struct step_time *time = &times.items[i];

		task_add_ns(&total.compute_ns, time->compute.ns);
		task_add_ns(&total.exposed_ns, time->busy.ns - time->compute.ns);
		task_add_ns(&total.idle_ns, step_span_ns(time) - time->busy.ns);
	}
	free(times.items);
	return total;
}

static bool skips_steps(struct gap gap)
{
	return gap.before->step != TASK_UNKNOWN && gap.after->step != TASK_UNKNOWN &&
	       gap.after->step - gap.before->step > 1;
}

bool gap_next(struct gap_walk *walk, struct gap *gap)
{
	const struct interval *intervals = walk->track->intervals.items;

	while (walk->next < walk->track->intervals.count) {
		*gap = (struct gap){&intervals[walk->latest], &intervals[walk->next]};
		if (gap->after->end_ns >= gap->before->end_ns)
			walk->latest = walk->next;
		walk->next++;
		if (gap_ns(*gap) > 0 && !skips_steps(*gap))
			return true;
	}
	return false;
}

int64_t gap_host_late_ns(struct gap gap)
{
	if (gap.after->launch_ns == TASK_UNKNOWN)
		return TASK_UNKNOWN;
	return MIN(MAX(gap.after->launch_ns - gap.before->end_ns, 0), gap_ns(gap));
}
