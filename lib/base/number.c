#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	SAFE_DIGITS = 19,   /* any run of this many digits fits 64 bits */
	LONGEST_REAL = 400, /* text of a double, with every digit before the point */
	LARGEST_EXPONENT = 9999,
	SHORT_DECIMALS = 9,
};

const uint64_t number_powers_of_ten[20] = {
	1U,
	10U,
	100U,
	1000U,
	10000U,
	100000U,
	1000000U,
	10000000U,
	100000000U,
	1000000000U,
	10000000000U,
	100000000000U,
	1000000000000U,
	10000000000000U,
	100000000000000U,
	1000000000000000U,
	10000000000000000U,
	100000000000000000U,
	1000000000000000000U,
	10000000000000000000U,
};

/* A decimal number taken apart: -12.50e3. */
struct decimal {
	bool negative;
	struct span whole, fraction;
	int exponent;
};

static bool take_sign(struct span *text)
{
	if (span_take(text, "-"))
		return true;
	span_take(text, "+");
	return false;
}

static bool apply_sign(uint64_t magnitude, bool negative, int64_t *value)
{
	if (magnitude > (uint64_t)INT64_MAX + negative)
		return false;
	*value = (int64_t)(negative ? -magnitude : magnitude);
	return true;
}

/* Appends digits to *value. */
static bool add_digits(struct span digits, uint64_t *value)
{
	uint64_t sum = *value;

	for (size_t i = 0; i < digits.len; i++)
		if (!is_digit(digits.ptr[i]) || __builtin_mul_overflow(sum, 10U, &sum) ||
		    __builtin_add_overflow(sum, (unsigned)(digits.ptr[i] - '0'), &sum))
			return false;
	*value = sum;
	return true;
}

bool number_parse_uint(struct span text, uint64_t *value)
{
	uint64_t sum = 0;

	if (text.len == 0 || !add_digits(text, &sum))
		return false;
	*value = sum;
	return true;
}

bool number_parse_int(struct span text, int64_t *value)
{
	const bool negative = take_sign(&text);
	uint64_t magnitude;

	return number_parse_uint(text, &magnitude) && apply_sign(magnitude, negative, value);
}

