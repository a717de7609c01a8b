/* ftrace, trace-cmd and perf text. */
#include <stdlib.h>

#include "ftrace/graph.h"
#include "ftrace/head_memo.h"
#include "ftrace/notice.h"
#include "ftrace/reader.h"
#include "io/blocks.h"

struct text_slot {
	/* The event that later lines may still add to, and the one being read. */
	struct line_event lines[2];
	struct span unread; /* what has to be read in order, by the commit */
	struct notice header;
	bool saw_ftrace, saw_perf, saw_header;
	struct head_memo heads;
};

struct text_reader {
	struct blocks blocks;
	struct reading *reading;
	struct graph graph;
	bool has_events, has_header, has_content, has_skips;
	struct text_slot *slots[WORK_SLOTS];
};

/* One pass over lines. */
struct pass {
	struct trace_consumer *consumer;
	struct text_slot *slot;
	struct block *block;
	struct graph *graph;     /* NULL on a worker */
	struct line_event *open; /* NULL, or the event that has not been handed over yet */
	struct line_event *next;
	bool in_comment; /* the open event is a comment of the graph that has not been closed */

	/* A line without the one name that is wanted is read no further than its head. */
	struct span wanted;
	const char *next_wanted;
	struct span passed; /* the line before this one, if it was such a line */
};

static void hand_over(const struct pass *pass, struct event *event)
{
	pass->consumer->event(pass->consumer, pass->block->slot, event);
}

ALWAYS_INLINE void close_event(struct pass *pass)
{
	struct line_event *open = pass->open;

	if (!open)
		return;
	/* Old systrace ends with a made-up line at time 0, which is no time at all. */
	if (UNLIKELY(open->event.time == 0) && span_is(open->event.comm, "dummy")) {
		open->event.clock = EVENT_UNTIMED;
		open->event.time_digits.len = 0;
	}
	if (UNLIKELY(pass->in_comment))
		span_chop(&open->text, " */");
	hand_over(pass, &open->event);
	pass->open = NULL;
	pass->in_comment = false;
}

ALWAYS_INLINE void open_event(struct pass *pass)
{
	struct line_event *lines = pass->slot->lines;

	pass->open = pass->next;
	pass->next = pass->open == lines ? lines + 1 : lines;
}

static void hand_over_call(const struct pass *pass, const struct graph_call *call)
{
	if (call->enters) {
		graph_make_event(pass->next, call, false);
		hand_over(pass, &pass->next->event);
	}
	if (call->returns) {
		graph_make_event(pass->next, call, true);
		hand_over(pass, &pass->next->event);
	}
}

static void read_graph_line(struct pass *pass, struct span line)
{
	struct graph_call call;

	switch (graph_read_line(pass->graph, line, pass->next, &call)) {
	case GRAPH_CALL:
		hand_over_call(pass, &call);
		break;
	case GRAPH_EVENT:
		open_event(pass);
		pass->in_comment = !span_ends(span_trim_right(line), " */");
		break;
	case GRAPH_NONE:
		block_skip(pass->block, line, "not a line of a function graph");
		break;
	case GRAPH_NOTHING:
		break;
	}
}

static void merge_header(struct notice *all, const struct notice *more)
{
	all->version = MAX(all->version, more->version);
	all->cpus = MAX(all->cpus, more->cpus);
	all->overwritten += more->overwritten;
}

static void read_other_line(struct pass *pass, struct span line)
{
	struct notice notice;
	const enum notice_kind kind = notice_parse(line, &notice);

	if (kind == NOTICE_NONE && pass->open && line_extend(pass->open, line))
		return;
	close_event(pass);
	if (kind == NOTICE_NONE) {
		block_skip(pass->block, line, "not a line of a trace");
	} else if (kind == NOTICE_HEADER) {
		merge_header(&pass->slot->header, &notice);
		pass->slot->saw_header = true;
	} else if (kind == NOTICE_GAP) {
		event_make_gap(&pass->next->event, notice.cpu, &pass->next->gap_count, notice.lost);
		pass->next->event.instance = notice.instance;
		pass->slot->saw_ftrace = true;
		hand_over(pass, &pass->next->event);
	}
}

