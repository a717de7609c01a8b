#include "cli/tool.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/complete.h"
#include "cli/help.h"
#include "cli/shared.h"
#include "cli/version.h"
#include "io/file.h"
#include "io/source.h"

enum {
	USUAL_WIDTH = 80,
	WIDEST = 10000,
};

static void prepare_process(void)
{
	/* A closed stdout must stay unwritable, and not become the next file that is opened. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
	/* systemd and Python start programs with SIGPIPE ignored. */
	(void)signal(SIGPIPE, SIG_DFL);
	/* A file size limit then fails the write, with a message, as a full disk does. */
	(void)signal(SIGXFSZ, SIG_IGN);
}

static const struct report *find_report(const struct tool *tool, const char *name)
{
	struct buf names = {0};

	for (size_t i = 0; i < tool->report_count; i++)
		if (!name || strcmp(tool->reports[i]->name, name) == 0)
			return tool->reports[i];
	for (size_t i = 0; i < tool->report_count; i++)
		buf_printf(&names, "%s%s", i ? ", " : "", tool->reports[i]->name);
	message_error(NOWHERE, "unknown report '%s'; use one of: %s", name, buf_string(&names));
	buf_free(&names);
	return NULL;
}

/* Writes the text to stdout, and frees it. */
static void print(struct buf *text)
{
	struct output output;

	output_open(&output, NULL);
	output_write(&output, buf_span(text));
	buf_free(text);
}

/* Answers --help and its like. False if none was given. */
static bool describe(const struct tool *tool, const struct report *report)
{
	struct buf text = {0};

	if (shared_settings.help)
		help_add_usage(&text, tool);
	else if (shared_settings.version)
		buf_printf(&text, "%s (diagpipe) " DIAGPIPE_VERSION "\n", tool->name);
	else if (shared_settings.list_columns)
		help_add_columns(&text, report);
	else
		return false;
	print(&text);
	return true;
}

/* COLUMNS also counts in a pipe, for `| less` and `watch`. */
static unsigned terminal_width(int fd)
{
	const char *columns = getenv("COLUMNS");
	struct winsize size;
	uint64_t width;

	if (columns && number_parse_uint(span_of(columns), &width) && width)
		return (unsigned)MIN(width, WIDEST);
	if (ioctl(fd, TIOCGWINSZ, &size) != 0)
		return 0;
	return size.ws_col ? size.ws_col : USUAL_WIDTH;
}

static bool wants_colour(int fd)
{
	const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return isatty(fd) && !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* Progress would mix with records that go to the terminal. */
static bool wants_progress(const struct output *output)
{
	return !shared_settings.quiet && isatty(STDERR_FILENO) && !isatty(output->fd);
}

static void watch_output(const struct output *output)
{
	struct stat status;

	if ((output->target ? stat(output->target, &status) : fstat(output->fd, &status)) != 0)
		return;
	/* `>> FILE` may well add to a file that is read first, as a history is. */
	if (output->target || !(fcntl(output->fd, F_GETFL) & O_APPEND))
		file_set_output(&status);
	if (S_ISFIFO(status.st_mode)) {
		file_widen_pipe(output->fd);
		source_watch_output(output->fd);
	}
}

/* Returns whether something was found. */
static bool run_report(const struct tool *tool, const struct report *report,
                       const struct words *files, struct output *output)
{
	const struct shared_settings *settings = &shared_settings;
	struct sink *sink = sink_open(&(struct sink_settings){
		.output = output,
		.format = shared_format(),
		.page = {.tool = tool->name,
	                 .report = report,
	                 .no_header = settings->no_header,
	                 .colour = wants_colour(output->fd),
	                 .width = terminal_width(output->fd)},
		.columns = settings->columns,
		.jq = settings->jq,
		.jq_args = record_fields(&settings->jq_args),
		.tags = record_fields(&settings->tags),
	});

	if (!sink)
		return false;
	const bool found = tool->run(&(struct run){
		.report = report,
		.sink = sink,
		.files = files->items,
		.file_count = files->count,
		.threads = shared_threads(),
		.narrowed = settings->columns || settings->jq || settings->exit_code,
		.streams = output->kind == OUTPUT_DIRECT && shared_format()->shape != FORMAT_CHART,
	});
	const uint64_t written = sink_close(sink);

	return settings->exit_code ? written > 0 : found;
}

static bool run_tool(const struct tool *tool, struct words *files)
{
	const struct report *report = find_report(tool, shared_settings.report);
	struct output output;

	if (!report || describe(tool, report))
		return false;
	if (shared_format()->shape == FORMAT_CHART && !report->chart)
		return message_error(NOWHERE, "report '%s' has no chart; use -f html or -f table",
		                     report->name);
	if (!output_open(&output, shared_settings.output))
		return false;
	watch_output(&output);
	message_setup((struct message_settings){
		.tool = tool->name,
		.quiet = shared_settings.quiet,
		.strict = shared_settings.strict,
		.progress = wants_progress(&output),
	});
	if (files->count == 0)
		ARRAY_PUSH(*files, "-");
	const bool found = run_report(tool, report, files, &output);

	message_finish();
	const bool whole = !message_had_error();

	if (output_close(&output, whole) && (whole || output.kind == OUTPUT_DIRECT) &&
	    tool->delivered)
		tool->delivered();
	return found;
}

/* For the scripts in completions/, to which status 1 says that the word is a file's name. */
static int complete(const struct tool *tool, char *const *words, size_t count)
{
	struct buf text = {0};
	const bool listed = complete_add(&text, tool, words, count);

	print(&text);
	return listed ? STATUS_DONE : STATUS_FOUND;
}

int tool_main(const struct tool *tool, int argc, char **argv)
{
	struct words files = {0};

	prepare_process();
	message_setup((struct message_settings){.tool = tool->name});
	if (argc > 1 && strcmp(argv[1], "--complete") == 0)
		return complete(tool, argv + 2, (size_t)argc - 2);
	const bool found = options_parse(tool->options, shared_options, argc, argv, &files) &&
	                   run_tool(tool, &files);

	free(files.items);
	if (message_had_error())
		return STATUS_TROUBLE;
	return found ? STATUS_FOUND : STATUS_DONE;
}
