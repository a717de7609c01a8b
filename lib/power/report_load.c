#include "power/rows.h"

static const struct column columns[] = {
	COLUMN_TS,
	COLUMN_ACTOR,
	{"load", COLUMN_INTEGER, COLUMN_PLAIN, "percent busy, summed over a group's CPUs"},
	{"normalized_load", COLUMN_NUMBER, COLUMN_BAR,
         "percent of what the actor could do at its highest frequency"},
	{"freq_khz", COLUMN_NUMBER, COLUMN_PLAIN, "the frequency at the sample"},
};

static const struct chart normalized_chart = {
	.kind = CHART_STEPS,
	.title = "Load, as a share of the capacity at the highest frequency",
	.panel = "actor",
	.x = {.key = "ts", .label = "Time", .unit = UNIT_S},
	.y = {.label = "Normalised load", .unit = UNIT_PERCENT},
	.values = {{"normalized_load"}},
};

static const struct chart chart = {
	.kind = CHART_STEPS,
	.title = "Load over time",
	.panel = "actor",
	.x = {.key = "ts", .label = "Time", .unit = UNIT_S},
	.y = {.label = "Load, summed over CPUs", .unit = UNIT_PERCENT},
	.values = {{"load"}},
	.next = &normalized_chart,
};

/* The last --max-freq for the actor, or else the highest frequency that came with a load. */
static int64_t top_hz(const struct power_options *options, const struct actor *actor)
{
	for (size_t i = options->tops.count; i-- > 0;)
		if (span_equal(options->tops.items[i].actor, actor->name))
			return options->tops.items[i].hz;
	return actor->top_hz;
}

static void put_sample(const struct model *model, const struct actor *actor,
                       const struct sample *sample)
{
	const double capacity = (double)top_hz(model->options, actor) * actor->cpu_count;
	const bool known = sample->detail != NO_DETAIL;
	const double normalized =
		known && capacity > 0 ? sample->detail * (double)sample->value / capacity : NAN;
	struct record *record = rows_record(model);

	record_put(record, "ts", window_ts(&model->window, sample->time));
	record_put(record, "actor", value_text(actor->name));
	record_put(record, "load", value_if(known, value_int(sample->detail)));
	record_put(record, "normalized_load", value_rounded(normalized, 4));
	record_put(record, "freq_khz", rows_thousands(sample->value));
	rows_put(model, record);
}

const struct power_report load_report = {
	.report = {"load", "each sample of load, also normalised by frequency", COLUMNS(columns),
                   &chart, .open = true},
	.needs = SAMPLES_LOAD,
	.whole = true,
	.observer.sample = put_sample,
};
