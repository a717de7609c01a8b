#include "cli/shared.h"
#include "cli/tool.h"
#include "msprof/query.h"

static struct profile_query query;

static bool parse_ids(struct id_set *set, const char *option, const char *list)
{
	return id_set_parse(set, span_of(list)) ||
	       message_error(NOWHERE, "%s: '%s' is not a list such as 0,3-5", option, list);
}

static bool parse_devices(const char *list)
{
	return parse_ids(&query.devices, "--device", list);
}

static bool parse_ranks(const char *list)
{
	return parse_ids(&query.ranks, "--rank", list);
}

static bool parse_steps(const char *list)
{
	return parse_ids(&query.steps, "--step", list);
}

static const struct cli_option options[] = {
	{0, "device", "LIST", "keep these devices: 0,3-5", .parse = parse_devices},
	{0, "rank", "LIST", "keep these ranks", .parse = parse_ranks},
	{0, "step", "LIST", "keep these profiler steps", .parse = parse_steps},
	{0, "by", "KEYS", "for ops: group by these keys of the tasks", .text = &query.by},
	{0, "collectives", NULL, "for ops: group the collectives, not the operators",
         .flag = &query.collectives},
	{0, "min-gap", "US", "for gaps: keep those that are longer", .number = &query.min_gap_us},
	{0, "source", "KIND", "which copy of a profile's tasks to read", .text = &query.source,
         .choices = "csv db stage"},
	{0, "cores", "N", "the chip's cube cores, where the profile does not say",
         .count = &query.cores},
};

static const struct report *const reports[] = {
	&profile_tasks.report,     &profile_ops.report,   &profile_time.report,
	&profile_gaps.report,      &profile_ranks.report, &profile_findings.report,
	&profile_scheduler.report, &profile_aic.report,   &profile_aiv.report,
	&profile_cores.report,
};

static bool suits(const struct profile_report *report)
{
	const bool has_steps = report != &profile_scheduler && report != &profile_aic &&
	                       report != &profile_aiv && report != &profile_cores;

	if ((query.by || query.collectives) && report != &profile_ops)
		return message_error(NOWHERE, "--by and --collectives need -r ops");
	if (query.min_gap_us > 0 && report != &profile_gaps)
		return message_error(NOWHERE, "--min-gap needs -r gaps");
	if (query.steps.ranges.count && !has_steps)
		return message_error(NOWHERE, "report '%s' knows no steps; leave --step out",
		                     report->report.name);
	return true;
}

static bool run_tool(const struct run *run)
{
	const struct profile_report *report =
		CONTAINER_OF(run->report, const struct profile_report, report);

	query.sink = run->sink;
	query.files = run->files;
	query.file_count = run->file_count;
	query.threads = run->threads;
	query.has_header = shared_format()->shape != FORMAT_RECORDS || shared_settings.columns;
	if (suits(report))
		report->make(&query);
	return false;
}

int main(int argc, char **argv)
{
	static const struct tool tool = {
		.name = "ms-metrics",
		.summary = "Tell from an Ascend NPU profile where the time goes.",
		.options = OPTIONS(options),
		.reports = reports,
		.report_count = COUNT_OF(reports),
		.run = run_tool,
	};
	const int status = tool_main(&tool, argc, argv);

	id_set_free(&query.devices);
	id_set_free(&query.ranks);
	id_set_free(&query.steps);
	return status;
}
