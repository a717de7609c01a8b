/* `lines`: a record per plog line. */
#include "plog/inquiry.h"

#include "plog/line.h"
#include "plog/logs.h"

enum {
	/* The logger cuts a message near 1 KiB, so what goes on for longer is other text. */
	LONGEST_SEQUEL = 16 * 1024
};

static const struct column columns[] = {
	{"time", COLUMN_STRING, COLUMN_PLAIN, "on the clock of the log"},
	{"level", COLUMN_STRING, COLUMN_PLAIN, "DEBUG, INFO, WARNING, ERROR, EVENT or TRACE"},
	{"module", COLUMN_STRING, COLUMN_PLAIN, "RUNTIME, GE, HCCL or another"},
	{"pid", COLUMN_INTEGER, COLUMN_PLAIN, "the process"},
	{"tid", COLUMN_INTEGER, COLUMN_DETAIL, "the thread"},
	{"source", COLUMN_STRING, COLUMN_DETAIL, "the file and line of CANN that wrote it"},
	{"message", COLUMN_STRING, COLUMN_PLAIN, "the rest, with the lines that it runs on into"},
	{"host", COLUMN_STRING, COLUMN_DETAIL | COLUMN_TAG, "from --host-from or --tag host="},
	{"file", COLUMN_STRING, COLUMN_DETAIL, "the log"},
};

struct lines {
	struct logs logs;
	const struct inquiry *inquiry;
	uint64_t blocks_with_text, blocks_with_lines;
	struct {
		_Alignas(64) bool has_lines;
	} slots[WORK_SLOTS];
};

static void put_line(struct batch *batch, const struct plog_line *line, const struct origin *origin)
{
	struct record *record = batch_record(batch);
	char time[LOCAL_TIME_LENGTH];

	record_put(record, "time", value_text(local_time_print(time, line->time)));
	record_put(record, "level", value_text_or_null(line->level));
	record_put(record, "module", value_text(line->module));
	record_put(record, "pid", value_int(line->pid));
	record_put_known(record, "tid", line->tid);
	record_put(record, "source", value_text_or_null(line->source));
	record_put(record, "message", value_text(line->message));
	record_put(record, "host", value_text_or_null(origin->host));
	record_put(record, "file", value_text(origin->path));
	batch_put(batch);
}

/* In a plog file a line with no prefix is the rest of a message. On a console it is anything. */
static void parse(struct blocks *blocks, struct block *block)
{
	struct lines *lines = CONTAINER_OF(blocks, struct lines, logs.blocks);
	const struct log *log = logs_of(&lines->logs, block);
	struct batch *batch = sink_batch(lines->inquiry->sink, block->slot);
	struct span rest = log->content == CONTENT_FAULTS ? (struct span){0} : block->text, text;
	struct plog_line both[2];
	struct plog_line *held = NULL, *next = both;

	while (span_next(&rest, '\n', &text)) {
		if (plog_line_parse(text, next)) {
			if (held && held->time >= lines->inquiry->since)
				put_line(batch, held, &log->origin);
			held = next;
			next = both + (held == both);
		} else if (log->content != CONTENT_PLOG || span_trim(text).len == 0) {
			continue;
		} else if (held && span_end(text) - held->message.ptr <= LONGEST_SEQUEL) {
			held->message = span_trim(span_between(held->message.ptr, span_end(text)));
		} else {
			block_skip(block, text, "not a plog line");
		}
	}
	if (held && held->time >= lines->inquiry->since)
		put_line(batch, held, &log->origin);
	lines->slots[block->slot].has_lines = held;
}

static bool opens_record(const struct blocks *blocks, struct span text)
{
	const struct logs *logs = CONTAINER_OF(blocks, const struct logs, blocks);
	struct plog_line line;

	return logs->fetched->content != CONTENT_PLOG || plog_line_parse(text, &line);
}

static bool commit(struct blocks *blocks, struct block *block)
{
	struct lines *lines = CONTAINER_OF(blocks, struct lines, logs.blocks);
	struct sink *sink = lines->inquiry->sink;

	lines->blocks_with_text += block->text.len > 0;
	lines->blocks_with_lines += lines->slots[block->slot].has_lines;
	if (lines->slots[block->slot].has_lines)
		logs_confirm(&lines->logs, block);
	return sink_commit(sink, block->slot) && (!block->paused || sink_flush(sink));
}

static void run(struct inquiry *inquiry)
{
	struct lines lines = {
		.logs = {{.parse = parse, .commit = commit, .opens_record = opens_record},
	                 &inquiry->inputs,
	                 &inquiry->hosts},
		.inquiry = inquiry,
	};

	if (logs_run(&lines.logs, inquiry->threads) && lines.blocks_with_text &&
	    !lines.blocks_with_lines)
		message_warn(NOWHERE, "the input has no plog line; for console text use -r faults");
}

const struct plog_report plog_lines_report = {
	{"lines", "a record per plog line", COLUMNS(columns)},
	run,
};
