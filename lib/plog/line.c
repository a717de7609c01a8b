#include "plog/line.h"

#include "base/mem.h"
#include "plog/words.h"

enum {
	LONGEST_PREFIX = 1024,
	LONGEST_PROCESS = 128,
	LONGEST_TAG = 256,
	/* How many bracketed tags may stand before the thread's. */
	MOST_TAGS = 4,
};

static struct span word_before(const char *start, const char *end)
{
	const char *at = end;

	while (at > start && is_word(at[-1]))
		at--;
	return span_between(at, end);
}

/* `before` ends where the process name does: `[ERROR] RUNTIME(4100,python3`. */
static bool read_writer(struct span before, struct plog_line *line)
{
	const char *open = span_end(before);
	const char *const limit = open - MIN(before.len, LONGEST_PROCESS);

	do {
		if (!(open = span_find_last(span_between(limit, open), '(')))
			return false;
		struct span process = span_between(open + 1, span_end(before));

		line->pid = words_take_number_before(&process, ",");
	} while (line->pid == UNKNOWN);
	line->module = word_before(before.ptr, open);
	line->start = line->module.ptr;
	line->level = (struct span){0};
	before = span_trim_right(span_between(before.ptr, line->start));
	if (span_chop(&before, "]")) {
		line->level = word_before(before.ptr, span_end(before));
		line->start = line->level.ptr - (line->level.ptr > before.ptr);
	} else if (span_chop(&before, "Error:")) { /* as GitHub Actions rewrites it */
		line->level = SPAN("ERROR");
	} else if (span_chop(&before, "Warning:")) {
		line->level = SPAN("WARNING");
	}
	return line->module.len;
}

/* Takes a tag in square or round brackets, and gives what is inside. */
static bool take_tag(struct span *text, struct span *tag)
{
	struct span rest = span_trim_left(*text);

	if (span_take(&rest, ">>> "))
		rest = span_trim_left(rest);
	if (!rest.len || (rest.ptr[0] != '[' && rest.ptr[0] != '('))
		return false;
	const char *close =
		span_find_byte(span_first(rest, LONGEST_TAG), rest.ptr[0] == '[' ? ']' : ')');

	if (!close)
		return false;
	*tag = span_between(rest.ptr + 1, close);
	*text = span_between(close + 1, span_end(rest));
	return true;
}

/* `[4177]`, `[tid:4177]` or the driver's `[curpid: 4100, 4177]`. */
static int64_t thread_of_tag(struct span tag)
{
	struct span pid;

	if (!span_take(&tag, "tid:") && !span_take(&tag, "Tid:") && span_take(&tag, "curpid:"))
		span_cut(tag, ',', &pid, &tag);
	tag = span_trim_left(tag);
	const int64_t tid = words_take_number(&tag);

	return tag.len ? UNKNOWN : tid;
}

static int64_t take_bare_thread(struct span *text)
{
	struct span rest = span_trim_left(*text);
	const int64_t tid = words_take_number_before(&rest, " ");

	if (tid != UNKNOWN)
		*text = rest;
	return tid;
}

/* The thread leaves the message only where it opens it; behind other tags it stays in. */
static void read_thread(struct span text, struct plog_line *line)
{
	struct span rest = text, tag;

	line->tid = take_bare_thread(&text);
	for (size_t i = 0; line->tid == UNKNOWN && i < MOST_TAGS && take_tag(&rest, &tag); i++) {
		line->tid = thread_of_tag(tag);
		if (line->tid == UNKNOWN && i == 0 && span_is(tag, "EVENT"))
			line->tid = take_bare_thread(&rest);
		if (line->tid == UNKNOWN || i > 0)
			continue;
		text = rest;
		/* HCCL may write [pid][tid]. */
		if (line->tid == line->pid && take_tag(&rest, &tag) &&
		    thread_of_tag(tag) != UNKNOWN) {
			line->tid = thread_of_tag(tag);
			text = rest;
		}
	}
	line->message = span_trim(text);
}

static void read_tail(struct span text, struct plog_line *line)
{
	struct span rest = text, tag;

	line->source = (struct span){0};
	for (size_t i = 0; i < 2 && take_tag(&rest, &tag); i++) {
		if (span_starts(tag, "status:"))
			continue;
		if (tag.len && is_digit(span_end(tag)[-1]) && span_find_last(tag, ':') &&
		    thread_of_tag(tag) == UNKNOWN) {
			line->source = tag;
			text = rest;
		}
		break;
	}
	read_thread(text, line);
}

bool plog_line_parse(struct span text, struct plog_line *line)
{
	struct span head = span_first(text, LONGEST_PREFIX), passed;

	while (span_cut(head, ')', &passed, &head)) {
		struct span rest = span_between(head.ptr, span_end(text));

		if (span_take(&rest, ":") && (line->time = local_time_take(&rest)) != UNKNOWN &&
		    read_writer(span_between(text.ptr, span_end(passed)), line)) {
			read_tail(rest, line);
			return true;
		}
	}
	return false;
}