int number_hex_digit(char c)
{
	if (is_digit(c))
		return c - '0';
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

bool number_parse_hex(struct span text, uint64_t *value)
{
	uint64_t sum = 0;

	if (!span_take(&text, "0x"))
		span_take(&text, "0X");
	for (size_t i = 0; i < text.len; i++) {
		const int digit = number_hex_digit(text.ptr[i]);

		if (digit < 0 || sum >> 60)
			return false;
		sum = sum << 4 | (unsigned)digit;
	}
	*value = sum;
	return text.len > 0;
}

ALWAYS_INLINE bool split_decimal(struct span text, struct decimal *d)
{
	int64_t exponent = 0;

	d->negative = take_sign(&text);
	d->whole = span_take_while(&text, is_digit);
	d->fraction =
		span_take(&text, ".") ? span_take_while(&text, is_digit) : span_first(text, 0);
	if (text.len &&
	    ((text.ptr[0] | 0x20) != 'e' || !number_parse_int(span_after(text, 1), &exponent) ||
	     exponent > LARGEST_EXPONENT || exponent < -LARGEST_EXPONENT))
		return false;
	d->exponent = (int)exponent;
	return d->whole.len + d->fraction.len > 0;
}

bool number_parse_fixed(struct span text, unsigned decimals, int64_t *value)
{
	struct decimal d;
	uint64_t sum = 0;

	if (!split_decimal(text, &d))
		return false;
	/* How many digits, counted from the first, stand before the point of the result. */
	const int64_t wanted = (int64_t)d.whole.len + d.exponent + decimals;
	const size_t kept = wanted < 0 ? 0 : (size_t)wanted;
	const struct span whole = span_first(d.whole, kept);
	const struct span fraction = span_first(d.fraction, kept - whole.len);
	const struct span dropped = whole.len < d.whole.len ? span_after(d.whole, whole.len)
	                                                    : span_after(d.fraction, fraction.len);

	if (!add_digits(whole, &sum) || !add_digits(fraction, &sum))
		return false;
	const size_t zeros = sum ? kept - whole.len - fraction.len : 0;
	const bool up = wanted >= 0 && dropped.len && dropped.ptr[0] >= '5';

	return zeros <= SAFE_DIGITS &&
	       !__builtin_mul_overflow(sum, number_powers_of_ten[zeros], &sum) &&
	       !__builtin_add_overflow(sum, (unsigned)up, &sum) &&
	       apply_sign(sum, d.negative, value);
}

bool number_parse_real(struct span text, double *value)
{
	struct decimal d;
	uint64_t sum = 0;
	char copy[LONGEST_REAL];

	if (!split_decimal(text, &d) || text.len >= sizeof copy)
		return false;
	/* Both sides of this division are exact, so it rounds as strtod does. */
	if (d.exponent == 0 && d.whole.len + d.fraction.len <= DBL_DIG &&
	    add_digits(d.whole, &sum) && add_digits(d.fraction, &sum)) {
		const double magnitude = (double)sum / (double)number_powers_of_ten[d.fraction.len];

		*value = d.negative ? -magnitude : magnitude;
		return true;
	}
	memcpy(copy, text.ptr, text.len);
	copy[text.len] = '\0';
	*value = strtod(copy, NULL);
	return isfinite(*value);
}

bool number_is_json(struct span text)
{
	span_take(&text, "-");
	const struct span whole = span_take_while(&text, is_digit);

	if (whole.len == 0 || (whole.len > 1 && whole.ptr[0] == '0'))
		return false;
	if (span_take(&text, ".") && span_take_while(&text, is_digit).len == 0)
		return false;
	if (span_take(&text, "e") || span_take(&text, "E")) {
		take_sign(&text);
		if (span_take_while(&text, is_digit).len == 0)
			return false;
	}
	return text.len == 0;
}

/* The last `count` digits, 1 to 8, of a value below 10^8. */
static inline char *print_padded(char *to, uint64_t value, unsigned count)
{
	const uint64_t text =
		(number_eight_digits((uint32_t)value) | 0x3030303030303030) >> (8 - count) * 8;

	memcpy(to, &text, sizeof text);
	return to + count;
}

char *number_print_long(char *to, uint64_t value)
{
	return print_padded(number_print_uint(to, value / 100000000), value % 100000000, 8);
}

char *number_print_fixed(char *to, int64_t units, unsigned decimals)
{
	const uint64_t magnitude = units < 0 ? -(uint64_t)units : (uint64_t)units;
	/* Nanoseconds are the usual case, and dividing by a constant is a multiplication. */
	const uint64_t whole =
		decimals == 9 ? magnitude / 1000000000 : magnitude / number_powers_of_ten[decimals];
	const uint64_t fraction = magnitude - whole * number_powers_of_ten[decimals];

	*to = '-';
	to = number_print_uint(to + (units < 0), whole);
	if (decimals == 0)
		return to;
	*to++ = '.';
	if (decimals <= 8)
		return print_padded(to, fraction, decimals);
	if (decimals > 16)
		to = print_padded(to, fraction / 10000000000000000, decimals - 16);
	to = print_padded(to, fraction / 100000000 % 100000000, MIN(decimals - 8, 8));
	return print_padded(to, fraction % 100000000, 8);
}

/* Eight hexadecimal digits, the first in the lowest byte. */
static inline uint64_t eight_hex_digits(uint32_t value)
{
	uint64_t spread = value;

	spread = (spread | spread << 16) & 0x0000ffff0000ffff;
	spread = (spread | spread << 8) & 0x00ff00ff00ff00ff;
	spread = __builtin_bswap64((spread | spread << 4) & 0x0f0f0f0f0f0f0f0f);
	const uint64_t letters = (spread + 0x0606060606060606) >> 4 & 0x0101010101010101;

	return spread + 0x3030303030303030 + letters * ('a' - '0' - 10);
}

char *number_print_hex(char *to, uint64_t value)
{
	const unsigned zeros = (unsigned)__builtin_clzll(value | 1) / 4;
	const uint64_t aligned = value << zeros * 4;
	const uint64_t text[2] = {eight_hex_digits((uint32_t)(aligned >> 32)),
	                          eight_hex_digits((uint32_t)aligned)};

	memcpy(to, text, sizeof text);
	return to + 16 - zeros;
}

char *number_print_real(char *to, double value)
{
	/* Most measured values have few decimals, and those need no printf. */
	for (unsigned decimals = 0; decimals <= SHORT_DECIMALS; decimals++) {
		const double scale = (double)number_powers_of_ten[decimals];

		if (fabs(value) * scale >= 0x1p53)
			break;
		const int64_t units = (int64_t)(value * scale + copysign(0.5, value));

		if ((double)units / scale == value)
			return number_print_fixed(to, units, decimals);
	}
	for (int digits = DBL_DIG;; digits++) {
		const int length = snprintf(to, NUMBER_ROOM, "%.*g", digits, value);

		if (digits == DBL_DECIMAL_DIG || strtod(to, NULL) == value)
			return to + length;
	}
}
