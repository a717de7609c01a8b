#include "power/model.h"

#include <stdlib.h>

/* When a sample takes effect. */
struct moment {
	int64_t time, position;
	bool inside; /* the window */
};

void model_init(struct model *model, const struct power_options *options,
                const struct model_observer *observer, bool totals)
{
	*model = (struct model){.options = options, .observer = observer, .totals = totals};
	model->window.first = UNKNOWN;
	roster_init(&model->roster, options);
}

static struct actor *actor_of(struct roster *roster, const struct sample *sample, struct span name)
{
	if (sample->kind < SAMPLE_MASK_IN)
		return roster_cpu(roster, sample->subject);
	if (sample->kind <= SAMPLE_MASK_OUT)
		return roster_mask(roster, name);
	if (sample->kind == SAMPLE_TEMP)
		return roster_zone(roster, name, sample->detail);
	if (sample->kind == SAMPLE_COOLING)
		return roster_cooler(roster, name);
	return roster_device(roster, name);
}

enum survey_result model_survey(struct model *model, struct sample *sample, struct span name)
{
	const uint32_t bit = SAMPLE_BIT(sample->kind);

	if (sample->kind == SAMPLE_GAP) {
		/* Before the first event there is nothing to forget. */
		if (model->window.clock == EVENT_UNTIMED)
			return SURVEY_DROPPED;
		model->gaps++;
		return SURVEY_TAKEN;
	}
	if (UNLIKELY(model->window.clock == EVENT_UNTIMED))
		window_begin(&model->window, model->options, sample);
	if (UNLIKELY(sample->clock != model->window.clock)) {
		model->foreign += sample->kind != SAMPLE_TICK;
		return SURVEY_DROPPED;
	}
	if (sample->kind >= SAMPLE_IDLE) {
		struct actor *actor = actor_of(&model->roster, sample, name);

		if (!actor)
			return SURVEY_BAD_MASK;
		sample->subject = actor->number;
		actor->kinds |= bit;
		if (bit & SAMPLES_LOAD)
			actor->top_hz = MAX(actor->top_hz, sample->value);
	}
	model->kinds |= bit;
	return SURVEY_TAKEN;
}

void model_start(struct model *model)
{
	if (model->roster.fixed)
		return;
	roster_fix(&model->roster);
	if (model->kinds & SAMPLE_BIT(SAMPLE_START))
		window_use_markers(&model->window);
}

static struct moment moment_at(const struct model *model, int64_t time)
{
	return (struct moment){time, window_position(&model->window, time),
	                       window_holds(&model->window, time)};
}

static struct track *track_of(struct model *model, struct actor *actor, enum source_kind source)
{
	if (UNLIKELY(!actor->tracks[source])) {
		actor->tracks[source] = ARENA_NEW(&model->roster.arena, struct track, 1);
		*actor->tracks[source] = (struct track){
			.actor = actor,
			.source = source,
			.value = UNKNOWN,
			.lowest = UNKNOWN,
			.highest = UNKNOWN,
			.clock_rate = UNKNOWN,
			.told = UNKNOWN,
			.told_time = UNKNOWN,
		};
	}
	return actor->tracks[source];
}

static void tell(const struct model *model, struct track *track, int64_t time)
{
	if (track->told == track->value)
		return;
	track->told = track->value;
	track->told_time = MAX(track->told_time, time);
	model->observer->change(model, track, track->told_time);
}

/* Once the trace has reached the window, the state that was carried in is told at its edge. */
static void tell_carried(struct model *model, int64_t time)
{
	const struct window *window = &model->window;

	if (!window_holds(window, MIN(time, window->to)))
		return;
	for (size_t i = 0; i < model->untold.count; i++) {
		model->untold.items[i]->untold = false;
		tell(model, model->untold.items[i], window_edge(window));
	}
	model->untold.count = 0;
}

static void pass_change_on(struct model *model, struct track *track, const struct moment *at)
{
	if (!actor_shows(track->actor, track->source))
		return;
	if (at->inside) {
		tell(model, track, MAX(at->time, model->window.opened));
	} else if (at->time <= model->window.to && !track->untold) {
		track->untold = true;
		ARRAY_PUSH(model->untold, track);
	}
}

