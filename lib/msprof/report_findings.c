#include "msprof/finding.h"
#include "msprof/readers.h"
#include "record/chart.h"

static const struct column columns[] = {
	{"finding", COLUMN_STRING, COLUMN_PLAIN, "its kind: idle, late_rank, memory_bound..."},
	{"subject", COLUMN_STRING, COLUMN_PLAIN, "the operator or rank that it is about"},
	{"at_stake_us", COLUMN_NUMBER, COLUMN_PLAIN, "the most that a fix could win on one device"},
	{"pct", COLUMN_NUMBER, COLUMN_PLAIN, "that time as a share of the device's"},
	LANE_COLUMNS,
	{"devices", COLUMN_INTEGER, COLUMN_DETAIL,
         "how many have it; the one named has the most at stake"},
	{"evidence", COLUMN_STRING, COLUMN_PROSE, "what was measured"},
	{"advice", COLUMN_STRING, COLUMN_PROSE, "what to try"},
};

static const struct chart chart = {
	.kind = CHART_RANKED,
	.title = "What to fix first",
	.x = {.key = "finding,subject"},
	.y = {.label = "Time at stake", .unit = UNIT_US},
	.values = {{"at_stake_us"}},
};

struct findings_report {
	struct task_consumer consumer;
	struct case_file file;
};

static void add_task(struct task_consumer *consumer, const struct task *task)
{
	case_file_add(&CONTAINER_OF(consumer, struct findings_report, consumer)->file, task);
}

static bool put_finding(struct sink *sink, const struct lanes *lanes, const struct finding *finding)
{
	struct record *record = sink_record(sink);

	record_put(record, "finding", value_string(finding->kind));
	record_put(record, "subject", value_text_or_null(finding->subject));
	record_put(record, "at_stake_us", task_us_value(finding->at_stake_ns));
	record_put(record, "pct", task_pct_value(finding->at_stake_ns, finding->whole_ns));
	lane_write_ids(lanes, finding->lane, record);
	record_put(record, "devices", value_uint(finding->lanes));
	record_put(record, "evidence", value_text(finding->evidence));
	record_put(record, "advice", value_string(finding->advice));
	lane_write_rest(lanes, finding->lane, (struct columns)COLUMNS(columns), record);
	return sink_put(sink);
}

static void make_report(const struct profile_query *query)
{
	struct findings_report report = {
		.consumer = {.wants = FINDING_KEYS, .need = NEED_LAUNCHES, .add = add_task},
		.file = {.timeline = {.names_all = true}},
	};
	struct case_file *file = &report.file;
	bool going = tasks_read(query, &report.consumer);

	case_file_judge(file);
	for (size_t i = 0; going && i < file->findings.count; i++)
		going = put_finding(query->sink, &file->timeline.lanes, &file->findings.items[i]);
	case_file_free(file);
}

const struct profile_report profile_findings = {
	{"findings", "what to fix first, by the time at stake", COLUMNS(columns), &chart,
         .open = true, .cards = true},
	make_report,
};
