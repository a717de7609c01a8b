/*
 * Turns a run of events into samples, on a worker thread. A run's first samples give its tags and
 * the time of its first event. Events of no interest leave only ticks, which come before any gap,
 * marker or change of tags that follows them.
 */
#ifndef DIAGPIPE_POWER_SAMPLER_H
#define DIAGPIPE_POWER_SAMPLER_H

#include "base/buf.h"
#include "power/options.h"
#include "power/sample.h"

/* The time of the last event on each CPU, in the order of the trace. {0} knows of none. */
struct last_events {
	ARRAY(int64_t) times;
};

struct sampler {
	const struct power_options *options;
	uint32_t wanted; /* kinds of sample */

	/* The results of the run. */
	ARRAY(struct sample) samples;
	struct buf names;
	uint32_t seen; /* the kinds that its events would give, wanted or not */
	uint64_t bad_count;
	struct buf first_bad;

	struct sample earliest, latest; /* of the ticks that are owed; untimed if none is */
	struct last_events last;
	struct buf tags, scratch;
};

void sampler_add(struct sampler *sampler, struct event *event);
/* Completes the samples. Call it in order, with the `before` that all runs share. */
void sampler_finish(struct sampler *sampler, struct last_events *before);
/* Forgets the run, and keeps the memory. */
void sampler_clear(struct sampler *sampler);
void sampler_free(struct sampler *sampler);

static inline struct span sampler_name(const struct sampler *sampler, const struct sample *sample)
{
	return sample->name_length
	               ? (struct span){sampler->names.ptr + sample->subject, sample->name_length}
	               : SPAN("");
}

#endif
