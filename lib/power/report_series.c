#include "power/rows.h"

static const struct column columns[] = {
	COLUMN_TS,
	COLUMN_ACTOR,
	COLUMN_SOURCE,
	{"freq_khz", COLUMN_NUMBER, COLUMN_PLAIN, "the frequency from then on; null after a gap"},
};

static const struct chart chart = {
	.kind = CHART_STEPS,
	.title = "Frequency over time",
	.panel = "actor",
	.series = "source",
	.series_order = "in,out,cpufreq",
	.x = {.key = "ts", .label = "Time", .unit = UNIT_S},
	.y = {.label = "Frequency", .unit = UNIT_KHZ},
	.values = {{"freq_khz"}},
};

static void put_change(const struct model *model, const struct track *track, int64_t time)
{
	struct record *record = rows_record(model);

	record_put(record, "ts", window_ts(&model->window, time));
	record_put(record, "actor", value_text(track->actor->name));
	record_put(record, "source", value_string(source_name(track->source)));
	record_put(record, "freq_khz", rows_thousands(track->value));
	rows_put(model, record);
}

const struct power_report series_report = {
	.report = {"series", "each change of frequency, actual and granted", COLUMNS(columns),
                   &chart, .open = true},
	.needs = SAMPLES_FREQUENCY,
	.observer.change = put_change,
};
