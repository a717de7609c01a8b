#include <stdlib.h>

#include "base/message.h"
#include "msprof/arrival.h"
#include "record/chart.h"

static const struct column columns[] = {
	LANE_COLUMNS,
	{"collectives", COLUMN_INTEGER, COLUMN_PLAIN,
         "the collectives that it shares with another rank"},
	{"last_count", COLUMN_INTEGER, COLUMN_PLAIN, "those at which it arrived last"},
	{"last_pct", COLUMN_NUMBER, COLUMN_DETAIL, "the same as a share"},
	{"late_us", COLUMN_NUMBER, COLUMN_BAR, "how long after the first rank it arrived, in all"},
	{"max_late_us", COLUMN_NUMBER, COLUMN_PLAIN, "the most at one collective"},
	{"max_late_at", COLUMN_STRING, COLUMN_PLAIN, "that collective's name"},
	{"waited_us", COLUMN_NUMBER, COLUMN_PLAIN, "how long it waited for the last rank, in all"},
	{"compute_us", COLUMN_NUMBER, COLUMN_PLAIN, "time in which some operator ran"},
	{"exposed_communication_us", COLUMN_NUMBER, COLUMN_DETAIL,
         "time in which only collectives ran"},
	{"idle_us", COLUMN_NUMBER, COLUMN_PLAIN, "time within steps in which nothing ran"},
};

static const struct chart time_chart = {
	.kind = CHART_STACKED,
	.title = "Where each rank's time goes",
	.x = {.key = "rank,device_id,profile"},
	.y = {.label = "Time", .unit = UNIT_US},
	.values = {{"compute_us", "compute"},
                   {"exposed_communication_us", "exposed communication"},
                   {"idle_us", "idle"}},
};

static const struct chart chart = {
	.kind = CHART_RANKED,
	.title = "How late each rank arrives at collectives",
	.x = {.key = "rank,device_id,profile"},
	.y = {.label = "Time after the first rank, in all", .unit = UNIT_US},
	.values = {{"late_us"}},
	.next = &time_chart,
};

static bool put_rank(struct sink *sink, const struct timeline *timeline, size_t lane,
                     const struct arrivals *arrivals)
{
	const struct track_time time = track_total(&timeline->tracks.items[lane]);
	const bool met = arrivals->collectives > 0;
	struct record *record = sink_record(sink);

	lane_write_ids(&timeline->lanes, lane, record);
	record_put(record, "collectives", value_uint(arrivals->collectives));
	record_put(record, "last_count", value_uint(arrivals->last_count));
	record_put(record, "last_pct",
	           task_pct_value((int64_t)arrivals->last_count, (int64_t)arrivals->collectives));
	record_put(record, "late_us", value_if(met, task_us_value(arrivals->late_ns)));
	record_put(record, "max_late_us", value_if(met, task_us_value(arrivals->worst_ns)));
	record_put(record, "max_late_at", value_text_or_null(arrivals->worst_name));
	record_put(record, "waited_us", value_if(met, task_us_value(arrivals->waited_ns)));
	record_put(record, "compute_us", task_us_value(time.compute_ns));
	record_put(record, "exposed_communication_us", task_us_value(time.exposed_ns));
	record_put(record, "idle_us", task_us_value(time.idle_ns));
	lane_write_rest(&timeline->lanes, lane, (struct columns)COLUMNS(columns), record);
	return sink_put(sink);
}

static int compare_lateness(const void *first, const void *second, void *arrivals)
{
	const size_t i = *(const size_t *)first, j = *(const size_t *)second;
	const struct arrivals *all = arrivals;

	return all[i].late_ns != all[j].late_ns ? COMPARE(all[j].late_ns, all[i].late_ns)
	                                        : COMPARE(i, j);
}

static bool is_comparable(const struct timeline *timeline, const struct arrivals *arrivals)
{
	const int64_t repeated = arrivals_repeated_rank(timeline);

	if (timeline->tracks.count < 2)
		return message_error(NOWHERE,
		                     "-r ranks compares ranks, and only one has tasks; give the "
		                     "folder that holds the profiles of all, or use -r time");
	if (repeated != TASK_UNKNOWN)
		return message_error(NOWHERE,
		                     "rank %lld is there twice, so these are not the ranks of one "
		                     "run; give one profile for each rank",
		                     (long long)repeated);
	for (size_t lane = 0; lane < timeline->tracks.count; lane++)
		if (arrivals[lane].collectives)
			return true;
	return message_error(NOWHERE, "no two ranks share a collective; give profiles of the same "
	                              "steps of one job, or use -r time");
}

static void put_ranks(struct sink *sink, struct timeline *timeline)
{
	struct arrivals *arrivals = arrivals_of(timeline);
	bool going = is_comparable(timeline, arrivals);

	qsort_r(timeline->order, timeline->tracks.count, sizeof *timeline->order, compare_lateness,
	        arrivals);
	for (size_t i = 0; going && i < timeline->tracks.count; i++)
		going = put_rank(sink, timeline, timeline->order[i], &arrivals[timeline->order[i]]);
	free(arrivals);
}

static void make_report(const struct profile_query *query)
{
	struct timeline timeline = {0};

	if (timeline_read(&timeline, query, NEED_TASKS))
		put_ranks(query->sink, &timeline);
	timeline_free(&timeline);
}

const struct profile_report profile_ranks = {
	{"ranks", "which ranks arrive late at collectives, the latest first", COLUMNS(columns),
         &chart, .open = true},
	make_report,
};
