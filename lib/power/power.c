#include "power/power.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/message.h"
#include "power/backlog.h"
#include "power/remarks.h"
#include "power/sampler.h"

enum {
	SHORT_PAUSE_NS = 1000 * 1000 * 1000
};

struct power_run {
	struct trace_consumer consumer;
	const struct power_report *report;
	const struct power_options *options;
	uint32_t wanted, seen; /* kinds of sample */
	struct sampler *samplers[WORK_SLOTS];

	const char *input;
	size_t input_number; /* from 1 */
	uint64_t overwritten;
	struct last_events last_events;
	struct map tag_sets;
	struct buf tag_key;
	ARRAY(struct tagged_trace *) traces;
	struct tagged_trace *surveyed, *applied; /* those of the latest tags at each stage */

	struct backlog backlog;
	uint64_t held; /* without ticks and tags, whose number depends on where blocks end */
	bool whole, started;
	struct rows rows;
};

static void take_event(struct trace_consumer *consumer, size_t slot, struct event *event)
{
	struct power_run *run = CONTAINER_OF(consumer, struct power_run, consumer);

	if (UNLIKELY(!run->samplers[slot])) {
		run->samplers[slot] = NEW(struct sampler, 1);
		run->samplers[slot]->options = run->options;
		run->samplers[slot]->wanted = run->wanted;
	}
	sampler_add(run->samplers[slot], event);
}

static void apply(struct power_run *run, const struct sample *sample)
{
	if (sample->kind == SAMPLE_TAGS)
		run->applied = run->traces.items[sample->subject];
	else
		model_apply(&run->applied->model, sample);
}

/* Applies the backlog. From here on, samples are applied as they come. */
static void start(struct power_run *run)
{
	const struct sample *samples;
	size_t count;

	run->started = true;
	for (size_t i = 0; i < run->traces.count; i++)
		model_start(&run->traces.items[i]->model);
	while (!run->rows.stopped && (count = backlog_take(&run->backlog, &samples)))
		for (size_t i = 0; i < count; i++)
			apply(run, &samples[i]);
	backlog_free(&run->backlog);
}

static void add_trace(struct power_run *run, struct span tags)
{
	struct tagged_trace *trace = NEW(struct tagged_trace, 1);

	trace->rows = &run->rows;
	rows_set_tags(trace, run->options->per_file ? run->input : NULL, tags);
	model_init(&trace->model, run->options, &run->report->observer, run->report->totals);
	ARRAY_PUSH(run->traces, trace);
}

static bool survey_tags(struct power_run *run, struct sample *sample, struct span tags)
{
	run->tag_key.len = 0;
	buf_add(&run->tag_key, tags);
	buf_add_string(&run->tag_key, run->options->per_file ? run->input : "");
	const size_t number = map_add(&run->tag_sets, buf_span(&run->tag_key));

	if (number == POWER_MAX_TRACES) {
		run->rows.stopped = true;
		return message_error(
			IN_FILE(run->input),
			"the records have more than %d different sets of tags, each of "
			"which is a trace of its own; remove the keys that vary",
			POWER_MAX_TRACES);
	}
	if (number == run->traces.count) {
		add_trace(run, tags);
		/* A trace that follows another gets a survey of its own. */
		run->started = false;
		run->held = 0;
	}
	run->surveyed = run->traces.items[number];
	sample->subject = (uint32_t)number;
	return true;
}

static bool survey(struct power_run *run, struct sample *sample, struct span name)
{
	if (sample->kind == SAMPLE_TAGS)
		return survey_tags(run, sample, name);
	const enum survey_result result = model_survey(&run->surveyed->model, sample, name);

	if (result == SURVEY_BAD_MASK)
		message_skip(IN_FILE(run->input), "a thermal event's `cpus` is no mask of CPUs",
		             name, 1);
	return result == SURVEY_TAKEN;
}

static void hold(struct power_run *run, const struct sample *sample)
{
	run->rows.stopped |= !backlog_add(&run->backlog, sample);
	run->held += sample->kind > SAMPLE_TICK;
	if (run->held == POWER_SURVEY_SAMPLES && !run->whole)
		start(run);
}

static void pass_on(struct power_run *run, const struct sample *sample)
{
	if (run->started)
		apply(run, sample);
	else
		hold(run, sample);
}

/*
 * Files may be pieces of one recording. One that starts after a pause longer than all before it is
 * not, and no state may be carried across.
 */
static void follow_input(struct power_run *run, int64_t time)
{
	struct tagged_trace *trace = run->surveyed;

	if (trace->input == 0) {
		trace->earliest = trace->latest = time;
	} else if (trace->input != run->input_number &&
	           time - trace->latest > MAX(trace->latest - trace->earliest, SHORT_PAUSE_NS)) {
		message_warn(IN_FILE(run->input),
		             "this starts long after the input before it, and the "
		             "time between is unknown; to keep them apart, use --per-file");
		pass_on(run, &(struct sample){.kind = SAMPLE_GAP,
		                              .subject = POWER_MAX_CPUS,
		                              .value = UNKNOWN});
	}
	trace->input = run->input_number;
	trace->earliest = MIN(trace->earliest, time);
	trace->latest = MAX(trace->latest, time);
}

