#include "cli/tool.h"
#include "power/power.h"

static struct power_options settings;
static const char *activity = "cpu_idle";

static bool parse_group(const char *text)
{
	return power_options_add_group(&settings, text);
}

static bool parse_max_freq(const char *text)
{
	return power_options_add_top(&settings, text);
}

static bool parse_bins(const char *text)
{
	if (number_parse_uint(span_of(text), &settings.bins) && settings.bins >= 1 &&
	    settings.bins <= POWER_MAX_BINS)
		return true;
	return message_error(NOWHERE, "--bins: '%s' is not a whole number from 1 to %d", text,
	                     POWER_MAX_BINS);
}

static bool parse_clock(const char *pattern)
{
	if (settings.clocks)
		return message_error(NOWHERE, "--clock is given twice; join the patterns with |");
	settings.clocks = regex_compile(span_of(pattern), REGEX_ANYWHERE, "--clock");
	return settings.clocks;
}

static const struct cli_option options[] = {
	{0, "group", "NAME=CPUS", "report on these CPUs as one: big=0,3-5 or big=0x39",
         .parse = parse_group},
	{0, "per-cpu", NULL, "also report on each CPU of a group", .flag = &settings.per_cpu},
	{0, "per-file", NULL, "report on each FILE as a trace of its own",
         .flag = &settings.per_file},
	{0, "from", "S", "start the window at this time, in seconds", .text = &settings.from},
	{0, "to", "S", "end it at this time", .text = &settings.to},
	{0, "relative", NULL, "count time from the first event", .flag = &settings.relative},
	{0, "markers", NULL, "keep between TRACE_MARKER_START and _STOP",
         .flag = &settings.markers},
	{0, "bins", "N", "gather frequencies or temperatures in N equal bins", .parse = parse_bins},
	{0, "max-freq", "ACTOR=KHZ", "the true highest frequency, for normalised load",
         .parse = parse_max_freq},
	{0, "clock", "REGEX", "also report on the clocks whose names match", .parse = parse_clock},
	{0, "activity", "EVENT", "what tells when a CPU is active", .text = &activity,
         .choices = "cpu_idle sched_switch"},
};

static const struct report *const reports[] = {
	&freq_report.report, &idle_report.report, &summary_report.report, &series_report.report,
	&load_report.report, &temp_report.report, &cooling_report.report,
};

static bool read_file(struct power_run *power, const char *path, unsigned threads)
{
	struct source *source = trace_open(path);

	return !source || power_run_read(power, source, threads);
}

static bool run_tool(const struct run *run)
{
	const struct power_report *report =
		CONTAINER_OF(run->report, const struct power_report, report);

	settings.by_switch = strcmp(activity, "sched_switch") == 0;
	struct power_run *power =
		power_options_check(&settings) ? power_run_new(report, &settings, run->sink) : NULL;

	if (!power)
		return false;
	for (size_t i = 0; i < run->file_count; i++)
		if (!read_file(power, run->files[i], run->threads))
			break;
	power_run_end(power);
	return false;
}

int main(int argc, char **argv)
{
	static const struct tool tool = {
		.name = "tc-freqhist",
		.summary = "Show how long CPUs and devices spent at each frequency, from a trace.",
		.options = OPTIONS(options),
		.reports = reports,
		.report_count = COUNT_OF(reports),
		.run = run_tool,
	};
	const int status = tool_main(&tool, argc, argv);

	power_options_free(&settings);
	return status;
}
