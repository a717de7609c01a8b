#include "cli/help.h"

#include "cli/shared.h"

enum {
	HELP_COLUMN = 26
};

/* Ends a line that began at `start` with its help, on a line of its own if there is no room. */
static void add_help(struct buf *out, size_t start, const char *help)
{
	size_t used = out->len - start;

	if (used + 2 > HELP_COLUMN) {
		buf_add_byte(out, '\n');
		used = 0;
	}
	buf_repeat(out, ' ', HELP_COLUMN - used);
	buf_printf(out, "%s\n", help);
}

static void add_options(struct buf *out, const char *title, struct cli_options options)
{
	if (options.count)
		buf_printf(out, "\n%s:\n", title);
	for (size_t i = 0; i < options.count; i++) {
		const struct cli_option *option = &options.at[i];
		const size_t start = out->len;

		if (option->letter)
			buf_printf(out, "  -%c, --%s", option->letter, option->name);
		else
			buf_printf(out, "      --%s", option->name);
		if (option->value)
			buf_printf(out, " %s", option->value);
		add_help(out, start, option->help);
	}
}

void help_add_usage(struct buf *out, const struct tool *tool)
{
	struct span forms = span_of(tool->usage ? tool->usage : "[OPTION]... [FILE]..."), form;

	for (const char *lead = "Usage:"; span_next(&forms, '\n', &form); lead = "   or:")
		buf_printf(out, "%s %s %.*s\n", lead, tool->name, SPAN_ARG(form));
	buf_printf(out, "%s\nNo FILE, or -, is stdin. A FILE may be a folder, or compressed.\n",
	           tool->summary);
	buf_add_string(out, "\nReports (-r; the first is the default):\n");
	for (size_t i = 0; i < tool->report_count; i++) {
		const size_t start = out->len;

		buf_printf(out, "  %s", tool->reports[i]->name);
		add_help(out, start, tool->reports[i]->help);
	}
	add_options(out, "Options", tool->options);
	add_options(out, "Options of every diagpipe tool", shared_options);
	buf_add_string(out, "\nFormats (-f; the first is the default):\n  ");
	shared_list_formats(out);
	buf_printf(out, "\n\nExit status: 0 done, 1 found, 2 trouble. See %s(1) and diagpipe(7).\n",
	           tool->name);
}

void help_add_columns(struct buf *out, const struct report *report)
{
	const struct columns columns = report->columns;
	size_t width = 0;

	for (size_t i = 0; i < columns.count; i++)
		width = MAX(width, strlen(columns.at[i].name));
	for (size_t i = 0; i < columns.count; i++)
		buf_printf(out, "%-*s  %-7s  %s\n", (int)width, columns.at[i].name,
		           column_type_name(columns.at[i].type), columns.at[i].meaning);
}
