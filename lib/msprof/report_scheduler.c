#include <stdlib.h>

#include "base/message.h"
#include "msprof/schedule.h"
#include "record/chart.h"
#include "record/rows.h"

static const struct column columns[] = {
	{"device_id", COLUMN_INTEGER, COLUMN_DETAIL, "the NPU's number on its host"},
	{"task_id", COLUMN_INTEGER, COLUMN_PLAIN, "the task's number in its stream"},
	{"stream_id", COLUMN_INTEGER, COLUMN_PLAIN, "the stream that it ran on"},
	{"batch_id", COLUMN_INTEGER, COLUMN_DETAIL, "how often the stream's task ids had wrapped"},
	{"name", COLUMN_STRING, COLUMN_PLAIN, "the operator's name, or else the kernel's"},
	{"type", COLUMN_STRING, COLUMN_DETAIL, "the kind of task"},
	{"api", COLUMN_STRING, COLUMN_PLAIN, "the call that launched it"},
	{"count", COLUMN_INTEGER, COLUMN_PLAIN, "how often it ran"},
	{"total_us", COLUMN_NUMBER, COLUMN_PLAIN, "the time of all those runs"},
	{"pct", COLUMN_NUMBER, COLUMN_BAR, "that time as a share of the device's, copies included"},
	{"min_us", COLUMN_NUMBER, COLUMN_DETAIL, "the shortest run"},
	{"mean_us", COLUMN_NUMBER, COLUMN_PLAIN, "the mean run"},
	{"max_us", COLUMN_NUMBER, COLUMN_DETAIL, "the longest run"},
	{"waiting_us", COLUMN_NUMBER, COLUMN_PLAIN, "time from being received to starting"},
	{"running_us", COLUMN_NUMBER, COLUMN_DETAIL, "time from starting to ending"},
	{"pending_us", COLUMN_NUMBER, COLUMN_PLAIN, "time that it was pending; null for a copy"},
};

static const struct chart chart = {
	.kind = CHART_RANKED,
	.title = "Time of each scheduled task",
	.x = {.key = "name,api"},
	.y = {.label = "Total time", .unit = UNIT_US},
	.values = {{"total_us"}},
};

struct scheduler_report {
	const struct profile_query *query;
	struct report_rows rows;
	struct stage stage;
	struct schedule schedule;
	bool stopped, any;
};

static void write_row(const struct report_rows *rows, size_t index, struct record *record)
{
	const struct scheduler_report *report =
		CONTAINER_OF(rows, const struct scheduler_report, rows);
	const struct schedule_row *row = &report->schedule.rows.items[index];

	record_put(record, "device_id", task_id_value(report->stage.device_id));
	record_put(record, "task_id", value_int(row->key.task_id));
	record_put(record, "stream_id", value_int(row->key.stream_id));
	record_put(record, "batch_id", value_int(row->key.batch_id));
	record_put(record, "name", value_text_or_null(row->name));
	record_put(record, "type", value_text_or_null(row->type));
	record_put(record, "api", value_text_or_null(row->api));
	record_put(record, "count", task_id_value(row->count));
	record_put(record, "total_us", value_rounded(row->figures[SCHEDULE_TOTAL], 3));
	record_put(record, "pct", value_rounded(row->figures[SCHEDULE_PCT], 3));
	record_put(record, "min_us", value_rounded(row->figures[SCHEDULE_MIN], 3));
	record_put(record, "mean_us", value_rounded(row->figures[SCHEDULE_MEAN], 3));
	record_put(record, "max_us", value_rounded(row->figures[SCHEDULE_MAX], 3));
	record_put(record, "waiting_us", value_rounded(row->figures[SCHEDULE_WAITING], 3));
	record_put(record, "running_us", value_rounded(row->figures[SCHEDULE_RUNNING], 3));
	record_put(record, "pending_us", value_rounded(row->figures[SCHEDULE_PENDING], 3));
}

static void put_device(struct scheduler_report *report, const struct profile_input *input,
                       struct profile_file *file, int64_t device_id)
{
	if (report->stopped || !profile_allows(&report->query->devices, device_id))
		return;
	stage_open(&report->stage, input, file);
	report->stage.device_id = device_id;
	report->schedule = (struct schedule){.names = {&report->stage}};
	schedule_read(&report->schedule);
	report->any |= report->schedule.rows.count > 0;
	report->stopped = !report_rows_put(&report->rows, report->schedule.rows.count,
	                                   report->query->sink, report->query->threads);
	if (report->schedule.rows.count == 0)
		stage_lacks(&report->stage, input,
		            "no scheduler table, which only the Ascend 310 has; "
		            "use -r tasks or -r ops");
	schedule_free(&report->schedule);
	stage_close(&report->stage);
}

/* Where only the host's tables were given, they name the devices. */
static void put_input(struct scheduler_report *report, const struct profile_input *input,
                      struct profile_file *file)
{
	struct stage host;

	if (!stage_open(&host, input, file))
		return;
	struct database *database =
		host.device_id == TASK_UNKNOWN ? stage_find(&host, "ReportTask") : NULL;

	if (database && database_has_column(database, "ReportTask", SPAN("device_id"))) {
		sqlite3_stmt *rows = database_query(
			database, "SELECT DISTINCT device_id FROM ReportTask ORDER BY 1");

		while (database_next(database, &rows))
			put_device(report, input, file, database_int(rows, 0));
	} else {
		put_device(report, input, file, host.device_id);
	}
	stage_close(&host);
}

static void make_report(const struct profile_query *query)
{
	struct scheduler_report report = {.query = query, .rows = {write_row}};
	struct profile_plan plan = {0};

	profile_plan_make(&plan, query, NEED_STAGE);
	for (size_t i = 0; i < plan.inputs.count && !report.stopped; i++) {
		struct profile_file file;

		if (profile_file_open(&file, &plan.inputs.items[i]))
			put_input(&report, &plan.inputs.items[i], &file);
		profile_file_close(&file);
	}
	if (!report.any && !message_had_error())
		message_error(IN_FILE(profile_query_name(query)),
		              "the scheduler table has no row%s; try -r tasks",
		              query->devices.ranges.count ? " of that --device" : "");
	profile_plan_free(&plan);
}

const struct profile_report profile_scheduler = {
	{"scheduler", "the task scheduler's table of an Ascend 310, from the stage databases",
         COLUMNS(columns), &chart},
	make_report,
};
