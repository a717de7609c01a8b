#include "cli/shared.h"
#include "cli/tool.h"
#include "plog/inquiry.h"

static struct inquiry inquiry = {.since = UNKNOWN};
static const char *state_path;

static bool parse_host_from(const char *pattern)
{
	if (inquiry.hosts.pattern)
		return message_error(NOWHERE,
		                     "--host-from is given twice; join the patterns with |");
	inquiry.hosts.pattern = regex_compile(span_of(pattern), REGEX_ANYWHERE, "--host-from");
	return inquiry.hosts.pattern;
}

static bool parse_since(const char *text)
{
	inquiry.since = local_time_of_option(span_of(text));
	return inquiry.since != UNKNOWN ||
	       message_error(NOWHERE,
	                     "--since: '%s' is not a time such as 2025-03-01 or '2025-03-01 "
	                     "14:30', or an age such as 90m, 12h or 7d",
	                     text);
}

static bool parse_collect(const char *folder)
{
	inquiry.collect_to = folder;
	return *folder || message_error(NOWHERE, "--collect: the folder's name is empty");
}

static const struct cli_option options[] = {
	{0, "host-from", "REGEX", "take each log's host from the first group in its path",
         .parse = parse_host_from},
	{0, "since", "TIME", "only from this local time on, or this age: 90m, 12h, 7d",
         .parse = parse_since},
	{0, "state", "FILE", "report each fault once across runs, and keep them here",
         .text = &state_path},
	{0, "collect", "DIR", "copy the faults' files to DIR/collection", .parse = parse_collect},
};

static const struct report *const reports[] = {
	&plog_faults_report.report,
	&plog_verdict_report.report,
	&plog_lines_report.report,
	&plog_files_report.report,
};

static bool run(const struct run *run)
{
	if (run->report == &plog_lines_report.report && (state_path || inquiry.collect_to))
		return message_error(
			NOWHERE,
			"--state and --collect work on faults; use another report than lines");
	if (state_path &&
	    !(inquiry.state = state_open(state_path, shared_settings.output, run->threads)))
		return false;
	inquiry.inputs = (struct inputs){run->files, run->file_count, .own_file = state_path};
	inquiry.hosts.tag = value_span(field_value(sink_tag(run->sink, "host")));
	inquiry.saves_on_pause = run->streams;
	inquiry.threads = run->threads;
	inquiry.sink = run->sink;
	CONTAINER_OF(run->report, const struct plog_report, report)->run(&inquiry);
	inputs_free(&inquiry.inputs);
	return false;
}

/* A fault counts as reported only when its record has reached the user. */
static void save_state(void)
{
	if (inquiry.state && inquiry.completed)
		state_save(inquiry.state);
}

int main(int argc, char **argv)
{
	static const struct tool tool = {
		.name = "plog-extract",
		.summary = "Tell from Ascend NPU logs which kernel failed, on which rank first, "
			   "and why.",
		.options = OPTIONS(options),
		.reports = reports,
		.report_count = COUNT_OF(reports),
		.run = run,
		.delivered = save_state,
	};
	const int status = tool_main(&tool, argc, argv);

	state_close(inquiry.state);
	regex_free(inquiry.hosts.pattern);
	return status;
}
