/*
 * One value of a record. Numbers keep every digit. Text is borrowed, may hold any bytes, and is
 * made valid UTF-8 by the writers.
 */
#ifndef DIAGPIPE_RECORD_VALUE_H
#define DIAGPIPE_RECORD_VALUE_H

#include <math.h>

#include "base/number.h"

enum __attribute__((packed)) value_type {
	VALUE_NULL,
	VALUE_BOOL,
	VALUE_INT,
	VALUE_UINT,
	VALUE_FIXED,  /* integer / 10^decimals */
	VALUE_REAL,   /* finite */
	VALUE_DIGITS, /* a number as JSON text */
	VALUE_TEXT,
	VALUE_ARRAY,
	VALUE_OBJECT,
};

struct value {
	enum value_type type;
	uint8_t decimals;
	bool has_plain_key; /* set by a record: the field's key needs no escape in any format */
	uint32_t len; /* bytes of text or digits; for an array or object, the fields inside it */
	union {
		bool flag;
		int64_t integer;
		uint64_t natural;
		double real;
		const char *ptr;
	};
};

static inline struct value value_null(void)
{
	return (struct value){.type = VALUE_NULL};
}

static inline struct value value_bool(bool flag)
{
	return (struct value){.type = VALUE_BOOL, .flag = flag};
}

static inline struct value value_int(int64_t integer)
{
	return (struct value){.type = VALUE_INT, .integer = integer};
}

static inline struct value value_uint(uint64_t natural)
{
	return (struct value){.type = VALUE_UINT, .natural = natural};
}

/* With all its decimals: value_fixed(1500, 3) is 1.500. */
static inline struct value value_fixed(int64_t units, unsigned decimals)
{
	return (struct value){.type = VALUE_FIXED, .decimals = (uint8_t)decimals, .integer = units};
}

/* Without the zeros at its end: value_decimal(1500, 3) is 1.5. */
static inline struct value value_decimal(int64_t units, unsigned decimals)
{
	for (; decimals && units % 10 == 0; decimals--)
		units /= 10;
	return value_fixed(units, decimals);
}

/* Null if it is not finite, so NAN can stand for unknown. */
static inline struct value value_real(double real)
{
	return isfinite(real) ? (struct value){.type = VALUE_REAL, .real = real} : value_null();
}

/* The same, to at most so many decimals. */
struct value value_rounded(double real, unsigned decimals);

/* The text must pass number_is_json. */
static inline struct value value_digits(struct span text)
{
	return (struct value){.type = VALUE_DIGITS, .len = (uint32_t)text.len, .ptr = text.ptr};
}

static inline struct value value_text(struct span text)
{
	return (struct value){.type = VALUE_TEXT, .len = (uint32_t)text.len, .ptr = text.ptr};
}

/* Null for NULL. */
static inline struct value value_string(const char *string)
{
	return string ? value_text(span_of(string)) : value_null();
}

static inline struct value value_text_or_null(struct span text)
{
	return text.len ? value_text(text) : value_null();
}

static inline struct value value_if(bool known, struct value value)
{
	return known ? value : value_null();
}

static inline bool value_is_number(struct value value)
{
	return value.type >= VALUE_INT && value.type <= VALUE_DIGITS;
}

static inline bool value_is_container(struct value value)
{
	return value.type >= VALUE_ARRAY;
}

/* The bytes of text or digits; for other types, an empty span with a NULL pointer. */
static inline struct span value_span(struct value value)
{
	return value.type == VALUE_TEXT || value.type == VALUE_DIGITS
	               ? (struct span){value.ptr, value.len}
	               : (struct span){0};
}

/* These are false for what is not a number, or does not fit. */
bool value_to_real(struct value value, double *real);
/* The number times 10^decimals, rounded. */
bool value_to_fixed(struct value value, unsigned decimals, int64_t *units);
/* Also false for a fraction. */
bool value_to_int(struct value value, int64_t *integer);

/* Prints null, a bool or a number other than digits as JSON does, in NUMBER_ROOM bytes. */
static inline char *value_print(char *to, struct value value)
{
	switch (value.type) {
	case VALUE_INT:
		return number_print_int(to, value.integer);
	case VALUE_UINT:
		return number_print_uint(to, value.natural);
	case VALUE_FIXED:
		return number_print_fixed(to, value.integer, value.decimals);
	case VALUE_REAL:
		return number_print_real(to, value.real);
	case VALUE_BOOL:
		return value.flag ? mempcpy(to, "true", 4) : mempcpy(to, "false", 5);
	default:
		return mempcpy(to, "null", 4);
	}
}

#endif
