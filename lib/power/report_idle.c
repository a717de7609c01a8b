#include "power/rows.h"

static const struct column columns[] = {
	{"actor", COLUMN_STRING, COLUMN_PLAIN, "a CPU, or a group of CPUs"},
	{"state", COLUMN_INTEGER, COLUMN_PLAIN,
         "the idle state, from 0; -1 is running; null for the time when it is unknown"},
	{"entries", COLUMN_INTEGER, COLUMN_PLAIN, "how often it was entered in the window"},
	{"time_ns", COLUMN_INTEGER, COLUMN_PLAIN, "time in it"},
	COLUMN_PCT,
};

static const char *name_state(double state)
{
	return state < 0 ? "running" : NULL;
}

static const struct chart chart = {
	.kind = CHART_HISTOGRAM,
	.title = "Time in each idle state",
	.panel = "actor",
	.x = {.key = "state", .label = "Idle state", .name = name_state},
	.y = {.label = "Share of the window", .unit = UNIT_PERCENT},
	.values = {{"pct"}},
};

static void put_stay(const struct model *model, const struct actor *actor, struct value state,
                     struct stay stay)
{
	if (stay.time == 0 && stay.entries == 0)
		return;
	struct record *record = rows_record(model);

	record_put(record, "actor", value_text(actor->name));
	record_put(record, "state", state);
	record_put(record, "entries", value_uint(stay.entries));
	rows_put_time(model, record, stay.time);
	rows_put(model, record);
}

static void put_totals(const struct model *model)
{
	for (size_t i = 0; i < model->roster.actors.count; i++) {
		const struct actor *actor = model->roster.actors.items[i];

		if (!actor->idle || !actor->idle->observed || actor->hidden)
			continue;
		const struct stay *stays = actor->idle->stays;

		put_stay(model, actor, value_null(), (struct stay){stays[DEPTH_UNKNOWN].time});
		put_stay(model, actor, value_int(SAMPLE_RUNNING), stays[DEPTH_RUNNING]);
		for (int state = 0; state < SAMPLE_IDLE_STATES; state++)
			put_stay(model, actor, value_int(state), stays[DEPTH_STATE_0 + state]);
	}
}

const struct power_report idle_report = {
	.report = {"idle", "time in each idle state, and running", COLUMNS(columns), &chart,
                   .open = true},
	.needs = SAMPLES_ACTIVITY,
	/* Frequencies too, so that where time goes back this agrees with the report freq. */
	.uses = SAMPLES_MASK | SAMPLES_CPUFREQ,
	.totals = put_totals,
};
