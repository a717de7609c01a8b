#include "ftrace/frames.h"

#include "ftrace/spelling.h"

enum {
	PERF_ADDRESS_WIDTH = 16
};

bool frames_is_line(struct span line)
{
	return span_starts(span_trim_left(line), "=>");
}

bool frames_is_perf_line(struct span line)
{
	struct span word;
	uint64_t address;

	return (line.len && is_blank(line.ptr[0])) ||
	       (span_ends(line, ")") && span_next_word(&line, &word) &&
	        number_parse_hex(word, &address));
}

/* `schedule`, `schedule (ffffffffb58d7303)`, `0x7fd77245b687` or `<00007fd77245b687>`. */
static void add_ftrace_frame(struct record *stack, struct span frame)
{
	const char *bracket = span_ends(frame, ")") ? span_find_last(frame, '(') : NULL;
	struct span digits = frame;
	uint64_t address;

	if (bracket && bracket > frame.ptr &&
	    number_parse_hex(span_between(bracket + 1, span_end(frame) - 1), &address))
		digits = frame = span_trim(span_between(frame.ptr, bracket));
	const bool is_bare = (span_take(&digits, "<") && span_chop(&digits, ">")) ||
	                     span_starts(digits, "0x") || span_is(digits, "0");

	if (!is_bare || !number_parse_hex(digits, &address))
		record_push(stack, value_text(frame));
	else if (address) /* zeros only fill the event's fixed array */
		record_push(stack, spelling_address(stack, address));
}

void frames_parse(struct record *stack, struct span lines)
{
	struct span line;

	while (span_next(&lines, '\n', &line)) {
		line = span_trim(line);
		if (span_take(&line, "=>"))
			add_ftrace_frame(stack, span_trim_left(line));
		else if (line.len && line.ptr[0] != '#')
			record_push(stack, value_text(line));
	}
}

void frames_take_opening(struct record *stack, struct span *text)
{
	if (frames_is_line(*text))
		frames_parse(stack, *text);
	if (frames_is_line(*text) || span_starts(*text, "<"))
		text->len = 0;
}

void frames_take_perf_address(struct record *stack, struct span *text)
{
	const struct span all = span_trim_right(*text);
	struct span rest = all, word;
	const char *frame = NULL, *previous_end = NULL;
	uint64_t address;

	if (!span_ends(all, ")"))
		return;
	/* The address is padded to a fixed width, and a symbol and a module follow it. */
	for (; span_next_word(&rest, &word); previous_end = rest.ptr)
		if ((!previous_end || rest.ptr - previous_end > PERF_ADDRESS_WIDTH) &&
		    !span_starts(word, "0x") && number_parse_hex(word, &address) &&
		    span_find(span_after(span_first(rest, 1024), 1), SPAN(" (")))
			frame = word.ptr;
	if (!frame)
		return;
	record_push(stack, value_text(span_between(frame, span_end(all))));
	*text = span_between(all.ptr, frame);
}
