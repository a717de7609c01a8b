#include "cli/shared.h"

#include <sched.h>

#include "base/message.h"
#include "io/work.h"
#include "render/formats.h"

enum {
	DEFAULT_MAX_THREADS = 4
};

struct shared_settings shared_settings;

const struct format *const shared_formats[] = {
	&format_ndjson,   &format_csv,  &format_tsv, &format_table,
	&format_markdown, &format_html, &format_svg,
};
const size_t shared_format_count = COUNT_OF(shared_formats);

void shared_list_formats(struct buf *out)
{
	for (size_t i = 0; i < shared_format_count; i++)
		buf_printf(out, "%s%s", i ? ", " : "", shared_formats[i]->name);
}

static bool parse_format(const char *name)
{
	struct buf names = {0};

	for (size_t i = 0; i < shared_format_count; i++) {
		if (strcmp(shared_formats[i]->name, name) == 0) {
			shared_settings.format = shared_formats[i];
			return true;
		}
	}
	shared_list_formats(&names);
	message_error(NOWHERE, "unknown format '%s'; use one of: %s", name, buf_string(&names));
	buf_free(&names);
	return false;
}

static bool parse_columns(const char *list)
{
	shared_settings.columns = list;
	return span_trim(span_of(list)).len || message_error(NOWHERE, "--columns needs a name");
}

static bool parse_jq(const char *program)
{
	if (shared_settings.jq)
		return message_error(NOWHERE, "--jq is given twice; join the programs with |");
	shared_settings.jq = program;
	return true;
}

static bool parse_arg(const char *name, const char *value)
{
	record_add(&shared_settings.jq_args, span_of(name), value_string(value));
	return true;
}

static bool parse_tag(const char *text)
{
	struct span key, value;

	if (!span_cut(span_of(text), '=', &key, &value) || key.len == 0)
		return message_error(NOWHERE, "--tag: '%s' is not KEY=VALUE", text);
	if (fields_find(record_fields(&shared_settings.tags), key))
		return message_error(NOWHERE, "--tag: '%.*s' is given twice", SPAN_ARG(key));
	record_add(&shared_settings.tags, key, value_text(value));
	return true;
}

static bool parse_threads(const char *text)
{
	uint64_t count;

	if (!number_parse_uint(span_of(text), &count) || count == 0)
		return message_error(NOWHERE, "--threads: '%s' is not a whole number from 1 up",
		                     text);
	shared_settings.threads = (unsigned)MIN(count, WORK_MAX_THREADS);
	return true;
}

/* Whether the file's name promises a format that no tool writes. */
static bool is_misnamed(const char *path)
{
	static const char *const endings[] = {".png", ".jpg", ".pdf", ".xlsx", ".xls",
	                                      ".gz",  ".zst", ".xz",  ".zip"};

	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (span_ends(span_of(path), endings[i]))
			return true;
	return false;
}

static bool parse_output(const char *path)
{
	shared_settings.output = path;
	return !is_misnamed(path) ||
	       message_error(IN_FILE(path),
	                     "cannot write that kind of file; use .svg or .html for "
	                     "a chart, .csv for a spreadsheet, or a pipe to compress");
}

static const struct cli_option options[] = {
	{'r', "report", "NAME", "which records to write", .text = &shared_settings.report},
	{'f', "format", "FORMAT", "how to write them", .parse = parse_format},
	{'o', "output", "FILE", "replace FILE, once the run has completed", .parse = parse_output},
	{'c', "columns", "LIST", "pick and order keys; fields.pid reaches inside",
         .parse = parse_columns},
	{0, "jq", "PROGRAM", "run jq on each record", .parse = parse_jq},
	{0, "arg", "NAME VALUE", "set $NAME for --jq", .parse_pair = parse_arg},
	{0, "tag", "KEY=VALUE", "add a constant key to each record", .parse = parse_tag},
	{0, "exit-code", NULL, "exit 1 if any record was written",
         .flag = &shared_settings.exit_code},
	{0, "no-header", NULL, "write no header row", .flag = &shared_settings.no_header},
	{0, "strict", NULL, "make skipped input an error", .flag = &shared_settings.strict},
	{'q', "quiet", NULL, "show no warnings or progress", .flag = &shared_settings.quiet},
	{'j', "threads", "N", "use N threads (default: the CPUs, at most 4)",
         .parse = parse_threads},
	{0, "list-columns", NULL, "describe the report's columns",
         .flag = &shared_settings.list_columns},
	{'h', "help", NULL, "show this help", .flag = &shared_settings.help},
	{'V', "version", NULL, "show the version", .flag = &shared_settings.version},
};

const struct cli_options shared_options = OPTIONS(options);

const struct format *shared_format(void)
{
	const char *dot = shared_settings.output ? strrchr(shared_settings.output, '.') : NULL;

	for (size_t i = 0; dot && !shared_settings.format && i < shared_format_count; i++) {
		struct span rest = span_of(shared_formats[i]->extensions), extension;

		while (span_next_word(&rest, &extension))
			if (span_equal_nocase(extension, span_of(dot + 1)))
				return shared_formats[i];
	}
	return shared_settings.format ? shared_settings.format : shared_formats[0];
}

unsigned shared_threads(void)
{
	cpu_set_t cpus;

	if (shared_settings.threads)
		return shared_settings.threads;
	if (sched_getaffinity(0, sizeof cpus, &cpus) != 0)
		return DEFAULT_MAX_THREADS; /* more CPUs than the set holds */
	return (unsigned)MIN(CPU_COUNT(&cpus), DEFAULT_MAX_THREADS);
}
