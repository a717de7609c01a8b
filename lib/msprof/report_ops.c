#include <inttypes.h>
#include <stdlib.h>

#include "base/message.h"
#include "msprof/group.h"
#include "msprof/lane.h"
#include "msprof/readers.h"
#include "msprof/spread.h"
#include "record/chart.h"
#include "record/rows.h"

enum {
	USUAL_KEY_COUNT = 3 /* the first columns, which --by replaces */
};

static const struct column columns[] = {
	{"type", COLUMN_STRING, COLUMN_PLAIN,
         "the operator's type; --by replaces the first three keys"},
	{"core", COLUMN_STRING, COLUMN_PLAIN, "what ran it"},
	{"name", COLUMN_STRING, COLUMN_PLAIN, "its name, where the type is unknown"},
	{"count", COLUMN_INTEGER, COLUMN_PLAIN, "the tasks in the group"},
	{"total_us", COLUMN_NUMBER, COLUMN_PLAIN, "the sum of their durations"},
	{"pct", COLUMN_NUMBER, COLUMN_BAR, "that sum as a share of all groups'"},
	{"min_us", COLUMN_NUMBER, COLUMN_DETAIL, "the shortest"},
	{"mean_us", COLUMN_NUMBER, COLUMN_PLAIN, "the mean"},
	{"p50_us", COLUMN_NUMBER, COLUMN_PLAIN, "the median"},
	{"p99_us", COLUMN_NUMBER, COLUMN_DETAIL, "the 99th percentile"},
	{"max_us", COLUMN_NUMBER, COLUMN_PLAIN, "the longest"},
	{"bound", COLUMN_STRING, COLUMN_PLAIN,
         "the busiest pipe, with each task weighted by its cycles"},
	{"bound_ratio", COLUMN_NUMBER, COLUMN_PLAIN, "that pipe's share of the cycles, 0 to 1"},
};

static const struct chart usual_chart = {
	.kind = CHART_RANKED,
	.title = "Time by operator, and the pipe that bounds it",
	.series = "bound",
	.series_order = "mac,mte2,vec,scalar",
	.x = {.key = "type,name,core"},
	.y = {.label = "Total time", .unit = UNIT_US},
	.values = {{"total_us"}},
};

struct ranked_group {
	int64_t total_ns;
	size_t number;
};

struct ops_report {
	const struct profile_query *query;
	struct task_consumer consumer;
	struct report_rows rows;
	enum task_key keys[TASK_KEY_COUNT];
	size_t key_count;
	struct columns columns;

	struct task_groups groups;
	struct tag_sets tags;
	int64_t total_ns;
	ARRAY(int64_t) durations;    /* in the order of the tasks, and later group by group */
	ARRAY(uint32_t) memberships; /* each task's group */
	size_t *ends;                /* of each group's durations */
	struct ranked_group *ranking;
};

static bool parse_keys(struct ops_report *report)
{
	struct span list = span_of(report->query->by ? report->query->by : "type,core,name"),
		    name = {0};
	task_keys keys = 0;

	do {
		span_next(&list, ',', &name);
		const enum task_key key = task_key_named(span_trim(name));

		if (key >= TASK_METRICS || keys & TASK_BIT(key))
			return message_error(
				NOWHERE, "--by: '%.*s' is %s; see -r tasks --list-columns",
				SPAN_ARG(name),
				key < TASK_METRICS ? "there twice"
						   : "not a key that tasks can be grouped by");
		keys |= TASK_BIT(key);
		report->keys[report->key_count++] = key;
	} while (list.len);
	report->groups.keys = report->query->by ? keys : 0;
	report->consumer.wants = keys | TASK_BIT(TASK_BOUND) | TASK_BIT(TASK_BOUND_RATIO);
	return true;
}

/* The sink uses these until it is closed. */
static void describe(struct ops_report *report)
{
	static struct column chosen[TASK_KEY_COUNT + COUNT_OF(columns)];
	static struct chart chart;

	report->columns = (struct columns){chosen, 0};
	for (size_t i = 0; i < report->key_count; i++) {
		chosen[report->columns.count] = task_columns[report->keys[i]];
		chosen[report->columns.count++].flags = COLUMN_PLAIN;
	}
	for (size_t i = USUAL_KEY_COUNT; i < COUNT_OF(columns); i++)
		if (!columns_find(report->columns, span_of(columns[i].name)))
			chosen[report->columns.count++] = columns[i];
	chart = usual_chart;
	chart.x.key = report->query->by ? report->query->by : chart.x.key;
	chart.title = report->query->collectives ? "Time by collective" : chart.title;
	sink_set_columns(report->query->sink, report->columns);
	sink_set_chart(report->query->sink, &chart);
}

