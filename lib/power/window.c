#include "power/window.h"

enum {
	PCT_DECIMALS = 4
};

/* A bound past any time that a sample can have becomes the nearest such time. */
static int64_t bound(const struct window *window, const char *text, int64_t otherwise)
{
	const unsigned decimals = window->clock == EVENT_TICKS ? 0 : EVENT_NS_DECIMALS;
	int64_t time;

	if (!text)
		return otherwise;
	if (!number_parse_fixed(span_of(text), decimals, &time) ||
	    __builtin_add_overflow(time, window->origin, &time))
		return *text == '-' ? -SAMPLE_MAX_TIME : SAMPLE_MAX_TIME;
	return MIN(MAX(time, -SAMPLE_MAX_TIME), SAMPLE_MAX_TIME);
}

void window_begin(struct window *window, const struct power_options *options,
                  const struct sample *first)
{
	*window = (struct window){
		.clock = first->clock,
		.decimals = MIN(first->decimals, EVENT_NS_DECIMALS),
		.origin = options->relative ? first->time : 0,
		.earliest = first->time,
		.latest = first->time,
		.open = true,
		.opened = -SAMPLE_MAX_TIME,
		.first = UNKNOWN,
	};
	window->from = bound(window, options->from, -SAMPLE_MAX_TIME);
	window->to = bound(window, options->to, SAMPLE_MAX_TIME);
}

void window_use_markers(struct window *window)
{
	window->by_markers = true;
	window->open = false;
}

void window_open(struct window *window)
{
	if (!window->open)
		window->opened = window->latest;
	window->open = true;
}

void window_close(struct window *window)
{
	const int64_t start = window->by_markers ? window->opened : window->earliest;
	const int64_t first = MAX(start, window->from), last = MIN(window->latest, window->to);

	if (window->open && first <= last) {
		if (window->regions++ == 0)
			window->first = first;
		window->last = last;
		window->length += last - first;
	}
	window->closed = window_position(window, window->latest);
	window->open = false;
}

int64_t window_end(struct window *window)
{
	window_close(window);
	return window->closed;
}

struct value window_seconds(const struct window *window, int64_t length)
{
	unsigned decimals = window->decimals;

	while (window->clock == EVENT_NANOSECONDS &&
	       length % (int64_t)number_powers_of_ten[EVENT_NS_DECIMALS - decimals])
		decimals++;
	return event_time_value(length, window->clock, decimals);
}

struct value window_ns(const struct window *window, int64_t length)
{
	return value_if(window->clock == EVENT_NANOSECONDS, value_int(length));
}

struct value window_pct(const struct window *window, int64_t length)
{
	if (window->length == 0)
		return value_null();
	return value_rounded(100.0 * (double)length / (double)window->length, PCT_DECIMALS);
}
