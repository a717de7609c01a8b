#include "power/remarks.h"

#include <inttypes.h>

#include "base/message.h"
#include "record/json_write.h"

enum {
	/* A CPU that is elsewhere for more of the window than this has a policy of its own. */
	STRAY_PCT = 10
};

struct time_text {
	char text[NUMBER_ROOM + 1];
};

static struct time_text length_text(const struct window *window, int64_t length)
{
	struct time_text out;

	*value_print(out.text, window_seconds(window, length)) = '\0';
	return out;
}

static struct time_text time_text(const struct window *window, int64_t time)
{
	return length_text(window, time - window->origin);
}

static const char *unit_of(const struct window *window)
{
	return window->clock == EVENT_TICKS ? "ticks" : "s";
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void note_window(const struct tagged_trace *trace)
{
	const struct window *window = &trace->model.window;
	struct fields tags = record_fields(&trace->tags);
	const struct field *tag;
	struct buf note = {0}, scratch = {0};

	buf_add_string(&note, "Window");
	while ((tag = fields_next(&tags))) {
		const struct span value = json_cell_text(tag, &scratch);

		buf_printf(&note, " %.*s=%.*s", SPAN_ARG(tag->key), SPAN_ARG(value));
	}
	buf_printf(&note, ": %s %s, from %s to %s", length_text(window, window->length).text,
	           unit_of(window), time_text(window, window->first).text,
	           time_text(window, window->last).text);
	if (window->by_markers)
		buf_printf(&note, ", in %" PRIu64 " region%s between markers", window->regions,
		           plural(window->regions));
	sink_note(trace->rows->sink, "%s", buf_string(&note));
	buf_free(&note);
	buf_free(&scratch);
}

/* How much longer the CPU was at its frequencies than the group was at the same ones. */
static int64_t time_astray(const struct ledger *ledger, const struct track *cpu,
                           const struct track *group)
{
	struct tallies own = ledger_read(ledger, cpu), shared = ledger_read(ledger, group);
	struct tally mine, ours = {UNKNOWN};
	int64_t astray = -group->unknown.time;

	while (tallies_next(&own, &mine)) {
		while (ours.value < mine.value && tallies_next(&shared, &ours))
			continue;
		astray +=
			MAX(mine.spent.time - (ours.value == mine.value ? ours.spent.time : 0), 0);
	}
	while (tallies_next(&shared, &ours))
		continue;
	return astray;
}

static void check_group(const struct model *model, const struct group_option *given,
                        const struct actor *group)
{
	const struct track *track = group->tracks[SOURCE_CPUFREQ];
	const struct actor *stray = NULL;
	bool heard = group->kinds;

	for (size_t id = 0; id < model->roster.cpus.count && !stray; id++) {
		const struct actor *cpu = model->roster.cpus.items[id];

		if (!id_set_has(&given->cpus, (int64_t)id))
			continue;
		heard |= cpu->kinds != 0;
		if (group->leader && track &&
		    time_astray(&model->ledger, cpu->tracks[SOURCE_CPUFREQ], track) >
		            model->window.length / (100 / STRAY_PCT))
			stray = cpu;
	}
	if (stray)
		message_warn(NOWHERE,
		             "group '%s' takes the frequency of %s, but %s ran at others; "
		             "check --group, or see each CPU with --per-cpu",
		             group->name.ptr, group->leader->name.ptr, stray->name.ptr);
	if (!heard && (model->kinds & (SAMPLES_ACTIVITY | SAMPLES_CPUFREQ | SAMPLES_MASK)))
		message_warn(NOWHERE,
		             "--group: no event is about the CPUs of '%s'; "
		             "run without --group to see the trace's own",
		             group->name.ptr);
}

/* Without this, CPUs that were held back would look as if they had not been. */
static void check_cooler(const struct model *model, const struct actor *cooler)
{
	const struct track *states = cooler->tracks[SOURCE_COOLING];

	if (cooler->kind == ACTOR_COOLER && span_starts(cooler->name, "thermal-cpufreq-") &&
	    states && states->highest > 0 && !(model->kinds & SAMPLE_BIT(SAMPLE_MASK_OUT)))
		message_warn(NOWHERE, "%s held CPUs back, but does not say which; see -r cooling",
		             cooler->name.ptr);
}

static void check_top(const struct model *model, const struct top_option *top)
{
	for (size_t i = 0; i < model->roster.actors.count; i++) {
		const struct actor *actor = model->roster.actors.items[i];

		if (!span_equal(actor->name, top->actor) || !(actor->kinds & SAMPLES_LOAD))
			continue;
		if (actor->top_hz > top->hz)
			message_warn(NOWHERE,
			             "--max-freq: '%s' reached %" PRId64 " kHz, which is more",
			             actor->name.ptr, actor->top_hz / 1000);
		return;
	}
	message_warn(NOWHERE, "--max-freq: no actor called '%.*s' has a load; check its spelling",
	             SPAN_ARG(top->actor));
}

static void warn_of_doubts(const struct model *model, const struct power_report *report)
{
	const struct window *window = &model->window;

	if (model->options->markers && !window->by_markers)
		message_warn(NOWHERE, "--markers: there is no TRACE_MARKER_START, so the window is "
		                      "the whole trace");
	if (model->gaps)
		message_warn(NOWHERE,
		             "events were lost in %" PRIu64 " gap%s%s; record with a larger buffer",
		             model->gaps, plural(model->gaps),
		             report->observer.sample
		                     ? ""
		                     : ", and as one CPU may log another's changes, each leaves "
		                       "every state unknown until its next event");
	if (model->backward && !report->observer.sample)
		message_warn(NOWHERE,
		             "time goes back at %" PRIu64 " event%s, first to %s, and those add no "
		             "time; to keep traces apart, use --per-file, or a --tag in tc-parse",
		             model->backward, plural(model->backward),
		             time_text(window, model->first_backward).text);
	if (model->foreign)
		message_pass_by(NOWHERE,
		                "passed by %" PRIu64 " event%s on another clock than the first "
		                "event's; record with one clock",
		                model->foreign, plural(model->foreign));
	if (window->clock == EVENT_TICKS && report->totals)
		message_warn(NOWHERE, "the trace's clock counts ticks of unknown length, so times "
		                      "are null and shares are of ticks");
}

void remark_on_trace(const struct tagged_trace *trace, const struct power_report *report)
{
	const struct model *model = &trace->model;
	const struct power_options *options = model->options;

	if (model->window.first == UNKNOWN)
		return;
	note_window(trace);
	warn_of_doubts(model, report);
	for (size_t i = 0; i < options->groups.count; i++)
		check_group(model, &options->groups.items[i], model->roster.actors.items[i]);
	for (size_t i = 0; i < options->tops.count; i++)
		check_top(model, &options->tops.items[i]);
	for (size_t i = 0; (report->uses & SAMPLES_CAP) && i < model->roster.actors.count; i++)
		check_cooler(model, model->roster.actors.items[i]);
}

static const char *why_no_frequency(const struct power_options *options, uint32_t seen)
{
	if (options->clocks && (seen & SAMPLES_CLOCK))
		return "no frequency events, and no clock matches --clock; list them all with "
		       "--clock .";
	if (seen & SAMPLES_CLOCK)
		return "no frequency events but those of clocks; choose clocks with --clock REGEX, "
		       "or enable power:cpu_frequency (trace-cmd record -e cpu_frequency)";
	return "no frequency events; enable power:cpu_frequency (trace-cmd record -e cpu_frequency "
	       "-e cpu_idle). It is logged only on a change, so there is none under a fixed "
	       "governor, or where the CPU scales itself, as most recent Intel parts do";
}

static const char *why_no_events(const struct power_report *report,
                                 const struct power_options *options, uint32_t seen)
{
	const uint32_t unused = SAMPLES_CLOCK | SAMPLE_BIT(SAMPLE_READING) |
	                        SAMPLE_BIT(SAMPLE_PSTATE) |
	                        SAMPLE_BIT(options->by_switch ? SAMPLE_IDLE : SAMPLE_SWITCH);

	if (seen & report->needs & ~unused)
		return "none of the events for this report has a time and usable fields; "
		       "records from tc-parse need their ts, event and fields";
	if (report->needs == SAMPLES_FREQUENCY)
		return why_no_frequency(options, seen);
	if (report->needs == SAMPLES_LOAD)
		return "no load events; enable thermal:thermal_power_cpu_get_power, "
		       "thermal:thermal_power_devfreq_get_power or devfreq:devfreq_monitor. "
		       "The first two need the power_allocator governor, and current kernels log "
		       "no "
		       "CPU load";
	if (report->needs == SAMPLE_BIT(SAMPLE_COOLING))
		return "no cooling events; enable thermal:cdev_update (trace-cmd record -e "
		       "cdev_update)";
	if (report->needs != SAMPLES_ACTIVITY)
		return "no temperature events; enable thermal:thermal_temperature "
		       "(trace-cmd record -e thermal_temperature)";
	if (options->by_switch)
		return "no sched_switch events; enable sched:sched_switch "
		       "(trace-cmd record -e sched_switch)";
	if (seen & SAMPLE_BIT(SAMPLE_SWITCH))
		return "no cpu_idle events; enable power:cpu_idle (trace-cmd record -e cpu_idle), "
		       "or use --activity sched_switch";
	return "no cpu_idle events; enable power:cpu_idle (trace-cmd record -e cpu_idle)";
}

void remark_on_no_rows(const struct tagged_trace *trace, const struct power_report *report,
                       const struct power_options *options, uint32_t seen)
{
	if (!trace) {
		message_error(NOWHERE, "%s%s", seen ? "" : "the input has no events at all, so ",
		              why_no_events(report, options, seen));
		return;
	}
	const struct window *window = &trace->model.window;

	message_error(NOWHERE,
	              "nothing to report in the window; the trace runs from %s to %s %s, so check "
	              "--from, --to, --relative and --markers",
	              time_text(window, window->earliest).text,
	              time_text(window, window->latest).text, unit_of(window));
}
