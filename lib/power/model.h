/*
 * The state of one trace, moved on by its samples. Each sample is surveyed first, which names its
 * actor, and applied later. The survey may run any distance ahead, and what it has met by the time
 * of model_start decides the groups and whether markers bound the window.
 *
 * A value holds until its track's next sample or a gap. An actor's time never goes back: a sample
 * from before its last one takes effect at the time of that one.
 */
#ifndef DIAGPIPE_POWER_MODEL_H
#define DIAGPIPE_POWER_MODEL_H

#include "power/ledger.h"
#include "power/roster.h"
#include "power/window.h"

struct model;

/* Hears what happens inside the window. Either function may be NULL. */
struct model_observer {
	/* The track's frequency is another from this time on; state carried in counts as one. */
	void (*change)(const struct model *model, const struct track *track, int64_t time);
	void (*sample)(const struct model *model, const struct actor *actor,
	               const struct sample *sample);
};

struct model {
	const struct power_options *options;
	const struct model_observer *observer;
	bool totals; /* keep tallies; without them memory does not grow with the values */

	struct window window;
	struct roster roster;
	struct ledger ledger;
	uint32_t kinds;               /* of the samples that have been surveyed */
	struct track *known;          /* the tracks that the next gap makes unknown */
	ARRAY(struct track *) untold; /* changed before the window, or between its regions */

	/* What the user should hear of. */
	uint64_t gaps, foreign; /* samples on another clock than the first */
	uint64_t backward;
	int64_t first_backward; /* its time */
};

enum survey_result {
	SURVEY_TAKEN,
	SURVEY_DROPPED, /* not to be applied */
	SURVEY_BAD_MASK,
};

void model_init(struct model *model, const struct power_options *options,
                const struct model_observer *observer, bool totals);
/* Replaces the sample's subject by the number of its actor. */
enum survey_result model_survey(struct model *model, struct sample *sample, struct span name);
/* Only the first call counts. */
void model_start(struct model *model);
void model_apply(struct model *model, const struct sample *sample);
/* Closes the window and the tallies, and sorts the actors. Then the model is only to be read. */
void model_end(struct model *model);
void model_free(struct model *model);

#endif
