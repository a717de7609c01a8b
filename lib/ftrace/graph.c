#include "ftrace/graph.h"

#include <stdlib.h>

#include "ftrace/classes.h"

enum {
	DEEPEST_CALL = 256,
	INDENT = 2,
	LONGEST_COLUMN = 40,
};

/* A task, or in the kernel's drawing a CPU. */
struct graph_thread {
	int32_t pid; /* of the task that runs on a CPU */
	struct span comm;
	ARRAY(struct span) calls; /* by depth */
};

/* What comes before the first bar, or before the CPU. */
struct opening {
	struct span time;
	int32_t cpu;
};

static struct graph_thread *find_thread(struct graph *graph, int32_t pid, int32_t cpu)
{
	/* Every CPU has an idle task of its own, and all have pid 0. */
	const int32_t key[] = {pid, pid > 0 ? 0 : cpu};
	const size_t number = map_add(&graph->thread_numbers, MAP_KEY(key));

	if (number == graph->threads.count)
		ARRAY_PUSH(graph->threads, (struct graph_thread){.pid = EVENT_UNKNOWN});
	return &graph->threads.items[number];
}

static bool take_column(struct span *text, struct span *column)
{
	const char *bar = span_find_byte(span_first(*text, LONGEST_COLUMN), '|');

	if (!bar)
		return false;
	*column = span_trim(span_between(text->ptr, bar));
	*text = span_between(bar + 1, span_end(*text));
	return true;
}

static bool is_time_part(char c)
{
	return is_digit(c) || c == '.';
}

/* `[time |] [relative us |] cpu)` */
static bool take_opening(struct span *text, struct opening *opening)
{
	struct span rest = span_trim_left(*text);
	uint64_t cpu;

	opening->time = (struct span){0};
	for (int column = 0; column < 3; column++) {
		const struct span number = span_take_while(&rest, is_time_part);

		if (span_take(&rest, ") ") && number_parse_uint(number, &cpu) && cpu <= INT32_MAX) {
			opening->cpu = (int32_t)cpu;
			*text = rest;
			return true;
		}
		if (!span_take(&rest, " us"))
			opening->time = number;
		rest = span_trim_left(rest);
		if (number.len == 0 || !span_take(&rest, "|"))
			return false;
		rest = span_trim_left(rest);
	}
	return false;
}

bool graph_is_line(struct span text)
{
	struct opening opening;

	return take_opening(&text, &opening) &&
	       (span_find_byte(text, '|') || span_find(text, SPAN(" => ")));
}

/* `+ 12.343 us`, or nothing. */
static bool read_duration(struct span column, struct graph_call *call)
{
	if (column.len == 0)
		return true;
	if (!is_digit(column.ptr[0]))
		column = span_after(column, 1);
	call->has_duration = span_chop(&column, "us") &&
	                     number_parse_fixed(span_trim(column), 3, &call->duration_ns);
	return call->has_duration;
}

/* Takes the comment off the end of a drawn call, and returns what it says. */
static struct span chop_comment(struct span *drawn)
{
	const char *opening = span_find(*drawn, SPAN("/* "));
	struct span comment = opening ? span_between(opening + 3, span_end(*drawn)) : SPAN("");

	if (opening)
		*drawn = span_trim_right(span_between(drawn->ptr, opening));
	span_chop(&comment, " */");
	return comment;
}

static bool read_call(struct graph *graph, struct graph_thread *thread, struct span text,
                      struct graph_call *call)
{
	const size_t indent = span_take_while(&text, is_blank).len;
	const size_t depth = indent < INDENT ? 0 : (indent - INDENT) / INDENT;
	struct span drawn = span_trim_right(text), rest;
	struct span comment = chop_comment(&drawn);

	if (depth >= DEEPEST_CALL)
		return false;
	while (thread->calls.count <= depth)
		ARRAY_PUSH(thread->calls, (struct span){0});
	call->depth = (int64_t)depth;
	call->enters = !span_take(&drawn, "}");
	call->returns = !call->enters || span_chop(&drawn, ";");
	if (call->enters) {
		if ((!call->returns && !span_chop(&drawn, " {")) ||
		    !span_cut(drawn, '(', &call->function, &rest))
			return false;
		span_take(&rest, ")");
	} else {
		rest = drawn;
		call->function = thread->calls.items[depth];
		if (comment.len && !span_starts(comment, "=") && !span_starts(comment, "ret="))
			span_next_word(&comment, &call->function);
	}
	thread->calls.items[depth] =
		call->returns ? (struct span){0} : map_intern(&graph->names, call->function);
	call->text = rest.len || comment.len ? span_trim_right(text) : (struct span){0};
	return true;
}