static void add_task(struct task_consumer *consumer, const struct task *task)
{
	struct ops_report *report = CONTAINER_OF(consumer, struct ops_report, consumer);

	if (task_is_communication(task) != report->query->collectives)
		return;
	const size_t group =
		task_groups_add(&report->groups, task, tag_sets_add(&report->tags, task->tags));

	ARRAY_PUSH(report->memberships, (uint32_t)group);
	ARRAY_PUSH(report->durations, task->duration_ns);
	task_add_ns(&report->total_ns, task->duration_ns);
}

static void gather_durations(struct ops_report *report)
{
	const size_t group_count = report->groups.groups.count;
	int64_t *gathered = NEW(int64_t, report->durations.count);

	report->ends = NEW(size_t, group_count);
	for (size_t i = 1; i < group_count; i++)
		report->ends[i] = report->ends[i - 1] + report->groups.groups.items[i - 1].count;
	for (size_t i = 0; i < report->durations.count; i++)
		gathered[report->ends[report->memberships.items[i]]++] = report->durations.items[i];
	free(report->durations.items);
	report->durations.items = gathered;
}

static int compare_groups(const void *first, const void *second)
{
	const struct ranked_group *a = first, *b = second;

	return a->total_ns != b->total_ns ? COMPARE(b->total_ns, a->total_ns)
	                                  : COMPARE(a->number, b->number);
}

static void rank_groups(struct ops_report *report)
{
	const size_t count = report->groups.groups.count;

	report->ranking = NEW(struct ranked_group, count);
	for (size_t i = 0; i < count; i++)
		report->ranking[i] =
			(struct ranked_group){report->groups.groups.items[i].total_ns, i};
	qsort(report->ranking, count, sizeof *report->ranking, compare_groups);
}

static void write_bound(const struct ops_report *report, const struct task_group *group,
                        struct record *record)
{
	const struct pipe_load load = task_group_load(group);
	const enum pipe busiest = pipe_busiest(&load);

	if (!(report->groups.keys & TASK_BIT(TASK_BOUND)))
		record_put(record, "bound", value_string(pipe_name(busiest)));
	if (!(report->groups.keys & TASK_BIT(TASK_BOUND_RATIO)))
		record_put(record, "bound_ratio",
		           value_rounded(busiest == PIPE_COUNT ? NAN : load.ratios[busiest], 3));
}

static void write_group(const struct report_rows *rows, size_t index, struct record *record)
{
	const struct ops_report *report = CONTAINER_OF(rows, const struct ops_report, rows);
	const size_t number = report->ranking[index].number;
	const struct task_group *group = &report->groups.groups.items[number];
	const struct spread spread = spread_of(
		report->durations.items + report->ends[number] - group->count, group->count);
	struct task shared;
	const size_t tags = task_groups_key(&report->groups, number, &shared);

	for (size_t i = 0; i < report->key_count; i++)
		record_put(record, task_columns[report->keys[i]].name,
		           task_get(&shared, report->keys[i]));
	record_put(record, "count", value_uint(group->count));
	record_put(record, "total_us", task_us_value(group->total_ns));
	record_put(record, "pct", task_pct_value(group->total_ns, report->total_ns));
	record_put(record, "min_us", task_us_value(spread.min_ns));
	record_put(record, "mean_us",
	           task_us_value((int64_t)(((uint64_t)group->total_ns + group->count / 2) /
	                                   group->count)));
	record_put(record, "p50_us", task_us_value(spread.p50_ns));
	record_put(record, "p99_us", task_us_value(spread.p99_ns));
	record_put(record, "max_us", task_us_value(spread.max_ns));
	write_bound(report, group, record);
	tag_sets_write(&report->tags, tags, report->columns, record);
}

static void put_groups(struct ops_report *report)
{
	const struct profile_query *query = report->query;

	if (report->durations.count == 0) {
		message_error(IN_FILE(profile_query_name(query)),
		              query->collectives
		                      ? "no task is a collective; leave --collectives out"
		                      : "every task is a collective; add --collectives");
		return;
	}
	gather_durations(report);
	rank_groups(report);
	sink_note(query->sink, "%zu %s, whose durations add up to %.3f ms", report->durations.count,
	          query->collectives ? "collectives" : "compute tasks",
	          (double)report->total_ns / 1e6);
	report_rows_put(&report->rows, report->groups.groups.count, query->sink, query->threads);
}

static void make_report(const struct profile_query *query)
{
	struct ops_report report = {
		.query = query, .consumer = {.add = add_task}, .rows = {write_group}};

	if (!parse_keys(&report))
		return;
	describe(&report);
	if (!message_had_error() && tasks_read(query, &report.consumer))
		put_groups(&report);
	task_groups_free(&report.groups);
	tag_sets_free(&report.tags);
	free(report.durations.items);
	free(report.memberships.items);
	free(report.ends);
	free(report.ranking);
}

const struct profile_report profile_ops = {
	{"ops", "operators by their total time, and what bounds each", COLUMNS(columns),
         &usual_chart, .open = true},
	make_report,
};
