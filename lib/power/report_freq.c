#include "power/bins.h"
#include "power/rows.h"

/* The last is for --bins alone. */
static const struct column columns[] = {
	COLUMN_ACTOR,
	COLUMN_SOURCE,
	{"freq_khz", COLUMN_NUMBER, COLUMN_PLAIN,
         "the frequency, or its bin's lower edge; null for the time when it is unknown"},
	{"samples", COLUMN_INTEGER, COLUMN_PLAIN, "events in the window that gave it"},
	{"time_ns", COLUMN_INTEGER, COLUMN_PLAIN, "time at it, idle or not"},
	{"pct", COLUMN_NUMBER, COLUMN_BAR, "that time as a share of the window"},
	{"active_ns", COLUMN_INTEGER, COLUMN_PLAIN, "the part of it that is known to be active"},
	{"active_pct", COLUMN_NUMBER, COLUMN_PLAIN, "that part as a share of the window"},
	{"activity_unknown_ns", COLUMN_INTEGER, COLUMN_DETAIL,
         "the part of it that may have been active or idle"},
	{"freq_to_khz", COLUMN_NUMBER, COLUMN_PLAIN, "the bin's upper edge"},
};

static const struct chart chart = {
	.kind = CHART_HISTOGRAM,
	.title = "Time at each frequency",
	.panel = "actor,source",
	.x = {.key = "freq_khz", .label = "Frequency", .unit = UNIT_KHZ},
	.y = {.label = "Share of the window", .unit = UNIT_PERCENT},
	.values = {{"pct", "total"}, {"active_pct", "active"}},
};

static void put_row(const struct model *model, const struct track *track, const struct bin *bin)
{
	const struct window *window = &model->window;
	const struct meter *spent = &bin->sum.spent;
	struct record *record = rows_track_record(model, track);

	record_put(record, "freq_khz", rows_thousands(bin->sum.value));
	record_put(record, "samples", value_uint(bin->sum.samples));
	record_put(record, "time_ns", window_ns(window, spent->time));
	record_put(record, "pct", window_pct(window, spent->time));
	rows_put_active(model, record, track->actor, spent->active);
	record_put(record, "activity_unknown_ns", window_ns(window, spent->doubt));
	if (model->options->bins)
		record_put(record, "freq_to_khz", rows_thousands(bin->upper));
	rows_put(model, record);
}

static void put_track(const struct model *model, const struct track *track)
{
	struct bins bins = bins_of(track, model->options->bins);
	struct bin bin = {.sum = {.value = UNKNOWN, .spent = track->unknown}, .upper = UNKNOWN};

	if (track->unknown.time)
		put_row(model, track, &bin);
	while (bins_next(&bins, &bin))
		put_row(model, track, &bin);
	for (size_t i = 0; !model->options->bins && i < track->tally_count; i++)
		put_row(model, track, &(struct bin){track->tallies[i]});
}

static void put_totals(const struct model *model)
{
	rows_each_track(model, put_track);
}

static const struct power_report binned_report = {
	.report = {.columns = COLUMNS(columns), .chart = &chart},
	.needs = SAMPLES_FREQUENCY,
	.uses = SAMPLES_ACTIVITY,
	.totals = put_totals,
};

const struct power_report freq_report = {
	.report = {"freq",
                   "time, active time and samples at each frequency",
                   {columns, COUNT_OF(columns) - 1},
                   &chart,
                   .open = true},
	.needs = SAMPLES_FREQUENCY,
	.uses = SAMPLES_ACTIVITY,
	.totals = put_totals,
	.binned = &binned_report,
};
