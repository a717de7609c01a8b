#include "regress/statistics.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/mem.h"

#define CONFIDENCE 0.95
#define CONFIDENCE_Z 1.959963984540054

enum {
	MOST_EXACT = 50,
	MOST_EXACT_TIED = 25,
	MOST_EXACT_INTERVAL = 30,
	FEW = 24,
};

static int ascending(const void *left, const void *right)
{
	const double a = *(const double *)left, b = *(const double *)right;

	return COMPARE(a, b);
}

void numbers_sort(double *values, size_t count)
{
	if (count > FEW) {
		qsort(values, count, sizeof *values, ascending);
		return;
	}
	for (size_t i = 1; i < count; i++) {
		const double moving = values[i];
		size_t at = i;

		for (; at && values[at - 1] > moving; at--)
			values[at] = values[at - 1];
		values[at] = moving;
	}
}

double numbers_median(struct numbers sample)
{
	return sample.at[(sample.count - 1) / 2] / 2 + sample.at[sample.count / 2] / 2;
}

double numbers_mode(struct numbers sample)
{
	size_t best = 0, most = 0;

	for (size_t start = 0, end = 0; start < sample.count; start = end) {
		while (end < sample.count && sample.at[end] == sample.at[start])
			end++;
		if (end - start > most) {
			most = end - start;
			best = start;
		}
	}
	return sample.at[best];
}

/* With the rounding error carried along, so that a million decimals add up to a decimal. */
double numbers_sum(struct numbers sample)
{
	double sum = 0, lost = 0;

	for (size_t i = 0; i < sample.count; i++) {
		const double value = sample.at[i], next = sum + value;

		lost += fabs(sum) >= fabs(value) ? (sum - next) + value : (value - next) + sum;
		sum = next;
	}
	return sum + lost;
}

static double choose(size_t n, size_t k)
{
	double ways = 1;

	k = MIN(k, n - k);
	for (size_t i = 1; i <= k && isfinite(ways); i++)
		ways = ways * (double)(n - k + i) / (double)i;
	return ways;
}

static double normal_below(double z)
{
	return erfc(-z / M_SQRT2) / 2;
}

/* Positions count from 1. The number of values below the true median is Binomial(n, 1/2). */
bool numbers_interval(struct numbers sample, double *low, double *high)
{
	const size_t n = sample.count;
	size_t first = n / 2, last = first + 1;

	if (n <= MOST_EXACT_INTERVAL) {
		for (double covered = choose(n, first); covered < ldexp(CONFIDENCE, (int)n);) {
			if (first && (last > n || choose(n, first - 1) >= choose(n, last)))
				covered += choose(n, --first);
			else
				covered += choose(n, last++);
		}
	} else {
		const double mean = (double)n / 2, sigma = sqrt((double)n) / 2;

		first = (size_t)floor(mean - CONFIDENCE_Z * sigma + 0.5);
		last = (size_t)ceil(mean + CONFIDENCE_Z * sigma + 0.5);
		last -= normal_below(((double)last - 1.5 - mean) / sigma) -
		                normal_below(((double)first - 0.5 - mean) / sigma) >=
		        CONFIDENCE;
	}
	if (first < 1 || last > n)
		return false;
	*low = sample.at[first - 1];
	*high = sample.at[last - 1];
	return true;
}

/* U is doubled throughout, so that it stays whole where there are ties. */
struct ranking {
	uint64_t twice_u;
	double tie_term; /* the sum of t^3 - t over the groups of equal values */
	size_t group_count;
	size_t groups[2 * MOST_EXACT]; /* their sizes, as far as they fit */
};

static void rank_together(struct numbers a, struct numbers b, struct ranking *ranking)
{
	ranking->twice_u = ranking->group_count = 0;
	ranking->tie_term = 0;
	for (size_t i = 0, j = 0; i < a.count || j < b.count; ranking->group_count++) {
		const double value =
			j == b.count || (i < a.count && a.at[i] < b.at[j]) ? a.at[i] : b.at[j];
		const size_t a_below = i, b_below = j;

		while (i < a.count && a.at[i] == value)
			i++;
		while (j < b.count && b.at[j] == value)
			j++;
		const size_t size = i - a_below + j - b_below;

		ranking->twice_u += (i - a_below) * (b_below + j);
		ranking->tie_term += (double)size * (double)size * (double)size - (double)size;
		if (ranking->group_count < COUNT_OF(ranking->groups))
			ranking->groups[ranking->group_count] = size;
	}
}

/* Without ties, the ways to get each U are the coefficients of a Gaussian binomial. */
static double tail_without_ties(size_t m, size_t n, size_t u)
{
	__uint128_t ways[MOST_EXACT * MOST_EXACT / 2 + 1], sum = 0;

	for (size_t at = 0; at <= u; at++)
		ways[at] = at == 0;
	for (size_t i = 1; i <= m; i++) {
		for (size_t at = u; at >= n + i; at--)
			ways[at] -= ways[at - n - i];
		for (size_t at = i; at <= u; at++)
			ways[at] += ways[at - i];
	}
	for (size_t at = 0; at <= u; at++)
		sum += ways[at];
	return (double)sum / choose(m + n, m);
}

/*
 * Deals out the groups of equal values in turn. Row k holds the ways to have given k values to the
 * first sample, by the U so far; only those up to the U that was seen are needed.
 */
static double tail_with_ties(const struct ranking *ranking, size_t m, size_t n, size_t twice_u)
{
	const size_t width = twice_u + 1;
	double *ways = NEW(double, (m + 1) * width), below = 0;
	size_t dealt = 0;

	ways[0] = 1;
	for (size_t group = 0; group < ranking->group_count; dealt += ranking->groups[group++]) {
		const size_t size = ranking->groups[group];

		for (size_t k = MIN(dealt, m) + 1; k-- > 0 && dealt - k <= n;)
			for (size_t taken = 1; taken <= MIN(size, m - k); taken++) {
				const size_t step = taken * (2 * (dealt - k) + size - taken);
				const size_t count =
					step < width ? MIN(width - step, 2 * k * (dealt - k) + 1)
						     : 0;
				const double times = choose(size, taken), *from = ways + k * width;

				for (size_t at = 0; at < count; at++)
					ways[(k + taken) * width + step + at] += times * from[at];
			}
	}
	for (size_t at = 0; at < twice_u; at++)
		below += ways[m * width + at];
	const double all = choose(m + n, m), at_most = below + ways[m * width + twice_u];

	free(ways);
	return fmin(at_most, all - below) / all;
}

double u_test(struct numbers a, struct numbers b)
{
	const uint64_t pairs = (uint64_t)a.count * b.count;
	const size_t larger = MAX(a.count, b.count);
	struct ranking ranking;

	rank_together(a, b, &ranking);
	if (ranking.group_count == 1)
		return 1;
	if (ranking.twice_u > pairs)
		return u_test(b, a);
	if (ranking.tie_term == 0 && larger <= MOST_EXACT)
		return fmin(1, 2 * tail_without_ties(a.count, b.count, ranking.twice_u / 2));
	if (larger <= MOST_EXACT_TIED)
		return fmin(1, 2 * tail_with_ties(&ranking, a.count, b.count, ranking.twice_u));
	const double all = (double)(a.count + b.count);
	const double sigma =
		sqrt((double)pairs / 12 * (all + 1 - ranking.tie_term / (all * (all - 1))));

	return erfc(fmax(0, (double)(pairs - ranking.twice_u) / 2 - 0.5) / sigma / M_SQRT2);
}

double u_test_lowest(size_t a, size_t b)
{
	return fmin(1, 2 / choose(a + b, a));
}
