#include "ftrace/head_memo.h"

static struct head_part part_of(const char *line, struct span part)
{
	return (struct head_part){(uint8_t)(part.ptr ? part.ptr - line : 0), (uint8_t)part.len};
}

enum head_dialect head_memo_learn(struct head_memo *memo, struct span *line, struct event *event)
{
	const char *start = line->ptr;
	const enum head_dialect dialect = head_parse(line, event);

	if (dialect != HEAD_FTRACE || event->time_digits.len == 0)
		return dialect;
	const char *fraction = span_end(event->time_digits) - event->decimals;
	const size_t fraction_start = (size_t)(fraction - start);
	simd_bytes text[HEAD_MEMO_VECTORS];

	if (fraction_start > CLASS_WINDOW)
		return dialect;
	if (fraction_start != memo->fraction_start) {
		memset(memo->mask, 0, sizeof memo->mask);
		memset(memo->mask, UINT8_MAX, fraction_start);
	}
	memo->fraction_start = (uint8_t)fraction_start;
	memo->decimals = event->decimals;

	struct known_head *known = head_memo_place(memo, start, text);

	memcpy(known->text, text, sizeof text);
	known->whole_seconds_ns = event->time - head_fraction_ns(fraction, event->decimals);
	known->cpu = event->cpu;
	known->pid = event->pid;
	known->tgid = event->tgid;
	known->comm = part_of(start, event->comm);
	known->flags = part_of(start, event->flags);
	known->instance = part_of(start, event->instance);
	known->time_start = part_of(start, event->time_digits).start;
	known->fraction_start = memo->fraction_start;
	known->has_comm = event->comm.ptr != NULL;
	return dialect;
}
