#include "ftrace/line.h"

#include "ftrace/classes.h"
#include "ftrace/frames.h"
#include "io/blocks.h"

enum {
	/* Half of what stays in one block, which leaves room for the CRs that were removed. */
	LONGEST_EVENT = BLOCK_LONGEST_RECORD / 2
};

static void decode(struct event *event)
{
	struct line_event *line = CONTAINER_OF(event, struct line_event, event);
	struct body_parser *parser = &line->parser;
	struct span text = line->text;

	body_start(parser, event);
	if (UNLIKELY(line->dialect == HEAD_PERF))
		frames_take_perf_address(&parser->stack, &text);
	if (UNLIKELY(line->schema && line->schema->role == ROLE_STACK))
		frames_take_opening(&parser->stack, &text);
	if (line->frames.len)
		frames_parse(&parser->stack, line->frames);
	event->body.stack = record_fields(&parser->stack);
	if (line->caller.ptr)
		body_parse_message(parser, event, line->caller, text);
	else
		body_parse(parser, event, line->schema, text);
	if (UNLIKELY(line->period.len) && !fields_find(event->body.fields, SPAN("period"))) {
		pairs_add(&parser->fields, SPAN("period"), line->period);
		event->body.fields = record_fields(&parser->fields);
	}
}

void line_set(struct line_event *line, struct span name, struct span text)
{
	struct event *event = &line->event;
	const struct schema *schema = schema_find(name);
	const size_t padding = class_run(text, class_blank);

	line->schema = schema;
	line->text = (struct span){text.ptr + padding, text.len - padding};
	line->frames = line->caller = line->period = (struct span){0};
	event->name = schema && schema->role == ROLE_MARKER ? SPAN(EVENT_MARKER) : name;
	/* In the kernel's text a printk stands under its caller's name, as if that were an event.
	 */
	event->is_message = schema ? schema_is_message(schema) : body_may_nest(line->text);
	event->is_regular = schema && schema->keys;
	event->decode = decode;
}

static void set_syscall(struct line_event *line, const char *prefix, struct span call,
                        struct span text)
{
	line->name.len = 0;
	buf_add_string(&line->name, prefix);
	buf_add(&line->name, span_after(call, strlen("sys_")));
	line_set(line, buf_span(&line->name), text);
}

static bool is_not_colon_or_blank(char c)
{
	return c != ':' && !is_blank(c);
}

/* `my_func+0x28/0x6c [module]: TEXT`; a bare address stands for the marker's own function. */
static bool read_printk(struct line_event *line, struct span rest)
{
	const struct span caller = span_take_while(&rest, is_not_colon_or_blank);
	struct span module;

	if (span_starts(rest, " [") && !span_cut(rest, ']', &module, &rest))
		return false;
	if (!span_take(&rest, ":") || (rest.len && !is_blank(rest.ptr[0])))
		return false;
	if (caller.len == 0) {
		line_set(line, SPAN("bpf_trace_printk"), rest);
	} else if (span_starts(caller, EVENT_MARKER_ALIAS) || span_starts(caller, "0x") ||
	           span_starts(caller, "<")) {
		line_set(line, SPAN(EVENT_MARKER_ALIAS), rest);
	} else if (span_find_byte(caller, '+') || span_find_byte(caller, '.')) {
		line_set(line, SPAN("bprint"), rest);
		line->caller = caller;
	} else {
		line_set(line, caller, rest);
	}
	return true;
}

/* The kernel's text names no event for system calls, stacks, functions and printks. */
static bool read_unnamed(struct line_event *line, struct span rest, struct span word)
{
	struct span after = span_trim_right(span_after(rest, word.len));
	const bool is_call = span_starts(word, "sys_");

	rest = span_trim_right(rest);
	if (is_call && span_take(&after, " -> "))
		set_syscall(line, "sys_exit_", word, after);
	else if (is_call && !span_find(after, SPAN(" <-")) && span_take(&after, "(") &&
	         span_chop(&after, ")"))
		set_syscall(line, "sys_enter_", word, after);
	else if (span_starts(rest, "<stack trace"))
		line_set(line, SPAN("kernel_stack"), rest);
	else if (span_starts(rest, "<user stack trace"))
		line_set(line, SPAN("user_stack"), rest);
	else if (read_printk(line, rest))
		return true;
	else if (word.len && (span_find(rest, SPAN(" <-")) || !span_find_byte(rest, ' ')))
		line_set(line, SPAN("function"), rest);
	else if (word.len && is_digit(word.ptr[0]) && span_find(rest, SPAN(" ==> [")))
		line_set(line, SPAN("context_switch"), rest);
	else if (word.len && is_digit(word.ptr[0]) && span_find(rest, SPAN(" + [")))
		line_set(line, SPAN("wakeup"), rest);
	else
		return false;
	return true;
}