static void take_samples(struct power_run *run, struct sampler *sampler)
{
	sampler_finish(sampler, &run->last_events);
	run->seen |= sampler->seen | (sampler->samples.count ? SAMPLE_BIT(SAMPLE_TICK) : 0);
	if (sampler->bad_count)
		message_skip(IN_FILE(run->input), "an event lacks its time or a usable field",
		             buf_span(&sampler->first_bad), sampler->bad_count);
	for (size_t i = 0; i < sampler->samples.count && !run->rows.stopped; i++) {
		struct sample *sample = &sampler->samples.items[i];

		if (!survey(run, sample, sampler_name(sampler, sample)))
			continue;
		if (sample->kind == SAMPLE_TICK)
			follow_input(run, sample->time);
		pass_on(run, sample);
	}
	run->rows.stopped |= run->applied && run->applied->model.ledger.spool_failed;
	sampler_clear(sampler);
}

static bool commit(struct trace_consumer *consumer, size_t slot, bool paused)
{
	struct power_run *run = CONTAINER_OF(consumer, struct power_run, consumer);

	if (run->samplers[slot])
		take_samples(run, run->samplers[slot]);
	if (paused && !run->report->totals && !run->whole) {
		if (!run->started && run->held)
			start(run);
		run->rows.stopped |= !sink_flush(run->rows.sink);
	}
	return !run->rows.stopped;
}

static uint32_t kinds_wanted(const struct power_report *report, const struct power_options *options)
{
	const uint32_t unwanted = SAMPLE_BIT(options->by_switch ? SAMPLE_IDLE : SAMPLE_SWITCH) |
	                          (options->clocks ? 0 : SAMPLES_CLOCK);

	return (report->needs | report->uses) & ~unwanted;
}

struct power_run *power_run_new(const struct power_report *report,
                                const struct power_options *options, struct sink *sink)
{
	if (options->bins && !report->binned) {
		message_error(NOWHERE, "--bins is for the reports freq and temp");
		return NULL;
	}
	if (options->tops.count && report->needs != SAMPLES_LOAD) {
		message_error(NOWHERE, "--max-freq is for the report load; add -r load");
		return NULL;
	}
	struct power_run *run = NEW(struct power_run, 1);

	if (options->bins) {
		report = report->binned;
		sink_set_columns(sink, report->report.columns);
		sink_set_chart(sink, report->report.chart);
	}
	run->consumer = (struct trace_consumer){take_event, commit};
	run->report = report;
	run->options = options;
	run->wanted = kinds_wanted(report, options);
	run->whole = report->whole || options->markers;
	run->rows = (struct rows){sink, &report->report};
	return run;
}

bool power_run_read(struct power_run *run, struct source *source, unsigned threads)
{
	struct trace_info info;

	run->input = source->name;
	run->input_number++;
	if (run->options->per_file)
		run->last_events.times.count = 0;
	const bool going = trace_read(source, &run->consumer, threads, &info);

	run->overwritten += info.overwritten;
	return going;
}

static void report_traces(struct power_run *run)
{
	const struct tagged_trace *usable = NULL;

	for (size_t i = 0; i < run->traces.count && !run->rows.stopped; i++) {
		struct tagged_trace *trace = run->traces.items[i];
		struct model *model = &trace->model;

		if (!(model->kinds & run->report->needs))
			continue;
		usable = trace;
		model_end(model);
		if (model->ledger.spool_failed)
			return;
		remark_on_trace(trace, run->report);
		if (run->traces.count == 1)
			rows_set_period(trace);
		if (run->report->totals && model->window.first != UNKNOWN)
			run->report->totals(model);
	}
	if (run->rows.count && run->overwritten)
		message_warn(
			NOWHERE,
			"%" PRIu64 " events were overwritten, so some CPUs' changes are missing "
			"near the start; skip that with --from, or record with a larger buffer",
			run->overwritten);
	if (run->rows.count == 0 && !message_had_error())
		remark_on_no_rows(usable, run->report, run->options, run->seen);
}

void power_run_end(struct power_run *run)
{
	if (!run->started)
		start(run);
	report_traces(run);
	for (size_t i = 0; i < run->traces.count; i++) {
		model_free(&run->traces.items[i]->model);
		record_free(&run->traces.items[i]->tags);
		free(run->traces.items[i]);
	}
	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		if (run->samplers[slot])
			sampler_free(run->samplers[slot]);
		free(run->samplers[slot]);
	}
	free(run->traces.items);
	free(run->last_events.times.items);
	map_free(&run->tag_sets);
	buf_free(&run->tag_key);
	free(run);
}
