#include "power/bins.h"
#include "power/rows.h"

/* clang-format off */
#define COLUMNS_OF_TIME \
	{"samples", COLUMN_INTEGER, COLUMN_PLAIN, "events in the window that gave it"}, \
	{"time_ns", COLUMN_INTEGER, COLUMN_PLAIN, "time at it, idle or not"}, \
	COLUMN_PCT, \
	{"active_ns", COLUMN_INTEGER, COLUMN_DETAIL, "the part of it known to be active"}, \
	{"active_pct", COLUMN_NUMBER, COLUMN_PLAIN, "that part as a share of the window"}, \
	{"activity_unknown_ns", COLUMN_INTEGER, COLUMN_DETAIL, \
	 "the part of it that may have been active or idle"}
/* clang-format on */

static const struct column columns[] = {
	COLUMN_ACTOR,
	COLUMN_SOURCE,
	{"freq_khz", COLUMN_NUMBER, COLUMN_PLAIN,
         "the frequency; null for the time when it is unknown"},
	COLUMNS_OF_TIME,
};

static const struct column bin_columns[] = {
	COLUMN_ACTOR,
	COLUMN_SOURCE,
	{"freq_khz", COLUMN_NUMBER, COLUMN_PLAIN,
         "the bin's lower edge; null for the time when the frequency is unknown"},
	{"freq_to_khz", COLUMN_NUMBER, COLUMN_PLAIN, "its upper edge"},
	COLUMNS_OF_TIME,
};

static const struct chart chart = {
	.kind = CHART_HISTOGRAM,
	.title = "Time at each frequency",
	.panel = "actor,source",
	.x = {.key = "freq_khz", .label = "Frequency", .unit = UNIT_KHZ, .end_key = "freq_to_khz"},
	.y = {.label = "Share of the window", .unit = UNIT_PERCENT},
	.values = {{"pct", "total"}, {"active_pct", "active"}},
};

static void put_row(const struct model *model, const struct track *track, const struct bin *bin)
{
	const struct meter *spent = &bin->sum.spent;
	struct record *record = rows_track_record(model, track);

	record_put(record, "freq_khz", rows_thousands(bin->sum.value));
	if (model->options->bins)
		record_put(record, "freq_to_khz", rows_thousands(bin->upper));
	record_put(record, "samples", value_uint(bin->sum.samples));
	rows_put_time(model, record, spent->time);
	rows_put_active(model, record, track->actor, spent->active);
	record_put(record, "activity_unknown_ns", window_ns(&model->window, spent->doubt));
	rows_put(model, record);
}

static void put_track(const struct model *model, const struct track *track)
{
	struct bin bin = {.sum = {.value = UNKNOWN, .spent = track->unknown}, .upper = UNKNOWN};

	if (track->unknown.time)
		put_row(model, track, &bin);
	if (model->options->bins) {
		struct bins bins = bins_of(&model->ledger, track, model->options->bins);

		while (bins_next(&bins, &bin))
			put_row(model, track, &bin);
	} else {
		struct tallies tallies = ledger_read(&model->ledger, track);

		while (tallies_next(&tallies, &bin.sum))
			put_row(model, track, &bin);
	}
}

static void put_totals(const struct model *model)
{
	rows_each_track(model, put_track);
}

static const struct power_report binned_report = {
	.report = {.columns = COLUMNS(bin_columns), .chart = &chart},
	.needs = SAMPLES_FREQUENCY,
	.uses = SAMPLES_ACTIVITY,
	.totals = put_totals,
};

const struct power_report freq_report = {
	.report = {"freq", "time, active time and samples at each frequency", COLUMNS(columns),
                   &chart, .open = true},
	.needs = SAMPLES_FREQUENCY,
	.uses = SAMPLES_ACTIVITY,
	.totals = put_totals,
	.binned = &binned_report,
};
