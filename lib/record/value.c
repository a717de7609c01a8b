#include "record/value.h"

struct value value_rounded(double real, unsigned decimals)
{
	const double scaled = real * (double)number_powers_of_ten[decimals];

	if (!(fabs(scaled) < 0x1p53))
		return value_real(real);
	return value_decimal(llround(scaled), decimals);
}

/* The number's digits, in `room` unless the value has them already. Empty for other types. */
static struct span digits_of(struct value value, char room[NUMBER_ROOM])
{
	if (value.type == VALUE_DIGITS)
		return value_span(value);
	return span_between(room, value_is_number(value) ? value_print(room, value) : room);
}

bool value_to_real(struct value value, double *real)
{
	char room[NUMBER_ROOM];

	if (value.type == VALUE_REAL)
		*real = value.real;
	else if (value.type == VALUE_INT)
		*real = (double)value.integer;
	else if (value.type == VALUE_FIXED && fabs((double)value.integer) < 0x1p53)
		*real = (double)value.integer / (double)number_powers_of_ten[value.decimals];
	else
		return number_parse_real(digits_of(value, room), real);
	return true;
}

bool value_to_fixed(struct value value, unsigned decimals, int64_t *units)
{
	char room[NUMBER_ROOM];

	if (value.type == VALUE_INT || (value.type == VALUE_FIXED && value.decimals <= decimals))
		return !__builtin_mul_overflow(
			value.integer, number_powers_of_ten[decimals - value.decimals], units);
	return number_parse_fixed(digits_of(value, room), decimals, units);
}

bool value_to_int(struct value value, int64_t *integer)
{
	double real;

	if (value.type == VALUE_INT || (value.type == VALUE_FIXED && value.decimals == 0)) {
		*integer = value.integer;
		return true;
	}
	if (value.type == VALUE_DIGITS && number_parse_int(value_span(value), integer))
		return true;
	return value_to_real(value, &real) && real == floor(real) &&
	       value_to_fixed(value, 0, integer);
}
