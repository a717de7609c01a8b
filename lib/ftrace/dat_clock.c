#include "ftrace/dat_clock.h"

#include <stdlib.h>

enum {
	SHIFT_INTERPOLATES = 1,
	SAMPLE_BYTES = 3 * 8,
};

/* At `time` on the guest, the host's clock was time * scale / 2^fraction + offset. */
struct dat_correction {
	int64_t time, offset;
	uint64_t scale, fraction;
};

static int earliest_first(const void *left, const void *right)
{
	const struct dat_correction *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
}

static struct dat_corrections read_samples(struct dat_cursor *option)
{
	const uint64_t claimed = dat_take_number(option, 4);
	const size_t count = MIN(claimed, (option->end - option->at) / SAMPLE_BYTES);
	struct dat_correction *samples = NEW(struct dat_correction, count);

	for (size_t i = 0; i < count; i++)
		samples[i].time = (int64_t)dat_take_number(option, 8);
	for (size_t i = 0; i < count; i++)
		samples[i].offset = (int64_t)dat_take_number(option, 8);
	for (size_t i = 0; i < count; i++)
		samples[i].scale = dat_take_number(option, 8);
	return (struct dat_corrections){{samples, count, count}};
}

void dat_clock_read_shift(struct dat_clock *clock, struct dat_cursor *option)
{
	dat_skip(option, 8); /* the host's trace */
	clock->interpolates = dat_take_number(option, 4) & SHIFT_INTERPOLATES;
	for (uint64_t cpus = dat_take_number(option, 4); cpus && !option->damage; cpus--)
		ARRAY_PUSH(clock->cpus, read_samples(option));
	for (size_t cpu = 0; cpu < clock->cpus.count; cpu++) {
		struct dat_corrections *corrections = &clock->cpus.items[cpu];

		/* Older files have no fractions. */
		for (size_t i = 0; i < corrections->samples.count && option->at < option->end; i++)
			corrections->samples.items[i].fraction = dat_take_number(option, 8) % 64;
		qsort(corrections->samples.items, corrections->samples.count,
		      sizeof(struct dat_correction), earliest_first);
	}
}

static uint64_t to_host(const struct dat_corrections *corrections, bool interpolates,
                        uint64_t stamp)
{
	const struct dat_correction *samples = corrections->samples.items;
	size_t low = 0, high = corrections->samples.count;

	if (high < 2)
		return stamp + (high ? (uint64_t)samples[0].offset : 0);
	/* The pair of samples around the stamp, or the nearest pair. */
	for (high--; high - low > 1;)
		*(samples[(low + high) / 2].time <= (int64_t)stamp ? &low : &high) =
			(low + high) / 2;
	const struct dat_correction *before = &samples[low], *after = &samples[high];
	const long double span = (long double)after->time - before->time;
	uint64_t offset = (uint64_t)before->offset;

	if (interpolates && span > 0) {
		const long double drift = (((long double)(int64_t)stamp - before->time) *
		                                   ((long double)after->offset - before->offset) +
		                           span / 2) /
		                          span;

		offset += drift > INT64_MIN && drift < INT64_MAX ? (uint64_t)(int64_t)drift : 0;
	}
	return (uint64_t)((__uint128_t)stamp * before->scale >> before->fraction) + offset;
}

uint64_t dat_clock_correct(const struct dat_clock *clock, uint64_t stamp, int32_t cpu)
{
	if (cpu >= 0 && (size_t)cpu < clock->cpus.count)
		stamp = to_host(&clock->cpus.items[cpu], clock->interpolates, stamp);
	if (clock->tsc_multiplier)
		stamp = (uint64_t)((__uint128_t)stamp * clock->tsc_multiplier >>
		                   clock->tsc_shift % 64);
	return stamp;
}

/* `uptime` counts jiffies, and the kernel's own text shows it as a count. */
bool dat_clock_ticks(const struct dat_clock *clock, struct span name)
{
	return !clock->tsc_multiplier && (span_is(name, "counter") || span_is(name, "uptime") ||
	                                  span_is(name, "x86-tsc") || span_is(name, "ppc-tb"));
}

void dat_clock_free(struct dat_clock *clock)
{
	for (size_t i = 0; i < clock->cpus.count; i++)
		free(clock->cpus.items[i].samples.items);
	free(clock->cpus.items);
}
