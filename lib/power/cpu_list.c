#include "power/cpu_list.h"

#include <stdlib.h>

#include "power/options.h"

static int by_first(const void *a, const void *b)
{
	const struct id_range *left = a, *right = b;

	return (left->first > right->first) - (left->first < right->first);
}

bool cpu_list_tidy(struct id_set *cpus)
{
	struct id_range *ranges = cpus->ranges.items;
	size_t last = 0;

	if (cpus->ranges.count == 0)
		return false;
	qsort(ranges, cpus->ranges.count, sizeof *ranges, by_first);
	for (size_t i = 1; i < cpus->ranges.count; i++) {
		if (ranges[i].first - 1 <= ranges[last].last)
			ranges[last].last = MAX(ranges[last].last, ranges[i].last);
		else
			ranges[++last] = ranges[i];
	}
	cpus->ranges.count = last + 1;
	return ranges[last].last < POWER_MAX_CPUS;
}

void cpu_list_add_name(struct buf *out, const struct id_set *cpus)
{
	for (size_t i = 0; i < cpus->ranges.count; i++) {
		const struct id_range range = cpus->ranges.items[i];

		buf_printf(out, "%s%d", i ? "," : "cpu", range.first);
		if (range.last > range.first)
			buf_printf(out, "-%d", range.last);
	}
}
