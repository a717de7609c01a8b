/*
 * A fast path for head_parse. In a busy trace most heads differ from a recent one only in the
 * fraction of their time, so what stands before that is remembered. {0} is an empty memo, which
 * serves one thread.
 */
#ifndef DIAGPIPE_FTRACE_HEAD_MEMO_H
#define DIAGPIPE_FTRACE_HEAD_MEMO_H

#include "ftrace/classes.h"
#include "ftrace/head.h"

enum {
	HEAD_MEMO_BITS = 9,
	HEAD_MEMO_VECTORS = CLASS_WINDOW / SIMD_WIDTH,
};

/* Where a part of the head stands in its line. */
struct head_part {
	uint8_t start, length;
};

struct head_memo {
	/* Of the latest head, as the next is most likely in the same columns. */
	simd_bytes mask[HEAD_MEMO_VECTORS];
	uint8_t fraction_start, decimals;

	struct known_head {
		simd_bytes text[HEAD_MEMO_VECTORS]; /* up to the fraction, then zeros */
		int64_t whole_seconds_ns;
		int32_t cpu, pid, tgid;
		struct head_part comm, flags, instance;
		uint8_t time_start, fraction_start;
		bool has_comm;
	} heads[1 << HEAD_MEMO_BITS];
};

/* Parses a head that the memo does not know, and remembers it if that is of use. */
enum head_dialect head_memo_learn(struct head_memo *memo, struct span *line, struct event *event);

/* Fills `text` with the start of the line, and returns where the memo would keep that. */
ALWAYS_INLINE struct known_head *head_memo_place(struct head_memo *memo, const char *line,
                                                 simd_bytes text[HEAD_MEMO_VECTORS])
{
	uint64_t halves[2];

#pragma GCC unroll 4
	for (size_t i = 0; i < HEAD_MEMO_VECTORS; i++)
		text[i] = simd_load(line + i * SIMD_WIDTH) & memo->mask[i];
	const simd_bytes folded = text[0] ^ text[1] ^ text[2];

	memcpy(halves, &folded, sizeof halves);
	return &memo->heads[(halves[0] * 0x9e3779b97f4a7c15 + halves[1] * 0xc2b2ae3d27d4eb4f) >>
	                    (64 - HEAD_MEMO_BITS)];
}

/* The line's head, which is then of ftrace, or NULL if the memo does not know it. */
ALWAYS_INLINE const struct known_head *head_memo_find(struct head_memo *memo, struct span line)
{
	const char *fraction = line.ptr + memo->fraction_start;
	const unsigned decimals = memo->decimals;
	const size_t length = (size_t)memo->fraction_start + decimals + strlen(":");
	simd_bytes text[HEAD_MEMO_VECTORS];
	const struct known_head *known = head_memo_place(memo, line.ptr, text);
	const simd_bytes same = (text[0] == known->text[0]) & (text[1] == known->text[1]) &
	                        (text[2] == known->text[2]) & (text[3] == known->text[3]);

	if (UNLIKELY(simd_bits(same) != UINT16_MAX || length >= line.len ||
	             known->fraction_start != memo->fraction_start || decimals == 0 ||
	             first_bit(~simd_bits(class_digit(simd_load(fraction)))) != decimals ||
	             memcmp(fraction + decimals, ": ", 2) != 0))
		return NULL;
	return known;
}

/* As head_parse, given what head_memo_find said of the line. */
ALWAYS_INLINE enum head_dialect head_memo_parse(struct head_memo *memo,
                                                const struct known_head *known, struct span *line,
                                                struct event *event)
{
	if (UNLIKELY(!known))
		return head_memo_learn(memo, line, event);
	const char *start = line->ptr, *fraction = start + memo->fraction_start;
	const unsigned decimals = memo->decimals;

	event_clear(event);
	event->time = known->whole_seconds_ns + head_fraction_ns(fraction, decimals);
	event->clock = EVENT_NANOSECONDS;
	event->decimals = (uint8_t)decimals;
	event->time_digits = span_between(start + known->time_start, fraction + decimals);
	event->cpu = known->cpu;
	event->pid = known->pid;
	event->tgid = known->tgid;
	event->comm = (struct span){known->has_comm ? start + known->comm.start : NULL,
	                            known->comm.length};
	if (known->flags.length)
		event->flags = (struct span){start + known->flags.start, known->flags.length};
	if (UNLIKELY(known->instance.length))
		event->instance =
			(struct span){start + known->instance.start, known->instance.length};
	*line = span_between(fraction + decimals + strlen(":"), line->ptr + line->len);
	return HEAD_FTRACE;
}

#endif
