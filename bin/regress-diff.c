#include "cli/shared.h"
#include "cli/tool.h"
#include "regress/flaky.h"
#include "regress/readers.h"
#include "regress/regress.h"

static struct regress_options settings = REGRESS_DEFAULTS;

static bool parse_key(const char *list)
{
	return regress_options_add_keys(&settings, list);
}

static bool parse_metric(const char *list)
{
	return regress_options_add_metrics(&settings, list);
}

static bool parse_status(const char *text)
{
	return regress_options_add_status(&settings, text);
}

static bool parse_only(const char *text)
{
	return regress_options_add_only(&settings, text);
}

static bool parse_ignore_dim(const char *list)
{
	return regress_options_ignore_dims(&settings, list);
}

static bool parse_rename(const char *text)
{
	return regress_options_add_renaming(&settings, text);
}

static bool parse_fail_on(const char *list)
{
	return regress_options_set_gates(&settings, list);
}

static bool parse_flaky(const char *path)
{
	return flaky_list_read(&settings.flaky, path);
}

static bool parse_stat(const char *name)
{
	settings.statistic = strcmp(name, "sum") == 0   ? STATISTIC_SUM
	                     : strcmp(name, "min") == 0 ? STATISTIC_MIN
	                                                : STATISTIC_MEDIAN;
	return true;
}

static bool parse_alpha(const char *text)
{
	if (number_parse_real(span_of(text), &settings.alpha) && settings.alpha > 0 &&
	    settings.alpha <= 1)
		return true;
	return message_error(NOWHERE, "--alpha: '%s' is not a number above 0 and up to 1", text);
}

static bool parse_percent(const char *option, const char *text, double *percent)
{
	struct span number = span_of(text);

	span_chop(&number, "%");
	return (number_parse_real(number, percent) && *percent >= 0) ||
	       message_error(NOWHERE, "%s: '%s' is not a number from 0 up", option, text);
}

static bool parse_threshold(const char *text)
{
	return parse_percent("--threshold", text, &settings.threshold_pct);
}

static bool parse_max_missing(const char *text)
{
	return parse_percent("--max-missing", text, &settings.max_missing_pct);
}

static const struct cli_option options[] = {
	{0, "old", "REV", "the baseline in a history: a revision, or " LAST_GOOD,
         .text = &settings.old},
	{0, "new", "REV", "the revision to judge (default: the last)", .text = &settings.new},
	{0, "all", NULL, "also list what is new, unchanged or long fixed", .flag = &settings.all},
	{0, "fail-on", "LIST", "the changes that gate (regressed,new_failing)",
         .parse = parse_fail_on},
	{0, "flaky", "FILE", "names or patterns of tests whose flips do not gate",
         .parse = parse_flaky},
	{0, "max-missing", "PCT", "more of the old tests missing is trouble (50)",
         .parse = parse_max_missing},
	{0, "allow-empty", NULL, "an input without results is no trouble",
         .flag = &settings.intake.allow_empty},
	{0, "only", "DIM=VALUE", "keep only these results: arch=x86-64", .parse = parse_only},
	{0, "ignore-dim", "LIST", "leave these dimensions out of a test's identity",
         .parse = parse_ignore_dim},
	{0, "rename", "REGEX=TEXT", "rewrite the names of tests; $1 is a group",
         .parse = parse_rename},
	{0, "key", "LIST", "the columns that identify a record of a table", .parse = parse_key},
	{0, "metric", "NAME", "compare this number; NAME:higher if more is better",
         .parse = parse_metric},
	{0, "status", "WORD=STATUS", "what a word in a status column means", .parse = parse_status},
	{0, "stat", "NAME", "compare the median, sum or min of the samples", .parse = parse_stat,
         .choices = "median sum min"},
	{0, "threshold", "PCT", "a number must change by more than this (5)",
         .parse = parse_threshold},
	{0, "floor", "AMOUNT", "and by more than this, in its own unit (0)",
         .number = &settings.floor},
	{0, "alpha", "P", "and its p-value must be at most this (0.05)", .parse = parse_alpha},
	{0, "fdr", NULL, "make --alpha the rate of false alarms among all found",
         .flag = &settings.fdr},
	{0, "input-format", "NAME", "read the input as this format",
         .text = &settings.intake.format, .choices = READER_NAMES},
	{0, "limit", "N", "Markdown stops after so many rows (100); 0 is none",
         .count = &settings.limit},
};

static const struct report *const reports[] = {
	&regress_changes_report.report, &regress_counts_report.report,
	&regress_summary_report.report, &regress_results_report.report,
	&regress_history_report.report,
};

static bool has_column(const char *list, const char *name)
{
	struct span rest = span_of(list), column;

	while (span_next(&rest, ',', &column))
		if (span_starts(span_trim(column), name))
			return true;
	return false;
}

static bool run_tool(const struct run *run)
{
	settings.intake.threads = run->threads;
	settings.for_people = shared_format()->shape >= FORMAT_PAGE;
	settings.results_only =
		shared_settings.columns && !has_column(shared_settings.columns, "run");
	sink_set_row_limit(run->sink, settings.limit);
	return regress_run(CONTAINER_OF(run->report, const struct regress_report, report),
	                   &settings, run->files, run->file_count, run->sink);
}

int main(int argc, char **argv)
{
	static const struct tool tool = {
		.name = "regress-diff",
		.summary = "Tell which tests and numbers got worse between two runs, or over a "
			   "history.",
		.usage = "[OPTION]... OLD NEW\n"
			 "[OPTION]... [--old REV] [--new REV] [HISTORY]\n"
			 "-r results --tag rev=REV FILE... >> HISTORY",
		.options = OPTIONS(options),
		.reports = reports,
		.report_count = COUNT_OF(reports),
		.run = run_tool,
	};
	const int status = tool_main(&tool, argc, argv);

	regress_options_free(&settings);
	return status;
}
