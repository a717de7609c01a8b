/* The samples of a revision, gathered: one sorted series for each test, dimensions and metric. */
#ifndef DIAGPIPE_REGRESS_SERIES_H
#define DIAGPIPE_REGRESS_SERIES_H

#include "regress/options.h"
#include "regress/statistics.h"

struct series {
	struct identity id;
	uint32_t metric;
	uint32_t start; /* of its values, which end where the next series starts */
};

/* By test, dimensions and metric. */
struct series_list {
	struct series *items; /* with one more at the end, for its `start` */
	size_t count, capacity;
	double *values;
};

/* Made at the first call, and freed with the revision, whose samples must then not change. */
const struct series_list *series_of(const struct lexicon *lexicon, struct revision *revision);
void series_list_free(struct series_list *list);
/* What --stat compares. */
double series_value(const struct lexicon *lexicon, const struct series_list *list, size_t index,
                    enum statistic statistic);
/* The order of a list. */
int series_compare(const struct series *a, const struct series *b);

static inline struct numbers series_numbers(const struct series_list *list, size_t index)
{
	const uint32_t start = list->items[index].start;

	return (struct numbers){list->values + start, list->items[index + 1].start - start};
}

#endif
