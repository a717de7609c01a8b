#include "plog/logs.h"

#include <stdlib.h>

#include "io/file.h"
#include "plog/line.h"

enum {
	HEAD_BYTES = 4096,
	/* A log may have a hole or a stray byte; other files have them all over. */
	MOST_ODD_RUNS = 8,
	BYTES_PER_ODD_RUN = 256,
};

static bool is_nul(char c)
{
	return c == '\0';
}

static bool is_odd(char c)
{
	return (unsigned char)c < ' ' && (c < '\a' || c > '\r') && c != '\033';
}

static bool is_binary(struct span head)
{
	size_t runs = 0;

	if (!span_find_byte(head, '\0') && span_count(head, '\n') > head.len / HEAD_BYTES &&
	    !is_odd(head.ptr[0]) && (unsigned char)head.ptr[0] < 0x7f)
		return false;
	for (size_t i = 0; i < head.len; i++)
		runs += is_odd(head.ptr[i]) && (i == 0 || head.ptr[i - 1] != head.ptr[i]);
	return runs > MOST_ODD_RUNS || runs > head.len / BYTES_PER_ODD_RUN + 1 ||
	       (runs && !span_find_byte(head, '\n'));
}

/* A file that was emptied under its writer opens with a hole. */
static struct span head_of(struct source *source)
{
	for (;;) {
		struct span head = source_peek(source, HEAD_BYTES);
		const size_t hole = span_take_while(&head, is_nul).len;

		if (hole == 0)
			return span_first(head, HEAD_BYTES);
		source_skip(source, hole);
	}
}

static bool has(struct span text, const char *words)
{
	return span_find(text, span_of(words));
}

/* The line of the first `faults` record, in any layout, or an empty span. */
static struct span first_record(struct span head)
{
	struct span rest = has(head, "\"kind\":") ? head : SPAN(""), line;

	while (span_next(&rest, '\n', &line)) {
		const char *key = span_find(line, SPAN("\"role\":"));
		struct span role = span_between(key ? key : span_end(line), span_end(line));

		role = span_trim_left(span_after(role, MIN(role.len, strlen("\"role\":"))));
		if (span_starts(role, "\"cause\"") || span_starts(role, "\"victim\""))
			return span_trim_left(line);
	}
	return (struct span){0};
}

static enum content content_of(struct span head)
{
	struct span rest = span_trim_left(head), first = {0};
	struct plog_line line;

	if (head.len && is_binary(head))
		return CONTENT_BINARY;
	span_next(&rest, '\n', &first);
	if (plog_line_parse(first, &line))
		return CONTENT_PLOG;
	/* A login banner may stand before records that came through ssh. */
	const struct span record = first_record(head);

	if (record.len)
		return span_starts(record, "{") ? CONTENT_FAULTS : CONTENT_REPORT;
	if (span_starts(first, "{\"kind\":") || span_starts(first, "{\"summary\":") ||
	    (span_starts(first, "kind") && span_starts(span_after(first, strlen("kind,")), "role")))
		return CONTENT_REPORT;
	return CONTENT_CONSOLE;
}

/* Any text may be a console's, but a folder of nothing but notes is the wrong folder. */
static bool looks_like_log(const char *path, enum content content, struct span head)
{
	static const char *const names[] = {"log", "out", "err", "console"};
	static const char *const words[] = {"INFO", "WARN", "ERROR", "Traceback", "[rank"};
	bool found = content != CONTENT_CONSOLE;

	for (size_t i = 0; !found && i < COUNT_OF(names); i++)
		found = has(path_name(span_of(path)), names[i]);
	for (size_t i = 0; !found && i < COUNT_OF(words); i++)
		found = has(head, words[i]);
	return found;
}

/* A JSON document beside the logs, such as a profile, may be one line of any length. */
static bool is_document(struct span head)
{
	return head.len == HEAD_BYTES && !span_find_byte(head, '\n') &&
	       (span_starts(head, "{\"") || span_starts(head, "[{"));
}

static bool admit(struct logs *logs, struct source *source, bool is_operand)
{
	const size_t operand = logs->inputs->begun - 1;
	const bool is_empty = source_peek(source, 1).len == 0;
	const struct span head = head_of(source);
	const enum content content = head.len || is_empty ? content_of(head) : CONTENT_BINARY;

	if (is_operand && content == CONTENT_BINARY)
		return message_error(IN_FILE(source->name),
		                     "this is a binary file, not a log or a tar or zip bundle");
	if (is_operand && content == CONTENT_REPORT)
		return message_error(
			IN_FILE(source->name),
			"this report cannot be read back: only NDJSON merges, not CSV or TSV; "
			"write it with -r faults -f ndjson, and keep kind and role");
	if (!is_operand &&
	    (content >= CONTENT_REPORT || (content == CONTENT_CONSOLE && is_document(head))))
		return false;
	struct log *log = &logs->open[logs->count++ % COUNT_OF(logs->open)];
	struct holding *holding = &logs->operands[operand];

	*log = (struct log){content, origin_of(span_of(source->name), logs->hosts), operand};
	logs->fetched = log;
	holding->looks_like_log =
		holding->looks_like_log || looks_like_log(source->name, content, head);
	return true;
}

static struct source *next_log(struct blocks *blocks)
{
	struct logs *logs = CONTAINER_OF(blocks, struct logs, blocks);
	struct inputs *inputs = logs->inputs;

	while (inputs_next(inputs)) {
		struct source *source = inputs_read(inputs);

		logs->operands[inputs->begun - 1].is_container |= inputs->depth > 0;
		if (source && admit(logs, source, inputs->is_operand))
			return source;
		source_close(source);
	}
	return NULL;
}

bool logs_run(struct logs *logs, unsigned threads)
{
	const struct inputs *inputs = logs->inputs;

	logs->operands = NEW(struct holding, inputs->operand_count);
	logs->blocks.next_source = next_log;
	const bool completed = blocks_run(&logs->blocks, NULL, threads);
	const bool failed = message_had_error();

	for (size_t i = 0; completed && !failed && i < inputs->operand_count; i++) {
		const struct holding *holding = &logs->operands[i];

		if (!holding->looks_like_log && !holding->has_news &&
		    (holding->is_container || file_is_folder(inputs->operands[i])))
			message_error(IN_FILE(inputs_name(inputs->operands[i])),
			              "there is no log in it, and links are not followed; plogs "
			              "are in $ASCEND_PROCESS_LOG_PATH or ~/ascend/log");
	}
	inputs_rewind(logs->inputs);
	free(logs->operands);
	return completed;
}
