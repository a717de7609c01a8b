/*
 * The description of a chart: which keys of a report's records to draw, and how. It is all that a
 * report needs for --format svg and html. The records are those that come out of --jq, in any
 * order; one that lacks a number to draw is passed by. Notes (sink_note) are printed under the
 * title. Leave out of an initialiser whatever does not apply.
 *
 *	static const struct chart freq_chart = {
 *		.kind = CHART_HISTOGRAM,
 *		.title = "Time at each frequency",
 *		.panel = "actor,source",
 *		.x = {.key = "freq_khz", .label = "Frequency", .unit = UNIT_KHZ},
 *		.y = {.label = "Time", .unit = UNIT_NS},
 *		.values = {{"time_ns", "total"}, {"active_ns", "active"}},
 *	};
 *	static const struct chart series_chart = {
 *		.kind = CHART_STEPS,
 *		.title = "Frequency over time",
 *		.panel = "actor",
 *		.series = "source",
 *		.x = {.key = "ts", .label = "Time", .unit = UNIT_S},
 *		.y = {.label = "Frequency", .unit = UNIT_KHZ},
 *		.values = {{"freq_khz"}},
 *	};
 *	static const struct chart ops_chart = {
 *		.kind = CHART_RANKED,
 *		.title = "Where the time goes",
 *		.x = {.key = "type,core"},
 *		.y = {.label = "Total time", .unit = UNIT_US},
 *		.values = {{"total_us"}},
 *	};
 */
#ifndef DIAGPIPE_RECORD_CHART_H
#define DIAGPIPE_RECORD_CHART_H

enum chart_kind {
	/*
	 * Upright bars, one for each number in x, ascending, and one called "unknown" for null.
	 * Records with the same x add up. Each further value is a part of the one before it, and is
	 * drawn inside it. Hundreds of different x are merged into ranges. Tables use the same
	 * words for x, and scale their bars to the largest.
	 */
	CHART_HISTOGRAM,
	/*
	 * Lines over x, a time: each value holds until its series' next record, or to the last x of
	 * the chart (see sink_set_period). A null value is a break. There is a line for each series
	 * and value. One with more samples than pixels is drawn as its range and its mean.
	 */
	CHART_STEPS,
	/*
	 * Level bars, named by x, largest first; the rest are counted in a last line. Records with
	 * the same name add up. With no value, it is the records that are counted.
	 */
	CHART_RANKED,
	/* Level bars, named by x, in the order given, each made of the values end to end. */
	CHART_STACKED,
	/*
	 * Level bars either side of zero, one for each record, named by x, farthest from zero
	 * first. A second and a third value are the ends of an interval, drawn as a whisker.
	 */
	CHART_SIGNED,
};

/* What a key's numbers are in. An axis shows them in a multiple that reads well: kHz as MHz. */
enum chart_unit {
	UNIT_NONE,
	UNIT_PERCENT,
	UNIT_CELSIUS,
	UNIT_KHZ,
	UNIT_NS,
	UNIT_US,
	UNIT_S,
};

enum {
	CHART_MAX_VALUES = 6
};

/*
 * A list of keys has commas between them; `fields.pid` reaches inside. The name that it gives is
 * their values side by side, without the nulls; an object gives all its values. A number is shown
 * after its key: "rank,step" gives `rank 0 step 3`.
 */
struct chart {
	enum chart_kind kind;
	const char *title;
	const char *panel;  /* keys: there is a panel for each name that they give */
	const char *series; /* keys: a colour for each name; for steps, ranked and signed */
	/* Names, between commas, that take the first colours: blue, vermilion, green, orange. */
	const char *series_order;

	/* What is measured against, whichever way the bars lie. */
	struct chart_x {
		const char *key; /* one number for a histogram or steps; otherwise a list of keys */
		const char *label;
		enum chart_unit unit;
		/* For a histogram: a word for a number, or NULL to print it. */
		const char *(*name)(double x);
		/* For a histogram: where a record's range ends, if it has this key. */
		const char *end_key;
	} x;

	/* What is measured. */
	struct chart_y {
		const char *label;
		enum chart_unit unit;
	} y;
	struct chart_value {
		const char *key;
		const char *label; /* in the legend, if there are several */
	} values[CHART_MAX_VALUES];

	/* Another chart of the same records, drawn below. One with nothing to draw is left out. */
	const struct chart *next;
};

#endif
