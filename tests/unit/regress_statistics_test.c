/* The statistics of regress-diff, against counting every case and against published values. */
#include <math.h>

#include "check.h"
#include "regress/statistics.h"

enum {
	ROUNDS = 1500,
	MOST_A_SIDE = 7,
	LARGEST = 100,
};

static bool is_near(double actual, double expected)
{
	return fabs(actual - expected) <= 1e-9 * expected;
}

/* Twice the number of pairs in which a chosen value beats one that is not; a tie is half. */
static unsigned twice_u(const double *pool, size_t count, unsigned chosen)
{
	unsigned sum = 0;

	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < count; j++)
			if (chosen >> i & 1 && !(chosen >> j & 1))
				sum += (unsigned)(pool[i] > pool[j]) +
				       (unsigned)(pool[i] >= pool[j]);
	return sum;
}

static double p_by_counting(const double *pool, size_t first, size_t count)
{
	const unsigned seen = twice_u(pool, count, (1U << first) - 1);
	double all = 0, at_most = 0, at_least = 0;

	for (unsigned chosen = 0; chosen < 1U << count; chosen++) {
		if ((size_t)__builtin_popcount(chosen) != first)
			continue;
		const unsigned u = twice_u(pool, count, chosen);

		all++;
		at_most += u <= seen;
		at_least += u >= seen;
	}
	return fmin(1, 2 * fmin(at_most, at_least) / all);
}

static void test_exact(void)
{
	for (size_t round = 0; round < ROUNDS; round++) {
		const size_t m = 1 + random_below(MOST_A_SIDE), n = 1 + random_below(MOST_A_SIDE);
		const size_t range = round % 2 ? 1 + random_below(8) : 1000000;
		double pool[2 * MOST_A_SIDE] = {0};
		const struct numbers a = {pool, m}, b = {pool + m, n};

		for (size_t i = 0; i < m + n; i++)
			pool[i] = (double)random_below(range);
		numbers_sort(pool, m);
		numbers_sort(pool + m, n);
		const double expected = p_by_counting(pool, m, m + n);

		if (!CHECK(is_near(u_test(a, b), expected)) ||
		    !CHECK(is_near(u_test(b, a), expected)))
			return;
	}
}

static struct numbers count_up(double *values, size_t count, double first)
{
	for (size_t i = 0; i < count; i++)
		values[i] = first + (double)i;
	return (struct numbers){values, count};
}

/* Samples that lie apart have U = 0: one order in C(2n, n) each way, or z from the mean. */
static void test_large(void)
{
	double a[LARGEST], b[LARGEST];

	CHECK(is_near(u_test(count_up(a, 50, 0), count_up(b, 50, 50)), 2 / 1.00891344545564e29));
	CHECK(is_near(u_test(count_up(a, 60, 0), count_up(b, 60, 60)),
	              erfc((1800 - 0.5) / sqrt(3600.0 * 121 / 12) / sqrt(2))));
	CHECK(u_test(count_up(a, LARGEST, 0), count_up(b, LARGEST, 0)) == 1);
}

/* The positions are those of benchstat. */
static void test_intervals(void)
{
	static const size_t cases[][3] = {{6, 1, 6},    {7, 1, 7},    {8, 1, 7},
	                                  {9, 2, 8},    {10, 2, 9},   {20, 6, 15},
	                                  {30, 10, 21}, {31, 10, 22}, {100, 40, 60}};
	double values[LARGEST], low = 0, high = 0;

	for (size_t count = 1; count < 6; count++)
		CHECK(!numbers_interval(count_up(values, count, 1), &low, &high));
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		CHECK(numbers_interval(count_up(values, cases[i][0], 1), &low, &high));
		CHECK(low == (double)cases[i][1] && high == (double)cases[i][2]);
	}
}

int main(void)
{
	check_run("the exact U test equals counting every order, with ties and without",
	          test_exact);
	check_run("the U test at its largest exact size, and beyond", test_large);
	check_run("the interval of the median", test_intervals);
	return check_status();
}