/* `a-1 => b-2` */
static bool read_switch(struct graph *graph, struct span text, int32_t cpu)
{
	const char *arrow = span_find(text, SPAN(" => "));
	struct event next;

	if (!arrow || !head_parse_task(span_between(arrow + strlen(" => "), span_end(text)), &next))
		return false;
	struct graph_thread *thread = find_thread(graph, EVENT_UNKNOWN, cpu);

	thread->pid = next.pid;
	thread->comm = next.comm.ptr ? map_intern(&graph->names, next.comm) : next.comm;
	return true;
}

/* A marker is drawn just as an event is, so only a name like an event's makes it one. */
static void read_comment(struct span comment, struct line_event *line)
{
	const struct span word = span_first(comment, class_run(comment, class_word));
	const struct span after = span_after(comment, word.len);
	const bool is_event =
		(span_starts(word, "sys_") &&
	         (span_starts(after, "(") || span_starts(after, " -> "))) ||
		(span_starts(after, ": ") &&
	         (span_find_byte(word, '_') || span_is(word, "kmalloc") || span_is(word, "kfree")));

	line->dialect = HEAD_FTRACE;
	if (!is_event || !line_read_name(line, HEAD_FTRACE, comment))
		line_set(line, SPAN(EVENT_MARKER_ALIAS), comment);
}

enum graph_line graph_read_line(struct graph *graph, struct span text, struct line_event *line,
                                struct graph_call *call)
{
	struct event *event = &line->event;
	struct opening opening;
	struct span column;

	event_clear(event);
	*call = (struct graph_call){0};
	if (!take_opening(&text, &opening) ||
	    (opening.time.len && !head_parse_time(opening.time, event)))
		return GRAPH_NONE;
	event->cpu = opening.cpu;
	struct graph_thread *thread = find_thread(graph, EVENT_UNKNOWN, opening.cpu);

	event->pid = thread->pid;
	event->comm = thread->comm;
	/* The task and the flags come before the duration, if they were asked for. */
	for (int columns = 0;; columns++) {
		if (columns > 2 || !take_column(&text, &column))
			return read_switch(graph, text, opening.cpu) ? GRAPH_NOTHING : GRAPH_NONE;
		if (span_find(column, SPAN("=====")))
			return GRAPH_NOTHING;
		if (read_duration(column, call))
			break;
		if (!head_parse_task(column, event))
			event->flags = column;
	}
	struct span comment = span_trim(text);

	if (!span_take(&comment, "/* "))
		return read_call(graph, thread, text, call) ? GRAPH_CALL : GRAPH_NONE;
	span_chop(&comment, " */");
	read_comment(comment, line);
	return GRAPH_EVENT;
}

bool graph_is_body(const struct line_event *line)
{
	return !line->event.is_gap && line->schema && line->schema->role == ROLE_GRAPH &&
	       span_find_byte(span_first(line->text, LONGEST_COLUMN), '|');
}

bool graph_read_body(struct graph *graph, const struct line_event *line, struct graph_call *call)
{
	struct span text = line->text, column;

	*call = (struct graph_call){0};
	return take_column(&text, &column) && read_duration(column, call) &&
	       read_call(graph, find_thread(graph, line->event.pid, line->event.cpu), text, call);
}

/* A leaf's line has the time of its entry; its exit comes its duration later. */
static void add_duration(struct event *event, int64_t duration_ns)
{
	const int64_t unit = (int64_t)number_powers_of_ten[EVENT_NS_DECIMALS - event->decimals];
	int64_t later;

	if (event->clock == EVENT_NANOSECONDS &&
	    !__builtin_add_overflow(event->time, duration_ns / unit * unit, &later))
		event->time = later;
	event->time_digits.len = 0;
}

void graph_make_event(struct line_event *line, const struct graph_call *call, bool is_exit)
{
	struct event *event = &line->event;
	struct record *fields = &line->parser.fields;

	body_start(&line->parser, event);
	event->name = is_exit ? SPAN("funcgraph_exit") : SPAN("funcgraph_entry");
	event->is_regular = true;
	event->decode = NULL;
	record_put(fields, "func", value_text_or_null(call->function));
	record_put(fields, "depth", value_int(call->depth));
	if (is_exit)
		record_put(fields, "duration_ns",
		           value_if(call->has_duration, value_int(call->duration_ns)));
	if (is_exit && call->enters && call->has_duration)
		add_duration(event, call->duration_ns);
	event->body.fields = record_fields(fields);
	event->body.text = call->text;
}

void graph_free(struct graph *graph)
{
	for (size_t i = 0; i < graph->threads.count; i++)
		free(graph->threads.items[i].calls.items);
	free(graph->threads.items);
	map_free(&graph->thread_numbers);
	map_free(&graph->names);
}
