#include "render/axis.h"

/* Absorbs the rounding of a quotient that should be whole. */
#define SLOP 1e-6
/* Past this, digits in a row are unreadable. */
#define MOST_PLAIN 1e15

enum {
	MOST_DECIMALS = 12
};

static double magnitude(struct range range)
{
	return range.low <= range.high ? fmax(fabs(range.low), fabs(range.high)) : 0;
}

static struct multiple time_multiple(double unit_ns, double largest)
{
	static const struct multiple times[] = {{"ns", 1}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
	const double largest_ns = (largest > 0 ? largest : 1) * unit_ns;
	size_t i = COUNT_OF(times) - 1;

	while (i && largest_ns < times[i].size)
		i--;
	return (struct multiple){times[i].symbol, times[i].size / unit_ns};
}

struct multiple multiple_for(enum chart_unit unit, struct range range)
{
	const double largest = magnitude(range);

	switch (unit) {
	case UNIT_PERCENT:
		return (struct multiple){"%", 1};
	case UNIT_CELSIUS:
		return (struct multiple){"°C", 1};
	case UNIT_KHZ:
		return largest >= 1e3 ? (struct multiple){"MHz", 1e3} : (struct multiple){"kHz", 1};
	case UNIT_NS:
		return time_multiple(1, largest);
	case UNIT_US:
		return time_multiple(1e3, largest);
	case UNIT_S:
		return time_multiple(1e9, largest);
	case UNIT_NONE:
		break;
	}
	if (largest < 1e5 || largest >= MOST_PLAIN)
		return (struct multiple){"", 1};
	return largest < 1e6 ? (struct multiple){"thousands", 1e3}
	                     : (struct multiple){"millions", 1e6};
}

void multiple_add_title(struct buf *out, const char *label, struct multiple multiple)
{
	if (label && *multiple.symbol)
		buf_printf(out, "%s (%s)", label, multiple.symbol);
	else
		buf_add_string(out, label ? label : multiple.symbol);
}

static void add_number(struct buf *out, double number, int decimals)
{
	if (fabs(number) >= MOST_PLAIN || decimals > MOST_DECIMALS)
		buf_printf(out, "%.6g", number);
	else
		buf_printf(out, "%.*f", MAX(decimals, 0), number);
}

void quantity_add(struct buf *out, double number, enum chart_unit unit)
{
	const struct multiple multiple =
		unit == UNIT_NONE ? (struct multiple){"", 1}
				  : multiple_for(unit, (struct range){number, number});
	const double shown = number / multiple.size;

	if (fabs(shown) >= 100)
		add_number(out, shown, 0);
	else
		buf_printf(out, "%.3g", shown);
	if (*multiple.symbol)
		buf_printf(out, "%s%s", unit == UNIT_PERCENT ? "" : " ", multiple.symbol);
}

static double round_step(double least)
{
	const double power = pow(10, floor(log10(least)));
	const double digit = least / power - SLOP;

	return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static struct axis with_ticks(struct axis axis)
{
	axis.first = (int64_t)ceil(axis.range.low / axis.step - SLOP);
	axis.ticks = (int)((int64_t)floor(axis.range.high / axis.step + SLOP) - axis.first) + 1;
	return axis;
}

struct axis axis_over(struct range range, int steps, struct multiple multiple)
{
	const double size = magnitude(range);

	/* One number, or some too close for a double to put ticks between, get room around them. */
	if (size < 1e-100)
		range = (struct range){0, multiple.size};
	else if (range.high - range.low < size * 1e-13)
		range = (struct range){range.low - size / 100, range.high + size / 100};
	return with_ticks((struct axis){
		.range = range,
		.step = round_step((range.high - range.low) / steps),
		.multiple = multiple,
	});
}

struct axis axis_around(struct range range, int steps, struct multiple multiple)
{
	struct axis axis = axis_over(range, steps, multiple);
	const double low = floor(axis.range.low / axis.step + SLOP);
	const double high = ceil(axis.range.high / axis.step - SLOP);

	axis.range = (struct range){low * axis.step, high * axis.step};
	axis.first = (int64_t)low;
	axis.ticks = (int)(high - low) + 1;
	return axis;
}

double axis_tick(const struct axis *axis, int tick)
{
	return (double)(axis->first + tick) * axis->step;
}

void axis_add_label(struct buf *out, const struct axis *axis, int tick)
{
	const double number = axis_tick(axis, tick) / axis->multiple.size;

	add_number(out, number,
	           number == 0 ? 0 : -(int)floor(log10(axis->step / axis->multiple.size) + SLOP));
}

int axis_place(const struct axis *axis, double number, int length)
{
	const double share = (number - axis->range.low) / (axis->range.high - axis->range.low);

	return (int)lround(fmax(0, fmin(1, share)) * length);
}