static bool is_perf_modifier(char c)
{
	return c && strchr("ukhpPGHSDIWe", c);
}

/* `[period] system:event:`, `cycles:ppp:` or `cpu-clock/freq=999/:`. */
static bool read_perf_name(struct line_event *line, struct span rest)
{
	struct span word, period = {0}, first, second, terms;

	span_next_word(&rest, &word);
	if (word.len && class_run(word, class_digit) == word.len) {
		period = word;
		span_next_word(&rest, &word);
	}
	if (span_is(word, "PERF_RECORD_LOST")) {
		uint64_t count;
		const bool known =
			span_take(&rest, " lost ") && number_parse_uint(span_trim(rest), &count);

		event_make_gap(&line->event, line->event.cpu, &line->gap_count,
		               known ? value_uint(count) : value_null());
		return true;
	}
	if (!span_chop(&word, ":") || word.len == 0)
		return false;
	if (span_cut(word, ':', &first, &second)) {
		struct span modifiers = second;

		span_take_while(&modifiers, is_perf_modifier);
		word = modifiers.len ? second : first;
		/* A tracepoint's period is 1 unless it was sampled. */
		if (modifiers.len && span_is(period, "1"))
			period.len = 0;
	}
	if (span_cut(word, '/', &first, &terms) && first.len && span_find_byte(terms, '='))
		word = first;
	line_set(line, word, rest);
	line->period = period;
	return true;
}

bool line_read_name(struct line_event *line, enum head_dialect dialect, struct span rest)
{
	struct span delta;

	line->dialect = dialect;
	if (dialect == HEAD_PERF)
		return read_perf_name(line, rest);
	span_take(&rest, " ");
	if (UNLIKELY(rest.ptr[0] <= '(')) {
		rest = span_trim_left(rest);
		if (span_starts(rest, "(+") && span_cut(rest, ')', &delta, &rest))
			rest = span_trim_left(rest);
	}
	const struct span word = {rest.ptr, class_run(rest, class_word)};

	/* A LF follows the line, so the two bytes after the word can be read. */
	if (LIKELY(word.len && word.len < rest.len && rest.ptr[word.len] == ':' &&
	           is_space(rest.ptr[word.len + 1]) && !span_starts(word, "0x"))) {
		line_set(line, word, span_after(rest, word.len + 1));
		return true;
	}
	return read_unnamed(line, rest, word);
}

bool line_spells_name(struct span name)
{
	const struct schema *schema = schema_find(name);

	return !(schema && schema->role != ROLE_PLAIN) && !span_starts(name, "sys_") &&
	       !span_is(name, "function") && !span_is(name, "context_switch") &&
	       !span_is(name, "wakeup");
}

static bool grow(struct span *lines, struct span next, const char *start)
{
	if (span_end(next) - start > LONGEST_EVENT)
		return false;
	*lines = span_between(lines->ptr ? lines->ptr : next.ptr, span_end(next));
	return true;
}

bool line_extend(struct line_event *line, struct span next)
{
	const bool is_indented = next.len && is_blank(next.ptr[0]);

	if (line->event.is_gap)
		return false;
	if (line->dialect == HEAD_PERF ? frames_is_perf_line(next)
	                               : !line->event.is_message && frames_is_line(next))
		return grow(&line->frames, next, line->text.ptr);
	/* An event that is not listed may be a printk, whose message can hold a newline too. */
	return !line->frames.len && (line->event.is_message || (!line->schema && is_indented)) &&
	       grow(&line->text, next, line->text.ptr);
}

void line_free(struct line_event *line)
{
	buf_free(&line->name);
	body_free(&line->parser);
}
