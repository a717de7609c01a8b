#include <stdlib.h>

#include "msprof/timeline.h"
#include "record/chart.h"

static const struct column columns[] = {
	LANE_COLUMNS,
	{"step", COLUMN_INTEGER, COLUMN_PLAIN, "the profiler step"},
	{"span_us", COLUMN_NUMBER, COLUMN_PLAIN,
         "from its first task's start to its last one's end"},
	{"compute_us", COLUMN_NUMBER, COLUMN_PLAIN, "time in which some operator ran"},
	{"communication_us", COLUMN_NUMBER, COLUMN_PLAIN, "time in which some collective ran"},
	{"overlap_us", COLUMN_NUMBER, COLUMN_PLAIN, "time in which both did"},
	{"exposed_communication_us", COLUMN_NUMBER, COLUMN_PLAIN,
         "time in which only collectives ran"},
	{"idle_us", COLUMN_NUMBER, COLUMN_PLAIN, "time in which nothing ran"},
	{"idle_pct", COLUMN_NUMBER, COLUMN_BAR, "that time as a share of the span"},
	{"tasks", COLUMN_INTEGER, COLUMN_DETAIL, "the operators and collectives"},
	{"start_us", COLUMN_NUMBER, COLUMN_DETAIL, "when the first started"},
};

static const struct chart chart = {
	.kind = CHART_STACKED,
	.title = "Where each step's time goes",
	.x = {.key = "rank,device_id,step,profile"},
	.y = {.label = "Time", .unit = UNIT_US},
	.values = {{"compute_us", "compute"},
                   {"exposed_communication_us", "exposed communication"},
                   {"idle_us", "idle"}},
};

static bool put_step(struct sink *sink, const struct lanes *lanes, size_t lane,
                     const struct step_time *time)
{
	const int64_t span_ns = step_span_ns(time), exposed_ns = time->busy.ns - time->compute.ns;
	struct record *record = sink_record(sink);

	lane_write_ids(lanes, lane, record);
	record_put(record, "step", task_id_value(time->step));
	record_put(record, "span_us", task_us_value(span_ns));
	record_put(record, "compute_us", task_us_value(time->compute.ns));
	record_put(record, "communication_us", task_us_value(time->communication.ns));
	record_put(record, "overlap_us", task_us_value(time->communication.ns - exposed_ns));
	record_put(record, "exposed_communication_us", task_us_value(exposed_ns));
	record_put(record, "idle_us", task_us_value(span_ns - time->busy.ns));
	record_put(record, "idle_pct", task_pct_value(span_ns - time->busy.ns, span_ns));
	record_put(record, "tasks", value_uint(time->tasks));
	record_put(record, "start_us", task_us_value(time->start_ns));
	lane_write_rest(lanes, lane, (struct columns)COLUMNS(columns), record);
	return sink_put(sink);
}

static void make_report(const struct profile_query *query)
{
	struct timeline timeline = {0};
	bool going = timeline_read(&timeline, query, NEED_TASKS);

	for (size_t i = 0; going && i < timeline.tracks.count; i++) {
		const size_t lane = timeline.order[i];
		const struct step_times times = track_steps(&timeline.tracks.items[lane]);

		for (size_t step = 0; going && step < times.count; step++)
			going = put_step(query->sink, &timeline.lanes, lane, &times.items[step]);
		free(times.items);
	}
	timeline_free(&timeline);
}

const struct profile_report profile_time = {
	{"time", "compute, communication and idle time of each rank, device and step",
         COLUMNS(columns), &chart, .open = true},
	make_report,
};
