#include "power/rows.h"

static const struct column columns[] = {
	COLUMN_ACTOR,
	COLUMN_SOURCE,
	{"first_ts", COLUMN_NUMBER, COLUMN_DETAIL, "where the window starts"},
	{"last_ts", COLUMN_NUMBER, COLUMN_DETAIL, "where it ends"},
	{"window_ns", COLUMN_INTEGER, COLUMN_DETAIL, "its length"},
	{"unknown_ns", COLUMN_INTEGER, COLUMN_DETAIL, "the part of it with no known frequency"},
	{"mean_khz", COLUMN_NUMBER, COLUMN_PLAIN, "the mean over the time when it is known"},
	{"std_khz", COLUMN_NUMBER, COLUMN_DETAIL, "the standard deviation over that time"},
	{"active_mean_khz", COLUMN_NUMBER, COLUMN_DETAIL, "the mean over the active part of it"},
	{"samples", COLUMN_INTEGER, COLUMN_PLAIN, "events in the window that gave a frequency"},
	{"sample_mean_khz", COLUMN_NUMBER, COLUMN_DETAIL, "their mean"},
	{"sample_std_khz", COLUMN_NUMBER, COLUMN_DETAIL, "their standard deviation, by n - 1"},
	{"min_khz", COLUMN_NUMBER, COLUMN_PLAIN, "the lowest frequency"},
	{"max_khz", COLUMN_NUMBER, COLUMN_PLAIN, "the highest"},
	{"transitions", COLUMN_INTEGER, COLUMN_PLAIN,
         "changes from one known frequency to another"},
	{"active_ns", COLUMN_INTEGER, COLUMN_DETAIL, "time when the actor is known to be active"},
	{"active_pct", COLUMN_NUMBER, COLUMN_PLAIN, "that time as a share of the window"},
	{"capped_ns", COLUMN_INTEGER, COLUMN_DETAIL,
         "time under a thermal cap: a cooling state above 0"},
	{"capped_pct", COLUMN_NUMBER, COLUMN_PLAIN, "that time as a share of the window"},
	{"limited_ns", COLUMN_INTEGER, COLUMN_DETAIL,
         "time when the policy's limit was below its highest in the window, for any reason"},
};

static const struct chart capped_chart = {
	.kind = CHART_STACKED,
	.title = "Time under a thermal cap",
	.x = {.key = "actor,source"},
	.y = {.label = "Share of the window", .unit = UNIT_PERCENT},
	.values = {{"capped_pct"}},
};

static const struct chart chart = {
	.kind = CHART_STACKED,
	.title = "Mean frequency",
	.x = {.key = "actor,source"},
	.y = {.label = "Mean over time", .unit = UNIT_KHZ},
	.values = {{"mean_khz"}},
	.next = &capped_chart,
};

/* In kHz; NAN where there is too little to tell. */
struct spread {
	double weight, mean, squares; /* of the distances from the mean */
};

static double by_time(const struct tally *tally)
{
	return (double)tally->spent.time;
}

static double by_active_time(const struct tally *tally)
{
	return (double)tally->spent.active;
}

static double by_samples(const struct tally *tally)
{
	return (double)tally->samples;
}

static struct spread spread_of(const struct track *track, double (*weigh)(const struct tally *))
{
	struct spread spread = {0};
	double sum = 0;

	for (size_t i = 0; i < track->tally_count; i++) {
		spread.weight += weigh(&track->tallies[i]);
		sum += weigh(&track->tallies[i]) * (double)track->tallies[i].value / 1000;
	}
	if (spread.weight == 0)
		return (struct spread){0, NAN, NAN};
	spread.mean = sum / spread.weight;
	for (size_t i = 0; i < track->tally_count; i++) {
		const double distance = (double)track->tallies[i].value / 1000 - spread.mean;

		spread.squares += weigh(&track->tallies[i]) * distance * distance;
	}
	return spread;
}

static struct value khz(double value)
{
	return value_rounded(value, 3);
}

static struct value deviation(double squares, double weight)
{
	return weight > 0 ? khz(sqrt(squares / weight)) : value_null();
}

static int64_t highest(const struct track *track)
{
	return track && track->tally_count ? track->tallies[track->tally_count - 1].value : UNKNOWN;
}

/* The time at values from `low` up to, but not at, `high`. */
static int64_t time_between(const struct track *track, int64_t low, int64_t high)
{
	int64_t time = 0;

	for (size_t i = 0; track && i < track->tally_count; i++)
		if (track->tallies[i].value >= low && track->tallies[i].value < high)
			time += track->tallies[i].spent.time;
	return time;
}

static void put_caps(struct record *record, const struct window *window, const struct actor *actor)
{
	const struct track *cooling = actor->tracks[SOURCE_COOLING];
	const struct track *limit = actor->tracks[SOURCE_LIMIT];
	const int64_t capped = time_between(cooling, 1, INT64_MAX);
	const int64_t limited = time_between(limit, 0, highest(limit));
	const bool cooled = highest(cooling) != UNKNOWN;

	record_put(record, "capped_ns", value_if(cooled, window_ns(window, capped)));
	record_put(record, "capped_pct", value_if(cooled, window_pct(window, capped)));
	record_put(record, "limited_ns",
	           value_if(highest(limit) != UNKNOWN, window_ns(window, limited)));
}

static void put_track(const struct model *model, const struct track *track)
{
	const struct window *window = &model->window;
	const struct spread timed = spread_of(track, by_time),
			    sampled = spread_of(track, by_samples);
	struct record *record = rows_track_record(model, track);

	record_put(record, "first_ts", window_ts(window, window->first));
	record_put(record, "last_ts", window_ts(window, window->last));
	record_put(record, "window_ns", window_ns(window, window->length));
	record_put(record, "unknown_ns", window_ns(window, track->unknown.time));
	record_put(record, "mean_khz", khz(timed.mean));
	record_put(record, "std_khz", deviation(timed.squares, timed.weight));
	record_put(record, "active_mean_khz", khz(spread_of(track, by_active_time).mean));
	record_put(record, "samples", value_uint((uint64_t)sampled.weight));
	record_put(record, "sample_mean_khz", khz(sampled.mean));
	record_put(record, "sample_std_khz", deviation(sampled.squares, sampled.weight - 1));
	record_put(record, "min_khz",
	           rows_thousands(track->tally_count ? track->tallies[0].value : UNKNOWN));
	record_put(record, "max_khz", rows_thousands(highest(track)));
	record_put(record, "transitions", value_uint(track->transitions));
	rows_put_active(model, record, track->actor, track->actor->meter.active);
	put_caps(record, window, track->actor);
	rows_put(model, record);
}

static void put_totals(const struct model *model)
{
	rows_each_track(model, put_track);
}

const struct power_report summary_report = {
	.report = {"summary", "means, extremes, transitions and time under a thermal cap",
                   COLUMNS(columns), &chart, .open = true},
	.needs = SAMPLES_FREQUENCY,
	.uses = SAMPLES_ACTIVITY | SAMPLES_CAP,
	.totals = put_totals,
};
