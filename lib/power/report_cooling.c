#include "power/rows.h"

static const struct column columns[] = {
	{"device", COLUMN_STRING, COLUMN_PLAIN, "the cooling device, by its type"},
	{"state", COLUMN_INTEGER, COLUMN_PLAIN,
         "its cooling state, where 0 holds nothing back; null for the time when it is unknown"},
	{"samples", COLUMN_INTEGER, COLUMN_PLAIN, "events in the window that gave it"},
	{"time_ns", COLUMN_INTEGER, COLUMN_PLAIN, "time in it"},
	COLUMN_PCT,
};

static const struct chart chart = {
	.kind = CHART_HISTOGRAM,
	.title = "Time in each cooling state",
	.panel = "device",
	.x = {.key = "state", .label = "Cooling state"},
	.y = {.label = "Share of the window", .unit = UNIT_PERCENT},
	.values = {{"pct"}},
};

static void put_state(const struct model *model, const struct actor *device,
                      const struct tally *tally)
{
	struct record *record = rows_record(model);

	record_put(record, "device", value_text(device->name));
	record_put(record, "state", value_if(tally->value != UNKNOWN, value_int(tally->value)));
	record_put(record, "samples", value_uint(tally->samples));
	rows_put_time(model, record, tally->spent.time);
	rows_put(model, record);
}

static void put_totals(const struct model *model)
{
	for (size_t i = 0; i < model->roster.actors.count; i++) {
		const struct actor *actor = model->roster.actors.items[i];
		const struct track *track = actor->tracks[SOURCE_COOLING];

		if (actor->kind != ACTOR_COOLER || !track)
			continue;
		struct tallies tallies = ledger_read(&model->ledger, track);
		struct tally tally = {UNKNOWN, .spent = track->unknown};

		if (track->unknown.time)
			put_state(model, actor, &tally);
		while (tallies_next(&tallies, &tally))
			put_state(model, actor, &tally);
	}
}

const struct power_report cooling_report = {
	.report = {"cooling", "time in each state of each cooling device", COLUMNS(columns), &chart,
                   .open = true},
	.needs = SAMPLE_BIT(SAMPLE_COOLING),
	.totals = put_totals,
};