static void change_value(struct model *model, struct track *track, int64_t value,
                         const struct moment *at)
{
	actor_advance(track->actor, at->position);
	if (value == track->value)
		return;
	if (model->totals)
		ledger_charge(&model->ledger, track);
	track->transitions += at->inside && track->value != UNKNOWN && value != UNKNOWN;
	track->value = value;
	track->peak = MAX(track->peak, value);
	track->links.current = 0;
	if (value != UNKNOWN && !track->listed) {
		track->listed = true;
		track->next_known = model->known;
		model->known = track;
	}
	if (model->observer->change)
		pass_change_on(model, track, at);
}

static void set_value(struct model *model, struct actor *actor, enum source_kind source,
                      int64_t value, const struct moment *at)
{
	struct track *track = track_of(model, actor, source);

	change_value(model, track, value, at);
	if (model->totals && at->inside && value != UNKNOWN)
		ledger_count(&model->ledger, track);
}

/* Sets a value of a CPU's policy, which its groups share if it is the CPU that they go by. */
static void set_policy(struct model *model, struct actor *cpu, enum source_kind source,
                       int64_t value, const struct moment *at)
{
	set_value(model, cpu, source, value, at);
	for (size_t i = 0; i < cpu->groups.count; i++) {
		struct actor *group = cpu->groups.items[i];

		if (source == SOURCE_CPUFREQ && !group->leader)
			group->leader = cpu;
		if (group->leader == cpu ||
		    (source != SOURCE_CPUFREQ && group->first_cpu == cpu->first_cpu))
			set_value(model, group, source, value, at);
	}
}

/* `again`: entering the state that the CPU is in counts, as only the exit can have been missed. */
static void set_depth(struct actor *cpu, unsigned depth, bool again, const struct moment *at)
{
	const unsigned before = cpu->depth;
	const bool known = depth != DEPTH_UNKNOWN;

	actor_advance(cpu, at->position);
	cpu->depth = (uint8_t)depth;
	cpu->idle->observed |= known;
	cpu->idle->stays[depth].entries += at->inside && (again || depth != before);
	for (size_t i = 0; i < cpu->groups.count; i++) {
		struct actor *group = cpu->groups.items[i];
		const unsigned group_before = group->depth;

		actor_advance(group, at->position);
		actor_count_member(group, depth, 1);
		actor_count_member(group, before, -1);
		group->idle->observed |= known;
		group->idle->stays[group->depth].entries +=
			at->inside && group->depth != group_before;
	}
}

static void forget_depth(struct actor *cpu, const struct moment *at)
{
	if (cpu && cpu->depth != DEPTH_UNKNOWN)
		set_depth(cpu, DEPTH_UNKNOWN, false, at);
}

/*
 * Any CPU may log another's frequency, so no value outlasts a gap. Idle events are logged by their
 * own CPU, whose state has been unknown since its last event.
 */
static void apply_gap(struct model *model, const struct sample *gap)
{
	const struct moment now = moment_at(model, model->window.latest);
	const struct moment last_seen =
		gap->value == UNKNOWN ? now : moment_at(model, MIN(gap->value, now.time));

	tell_carried(model, now.time);
	if (gap->subject < POWER_MAX_CPUS)
		forget_depth(roster_find_cpu(&model->roster, gap->subject), &last_seen);
	else
		for (size_t cpu = 0; cpu < model->roster.cpus.count; cpu++)
			forget_depth(model->roster.cpus.items[cpu], &now);
	for (struct track *track = model->known; track; track = track->next_known) {
		change_value(model, track, UNKNOWN, &now);
		track->listed = track->clock_off = false;
		track->clock_rate = UNKNOWN;
	}
	model->known = NULL;
}

/* A clock that is disabled runs at 0, whatever its rate is set to. */
static void apply_clock(struct model *model, struct actor *clock, const struct sample *sample,
                        const struct moment *at)
{
	struct track *track = track_of(model, clock, SOURCE_CLOCK);

	if (sample->kind == SAMPLE_CLOCK_RATE)
		track->clock_rate = sample->value;
	else
		track->clock_off = sample->kind == SAMPLE_CLOCK_OFF;
	set_value(model, clock, SOURCE_CLOCK, track->clock_off ? 0 : track->clock_rate, at);
}

static void apply_cpufreq(struct model *model, struct actor *cpu, const struct sample *sample,
                          const struct moment *at)
{
	/* A reading can race with a real change, and a pstate driver's sample is only an average.
	 */
	if (sample->kind == SAMPLE_READING &&
	    track_of(model, cpu, SOURCE_CPUFREQ)->value != UNKNOWN)
		return;
	if (sample->kind == SAMPLE_PSTATE && cpu->scaled)
		return;
	cpu->scaled |= sample->kind == SAMPLE_CPUFREQ;
	set_policy(model, cpu, SOURCE_CPUFREQ, sample->value, at);
}

