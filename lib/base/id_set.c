#include "base/id_set.h"

#include <stdlib.h>

#include "base/number.h"

enum {
	LONGEST_MASK = 4096 /* digits and commas: room for the kernel's 8192 CPUs */
};

static void add_id(struct id_set *set, int32_t id)
{
	if (set->ranges.count && set->ranges.items[set->ranges.count - 1].last == id - 1)
		set->ranges.items[set->ranges.count - 1].last = id;
	else
		ARRAY_PUSH(set->ranges, (struct id_range){id, id});
}

bool id_set_parse_mask(struct id_set *set, struct span mask)
{
	int32_t id = 0;

	if (mask.len > LONGEST_MASK)
		return false;
	for (size_t i = mask.len; i-- > 0;) {
		const int digit = number_hex_digit(mask.ptr[i]);

		if (digit < 0 && mask.ptr[i] != ',')
			return false;
		for (int bit = 0; digit >= 0 && bit < 4; bit++, id++)
			if (digit >> bit & 1)
				add_id(set, id);
	}
	return id > 0;
}

static bool parse_id(struct span text, int32_t *id)
{
	uint64_t value = 0;
	const bool good = number_parse_uint(span_trim(text), &value) && value <= INT32_MAX;

	*id = (int32_t)value;
	return good;
}

bool id_set_parse(struct id_set *set, struct span list)
{
	struct span item;

	if (span_take(&list, "0x") || span_take(&list, "0X"))
		return id_set_parse_mask(set, list);
	if (list.len == 0)
		return false;
	while (span_next(&list, ',', &item)) {
		struct span first = item, last = item;
		struct id_range range;

		span_cut(item, '-', &first, &last);
		if (!parse_id(first, &range.first) || !parse_id(last, &range.last) ||
		    range.last < range.first)
			return false;
		ARRAY_PUSH(set->ranges, range);
	}
	return true;
}

bool id_set_has(const struct id_set *set, int64_t id)
{
	for (size_t i = 0; i < set->ranges.count; i++)
		if (id >= set->ranges.items[i].first && id <= set->ranges.items[i].last)
			return true;
	return false;
}

void id_set_free(struct id_set *set)
{
	free(set->ranges.items);
	*set = (struct id_set){0};
}
