#include <stdlib.h>

#include "msprof/timeline.h"
#include "record/chart.h"
#include "record/rows.h"

static const struct column columns[] = {
	LANE_COLUMNS,
	{"step", COLUMN_INTEGER, COLUMN_PLAIN, "the step of the task after it"},
	{"start_us", COLUMN_NUMBER, COLUMN_PLAIN, "when the device fell idle"},
	{"duration_us", COLUMN_NUMBER, COLUMN_BAR, "how long it stayed so"},
	{"before", COLUMN_STRING, COLUMN_PLAIN, "the name of the task that ended last"},
	{"after", COLUMN_STRING, COLUMN_PLAIN, "the name of the task that started next"},
	{"host_late", COLUMN_BOOLEAN, COLUMN_PLAIN,
         "whether the host had yet to launch that one (unified database)"},
	{"host_late_us", COLUMN_NUMBER, COLUMN_DETAIL, "how much of the gap passed until it did"},
	{"between_steps", COLUMN_BOOLEAN, COLUMN_DETAIL,
         "whether the two tasks are of different steps"},
};

static const struct chart chart = {
	.kind = CHART_RANKED,
	.title = "Idle time before each task",
	.x = {.key = "after"},
	.y = {.label = "Idle time", .unit = UNIT_US},
	.values = {{"duration_us"}},
};

struct gaps_report {
	struct report_rows rows;
	struct timeline timeline;
	size_t lane;
	ARRAY(struct gap) gaps; /* of that lane */
};

static void write_gap(const struct report_rows *rows, size_t index, struct record *record)
{
	const struct gaps_report *report = CONTAINER_OF(rows, const struct gaps_report, rows);
	const struct span *names = report->timeline.names.keys.items;
	const struct gap gap = report->gaps.items[index];
	const int64_t late_ns = gap_host_late_ns(gap);

	lane_write_ids(&report->timeline.lanes, report->lane, record);
	record_put(record, "step", task_id_value(gap.after->step));
	record_put(record, "start_us", task_us_value(gap.before->end_ns));
	record_put(record, "duration_us", task_us_value(gap_ns(gap)));
	record_put(record, "before", value_text_or_null(names[gap.before->name]));
	record_put(record, "after", value_text_or_null(names[gap.after->name]));
	record_put(record, "host_late", value_if(late_ns != TASK_UNKNOWN, value_bool(late_ns > 0)));
	record_put(record, "host_late_us", task_us_value(late_ns));
	record_put(record, "between_steps", value_bool(gap.before->step != gap.after->step));
	lane_write_rest(&report->timeline.lanes, report->lane, (struct columns)COLUMNS(columns),
	                record);
}

static void make_report(const struct profile_query *query)
{
	struct gaps_report report = {.rows = {write_gap}, .timeline = {.names_all = true}};
	bool going = timeline_read(&report.timeline, query, NEED_LAUNCHES);

	for (size_t i = 0; going && i < report.timeline.tracks.count; i++) {
		struct gap gap;

		report.lane = report.timeline.order[i];
		report.gaps.count = 0;
		for (struct gap_walk walk = {&report.timeline.tracks.items[report.lane]};
		     gap_next(&walk, &gap);)
			if ((double)gap_ns(gap) / 1e3 > query->min_gap_us)
				ARRAY_PUSH(report.gaps, gap);
		going = report_rows_put(&report.rows, report.gaps.count, query->sink,
		                        query->threads);
	}
	free(report.gaps.items);
	timeline_free(&report.timeline);
}

const struct profile_report profile_gaps = {
	{"gaps", "each stretch in which a device was idle, and whether the host was late",
         COLUMNS(columns), &chart, .open = true},
	make_report,
};
