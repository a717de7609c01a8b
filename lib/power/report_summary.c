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
	{"samples", COLUMN_INTEGER, COLUMN_DETAIL, "events in the window that gave a frequency"},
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
         "time when the policy's limit was below the highest seen, for any reason"},
	{"limited_pct", COLUMN_NUMBER, COLUMN_PLAIN, "that time as a share of the window"},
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

/* In kHz, by Welford's method. */
struct spread {
	double weight, mean, squares; /* of the distances from the mean */
};

static void spread_add(struct spread *spread, int64_t hz, double weight)
{
	const double khz = (double)hz / 1000, distance = khz - spread->mean;

	if (weight <= 0)
		return;
	spread->weight += weight;
	spread->mean += distance * (weight / spread->weight);
	spread->squares += weight * distance * (khz - spread->mean);
}

static struct value mean(struct spread spread)
{
	return value_if(spread.weight > 0, value_rounded(spread.mean, 3));
}

static struct value deviation(double squares, double weight)
{
	return weight > 0 ? value_rounded(sqrt(fmax(squares, 0) / weight), 3) : value_null();
}

/* Adds the time at values from `low` up to, but not at, `high`, or nulls if none is known. */
static void put_time_between(const struct model *model, struct record *record, const char *ns_key,
                             const char *pct_key, const struct track *track, int64_t low,
                             int64_t high)
{
	const bool known = track && track->highest != UNKNOWN;
	struct tallies tallies = ledger_read(&model->ledger, track);
	int64_t time = 0;

	for (struct tally tally; tallies_next(&tallies, &tally);)
		time += tally.value >= low && tally.value < high ? tally.spent.time : 0;
	record_put(record, ns_key, value_if(known, window_ns(&model->window, time)));
	record_put(record, pct_key, value_if(known, window_pct(&model->window, time)));
}

static void put_frequencies(const struct model *model, struct record *record,
                            const struct track *track)
{
	struct tallies tallies = ledger_read(&model->ledger, track);
	struct spread timed = {0}, active = {0}, sampled = {0};

	for (struct tally tally; tallies_next(&tallies, &tally);) {
		spread_add(&timed, tally.value, (double)tally.spent.time);
		spread_add(&active, tally.value, (double)tally.spent.active);
		spread_add(&sampled, tally.value, (double)tally.samples);
	}
	record_put(record, "mean_khz", mean(timed));
	record_put(record, "std_khz", deviation(timed.squares, timed.weight));
	record_put(record, "active_mean_khz", mean(active));
	record_put(record, "samples", value_uint((uint64_t)sampled.weight));
	record_put(record, "sample_mean_khz", mean(sampled));
	record_put(record, "sample_std_khz", deviation(sampled.squares, sampled.weight - 1));
	record_put(record, "min_khz", rows_thousands(track->lowest));
	record_put(record, "max_khz", rows_thousands(track->highest));
	record_put(record, "transitions", value_uint(track->transitions));
}

/* The trace may begin under a limit, or log only its fall, so the frequencies tell too. */
static int64_t unlimited_hz(const struct actor *actor)
{
	const struct track *limit = actor->tracks[SOURCE_LIMIT];
	const struct actor *cpu = actor->leader ? actor->leader : actor;

	/* A pstate driver's measured means can lie above the limit. */
	return MAX(limit ? limit->peak : 0, cpu->scaled ? cpu->tracks[SOURCE_CPUFREQ]->peak : 0);
}

static void put_track(const struct model *model, const struct track *track)
{
	const struct window *window = &model->window;
	const struct actor *actor = track->actor;
	struct record *record = rows_track_record(model, track);

	record_put(record, "first_ts", window_ts(window, window->first));
	record_put(record, "last_ts", window_ts(window, window->last));
	record_put(record, "window_ns", window_ns(window, window->length));
	record_put(record, "unknown_ns", window_ns(window, track->unknown.time));
	put_frequencies(model, record, track);
	rows_put_active(model, record, actor, actor->meter.active);
	put_time_between(model, record, "capped_ns", "capped_pct", actor->tracks[SOURCE_COOLING], 1,
	                 INT64_MAX);
	put_time_between(model, record, "limited_ns", "limited_pct", actor->tracks[SOURCE_LIMIT], 0,
	                 unlimited_hz(actor));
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
