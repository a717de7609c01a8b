#include "regress/reruns.h"

#include <stdlib.h>

#include "regress/table_column.h"

/* What the later runs of a revision hold. */
struct later {
	const struct intake_options *options;
	struct map identities;
	struct map places, empty_places; /* their tags arch, opt, target, variant and --key */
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
	for (size_t i = 0; i < later->options->keys.count; i++) {
		buf_add(&later->place, context_get(&run->context, later->options->keys.items[i]));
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
	revision->harness_errors += run->harness_errors;
	revision->not_numbers += run->not_numbers;
	if (run->problem && !revision->problem) {
		revision_spoil(revision, "%s", run->problem);
		revision->problem_told = run->problem_told;
		revision->problem_stored = run->problem_stored;
	}
}

static void later_free(struct later *later)
{
	map_free(&later->identities);
	map_free(&later->places);
	map_free(&later->empty_places);
	buf_free(&later->place);
}

struct merging {
	const struct regress_options *options;
	struct lexicon *lexicon;
	struct map tags; /* KEY=VALUE in the revisions that have several runs, as `homes` */
	ARRAY(const struct revision *) homes; /* NULL for a tag that is in more than one */
	struct buf tag, own, other;
};

/* Empty unless that item of the context is a tag, and one that --ignore-dim does not name. */
static struct span tag_at(struct merging *merging, const struct context *context, size_t index)
{
	const struct span key = context->keys.keys.items[index];
	const struct context_value value = context->values.items[index];

	if (!value.is_tag || value.text.len == 0)
		return SPAN("");
	for (size_t i = 0; i < merging->options->ignored_dims.count; i++)
		if (span_equal(merging->options->ignored_dims.items[i], key)) {
			/* So that it is not taken for a slip of the pen. */
			lexicon_dim_name(merging->lexicon, key, DIM_COLUMN);
			return SPAN("");
		}
	merging->tag.len = 0;
	buf_printf(&merging->tag, "%.*s=%.*s", SPAN_ARG(key), SPAN_ARG(value.text));
	return buf_span(&merging->tag);
}

static void note_tags(struct merging *merging, const struct revision *revision)
{
	for (const struct revision *run = revision; run; run = run->before)
		for (size_t i = 0; i < run->context.values.count; i++) {
			const size_t index =
				map_add(&merging->tags, tag_at(merging, &run->context, i));

			if (index == merging->homes.count)
				ARRAY_PUSH(merging->homes, revision);
			else if (merging->homes.items[index] != revision)
				merging->homes.items[index] = NULL;
		}
}

/* The tags `of_job` come again in other revisions, and are no host, date, attempt or the like. */
static struct span tags_of(struct merging *merging, const struct revision *run, bool of_job,
                           struct buf *text)
{
	text->len = 0;
	for (size_t i = 0; i < run->context.values.count; i++) {
		const struct span key = run->context.keys.keys.items[i];
		const struct span tag = tag_at(merging, &run->context, i);

		if (tag.len && (!of_job || (!merging->homes.items[map_find(&merging->tags, tag)] &&
		                            !span_is(key, "host") &&
		                            table_column_meaning(key).role != ROLE_REMARK)))
			buf_printf(text, "%s%.*s", text->len ? " " : "", SPAN_ARG(tag));
	}
	return buf_span(text);
}

/* Whether a later run with the same tags replaces this one. */
static bool was_retried(struct merging *merging, const struct revision *revision,
                        const struct revision *run, bool of_job)
{
	const struct span tags = tags_of(merging, run, of_job, &merging->own);
	bool retried = tags.len == 0;

	for (const struct revision *next = revision; !retried && next != run; next = next->before) {
		struct later later = {&merging->options->intake};

		if (!span_equal(tags, tags_of(merging, next, of_job, &merging->other)))
			continue;
		was_run_again(&later, next);
		retried = was_run_again(&later, run);
		later_free(&later);
	}
	return retried;
}

static bool could_gate(const struct revision *run)
{
	bool could = run->problem || run->samples.count || run->harness_errors;

	for (size_t i = 0; !could && i < run->results.count; i++)
		could = outcome_is_failure(run->results.items[i].outcome);
	return could;
}

static void note_replaced(struct merging *merging, struct revision *revision,
                          const struct revision *run)
{
	if (revision->replaced_job || !could_gate(run))
		return;
	revision->replaced_job = !was_retried(merging, revision, run, true);
	if (!revision->replaced_job &&
	    (revision->replaced || was_retried(merging, revision, run, false)))
		return;
	free(revision->replaced);
	revision->replaced = mem_printf("%s", buf_string(&merging->own));
}

/* Runs without a `rev` are the parts of one, and nothing says that they replace each other. */
static void merge(struct merging *merging, struct revision *revision)
{
	struct later later = {&merging->options->intake};
	ARRAY(const struct revision *) kept = {0};

	was_run_again(&later, revision);
	for (const struct revision *run = revision->before; run; run = run->before)
		if (revision->has_rev && was_run_again(&later, run))
			note_replaced(merging, revision, run);
		else
			ARRAY_PUSH(kept, run);
	for (size_t i = 0; i < kept.count; i++)
		add_run(revision, kept.items[i]);
	revision_free(revision->before);
	revision->before = NULL;
	free(kept.items);
	later_free(&later);
}

void reruns_merge(struct history *history, const struct regress_options *options)
{
	struct merging merging = {options, &history->lexicon};

	for (size_t i = 0; i < history->revisions.count; i++)
		if (history->revisions.items[i]->before)
			note_tags(&merging, history->revisions.items[i]);
	for (size_t i = 0; i < history->revisions.count; i++)
		if (history->revisions.items[i]->before)
			merge(&merging, history->revisions.items[i]);
	map_free(&merging.tags);
	free(merging.homes.items);
	buf_free(&merging.tag);
	buf_free(&merging.own);
	buf_free(&merging.other);
}
