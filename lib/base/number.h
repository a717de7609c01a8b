/*
 * Exact numbers from and to text, without printf or the locale. A parser takes the whole span or
 * fails, and overflow is a failure. A printer needs NUMBER_ROOM bytes and returns the end of what
 * it wrote, with no NUL.
 */
#ifndef DIAGPIPE_BASE_NUMBER_H
#define DIAGPIPE_BASE_NUMBER_H

#include <stdint.h>

#include "base/mem.h"
#include "base/span.h"

enum {
	NUMBER_ROOM = 48,
	NUMBER_MAX_DECIMALS = 18,
};

extern const uint64_t number_powers_of_ten[20];

/* Decimal digits. Leading zeros never mean octal. */
bool number_parse_uint(struct span text, uint64_t *value);
/* The same after an optional sign. */
bool number_parse_int(struct span text, int64_t *value);
/* Hexadecimal digits, with or without 0x. */
bool number_parse_hex(struct span text, uint64_t *value);
/*
 * A decimal number times 10^decimals, never through a double: "1.5" at 3 decimals is 1500.
 * An exponent is allowed. Further decimals round half away from zero.
 */
bool number_parse_fixed(struct span text, unsigned decimals, int64_t *value);
/* A finite decimal number: no hexadecimal, "nan" or "inf". */
bool number_parse_real(struct span text, double *value);
/* Whether the text is a number as JSON spells them. */
bool number_is_json(struct span text);
/* The digit's value, or -1. */
int number_hex_digit(char c);

char *number_print_long(char *to, uint64_t value);
/* units / 10^decimals, with all its decimals. */
char *number_print_fixed(char *to, int64_t units, unsigned decimals);
/* Lower-case digits, without 0x. */
char *number_print_hex(char *to, uint64_t value);
/* A finite double, in few digits that read back as the same double. */
char *number_print_real(char *to, double value);

/* The eight decimal digits of a value below 10^8, as numbers 0 to 9, the first in the lowest byte.
 */
static inline uint64_t number_eight_digits(uint32_t value)
{
	const uint64_t halves = value / 10000 | (uint64_t)(value % 10000) << 32;
	const uint64_t hundreds = (halves * 10486 >> 20) & 0x0000007f0000007f;
	const uint64_t pairs = (halves - hundreds * 100) << 16 | hundreds;
	const uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;

	return (pairs - tens * 10) << 8 | tens;
}

static inline char *number_print_uint(char *to, uint64_t value)
{
	if (value < 10) {
		*to = (char)('0' + value);
		return to + 1;
	}
	if (UNLIKELY(value >= 100000000))
		return number_print_long(to, value);
	const uint64_t digits = number_eight_digits((uint32_t)value);
	const unsigned zeros = (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8;
	const uint64_t text = (digits | 0x3030303030303030) >> zeros * 8;

	memcpy(to, &text, sizeof text);
	return to + 8 - zeros;
}

static inline char *number_print_int(char *to, int64_t value)
{
	*to = '-';
	return number_print_uint(to + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

#endif