/* A last line that was cut in the event's name looks like a call of a function of that name. */
static bool is_cut_name(const struct pass *pass, struct span line)
{
	return pass->block->unended && span_end(line) + 1 == span_end(pass->block->text) &&
	       span_is(pass->next->event.name, "function") &&
	       !span_find(line, SPAN(" function: ")) && !span_find(line, SPAN(" <-"));
}

/* The head has been read. False if the line has to be read in order, and this is a worker. */
ALWAYS_INLINE bool read_line(struct pass *pass, struct span line, enum head_dialect dialect,
                             struct span rest)
{
	struct graph_call call;

	/* A line of the kernel's graph has no head, but may quote what looks like one. */
	if (UNLIKELY(dialect == HEAD_NONE || pass->next->event.comm.len > EVENT_LONGEST_COMM)) {
		if (graph_is_line(line)) {
			dialect = HEAD_NONE;
		} else if (dialect == HEAD_NONE) {
			if (span_trim_left(line).len)
				read_other_line(pass, line);
			return true;
		}
	}
	/* A block may begin at any line that has a head, so none of them continues an event. */
	close_event(pass);
	if (dialect != HEAD_NONE &&
	    (!line_read_name(pass->next, dialect, rest) || is_cut_name(pass, line))) {
		read_other_line(pass, line);
		return true;
	}
	*(dialect == HEAD_PERF ? &pass->slot->saw_perf : &pass->slot->saw_ftrace) = true;
	const bool is_drawn = dialect == HEAD_NONE || graph_is_body(pass->next);

	if (UNLIKELY(is_drawn && !pass->graph))
		return false;
	if (UNLIKELY(dialect == HEAD_NONE))
		read_graph_line(pass, line);
	else if (UNLIKELY(is_drawn) && graph_read_body(pass->graph, pass->next, &call))
		hand_over_call(pass, &call);
	else
		open_event(pass);
	return true;
}

ALWAYS_INLINE bool lacks_wanted(struct pass *pass, struct span line)
{
	if (UNLIKELY(!pass->next_wanted || pass->next_wanted < line.ptr)) {
		const struct span rest = span_between(line.ptr, span_end(pass->block->text));
		const char *found = span_find(rest, pass->wanted);

		pass->next_wanted = found ? found : span_end(rest);
	}
	return pass->next_wanted >= line.ptr + line.len;
}

/* The line that was passed by has lines that may belong to it, so it is read after all. */
static void reopen_passed(struct pass *pass)
{
	struct span rest = pass->passed;

	head_parse(&rest, &pass->next->event);
	if (line_read_name(pass->next, HEAD_FTRACE, rest))
		open_event(pass);
}

static void read_lines(struct text_reader *reader, struct block *block, struct graph *graph)
{
	struct trace_consumer *consumer = reader->reading->consumer;
	struct text_slot *slot = reader->slots[block->slot];
	struct pass pass = {consumer, slot, block, graph, .next = slot->lines};
	struct span text = slot->unread;

	if (!graph && line_spells_name(consumer->only_name))
		pass.wanted = consumer->only_name;
	while (text.len) {
		const struct span line = span_between(text.ptr, span_find_byte(text, '\n'));
		const struct known_head *known = head_memo_find(&slot->heads, line);
		const bool is_unwanted = pass.wanted.len && lacks_wanted(&pass, line);
		struct span rest = line;
		const enum head_dialect dialect =
			is_unwanted && known && known->comm.length <= EVENT_LONGEST_COMM
				? HEAD_FTRACE
				: head_memo_parse(&slot->heads, known, &rest, &pass.next->event);

		if (is_unwanted && dialect == HEAD_FTRACE &&
		    (known ? known->comm.length : pass.next->event.comm.len) <=
		            EVENT_LONGEST_COMM) {
			close_event(&pass);
			slot->saw_ftrace = true;
			pass.passed = line;
		} else {
			if (UNLIKELY(dialect == HEAD_NONE && pass.passed.len))
				reopen_passed(&pass);
			pass.passed.len = 0;
			if (!read_line(&pass, line, dialect, rest))
				break;
		}
		text = (struct span){text.ptr + line.len + 1, text.len - line.len - 1};
	}
	close_event(&pass);
	slot->unread = text;
}

