#include "plog/launcher.h"

#include "base/mem.h"
#include "plog/origin.h"
#include "plog/words.h"

enum {
	LONGEST_PREFIX = 320
};

static bool is_name(char c)
{
	return is_word(c) || c == '-' || c == '.';
}

static bool is_tag(char c)
{
	return is_name(c) || c == '/' || c == ',' || c == '|' || c == '@';
}

static bool is_clock(char c)
{
	return is_digit(c) || (c && strchr("-:.,+/TZ[]", c));
}

static bool is_colour(char c)
{
	return is_digit(c) || c == ';';
}

/* Passes blanks, colours that were pasted as text, and the time that a log collector adds. */
static struct span after_decoration(struct span text)
{
	for (;;) {
		text = words_trim_left(text);
		struct span rest = text;

		if (span_take(&rest, "^[[")) {
			span_take_while(&rest, is_colour);
			span_take(&rest, "m");
		} else if (span_take_while(&rest, is_clock).len < sizeof "10:00:0" ||
		           span_count(span_between(text.ptr, rest.ptr), '.') > 2 ||
		           !span_starts(rest, " ")) {
			return text;
		}
		text = rest;
	}
}

/* Tells `worker-1: ` from `RuntimeError: `, `error: ` and the `run.log: ` of grep. */
static bool is_label(struct span name)
{
	bool marked = false, capital = false;

	if (path_has_log_ending(name))
		return false;
	for (size_t i = 0; i < name.len; i++) {
		marked |= is_digit(name.ptr[i]) || name.ptr[i] == '-';
		capital |= name.ptr[i] >= 'A' && name.ptr[i] <= 'Z';
	}
	return marked && (!capital || is_digit(span_end(name)[-1]));
}

static void read_label(struct span text, struct launcher *launcher)
{
	if (span_take(&text, "[")) {
		/* torchrun's [default3]:, kubectl's [pod/a-1/main], mpirun's [1,3]<stderr>: */
		const struct span tag = span_take_while(&text, is_tag);
		struct span rest = tag, job;

		if (span_starts(text, "]<") && span_cut(tag, ',', &job, &rest))
			launcher->task = words_take_number(&rest);
		else if (span_starts(text, "]") && span_take(&rest, "pod/"))
			launcher->host = span_take_while(&rest, is_name);
		if (tag.len && !span_starts(tag, "rank") &&
		    (launcher->host.len || span_starts(text, "]<") ||
		     (span_starts(text, "]") && is_letter(tag.ptr[0]) && is_label(tag))))
			launcher->label = tag;
		return;
	}
	const struct span name = span_take_while(&text, is_name);

	if (!is_label(name))
		return;
	if (span_starts(text, ": ")) {
		/* pdsh and DeepSpeed name the machine; srun numbers the task. */
		struct span digits = name;
		const int64_t number = words_take_number(&digits);

		launcher->label = name;
		if (digits.len && !span_starts(name, "rank"))
			launcher->host = name;
		/* Before an indented line it may be the line number of grep -n. */
		if (!digits.len && !span_starts(text, ":  "))
			launcher->task = number;
	} else if (span_starts(words_trim_left(text), "|")) { /* docker compose */
		launcher->label = name;
	}
}

static int64_t read_clock(struct span prefix)
{
	char whole[] = "1972-12-03 06:21:44"; /* a leap year */
	const size_t year = sizeof "1972-" - 1, length = sizeof whole - 1 - year;

	if (!words_pass(&prefix, SPAN("ERROR ")) || prefix.len < length)
		return UNKNOWN;
	memcpy(whole + year, prefix.ptr, length);
	prefix = span_of(whole);
	return local_time_take(&prefix);
}

struct launcher launcher_read(struct span prefix)
{
	struct launcher launcher = NO_LAUNCHER;
	struct span rest;

	/* A progress bar draws itself again and again on one line, each time after a CR. */
	const char *redrawn = span_find_last(prefix, '\r');

	if (redrawn)
		prefix = span_between(redrawn + 1, span_end(prefix));
	prefix = after_decoration(span_first(prefix, LONGEST_PREFIX));
	read_label(prefix, &launcher);
	launcher.clock = read_clock(prefix);
	for (rest = prefix; words_pass(&rest, SPAN(" pid="));) {
		const int64_t pid = words_take_number_before(&rest, "),");

		if (pid != UNKNOWN)
			launcher.pid = pid;
		if (span_take(&rest, ", ip="))
			launcher.label = launcher.host = span_take_while(&rest, is_name);
	}
	for (rest = prefix; words_pass(&rest, SPAN("rank"));) {
		const char *word = rest.ptr - strlen("rank");
		int64_t rank = UNKNOWN;

		if (word > prefix.ptr && word[-1] == '[')
			rank = words_take_number_before(&rest, "]");
		else if (word > prefix.ptr && word[-1] == ' ' && span_take(&rest, "="))
			rank = words_take_number(&rest);
		if (rank != UNKNOWN && (span_starts(rest, "]") || span_starts(rest, " pid=")))
			launcher.rank = rank;
	}
	/* A task that starts workers of its own, as torchrun does, is not one rank. */
	if (launcher.task != UNKNOWN &&
	    (launcher.pid != UNKNOWN || words_find(prefix, SPAN("[default"))))
		launcher.task = UNKNOWN;
	return launcher;
}
