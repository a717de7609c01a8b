#include <stdlib.h>

#include "base/message.h"
#include "msprof/op_profile.h"
#include "record/chart.h"

static const struct column columns[] = {
	{"name", COLUMN_STRING, COLUMN_PLAIN, "the kernel's name"},
	{"device_id", COLUMN_INTEGER, COLUMN_DETAIL, "the NPU's number on its host"},
	{"block_id", COLUMN_INTEGER, COLUMN_PLAIN, "the block"},
	{"sub_block_id", COLUMN_STRING, COLUMN_PLAIN,
         "the core within it: cube0, vector0, vector1"},
	{"time_us", COLUMN_NUMBER, COLUMN_BAR, "how long the core worked"},
	{"cycles", COLUMN_INTEGER, COLUMN_DETAIL, "the same in cycles"},
	{"imbalance_pct", COLUMN_NUMBER, COLUMN_PLAIN,
         "how far that is above the mean of its kind of core"},
	{"slack_us", COLUMN_NUMBER, COLUMN_PLAIN, "how much longer the slowest of its kind worked"},
	{"bound", COLUMN_STRING, COLUMN_PLAIN, "its busiest pipe"},
	{"bound_ratio", COLUMN_NUMBER, COLUMN_PLAIN, "that pipe's ratio, 0 to 1"},
	{"metrics", COLUMN_OBJECT, COLUMN_DETAIL, "every counter, with its unit in its key"},
};

static const struct chart chart = {
	.kind = CHART_STACKED,
	.title = "Time on each core",
	.panel = "name",
	.x = {.key = "block_id,sub_block_id"},
	.y = {.label = "Time", .unit = UNIT_US},
	.values = {{"time_us", "working"}, {"slack_us", "until the slowest of its kind ends"}},
};

struct core_summary {
	enum core_kind kind;
	double time_us;
	struct core_usage usage;
};

struct kind_total {
	double count, sum_us, longest_us;
};

static struct core_summary summarise(const struct op_profile *profile, const struct op_core *core)
{
	struct core_summary summary = {
		.kind = span_starts(core->sub_block_id, "vector") ? CORE_VECTOR : CORE_CUBE};
	const struct span time_key =
		summary.kind == CORE_VECTOR ? SPAN("aiv_time_us") : SPAN("aicore_time_us");

	summary.time_us = op_core_reading(core, map_find(&profile->counters.keys, time_key));
	for (size_t i = 0; i < core->readings.count; i++)
		if (!isnan(core->readings.items[i]))
			core_usage_note(&summary.usage, profile->counters.counters.items[i].role,
			                core->readings.items[i]);
	return summary;
}

static bool put_core(struct sink *sink, const struct op_profile *profile,
                     const struct op_core *core, const struct kind_total *totals)
{
	const struct core_summary summary = summarise(profile, core);
	const struct kind_total *total = &totals[summary.kind];
	const double cycles = summary.usage.loads[summary.kind].cycles;
	struct task task = task_blank;
	struct record *record = sink_record(sink);

	task.duration_ns = 0;
	core_usage_apply(&summary.usage, (struct npu_chip){0}, 3, &task);
	record_put(record, "name", value_text_or_null(profile->task.name));
	record_put(record, "device_id", task_id_value(profile->task.device_id));
	record_put(record, "block_id", value_int(core->block_id));
	record_put(record, "sub_block_id", value_text_or_null(core->sub_block_id));
	record_put(record, "time_us", value_rounded(summary.time_us, 3));
	record_put(record, "cycles", value_if(cycles > 0, value_rounded(cycles, 0)));
	record_put(record, "imbalance_pct",
	           value_rounded(100 * (summary.time_us * total->count / total->sum_us - 1), 3));
	record_put(record, "slack_us", value_rounded(total->longest_us - summary.time_us, 3));
	record_put(record, "bound", task_get(&task, TASK_BOUND));
	record_put(record, "bound_ratio", task_get(&task, TASK_BOUND_RATIO));
	const size_t metrics = record_open(record, "metrics", VALUE_OBJECT);

	for (size_t i = 0; i < core->readings.count; i++) {
		const struct counter *counter = &profile->counters.counters.items[i];

		if (!isnan(core->readings.items[i]))
			record_add(record, counter->key,
			           counter_value(counter, core->readings.items[i]));
	}
	record_close(record, metrics);
	return sink_put(sink);
}

static bool put_cores(struct sink *sink, const struct op_profile *profile)
{
	struct kind_total totals[CORE_KINDS] = {0};

	for (size_t i = 0; i < profile->cores.count; i++) {
		const struct core_summary summary = summarise(profile, &profile->cores.items[i]);
		struct kind_total *total = &totals[summary.kind];

		if (isnan(summary.time_us))
			continue;
		total->count++;
		total->sum_us += summary.time_us;
		total->longest_us = MAX(total->longest_us, summary.time_us);
	}
	for (size_t i = 0; i < profile->cores.count; i++)
		if (!put_core(sink, profile, &profile->cores.items[i], totals))
			return false;
	return true;
}

static void read_profile(struct op_profile *profile, const struct profile_input *input)
{
	struct profile_file file;

	if (profile_file_open(&file, input)) {
		if (file.form == FORM_OP)
			op_profile_read(profile, input, &file);
		if (profile->cores.count == 0)
			message_error(IN_FILE(file.source ? file.source->name : input->path), "%s",
			              PLAN_NO_OP);
	}
	profile_file_close(&file);
}

static void make_report(const struct profile_query *query)
{
	struct profile_plan plan = {0};

	profile_plan_make(&plan, query, NEED_OP);
	struct op_profile *profiles = NEW(struct op_profile, plan.inputs.count + 1);
	bool going = true, any = false;

	for (size_t i = 0; i < plan.inputs.count; i++) {
		const struct map *keys = &profiles[i].counters.keys;

		read_profile(&profiles[i], &plan.inputs.items[i]);
		sink_spread(query->sink, "metrics", keys->keys.items, keys->keys.count);
	}
	for (size_t i = 0; i < plan.inputs.count; i++) {
		const bool allowed = profile_allows(&query->devices, profiles[i].task.device_id);

		going = going && (!allowed || put_cores(query->sink, &profiles[i]));
		any |= allowed;
		op_profile_free(&profiles[i]);
	}
	if (!any && !message_had_error())
		message_error(NOWHERE, "no kernel ran on a device that --device names");
	free(profiles);
	profile_plan_free(&plan);
}

const struct profile_report profile_cores = {
	{"cores", "how evenly the cores shared a kernel, from `msprof op`", COLUMNS(columns),
         &chart},
	make_report,
};
