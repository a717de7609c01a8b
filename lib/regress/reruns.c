#include "regress/reruns.h"

#include <stdlib.h>

#include "regress/table_column.h"

/* What the later runs of a revision hold. */
struct later {
	struct map identities;
	struct map places, empty_places; /* the arch, opt, target and variant of their tags */
	struct buf place;
};

static struct span place_of(struct later *later, const struct revision *run)
{
	struct span names = SPAN(PLACE_NAMES), name;

	later->place.len = 0;
	while (span_next(&names, ' ', &name)) {
		buf_add(&later->place, context_get(&run->context, name));
		buf_add_byte(&later->place, '\0');
	}
	return buf_span(&later->place);
}

/* A failure list that is run again may name other tests, so there the dimensions alone count. */
static bool overlaps(struct later *later, const struct revision *run, const struct identities *ids,
                     bool add)
{
	for (size_t i = 0; i < ids->count; i++) {
		const struct identity id = ids->items[i], any = {NO_ID, id.dims};

		if (add) {
			map_add(&later->identities, MAP_KEY(id));
			if (run->has_failure_list)
				map_add(&later->identities, MAP_KEY(any));
		} else if (map_find(&later->identities, MAP_KEY(id)) != MAP_NONE ||
		           map_find(&later->identities, MAP_KEY(any)) != MAP_NONE) {
			return true;
		}
	}
	return false;
}

static bool was_run_again(struct later *later, const struct revision *run)
{
	const struct span place = place_of(later, run);

	if (map_find(revision_size(run) ? &later->empty_places : &later->places, place) !=
	            MAP_NONE ||
	    overlaps(later, run, &run->result_ids, false) ||
	    overlaps(later, run, &run->sample_ids, false))
		return true;
	map_add(&later->places, place);
	if (revision_size(run) == 0)
		map_add(&later->empty_places, place);
	if (run->before) {
		overlaps(later, run, &run->result_ids, true);
		overlaps(later, run, &run->sample_ids, true);
	}
	return false;
}

static void add_run(struct revision *revision, const struct revision *run)
{
	for (size_t i = 0; i < run->results.count; i++) {
		ARRAY_PUSH(revision->result_ids, run->result_ids.items[i]);
		ARRAY_PUSH(revision->results, run->results.items[i]);
	}
	for (size_t i = 0; i < run->samples.count; i++) {
		ARRAY_PUSH(revision->sample_ids, run->sample_ids.items[i]);
		ARRAY_PUSH(revision->samples, run->samples.items[i]);
	}
	for (size_t i = 0; i < run->context.values.count; i++)
		context_set(&revision->context, run->context.keys.keys.items[i],
		            run->context.values.items[i].text, run->context.values.items[i].is_tag);
	revision->has_full_listing |= run->has_full_listing;
	revision->has_failure_list |= run->has_failure_list;
	revision->damaged |= run->damaged;
	revision->unnamed_passes += run->unnamed_passes;
	if (run->problem && !revision->problem) {
		revision_spoil(revision, "%s", run->problem);
		revision->problem_told = run->problem_told;
		revision->problem_stored = run->problem_stored;
	}
}

/* Runs without a `rev` are the parts of one, and nothing says that they replace each other. */
static void merge(struct revision *revision)
{
	struct later later = {0};

	was_run_again(&later, revision);
	for (const struct revision *run = revision->before; run; run = run->before)
		if (!revision->has_rev || !was_run_again(&later, run))
			add_run(revision, run);
	revision_free(revision->before);
	revision->before = NULL;
	map_free(&later.identities);
	map_free(&later.places);
	map_free(&later.empty_places);
	buf_free(&later.place);
}

void reruns_merge(struct history *history)
{
	for (size_t i = 0; i < history->revisions.count; i++)
		if (history->revisions.items[i]->before)
			merge(history->revisions.items[i]);
}
