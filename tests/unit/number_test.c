/* Our number code against the C library's. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "check.h"

enum {
	ROUNDS = 100000
};

static uint64_t any_size(void)
{
	return random_bits() >> random_below(64);
}

static void test_integers(void)
{
	char ours[NUMBER_ROOM], theirs[NUMBER_ROOM];

	for (int round = 0; round < ROUNDS; round++) {
		const uint64_t natural =
			round < 40 ? number_powers_of_ten[round / 2] - (unsigned)round % 2
				   : any_size();
		const int64_t integer = (int64_t)(round % 2 ? natural : -natural);
		uint64_t natural_again = 0;
		int64_t integer_again = 0;

		(void)snprintf(theirs, sizeof theirs, "%" PRIu64, natural);
		CHECK_SAME(span_between(ours, number_print_uint(ours, natural)), span_of(theirs));
		CHECK(number_parse_uint(span_of(theirs), &natural_again) &&
		      natural_again == natural);
		(void)snprintf(theirs, sizeof theirs, "%" PRId64, integer);
		CHECK_SAME(span_between(ours, number_print_int(ours, integer)), span_of(theirs));
		CHECK(number_parse_int(span_of(theirs), &integer_again) &&
		      integer_again == integer);
		(void)snprintf(theirs, sizeof theirs, "%" PRIx64, natural);
		CHECK_SAME(span_between(ours, number_print_hex(ours, natural)), span_of(theirs));
		CHECK(number_parse_hex(span_of(theirs), &natural_again) &&
		      natural_again == natural);
	}
}

static void test_fixed(void)
{
	char ours[NUMBER_ROOM], theirs[NUMBER_ROOM];

	for (int round = 0; round < ROUNDS; round++) {
		const uint64_t magnitude = any_size() / 2 + 1;
		const int64_t units = round % 2 ? (int64_t)magnitude : -(int64_t)magnitude;
		const unsigned decimals = 1 + (unsigned)random_below(NUMBER_MAX_DECIMALS);
		const uint64_t scale = number_powers_of_ten[decimals];
		int64_t again = 0;

		(void)snprintf(theirs, sizeof theirs, "%s%" PRIu64 ".%0*" PRIu64,
		               units < 0 ? "-" : "", magnitude / scale, (int)decimals,
		               magnitude % scale);
		CHECK_SAME(span_between(ours, number_print_fixed(ours, units, decimals)),
		           span_of(theirs));
		CHECK(number_parse_fixed(span_of(theirs), decimals, &again) && again == units);
	}
}

static bool fixed_is(const char *text, int64_t thousandths)
{
	int64_t value;

	return number_parse_fixed(span_of(text), 3, &value) && value == thousandths;
}

static void test_spellings(void)
{
	static const char *const refused[] = {"",     "-",   ".",  "1e",   "1.2.3",
	                                      "0x10", "nan", " 1", "1e999"};
	uint64_t natural;
	int64_t integer;
	double real;

	CHECK(fixed_is("010", 10000) && fixed_is(".5", 500) && fixed_is("+2.", 2000));
	CHECK(fixed_is("1.0004", 1000) && fixed_is("1.0005", 1001) && fixed_is("-1.0005", -1001));
	CHECK(fixed_is("1.5e3", 1500000) && fixed_is("15E-4", 2) && fixed_is("9e-5", 0));
	CHECK(fixed_is("1784217893103462.145", 1784217893103462145) && fixed_is("0e99", 0));
	CHECK(!number_parse_fixed(SPAN("9223372036854776"), 3, &integer));
	CHECK(!number_parse_uint(SPAN("18446744073709551616"), &natural));
	CHECK(!number_parse_int(SPAN("9223372036854775808"), &integer));
	for (size_t i = 0; i < COUNT_OF(refused); i++)
		CHECK(!number_parse_fixed(span_of(refused[i]), 3, &integer) &&
		      !number_parse_real(span_of(refused[i]), &real));
}

static void test_reals(void)
{
	char text[NUMBER_ROOM + 1];

	for (int round = 0; round < ROUNDS; round++) {
		const double real =
			round % 2 ? (double)any_size() / 1000
				  : -ldexp((double)any_size(), (int)random_below(400) - 200);
		double again = NAN;

		*number_print_real(text, real) = '\0';
		CHECK(number_is_json(span_of(text)) && strtod(text, NULL) == real);
		CHECK(number_parse_real(span_of(text), &again) && again == real);
	}
	CHECK_SAME(span_between(text, number_print_real(text, 0.3)), SPAN("0.3"));
}

int main(void)
{
	check_run("number: integers print and parse as printf has them", test_integers);
	check_run("number: fixed-point numbers keep every digit", test_fixed);
	check_run("number: rounding, exponents, overflow and non-numbers", test_spellings);
	check_run("number: doubles read back exactly", test_reals);
	return check_status();
}
