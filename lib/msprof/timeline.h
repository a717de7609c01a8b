/* When each lane's tasks ran: what `time`, `gaps`, `ranks` and `findings` are made from. */
#ifndef DIAGPIPE_MSPROF_TIMELINE_H
#define DIAGPIPE_MSPROF_TIMELINE_H

#include "msprof/feed.h"
#include "msprof/lane.h"

struct interval {
	int64_t start_ns, end_ns, launch_ns, step;
	uint32_t name; /* in the timeline's names, if it was kept */
	enum interval_kind {
		INTERVAL_COMPUTE,
		INTERVAL_COLLECTIVE,
		INTERVAL_COLLECTIVE_KERNEL, /* a collective's work on the vector cores */
	} kind;
};

struct track {
	ARRAY(struct interval) intervals; /* by start, once the timeline is finished */
	bool is_unsorted;
};

/* Set `names_all`, and leave the rest 0. */
struct timeline {
	bool names_all; /* keep the names of compute tasks too */
	struct task_consumer consumer;
	struct lanes lanes;
	ARRAY(struct track) tracks; /* numbered as the lanes */
	size_t *order;              /* of the lanes, once it is finished */
	struct map names;
	uint64_t timed, untimed; /* tasks with and without a start */
};

/* Reads and finishes it. False, after an error, if no task has a start. */
bool timeline_read(struct timeline *timeline, const struct profile_query *query,
                   enum plan_need need);
/* The same in steps, for a report that does more with each task. Returns the task's lane. */
size_t timeline_add(struct timeline *timeline, const struct task *task);
void timeline_finish(struct timeline *timeline);
void timeline_free(struct timeline *timeline);

/* The length of a union of intervals that are added in order of their start. */
struct cover {
	int64_t ns, end_ns;
};

/* How a lane spent one step. */
struct step_time {
	int64_t step, start_ns;
	uint64_t tasks;
	struct cover compute, communication, busy;
};

struct step_times {
	struct step_time *items; /* by step */
	size_t count, capacity;
};

/* The caller frees the items. */
struct step_times track_steps(const struct track *track);

static inline int64_t step_span_ns(const struct step_time *time)
{
	return time->busy.end_ns - time->start_ns;
}

/* The sums over a lane's steps. */
struct track_time {
	int64_t compute_ns, exposed_ns, idle_ns;
};

struct track_time track_total(const struct track *track);

/* A time in which no task ran: from the end of one interval to the start of another. */
struct gap {
	const struct interval *before, *after;
};

/* Set `track`, and leave the rest 0. */
struct gap_walk {
	const struct track *track;
	size_t next, latest; /* the interval to look at, and the one before it that ends last */
};

/* Steps that were left out of the input leave no gap. False at the end. */
bool gap_next(struct gap_walk *walk, struct gap *gap);

static inline int64_t gap_ns(struct gap gap)
{
	return gap.after->start_ns - gap.before->end_ns;
}

/* How much of the gap had passed when the host launched the next task, or TASK_UNKNOWN. */
int64_t gap_host_late_ns(struct gap gap);

#endif
