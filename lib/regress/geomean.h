/* Geometric means over the tests of a revision, one for each metric. Only numbers above 0 count. */
#ifndef DIAGPIPE_REGRESS_GEOMEAN_H
#define DIAGPIPE_REGRESS_GEOMEAN_H

#include "regress/series.h"

struct geomean {
	uint32_t metric;
	size_t count;
	double mean;
};

struct geomeans {
	struct geomean *items;
	size_t count, capacity;
	struct map metrics; /* as items */
};

struct geomeans geomeans_of(const struct lexicon *lexicon, struct revision *revision,
                            enum statistic statistic);
/* Of new / old, over the series that both have. */
struct geomeans geomeans_of_change(const struct lexicon *lexicon, struct revision *old,
                                   struct revision *new, enum statistic statistic);
void geomeans_free(struct geomeans *means);

#endif
