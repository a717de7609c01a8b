#include "ftrace/spelling.h"

#include "ftrace/classes.h"
#include "ftrace/pairs.h"

struct task {
	struct span comm;
	int64_t pid, prio;
};

struct value spelling_address(struct record *fields, uint64_t address)
{
	char *text = arena_bytes(&fields->arena, sizeof "0x" + 2 * sizeof address);

	text[0] = '0';
	text[1] = 'x';
	return value_text(span_between(text, number_print_hex(text + 2, address)));
}

/* Takes `opening` and the integer after it off the end of the text. */
static bool chop_integer(struct span *text, const char *opening, int64_t *value)
{
	struct span rest = *text;

	while (rest.len && is_digit(rest.ptr[rest.len - 1]))
		rest.len--;
	span_chop(&rest, "-");
	if (!number_parse_int(span_after(*text, rest.len), value) || !span_chop(&rest, opening))
		return false;
	*text = rest;
	return true;
}

/* `comm:pid [prio]`, read from the end since the name may hold anything. */
static bool read_task(struct span text, struct task *task)
{
	task->comm = text;
	return span_chop(&task->comm, "]") && chop_integer(&task->comm, " [", &task->prio) &&
	       chop_integer(&task->comm, ":", &task->pid);
}

bool spelling_switch(struct record *fields, struct span text)
{
	const struct span arrow = SPAN(" ==> ");
	struct task prev, next;
	struct span rest = text;
	const char *at;

	if (!span_ends(text, "]"))
		return false;
	/* A name is short enough to hold three arrows at most. */
	for (int tries = 0; tries < 4 && (at = span_find(rest, arrow)); tries++) {
		const char *blank = span_find_last(span_between(text.ptr, at), ' ');

		rest = span_between(at + 1, span_end(text));
		if (!blank || !read_task(span_between(text.ptr, blank), &prev) ||
		    !read_task(span_after(rest, arrow.len - 1), &next))
			continue;
		record_put(fields, "prev_comm", value_text(prev.comm));
		record_put(fields, "prev_pid", value_int(prev.pid));
		record_put(fields, "prev_prio", value_int(prev.prio));
		record_put(fields, "prev_state", value_text(span_between(blank + 1, at)));
		record_put(fields, "next_comm", value_text(next.comm));
		record_put(fields, "next_pid", value_int(next.pid));
		record_put(fields, "next_prio", value_int(next.prio));
		return true;
	}
	return false;
}

bool spelling_wakeup(struct record *fields, struct span text)
{
	int64_t cpu, success;
	struct task task;

	if (!chop_integer(&text, " CPU:", &cpu))
		return false;
	const bool has_success = chop_integer(&text, " success=", &success);

	/* An old trace-cmd says this of a new kernel. */
	span_chop(&text, "<CANT FIND FIELD success>");
	if (!read_task(span_trim_right(text), &task))
		return false;
	record_put(fields, "comm", value_text(task.comm));
	record_put(fields, "pid", value_int(task.pid));
	record_put(fields, "prio", value_int(task.prio));
	if (has_success)
		record_put(fields, "success", value_int(success));
	record_put(fields, "target_cpu", value_int(cpu));
	return true;
}

bool spelling_clock(struct record *fields, struct span text)
{
	const char *state = span_find(text, SPAN(" state="));

	if (!state || span_starts(text, "name="))
		return false;
	record_put(fields, "name", value_text(span_between(text.ptr, state)));
	return pairs_parse(fields, span_between(state + 1, span_end(text)), NULL);
}

bool spelling_clk(struct record *fields, struct span text)
{
	struct span name, rate;

	if (span_find_byte(text, '=') || !span_next_word(&text, &name))
		return false;
	record_put(fields, "name", value_text(name));
	if (span_next_word(&text, &rate))
		pairs_add(fields, SPAN("rate"), rate);
	return text.len == 0;
}

bool spelling_function(struct record *fields, struct span text)
{
	const char *arrow = span_find(text, SPAN(" <-"));
	struct span parent = arrow ? span_between(arrow + strlen(" <-"), span_end(text)) : SPAN("");
	struct span function = arrow ? span_between(text.ptr, arrow) : text, arguments = {0};

	if (span_starts(text, "ip=") || text.len == 0)
		return false;
	span_take(&parent, "- ");
	span_cut(function, '(', &function, &arguments);
	record_put(fields, "ip", value_text(function));
	record_put(fields, "parent_ip", value_text_or_null(parent));
	if (span_chop(&arguments, ")") && arguments.len)
		record_put(fields, "arguments", value_text(arguments));
	return true;
}