static void parse(struct blocks *blocks, struct block *block)
{
	struct text_reader *reader = CONTAINER_OF(blocks, struct text_reader, blocks);
	struct trace_consumer *consumer = reader->reading->consumer;
	struct text_slot **slot = &reader->slots[block->slot];

	if (!*slot) {
		*slot = NEW(struct text_slot, 1);
		(*slot)->lines[0].parser.options = (*slot)->lines[1].parser.options =
			&consumer->options;
	}
	(*slot)->unread = block->text;
	if (!consumer->in_order)
		read_lines(reader, block, NULL);
}

static void note_findings(struct text_reader *reader, struct text_slot *slot)
{
	struct trace_info *info = reader->reading->info;

	reader->has_events |= slot->saw_ftrace || slot->saw_perf;
	reader->has_header |= slot->saw_header;
	if (slot->saw_perf && strcmp(info->format, trace_text.name) == 0)
		info->format = "perf";
	info->version = MAX(info->version, slot->header.version);
	info->cpus = MAX(info->cpus, slot->header.cpus);
	info->overwritten += slot->header.overwritten;
	slot->header = (struct notice){0};
}

/* Nothing, or a header alone, is a trace in which nothing happened. */
static void judge_eventless(const struct text_reader *reader, struct block *block)
{
	if (reader->has_header && reader->has_skips) {
		message_error(IN_FILE(block->name),
		              "no line after the header is an event of a known tracer");
	} else if (reader->has_content && !reader->has_header) {
		message_error(
			IN_FILE(block->name),
			"not a trace; expected ftrace or perf text, trace.dat, or a systrace page");
		block->skipped.count = 0;
		reader->reading->info->format = NULL;
	}
}

static bool commit(struct blocks *blocks, struct block *block)
{
	struct text_reader *reader = CONTAINER_OF(blocks, struct text_reader, blocks);
	struct trace_consumer *consumer = reader->reading->consumer;

	read_lines(reader, block, &reader->graph);
	note_findings(reader, reader->slots[block->slot]);
	reader->has_content |= span_trim_left(block->text).len > 0;
	reader->has_skips |= block->skipped.count > 0;
	if (block->last && !block->failed && !reader->has_events)
		judge_eventless(reader, block);
	return consumer->commit(consumer, block->slot, block->paused);
}

static bool opens_record(const struct blocks *blocks, struct span line)
{
	(void)blocks;
	return head_is_present(line) || graph_is_line(line);
}

static bool knows(struct span line)
{
	struct notice notice;

	return opens_record(NULL, line) || notice_parse(line, &notice) >= NOTICE_HEADER;
}

static bool read_text(struct reading *reading)
{
	struct text_reader reader = {
		.blocks = {.parse = parse,
	                   .commit = commit,
	                   .opens_record = opens_record,
	                   .lines_before = reading->lines_before},
		.reading = reading,
	};
	const bool completed = blocks_run(&reader.blocks, reading->source, reading->threads);

	for (size_t i = 0; i < WORK_SLOTS; i++) {
		for (size_t line = 0; reader.slots[i] && line < COUNT_OF(reader.slots[i]->lines);
		     line++)
			line_free(&reader.slots[i]->lines[line]);
		free(reader.slots[i]);
	}
	graph_free(&reader.graph);
	return completed;
}

const struct trace_format trace_text = {"ftrace", knows, read_text};
