#include "power/sampler.h"

#include <stdlib.h>

#include "power/sample_read.h"
#include "record/json_write.h"

static int64_t last_event_time(const struct last_events *last, size_t cpu)
{
	return cpu < last->times.count ? last->times.items[cpu] : UNKNOWN;
}

static inline void set_last_event(struct last_events *last, size_t cpu, int64_t time)
{
	while (UNLIKELY(cpu >= last->times.count))
		ARRAY_PUSH(last->times, UNKNOWN);
	last->times.items[cpu] = time;
}

/* Room after the last sample. One is built in place, since copying it fresh stalls the CPU. */
static struct sample *next_sample(struct sampler *sampler)
{
	ARRAY_RESERVE(sampler->samples, sampler->samples.count + 1);
	return &sampler->samples.items[sampler->samples.count];
}

/* Makes that room the last sample. */
static void keep_sample(struct sampler *sampler, struct span name)
{
	struct sample *sample = &sampler->samples.items[sampler->samples.count++];

	if (name.len) {
		sample->subject = (uint32_t)sampler->names.len;
		sample->name_length = (uint32_t)name.len;
		buf_add(&sampler->names, name);
	}
}

static struct sample sample_of(const struct event *event, enum sample_kind kind)
{
	return (struct sample){
		.time = event->time,
		.detail = NO_DETAIL,
		.kind = kind,
		.clock = event->clock,
		.decimals = event->decimals,
	};
}

static void pay_ticks(struct sampler *sampler)
{
	if (sampler->latest.clock == EVENT_UNTIMED)
		return;
	ARRAY_PUSH(sampler->samples, sampler->earliest);
	ARRAY_PUSH(sampler->samples, sampler->latest);
	sampler->latest.clock = EVENT_UNTIMED;
}

static void follow_tags(struct sampler *sampler, struct fields tags)
{
	sampler->scratch.len = 0;
	if (tags.size)
		json_write_object(&sampler->scratch, tags);
	if (sampler->samples.count &&
	    span_equal(buf_span(&sampler->scratch), buf_span(&sampler->tags)))
		return;
	pay_ticks(sampler);
	sampler->tags.len = 0;
	buf_add(&sampler->tags, buf_span(&sampler->scratch));
	*next_sample(sampler) = (struct sample){.kind = SAMPLE_TAGS};
	keep_sample(sampler, buf_span(&sampler->tags));
}

static void follow_time(struct sampler *sampler, const struct event *event)
{
	if (UNLIKELY(event->clock != sampler->latest.clock)) {
		pay_ticks(sampler);
		sampler->earliest = sampler->latest = sample_of(event, SAMPLE_TICK);
		ARRAY_PUSH(sampler->samples, sampler->latest);
	}
	sampler->earliest.time = MIN(sampler->earliest.time, event->time);
	sampler->latest.time = MAX(sampler->latest.time, event->time);
	if ((uint32_t)event->cpu < POWER_MAX_CPUS)
		set_last_event(&sampler->last, (size_t)event->cpu, event->time);
}

static void add_gap(struct sampler *sampler, const struct event *event)
{
	const uint32_t cpu = MIN((uint32_t)event->cpu, POWER_MAX_CPUS);

	pay_ticks(sampler);
	ARRAY_PUSH(sampler->samples,
	           (struct sample){.kind = SAMPLE_GAP,
	                           .subject = cpu,
	                           .value = last_event_time(&sampler->last, cpu)});
}

static void add_mark(struct sampler *sampler, struct event *event)
{
	const enum event_mark mark = event_mark(event);

	if (mark == EVENT_NO_MARK)
		return;
	pay_ticks(sampler);
	ARRAY_PUSH(sampler->samples,
	           sample_of(event, mark == EVENT_START_MARK ? SAMPLE_START : SAMPLE_STOP));
}

static void count_bad(struct sampler *sampler, struct event *event, struct span name)
{
	if (sampler->bad_count++)
		return;
	buf_printf(&sampler->first_bad, "%.*s: ", SPAN_ARG(name));
	if (event_body(event)->text.len)
		buf_add(&sampler->first_bad, event->body.text);
	else
		json_write_object(&sampler->first_bad, event->body.fields);
}

static void add_sample(struct sampler *sampler, struct event *event,
                       const struct sample_event *known, bool timed)
{
	struct sample_reading reading;

	reading.sample = next_sample(sampler);
	*reading.sample = sample_of(event, known->kind);
	reading.name = (struct span){0};
	const enum sample_verdict verdict = known->read(event, &reading);

	if (verdict == SAMPLE_PASSED)
		return;
	if (verdict == SAMPLE_BAD || !timed)
		count_bad(sampler, event, known->name);
	else if (!(SAMPLE_BIT(known->kind) & SAMPLES_CLOCK) ||
	         regex_match(sampler->options->clocks, reading.name, NULL))
		keep_sample(sampler, reading.name);
}

void sampler_add(struct sampler *sampler, struct event *event)
{
	const bool timed = event->clock != EVENT_UNTIMED && event->time > -SAMPLE_MAX_TIME &&
	                   event->time < SAMPLE_MAX_TIME;

	if (UNLIKELY(event->tags.size || sampler->tags.len || sampler->samples.count == 0))
		follow_tags(sampler, event->tags);
	if (UNLIKELY(event->is_gap)) {
		add_gap(sampler, event);
		return;
	}
	if (timed)
		follow_time(sampler, event);
	if (event->is_message && timed && sampler->options->markers)
		add_mark(sampler, event);
	const struct sample_event *known = sample_event_of(event);

	if (!known)
		return;
	sampler->seen |= SAMPLE_BIT(known->kind);
	if (sampler->wanted & SAMPLE_BIT(known->kind))
		add_sample(sampler, event, known, timed);
}

void sampler_finish(struct sampler *sampler, struct last_events *before)
{
	pay_ticks(sampler);
	for (size_t i = 0; i < sampler->samples.count; i++) {
		struct sample *sample = &sampler->samples.items[i];

		if (sample->kind == SAMPLE_GAP && sample->value == UNKNOWN)
			sample->value = last_event_time(before, sample->subject);
	}
	for (size_t cpu = 0; cpu < sampler->last.times.count; cpu++)
		if (sampler->last.times.items[cpu] != UNKNOWN)
			set_last_event(before, cpu, sampler->last.times.items[cpu]);
}

void sampler_clear(struct sampler *sampler)
{
	sampler->samples.count = sampler->last.times.count = 0;
	sampler->names.len = sampler->first_bad.len = sampler->tags.len = 0;
	sampler->bad_count = sampler->seen = 0;
}

void sampler_free(struct sampler *sampler)
{
	free(sampler->samples.items);
	free(sampler->last.times.items);
	buf_free(&sampler->names);
	buf_free(&sampler->first_bad);
	buf_free(&sampler->tags);
	buf_free(&sampler->scratch);
}