static bool is_hex_digit(char c)
{
	return number_hex_digit(c) >= 0;
}

/* Takes hexadecimal digits, with or without 0x. */
static bool take_hex(struct span *text, uint64_t *value)
{
	span_take(text, "0x");
	return number_parse_hex(span_take_while(text, is_hex_digit), value);
}

bool spelling_graph(struct record *fields, struct span text)
{
	const bool is_exit = span_take(&text, "<-- ");
	struct span function, depth;
	uint64_t called, returned;

	if ((!is_exit && !span_take(&text, "--> ")) || !span_cut(text, '(', &function, &text) ||
	    !span_cut(text, ')', &depth, &text))
		return false;
	record_put(fields, "func", value_text(span_trim(function)));
	pairs_add(fields, SPAN("depth"), depth);
	if (!is_exit)
		return text.len == 0;
	if (!span_take(&text, " (start: ") || !take_hex(&text, &called) ||
	    !span_take(&text, "  end: ") || !take_hex(&text, &returned))
		return false;
	/* What follows as `over:` is the depth again, by a slip in the kernel's format. */
	record_put(fields, "calltime", value_uint(called));
	record_put(fields, "rettime", value_uint(returned));
	return true;
}

bool spelling_raw_syscall(struct record *fields, struct span text)
{
	struct span id;
	uint64_t argument;

	if (!span_take(&text, "NR ") || !span_next_word(&text, &id))
		return false;
	pairs_add(fields, SPAN("id"), id);
	if (span_take(&text, " = ")) {
		pairs_add(fields, SPAN("ret"), text);
		return true;
	}
	const size_t arguments = record_open(fields, "args", VALUE_ARRAY);

	for (const char *before = " ("; span_take(&text, before) && take_hex(&text, &argument);
	     before = ", ")
		record_push(fields, value_uint(argument));
	record_close(fields, arguments);
	return span_is(text, ")");
}

/* Text does not say which arguments are addresses, so only these are taken to be numbers. */
static bool is_numeric_argument(struct span key)
{
	static const struct span endings[] = {
		SPAN_INIT("fd"),         SPAN_INIT("count"), SPAN_INIT("flags"),
		SPAN_INIT("len"),        SPAN_INIT("mode"),  SPAN_INIT("size"),
		SPAN_INIT("pid"),        SPAN_INIT("clock"), SPAN_INIT("sig"),
		SPAN_INIT("prot"),       SPAN_INIT("off"),   SPAN_INIT("pos"),
		SPAN_INIT("whence"),     SPAN_INIT("flag"),  SPAN_INIT("cmd"),
		SPAN_INIT("error_code"),
	};

	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (key.len >= endings[i].len && span_end(key)[-1] == span_end(endings[i])[-1] &&
		    span_equal(span_after(key, key.len - endings[i].len), endings[i]))
			/* In the socket calls these are addresses of a length. */
			return !span_ends(key, "addrlen") && !span_is(key, "optlen") &&
			       !span_is(key, "addr_len");
	return false;
}

bool spelling_syscall_entry(struct record *fields, struct span text)
{
	uint64_t argument;

	for (int count = 0; count < 8 && text.len; count++) {
		const struct span key = span_first(text, class_run(text, class_word));

		text = span_after(text, key.len);
		if (key.len == 0 || !span_take(&text, ": ") || !take_hex(&text, &argument) ||
		    (text.len && !span_take(&text, ", ")) ||
		    fields_find(record_fields(fields), key))
			return false;
		record_add_word(fields, key,
		                is_numeric_argument(key) && !pairs_is_text_key(key)
		                        ? value_uint(argument)
		                        : spelling_address(fields, argument));
	}
	return text.len == 0;
}

/* A 32-bit kernel's errors are the last 4095 values of its `long`. */
bool spelling_syscall_exit(struct record *fields, struct span text)
{
	uint64_t result;

	if (!span_starts(text, "0x") || !number_parse_hex(text, &result))
		return false;
	const bool is_short_error = result <= UINT32_MAX && result > UINT32_MAX - 4095;

	record_put(fields, "ret", value_int(is_short_error ? (int32_t)result : (int64_t)result));
	return true;
}
