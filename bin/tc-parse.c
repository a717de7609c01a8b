#include "cli/tool.h"
#include "ftrace/query.h"

static struct query query;
static bool has_event_option;

static bool parse_event(const char *pattern)
{
	has_event_option = true;
	return selection_add_event(&query.selection, pattern);
}

static bool parse_scope(const char *scope)
{
	return selection_add_scope(&query.selection, scope);
}

static bool parse_cpus(const char *list)
{
	return selection_add_ids(&query.selection.cpus, "--cpu", list);
}

static bool parse_pids(const char *list)
{
	return selection_add_ids(&query.selection.pids, "--pid", list);
}

static bool parse_comm(const char *pattern)
{
	return selection_add_comm(&query.selection, pattern);
}

static bool parse_from(const char *time)
{
	return selection_set_bound(&query.selection.first, "--from", time);
}

static bool parse_to(const char *time)
{
	return selection_set_bound(&query.selection.last, "--to", time);
}

static bool parse_body(const char *text)
{
	struct body_rule rule;
	struct span pattern;

	if (!span_cut(span_of(text), '=', &rule.event, &pattern) || rule.event.len == 0)
		return message_error(NOWHERE, "--body: '%s' is not EVENT=REGEX", text);
	rule.regex = regex_compile(pattern, REGEX_ANYWHERE, "--body");
	if (!rule.regex)
		return false;
	ARRAY_PUSH(query.options.rules, rule);
	for (size_t group = 1; group < regex_group_count(rule.regex); group++)
		if (regex_group_name(rule.regex, group).len)
			return true;
	return message_error(NOWHERE, "--body: '%s' has no named group; write (?<name>...)", text);
}

static const struct cli_option options[] = {
	{'e', "event", "REGEX", "only events whose whole name matches, outer or inner",
         .parse = parse_event},
	{0, "scope", "NAME", "only sched, power or thermal events", .parse = parse_scope,
         .choices = SELECTION_SCOPES},
	{0, "cpu", "LIST", "only these CPUs, such as 0,3-5", .parse = parse_cpus},
	{0, "pid", "LIST", "only events of or about these tasks", .parse = parse_pids},
	{0, "comm", "REGEX", "only while a task of a matching name runs", .parse = parse_comm},
	{0, "from", "S", "only from this time on", .parse = parse_from},
	{0, "to", "S", "only up to this time", .parse = parse_to},
	{0, "relative", NULL, "count time from the first event", .flag = &query.relative},
	{0, "markers", NULL, "only between TRACE_MARKER_START and _STOP", .flag = &query.markers},
	{0, "gaps", NULL, "always write a record for lost events", .flag = &query.keeps_gaps},
	{0, "body", "EVENT=REGEX", "take the event's fields from named groups",
         .parse = parse_body},
	{0, "text", NULL, "always keep the text of the body", .flag = &query.options.keep_text},
	{0, "printed", NULL, "give trace.dat's fields as the kernel prints them",
         .flag = &query.options.printed},
};

static const struct report *const reports[] = {
	&trace_events_report.report,
	&trace_counts_report.report,
	&trace_info_report.report,
};

static bool run(const struct run *run)
{
	const struct selection *selection = &query.selection;

	if (selection->first.is_set && selection->last.is_set &&
	    (selection->first.ns > selection->last.ns ||
	     selection->first.ticks > selection->last.ticks))
		return message_error(NOWHERE, "--from is later than --to");
	query.keeps_gaps |= selection->names_gaps || !(run->narrowed || has_event_option);
	query.files = run->files;
	query.file_count = run->file_count;
	query.threads = run->threads;
	query.sink = run->sink;
	CONTAINER_OF(run->report, const struct trace_report, report)->run(&query);
	return false;
}

int main(int argc, char **argv)
{
	static const struct tool tool = {
		.name = "tc-parse",
		.summary = "Turn ftrace and perf text, systrace pages and trace.dat into records.",
		.options = OPTIONS(options),
		.reports = reports,
		.report_count = COUNT_OF(reports),
		.run = run,
	};

	return tool_main(&tool, argc, argv);
}
