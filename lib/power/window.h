/*
 * The time that is reported on: from the earliest to the latest event, or the regions between
 * markers, cut to --from and --to. Time is measured by position, a clock that runs only inside the
 * window. So state carries into the window, and nothing else needs to know where its edges are.
 */
#ifndef DIAGPIPE_POWER_WINDOW_H
#define DIAGPIPE_POWER_WINDOW_H

#include "power/options.h"
#include "power/sample.h"

struct window {
	enum event_clock clock; /* that of the first event; untimed until there is one */
	uint8_t decimals;
	int64_t origin; /* the time that is written as 0 */
	int64_t from, to;
	int64_t earliest, latest; /* of the events so far */

	bool by_markers; /* set it before the first position is asked for */
	bool open;       /* between markers, or there are none */
	int64_t opened;  /* when; without markers, the beginning of time */
	int64_t closed;  /* the length of the regions that have ended */

	/* These are whole after window_end. `first` is UNKNOWN if the window is empty. */
	int64_t first, last, length;
	uint64_t regions;
};

/* Takes the clock and the origin from the trace's first timed sample. */
void window_begin(struct window *window, const struct power_options *options,
                  const struct sample *first);
void window_use_markers(struct window *window);
/* A region starts or ends at the latest time. */
void window_open(struct window *window);
void window_close(struct window *window);
/* Returns the position of the window's end. */
int64_t window_end(struct window *window);
/* A stretch of time in seconds or ticks, with the trace's decimals, or more if it needs them. */
struct value window_seconds(const struct window *window, int64_t length);
/* The same in nanoseconds; null on a counter clock, whose ticks have no known length. */
struct value window_ns(const struct window *window, int64_t length);
/* The same as a share of the window. */
struct value window_pct(const struct window *window, int64_t length);

/* A time as the `ts` of a record. */
static inline struct value window_ts(const struct window *window, int64_t time)
{
	return window_seconds(window, time - window->origin);
}

static inline void window_stretch(struct window *window, int64_t time)
{
	window->earliest = MIN(window->earliest, time);
	window->latest = MAX(window->latest, time);
}

/* Where the part of the window that is open begins. */
static inline int64_t window_edge(const struct window *window)
{
	return MAX(window->from, window->opened);
}

static inline int64_t window_position(const struct window *window, int64_t time)
{
	const int64_t edge = window_edge(window), cut = MIN(time, window->to);

	return window->closed + (window->open && cut > edge ? cut - edge : 0);
}

/* Whether an event counts. It is its place in the trace that puts it between markers. */
static inline bool window_holds(const struct window *window, int64_t time)
{
	return window->open && time >= window->from && time <= window->to &&
	       window->opened <= window->to;
}

#endif
