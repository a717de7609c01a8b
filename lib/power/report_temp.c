#include "power/bins.h"
#include "power/rows.h"

static const struct column columns[] = {
	COLUMN_TS,
	{"zone", COLUMN_STRING, COLUMN_PLAIN, "the thermal zone"},
	{"temp_c", COLUMN_NUMBER, COLUMN_PLAIN, "its temperature in degrees Celsius"},
};

static const struct chart chart = {
	.kind = CHART_STEPS,
	.title = "Temperature over time",
	.panel = "zone",
	.x = {.key = "ts", .label = "Time", .unit = UNIT_S},
	.y = {.label = "Temperature", .unit = UNIT_CELSIUS},
	.values = {{"temp_c"}},
};

static const struct column bin_columns[] = {
	{"zone", COLUMN_STRING, COLUMN_PLAIN, "the thermal zone"},
	{"temp_c", COLUMN_NUMBER, COLUMN_PLAIN, "the bin's lower edge, in degrees Celsius"},
	{"temp_to_c", COLUMN_NUMBER, COLUMN_PLAIN, "its upper edge"},
	{"samples", COLUMN_INTEGER, COLUMN_PLAIN, "samples in the bin"},
	{"time_ns", COLUMN_INTEGER, COLUMN_PLAIN, "time from each of them to the zone's next"},
	COLUMN_PCT,
};

static const struct chart bin_chart = {
	.kind = CHART_HISTOGRAM,
	.title = "Time at each temperature",
	.panel = "zone",
	.x = {.key = "temp_c",
              .label = "Temperature",
              .unit = UNIT_CELSIUS,
              .end_key = "temp_to_c"},
	.y = {.label = "Share of the window", .unit = UNIT_PERCENT},
	.values = {{"pct"}},
};

static void put_sample(const struct model *model, const struct actor *zone,
                       const struct sample *sample)
{
	struct record *record = rows_record(model);

	record_put(record, "ts", window_ts(&model->window, sample->time));
	record_put(record, "zone", value_text(zone->name));
	record_put(record, "temp_c", rows_thousands(sample->value));
	rows_put(model, record);
}

static void put_zone(const struct model *model, const struct track *track)
{
	struct bins bins = bins_of(&model->ledger, track, model->options->bins);
	struct bin bin;

	while (bins_next(&bins, &bin)) {
		struct record *record = rows_record(model);

		record_put(record, "zone", value_text(track->actor->name));
		record_put(record, "temp_c", rows_thousands(bin.sum.value));
		record_put(record, "temp_to_c", rows_thousands(bin.upper));
		record_put(record, "samples", value_uint(bin.sum.samples));
		rows_put_time(model, record, bin.sum.spent.time);
		rows_put(model, record);
	}
}

static void put_bins(const struct model *model)
{
	for (size_t i = 0; i < model->roster.actors.count; i++)
		if (model->roster.actors.items[i]->tracks[SOURCE_TEMP])
			put_zone(model, model->roster.actors.items[i]->tracks[SOURCE_TEMP]);
}

static const struct power_report binned_report = {
	.report = {.columns = COLUMNS(bin_columns), .chart = &bin_chart},
	.needs = SAMPLE_BIT(SAMPLE_TEMP),
	.totals = put_bins,
};

const struct power_report temp_report = {
	.report = {"temp", "each sample of temperature, or with --bins a histogram",
                   COLUMNS(columns), &chart, .open = true},
	.needs = SAMPLE_BIT(SAMPLE_TEMP),
	.observer.sample = put_sample,
	.binned = &binned_report,
};