static void apply_to_actor(struct model *model, struct actor *actor, const struct sample *sample,
                           const struct moment *at)
{
	static const enum source_kind sources[] = {
		[SAMPLE_MASK_IN] = SOURCE_IN,      [SAMPLE_DEVICE_IN] = SOURCE_IN,
		[SAMPLE_DEVFREQ] = SOURCE_DEVFREQ, [SAMPLE_DEVFREQ_POLL] = SOURCE_DEVFREQ,
		[SAMPLE_GPU] = SOURCE_GPU,         [SAMPLE_TEMP] = SOURCE_TEMP,
	};

	switch (sample->kind) {
	case SAMPLE_IDLE:
	case SAMPLE_SWITCH:
		set_depth(actor,
		          sample->value == SAMPLE_RUNNING ? DEPTH_RUNNING
		                                          : DEPTH_STATE_0 + (unsigned)sample->value,
		          sample->kind == SAMPLE_IDLE, at);
		break;
	case SAMPLE_CPUFREQ:
	case SAMPLE_READING:
	case SAMPLE_PSTATE:
		apply_cpufreq(model, actor, sample, at);
		break;
	case SAMPLE_LIMIT:
		set_policy(model, actor, SOURCE_LIMIT, sample->value, at);
		break;
	case SAMPLE_COOLING:
		set_value(model, actor, SOURCE_COOLING, sample->value, at);
		if (actor->cooled)
			set_policy(model, actor->cooled, SOURCE_COOLING, sample->value, at);
		break;
	case SAMPLE_MASK_OUT:
	case SAMPLE_DEVICE_OUT:
		set_value(model, actor, SOURCE_OUT, sample->value, at);
		if (sample->detail != NO_DETAIL)
			set_value(model, actor, SOURCE_COOLING, sample->detail, at);
		break;
	case SAMPLE_CLOCK_RATE:
	case SAMPLE_CLOCK_ON:
	case SAMPLE_CLOCK_OFF:
		apply_clock(model, actor, sample, at);
		break;
	default:
		set_value(model, actor, sources[sample->kind], sample->value, at);
	}
}

static void apply_mark(struct model *model, enum sample_kind kind)
{
	if (!model->window.by_markers)
		return;
	if (kind == SAMPLE_START) {
		window_open(&model->window);
	} else {
		tell_carried(model, model->window.latest);
		window_close(&model->window);
	}
}

void model_apply(struct model *model, const struct sample *sample)
{
	if (sample->kind == SAMPLE_GAP) {
		apply_gap(model, sample);
		return;
	}
	window_stretch(&model->window, sample->time);
	if (sample->kind < SAMPLE_IDLE) {
		if (sample->kind != SAMPLE_TICK)
			apply_mark(model, sample->kind);
		return;
	}
	struct actor *actor = model->roster.actors.items[sample->subject];
	const struct moment at = moment_at(model, sample->time);

	if (UNLIKELY(model->untold.count))
		tell_carried(model, at.time);
	if (UNLIKELY(!actor_advance(actor, at.position)) && model->backward++ == 0)
		model->first_backward = at.time;
	apply_to_actor(model, actor, sample, &at);
	if (at.inside && model->observer->sample)
		model->observer->sample(model, actor, sample);
}

static void end_actor(struct model *model, struct actor *actor, int64_t position)
{
	/* A CPU that never changed its frequency, among others that did, still gets its row. */
	if (actor->idle && actor->idle->observed && (model->kinds & SAMPLES_CPUFREQ))
		track_of(model, actor, SOURCE_CPUFREQ);
	actor_advance(actor, position);
	for (size_t source = 0; source < SOURCE_KINDS; source++)
		if (actor->tracks[source] && model->totals)
			ledger_charge(&model->ledger, actor->tracks[source]);
	actor_add_start(actor, model->window.length);
}

void model_end(struct model *model)
{
	tell_carried(model, model->window.latest);
	const int64_t position = window_end(&model->window);

	for (size_t i = 0; i < model->roster.actors.count; i++)
		end_actor(model, model->roster.actors.items[i], position);
	roster_sort(&model->roster);
}

void model_free(struct model *model)
{
	roster_free(&model->roster);
	ledger_free(&model->ledger);
	free(model->untold.items);
}
