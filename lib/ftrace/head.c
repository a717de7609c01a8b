/*
 * Task names can hold anything, so the head is found from its end: at each ": " from the left, the
 * parts are read backwards, and the first place where they all fit is the one.
 */
#include "ftrace/head.h"

enum {
	LONGEST_HEAD = 512,
	LONGEST_ID = 9, /* digits that always fit an int32_t */
	LONGEST_FLAGS = 8,
	COMM_WIDTH = 16,
	LATENCY_COMM_WIDTH = 8,
	LAST_SECOND = 9223372035 / 10, /* tens of seconds; later times overflow nanoseconds */
};

/* Walks backwards through the window of a line that ends at the colon. */
struct cursor {
	const char *window;
	unsigned at;
	uint64_t digits, blanks;
};

/* Steps over the bytes before the cursor that are of a class, and returns them. */
ALWAYS_INLINE struct span back_over(struct cursor *cursor, uint64_t class)
{
	const uint64_t others = ~class & ((1ULL << cursor->at) - 1);
	const unsigned end = cursor->at;

	cursor->at = 63 - (unsigned)__builtin_clzll(others << 1 | 1);
	return (struct span){cursor->window + cursor->at, end - cursor->at};
}

ALWAYS_INLINE bool back_past(struct cursor *cursor, char byte)
{
	if (cursor->at == 0 || cursor->window[cursor->at - 1] != byte)
		return false;
	cursor->at--;
	return true;
}

/* The value of 1 to 16 digits. */
ALWAYS_INLINE uint64_t digits_value(struct span digits)
{
	if (digits.len <= 8)
		return class_digits_value(digits.ptr, digits.len);
	return class_digits_value(digits.ptr, digits.len - 8) * 100000000ULL +
	       class_digits_value(digits.ptr + digits.len - 8, 8);
}

ALWAYS_INLINE bool read_id(struct span digits, int32_t *id)
{
	if (digits.len == 0 || digits.len > LONGEST_ID)
		return false;
	*id = (int32_t)digits_value(digits);
	return true;
}

ALWAYS_INLINE bool read_seconds(struct span whole, struct span fraction, struct event *event)
{
	if (whole.len == 0 || whole.len > 16 || fraction.len == 0 ||
	    fraction.len > EVENT_NS_DECIMALS)
		return false;
	const uint64_t seconds = digits_value(whole);

	event->time = (int64_t)(seconds * 1000000000 +
	                        (uint64_t)head_fraction_ns(fraction.ptr, fraction.len));
	event->decimals = (uint8_t)fraction.len;
	if (whole.ptr[0] != '0' || whole.len == 1)
		event->time_digits = span_between(whole.ptr, fraction.ptr + fraction.len);
	event->clock = EVENT_NANOSECONDS;
	return seconds / 10 < LAST_SECOND;
}

bool head_parse_time(struct span time, struct event *event)
{
	const struct span whole = span_take_while(&time, is_digit);

	if (span_take(&time, "."))
		return class_run(time, class_digit) == time.len && read_seconds(whole, time, event);
	event->clock = EVENT_TICKS;
	return time.len == 0 && number_parse_int(whole, &event->time);
}

/* `120us+`: the time since the start, and a mark for how long the next step took. */
static bool back_over_latency(struct cursor *cursor, struct event *event)
{
	if (cursor->at < 4 || !strchr(" +!#*@$", cursor->window[cursor->at - 1]))
		return false;
	cursor->at--;
	if (!back_past(cursor, 's') || !back_past(cursor, 'u'))
		return false;
	event->clock = EVENT_NANOSECONDS;
	event->decimals = 6;
	return number_parse_fixed(back_over(cursor, cursor->digits), 3, &event->time);
}

ALWAYS_INLINE bool back_over_time(struct cursor *cursor, struct event *event)
{
	const struct span last = back_over(cursor, cursor->digits);

	if (LIKELY(back_past(cursor, '.')))
		return read_seconds(back_over(cursor, cursor->digits), last, event);
	return last.len ? head_parse_time(last, event) : back_over_latency(cursor, event);
}

/* `[003]`; false, with the cursor anywhere, if that is not what stands there. */
ALWAYS_INLINE bool back_over_cpu(struct cursor *cursor, struct event *event)
{
	return back_past(cursor, ']') && read_id(back_over(cursor, cursor->digits), &event->cpu) &&
	       back_past(cursor, '[');
}

/* `(  184)` or `(-----)`, after its closing bracket. */
static bool back_over_tgid(struct cursor *cursor, struct event *event)
{
	if (!read_id(back_over(cursor, cursor->digits), &event->tgid))
		while (back_past(cursor, '-'))
			continue;
	back_over(cursor, cursor->blanks);
	const bool opened = back_past(cursor, '(');

	back_over(cursor, cursor->blanks);
	return opened;
}

