#include "regress/series.h"

#include <stdlib.h>

enum {
	FEW_METRICS = 8
};

static int by_metric(const void *left, const void *right, void *all)
{
	const struct sample *samples = all;
	const uint32_t a = samples[*(const uint32_t *)left].metric,
		       b = samples[*(const uint32_t *)right].metric;

	return COMPARE(a, b);
}

/* Adds the series of one identity, a metric at a time, the lowest first. */
static void add_group(struct series_list *list, struct revision *revision, uint32_t start,
                      uint32_t end)
{
	const struct sample *samples = revision->samples.items;
	uint32_t *order = revision->sample_ids.order;
	const struct identity id = revision->sample_ids.items[order[start]];

	for (size_t round = 0; start < end; round++) {
		uint32_t metric = NO_ID, next = start;

		if (round == FEW_METRICS)
			qsort_r(order + start, end - start, sizeof *order, by_metric,
			        revision->samples.items);
		for (uint32_t i = start; i < (round < FEW_METRICS ? end : start + 1); i++)
			metric = MIN(metric, samples[order[i]].metric);
		for (uint32_t i = start; i < end && (round < FEW_METRICS || i == next); i++) {
			const uint32_t sample = order[i];

			if (samples[sample].metric != metric)
				continue;
			list->values[next] = samples[sample].value;
			order[i] = order[next];
			order[next++] = sample;
		}
		numbers_sort(list->values + start, next - start);
		ARRAY_PUSH(*list, (struct series){id, metric, start});
		start = next;
	}
}

const struct series_list *series_of(const struct lexicon *lexicon, struct revision *revision)
{
	const struct identities *ids = &revision->sample_ids;

	if (revision->series)
		return revision->series;
	struct series_list *list = revision->series = NEW(struct series_list, 1);

	identities_order(&revision->sample_ids, lexicon->tests.keys.count);
	list->values = NEW(double, ids->count + 1);
	for (size_t start = 0, end; start < ids->count; start = end) {
		end = identities_group_end(ids, start);
		add_group(list, revision, (uint32_t)start, (uint32_t)end);
	}
	ARRAY_PUSH(*list, (struct series){.start = (uint32_t)ids->count});
	list->count--;
	identities_changed(&revision->sample_ids);
	return list;
}

void series_list_free(struct series_list *list)
{
	if (list) {
		free(list->items);
		free(list->values);
	}
	free(list);
}

double series_value(const struct lexicon *lexicon, const struct series_list *list, size_t index,
                    enum statistic statistic)
{
	const struct numbers numbers = series_numbers(list, index);

	if (statistic == STATISTIC_SUM)
		return numbers_sum(numbers);
	if (statistic == STATISTIC_MIN)
		return numbers.at[0];
	return lexicon->metrics.items[list->items[index].metric].exact ? numbers_mode(numbers)
	                                                               : numbers_median(numbers);
}

int series_compare(const struct series *a, const struct series *b)
{
	const uint64_t x = identity_number(a->id), y = identity_number(b->id);

	return x != y ? COMPARE(x, y) : COMPARE(a->metric, b->metric);
}
