#include "ftrace/notice.h"

static bool take_number(struct span *text, uint64_t *number)
{
	return number_parse_uint(span_take_while(text, is_digit), number);
}

static bool take_count(struct span *text, unsigned *count)
{
	uint64_t number;

	if (!take_number(text, &number) || number > INT32_MAX)
		return false;
	*count = (unsigned)number;
	return true;
}

/* `# entries-in-buffer/entries-written: 69657/223807   #P:8` and the like. */
static enum notice_kind parse_comment(struct span line, struct notice *notice)
{
	const char *cpus = span_find(line, SPAN("#P:"));
	struct span rest = cpus ? span_between(cpus + strlen("#P:"), span_end(line)) : SPAN("");
	uint64_t kept, written;

	take_count(&rest, &notice->cpus);
	if (span_take(&line, "# nrcpus avail : "))
		take_count(&line, &notice->cpus);
	else if (span_take(&line, "# entries-in-buffer/entries-written: ") &&
	         take_number(&line, &kept) && span_take(&line, "/") &&
	         take_number(&line, &written) && written > kept)
		notice->overwritten = written - kept;
	return notice->cpus || notice->overwritten || span_starts(line, "# tracer:")
	               ? NOTICE_HEADER
	               : NOTICE_COMMENT;
}

/* `1 [123 EVENTS DROPPED]` by trace-cmd, `1 [LOST 123 EVENTS]` by the kernel. */
static enum notice_kind parse_gap(struct span line, struct notice *notice)
{
	unsigned cpu;
	uint64_t count;

	if (!take_count(&line, &cpu) || !span_take(&line, " ["))
		return NOTICE_NONE;
	span_take(&line, "LOST ");
	if (take_number(&line, &count) && span_take(&line, " "))
		notice->lost = value_uint(count);
	notice->cpu = (int32_t)cpu;
	return span_is(line, "EVENTS DROPPED]") || span_is(line, "EVENTS]") ? NOTICE_GAP
	                                                                    : NOTICE_NONE;
}

static bool is_dash(char c)
{
	return c == '-';
}

enum notice_kind notice_parse(struct span line, struct notice *notice)
{
	struct span rest, word;
	unsigned cpu;

	*notice = (struct notice){0};
	rest = line = span_trim(line);
	if (span_starts(line, "#"))
		return parse_comment(line, notice);
	/* function_graph draws a rule around a task switch. */
	if (span_take_while(&rest, is_dash).len > 8 && rest.len == 0)
		return NOTICE_COMMENT;
	if (span_is(line, "TRACE:"))
		return NOTICE_COMMENT;
	rest = line;
	if (span_next_word(&rest, &word) && span_chop(&word, ":")) {
		notice->instance = word;
		line = span_trim_left(rest);
	}
	if (span_take(&line, "CPU:"))
		return parse_gap(line, notice);
	const bool is_header =
		(span_take(&line, "version = ") && take_count(&line, &notice->version)) ||
		(span_take(&line, "cpus=") && take_count(&line, &notice->cpus)) ||
		(span_take(&line, "CPU ") && take_count(&line, &cpu) &&
	         span_take(&line, " is empty"));

	return is_header && line.len == 0 ? NOTICE_HEADER : NOTICE_NONE;
}