ALWAYS_INLINE void set_comm(struct event *event, struct span comm)
{
	const bool unknown = comm.len && comm.ptr[0] == '<' &&
	                     (span_is(comm, "<...>") || span_is(comm, "<unknown>"));

	event->comm = unknown ? (struct span){0} : comm;
}

bool head_parse_task(struct span task, struct event *event)
{
	task = span_trim(task);
	const char *dash = span_find_last(task, '-');
	const struct span pid = dash ? span_between(dash + 1, span_end(task)) : task;

	if (!dash || class_run(pid, class_digit) < pid.len || !read_id(pid, &event->pid))
		return false;
	set_comm(event, span_between(task.ptr, dash));
	return true;
}

/* trace-cmd puts `name: ` before a task name that is padded to a fixed width. */
static struct span take_instance(struct span before_pid, struct event *event)
{
	struct span rest = before_pid, word;

	if (!span_next_word(&rest, &word) || !span_chop(&word, ":") || word.len == 0 ||
	    !span_take(&rest, " "))
		return before_pid;
	const bool is_padded =
		rest.len == COMM_WIDTH || (rest.len == LATENCY_COMM_WIDTH && event->flags.len &&
	                                   is_digit(event->flags.ptr[-1]));

	if (!is_padded && !span_starts(rest, " "))
		return before_pid;
	event->instance = word;
	return rest;
}

/* Whether `system:event:` comes next, perhaps after a period: perf with few columns. */
static bool names_perf_event(struct span rest)
{
	struct span word;

	if (span_next_word(&rest, &word) && class_run(word, class_digit) == word.len)
		span_next_word(&rest, &word);
	return span_chop(&word, ":") && span_find_byte(word, ':');
}

static bool take_last_id(struct span *text, int32_t *id)
{
	size_t count = 0;

	if (span_chop(text, "-1"))
		return true;
	while (count < text->len && is_digit(text->ptr[text->len - 1 - count]))
		count++;
	text->len -= count;
	return read_id((struct span){text->ptr + text->len, count}, id);
}

/* `comm pid/tid`, where -1 is a task that is gone. */
static enum head_dialect read_perf_task(struct span task, struct span rest, struct event *event)
{
	struct span comm = span_trim(task);

	event->pid = event->tgid = EVENT_UNKNOWN;
	if (event->clock == EVENT_TICKS)
		return HEAD_NONE;
	if (!take_last_id(&comm, &event->pid) ||
	    (span_chop(&comm, "/") && !take_last_id(&comm, &event->tgid)) ||
	    (comm.len && !is_blank(comm.ptr[comm.len - 1]))) {
		if (!names_perf_event(rest))
			return HEAD_NONE;
		event->pid = event->tgid = EVENT_UNKNOWN;
		comm = span_trim(task);
		event->comm = comm.len ? comm : (struct span){0};
		return HEAD_PERF;
	}
	comm = span_trim_right(comm);
	/* perf calls a task whose name it does not know `:pid`. */
	const bool unknown = span_is(comm, ":-1") ||
	                     (comm.len > 1 && comm.ptr[0] == ':' &&
	                      class_run(span_after(comm, 1), class_digit) == comm.len - 1);

	event->comm = unknown ? (struct span){0} : comm;
	return HEAD_PERF;
}

/* Without a time to go by, only a name that perf is known to write tells a sample from prose. */
static bool is_perf_event(struct span name)
{
	static const char *const samples[] = {"cpu-clock",   "task-clock",   "cycles",
	                                      "cpu-cycles",  "instructions", "page-faults",
	                                      "cache-misses"};

	for (size_t i = 0; i < COUNT_OF(samples); i++)
		if (span_is(name, samples[i]))
			return true;
	return span_take_while(&name, is_word).len && span_take(&name, ":") &&
	       span_take_while(&name, is_word).len && name.len == 0;
}

/* `comm pid [CPU] event:`, which ends at `colon`. */
static enum head_dialect read_untimed_perf(struct span *line, const char *colon,
                                           struct event *event)
{
	const char *blank = span_find_last(span_between(line->ptr, colon), ' ');

	if (!blank || !is_perf_event(span_between(blank + 1, colon)))
		return HEAD_NONE;
	struct span task = span_trim_right(span_between(line->ptr, blank));

	event_clear(event);
	if (span_chop(&task, "]") && !(take_last_id(&task, &event->cpu) && span_chop(&task, "[")))
		return HEAD_NONE;
	if (read_perf_task(task, SPAN(""), event) == HEAD_NONE)
		return HEAD_NONE;
	*line = span_between(blank, span_end(*line));
	return HEAD_PERF;
}

