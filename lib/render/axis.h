/* Round ticks, and numbers in a multiple of their unit that reads well. */
#ifndef DIAGPIPE_RENDER_AXIS_H
#define DIAGPIPE_RENDER_AXIS_H

#include <math.h>
#include <stdint.h>

#include "base/buf.h"
#include "record/chart.h"

/* What has been seen of some numbers. Start from RANGE_EMPTY. */
struct range {
	double low, high;
};

#define RANGE_EMPTY ((struct range){INFINITY, -INFINITY})

struct multiple {
	const char *symbol; /* "MHz"; empty for a plain number */
	double size;        /* in the key's unit: 1000 for MHz of a key in kHz */
};

/* All in the key's unit. */
struct axis {
	struct range range;
	double step;
	int64_t first; /* tick i is at (first + i) * step */
	int ticks;
	struct multiple multiple;
};

/* NAN changes nothing. */
static inline void range_add(struct range *range, double number)
{
	if (number < range->low)
		range->low = number;
	if (number > range->high)
		range->high = number;
}

struct multiple multiple_for(enum chart_unit unit, struct range range);
/* Adds `Frequency (MHz)`. The label may be NULL. */
void multiple_add_title(struct buf *out, const char *label, struct multiple multiple);
/* Adds a number alone, to about three digits, with its own multiple: `12.3 ms`. */
void quantity_add(struct buf *out, double number, enum chart_unit unit);

/* An axis over just the range, with at most about `steps` steps of 1, 2 or 5 times a power of ten.
 */
struct axis axis_over(struct range range, int steps, struct multiple multiple);
/* The same, widened to end at ticks. */
struct axis axis_around(struct range range, int steps, struct multiple multiple);
double axis_tick(const struct axis *axis, int tick);
void axis_add_label(struct buf *out, const struct axis *axis, int tick);
/* How far along an axis of this length a number is. */
int axis_place(const struct axis *axis, double number, int length);

#endif
