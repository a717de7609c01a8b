#include "regress/geomean.h"

#include <stdlib.h>

/* Until `finish`, a mean is a sum of logarithms. */
static void add(struct geomeans *means, uint32_t metric, double number)
{
	if (!(number > 0) || !isfinite(number))
		return;
	const size_t index = map_add(&means->metrics, MAP_KEY(metric));

	if (index == means->count)
		ARRAY_PUSH(*means, (struct geomean){metric});
	means->items[index].count++;
	means->items[index].mean += log(number);
}

static struct geomeans finish(struct geomeans means)
{
	for (size_t i = 0; i < means.count; i++)
		means.items[i].mean = exp(means.items[i].mean / (double)means.items[i].count);
	return means;
}

struct geomeans geomeans_of(const struct lexicon *lexicon, struct revision *revision,
                            enum statistic statistic)
{
	const struct series_list *list = series_of(lexicon, revision);
	struct geomeans means = {0};

	for (size_t i = 0; i < list->count; i++)
		if (!revision_says_failed(lexicon, revision, list->items[i].id))
			add(&means, list->items[i].metric,
			    series_value(lexicon, list, i, statistic));
	return finish(means);
}

struct geomeans geomeans_of_change(const struct lexicon *lexicon, struct revision *old,
                                   struct revision *new, enum statistic statistic)
{
	const struct series_list *before = series_of(lexicon, old),
				 *after = series_of(lexicon, new);
	struct geomeans means = {0};

	for (size_t i = 0, j = 0; i < before->count && j < after->count;) {
		const struct series *series = &before->items[i];
		const int order = series_compare(series, &after->items[j]);

		if (order == 0 && !revision_says_failed(lexicon, old, series->id) &&
		    !revision_says_failed(lexicon, new, series->id)) {
			const double from = series_value(lexicon, before, i, statistic);
			const double to = series_value(lexicon, after, j, statistic);

			add(&means, series->metric, from == to ? 1 : to / from);
		}
		i += order <= 0;
		j += order >= 0;
	}
	return finish(means);
}

void geomeans_free(struct geomeans *means)
{
	free(means->items);
	map_free(&means->metrics);
}