static bool is_in_log_time(char c)
{
	return is_digit(c) || c == ' ' || c == '.' || c == 'T' || c == 'C';
}

/* The line without the kernel log's `<0>[   12.345678][  T123]`, if it has that. */
static struct span after_log_time(struct span line)
{
	struct span rest = line;

	if (span_take(&rest, "<") && span_take_while(&rest, is_digit).len)
		span_take(&rest, ">");
	while (span_take(&rest, "[") && span_take_while(&rest, is_in_log_time).len > 4 &&
	       span_take(&rest, "]"))
		line = rest;
	return line;
}

/* Flags after `[CPU]`, or glued to the CPU. False if the word before the time is neither. */
static bool back_over_flags(struct cursor *cursor, struct event *event)
{
	struct span word = back_over(cursor, ~cursor->blanks);
	const struct span cpu = span_take_while(&word, is_digit);

	back_over(cursor, cursor->blanks);
	event->flags = word;
	if (word.len == 0 || word.len > LONGEST_FLAGS || word.ptr[0] == '/')
		return false;
	return cpu.len ? read_id(cpu, &event->cpu) : back_over_cpu(cursor, event);
}

ALWAYS_INLINE enum head_dialect parse_before(struct cursor cursor, struct span line,
                                             struct span rest, bool is_first_colon,
                                             struct event *event)
{
	event_clear(event);
	if (!back_over_time(&cursor, event))
		return HEAD_NONE;
	const bool spaced = back_over(&cursor, cursor.blanks).len > 0;
	const struct cursor before_time = cursor;

	if (!back_over_cpu(&cursor, event)) {
		cursor = before_time;
		if (!spaced && cursor.window + cursor.at > line.ptr)
			return HEAD_NONE;
		if (!back_over_flags(&cursor, event)) {
			event->flags = (struct span){0};
			event->cpu = EVENT_UNKNOWN;
			return read_perf_task(
				span_between(line.ptr, cursor.window + before_time.at), rest,
				event);
		}
	}
	back_over(&cursor, cursor.blanks);
	const struct span task = span_between(line.ptr, cursor.window + cursor.at);

	if (back_past(&cursor, ')') && !back_over_tgid(&cursor, event))
		return HEAD_NONE;
	if (!read_id(back_over(&cursor, cursor.digits), &event->pid) || !back_past(&cursor, '-') ||
	    UNLIKELY(event->pid == 1 && span_starts(span_trim_left(task), ":-1")))
		return event->flags.len ? HEAD_NONE : read_perf_task(task, rest, event);

	struct span comm = span_between(line.ptr, cursor.window + cursor.at);

	if (!is_first_colon)
		comm = take_instance(comm, event);
	else if (UNLIKELY(comm.len > COMM_WIDTH))
		comm = after_log_time(comm);
	const size_t padding = class_run(comm, class_blank);

	set_comm(event, (struct span){comm.ptr + padding, comm.len - padding});
	return HEAD_FTRACE;
}

enum head_dialect head_parse(struct span *line, struct event *event)
{
	const size_t reach = MIN(line->len, LONGEST_HEAD);
	const char *first_colon = NULL;

	for (size_t base = 0; base < reach; base += CLASS_WINDOW) {
		uint64_t colons =
			class_bits(line->ptr + base, class_colon) & class_first(reach - base);

		for (; colons; colons &= colons - 1) {
			const size_t colon = base + first_bit(colons);
			const struct span rest = {line->ptr + colon + 1, line->len - colon - 1};

			if (rest.len && !is_blank(rest.ptr[0]))
				continue;
			const unsigned at = (unsigned)MIN(colon, CLASS_WINDOW - 1);
			const char *window = line->ptr + colon - at;
			const struct cursor cursor = {window, at, class_bits(window, class_digit),
			                              class_bits(window, class_blank)};
			const enum head_dialect dialect =
				parse_before(cursor, *line, rest, !first_colon, event);

			if (dialect != HEAD_NONE) {
				*line = rest;
				return dialect;
			}
			first_colon = first_colon ? first_colon : line->ptr + colon;
		}
	}
	return first_colon ? read_untimed_perf(line, first_colon, event) : HEAD_NONE;
}

bool head_is_present(struct span line)
{
	char copy[LONGEST_HEAD + BUF_SLACK] = {0};
	struct event event;

	line = span_first(line, LONGEST_HEAD);
	if (line.len)
		memcpy(copy, line.ptr, line.len);
	line.ptr = copy;
	return head_parse(&line, &event) != HEAD_NONE;
}
