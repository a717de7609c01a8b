/*
 * A tool is a table of options, a table of reports and one function. tool_main does the rest:
 * the shared options, --help, the output, and the exit status.
 */
#ifndef DIAGPIPE_CLI_TOOL_H
#define DIAGPIPE_CLI_TOOL_H

#include "base/message.h"
#include "cli/option.h"
#include "record/sink.h"

struct run {
	const struct report *report; /* a row of the tool's table */
	struct sink *sink;
	const char *const *files; /* just "-" if none was given */
	size_t file_count;
	unsigned threads;
	/* -c, --jq or --exit-code is in use, so records of another kind would be miscounted. */
	bool narrowed;
	/* What sink_flush writes reaches its reader at once, and not when the run has completed. */
	bool streams;
};

struct tool {
	const char *name;
	const char *summary; /* one sentence */
	const char *usage;   /* what follows the name, a line per form; NULL for the usual one */
	struct cli_options options;
	const struct report *const *reports; /* the default first */
	size_t report_count;
	/* Reports trouble with message_error. Returns true for exit status 1, "found". */
	bool (*run)(const struct run *run);
	/* Called last, if all that the run wrote has reached its place. May be NULL. */
	void (*delivered)(void);
};

int tool_main(const struct tool *tool, int argc, char **argv);

#endif
