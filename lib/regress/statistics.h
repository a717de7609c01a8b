/* Statistics that assume no distribution. Every sample is sorted, ascending, and not empty. */
#ifndef DIAGPIPE_REGRESS_STATISTICS_H
#define DIAGPIPE_REGRESS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

struct numbers {
	const double *at;
	size_t count;
};

void numbers_sort(double *values, size_t count);
double numbers_median(struct numbers sample);
/* The commonest value; of several, the lowest. */
double numbers_mode(struct numbers sample);
double numbers_sum(struct numbers sample);
/* The 95% confidence interval of the median. False below six values, which cannot give one. */
bool numbers_interval(struct numbers sample, double *low, double *high);

/*
 * The two-sided p of the Mann-Whitney U test. It is exact up to 50 values a side, or 25 if there
 * are ties, and from the normal curve beyond.
 */
double u_test(struct numbers a, struct numbers b);
/* The lowest p that samples of these sizes can give. */
double u_test_lowest(size_t a, size_t b);

#endif
