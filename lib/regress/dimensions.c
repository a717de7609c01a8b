#include "regress/dimensions.h"

#include <stdlib.h>

enum {
	ORIGIN_SHARE = 4 /* a file tells results apart if one in so many is in another file too */
};

/* How a dimension is used, over all the revisions. */
struct usage {
	uint32_t name;
	size_t sets;      /* of the revision being looked at, that have it */
	uint32_t value;   /* in the first of those */
	bool varies_here; /* in that revision */
	bool varies, on_samples;
	size_t values;    /* how many different ones */
	size_t shared;    /* how many of those are in more than one revision */
	size_t revisions; /* that have it */
	bool dropped;
};

struct settling {
	struct history *history;
	struct lexicon *lexicon;
	struct usage *usages; /* as the lexicon's dim_names */
	struct map values;    /* name and value, as first_seen */
	ARRAY(size_t) first_seen;
	ARRAY(uint32_t) here; /* the names that the revision uses */
	size_t revisions_with_dims;
	bool has_passes;
};

static void note_dim(struct settling *settling, struct dim dim, size_t revision)
{
	struct usage *usage = &settling->usages[dim.name];

	if (usage->sets++ == 0) {
		usage->value = dim.value;
		ARRAY_PUSH(settling->here, dim.name);
	}
	usage->varies_here |= usage->value != dim.value;
	if (settling->lexicon->traits.items[dim.name].kind == DIM_FIRM)
		return;
	const size_t index = map_add(&settling->values, MAP_KEY(dim));

	if (index == settling->first_seen.count) {
		ARRAY_PUSH(settling->first_seen, revision);
		usage->values++;
	}
	if (settling->first_seen.items[index] < revision) {
		settling->first_seen.items[index] = SIZE_MAX;
		usage->shared++;
	}
}

/* Looks at each set once; `stamps` tells which have been. Returns how many were new. */
static size_t note_sets(struct settling *settling, const struct identities *ids, size_t revision,
                        uint32_t *stamps)
{
	size_t count = 0;

	for (size_t i = 0; i < ids->count; i++) {
		const uint32_t set = ids->items[i].dims;

		if (stamps[set] == revision + 1)
			continue;
		const struct dims dims = lexicon_dims(settling->lexicon, set);

		stamps[set] = (uint32_t)revision + 1;
		count++;
		for (size_t at = 0; at < dims.count; at++)
			note_dim(settling, dims_at(dims, at), revision);
	}
	return count;
}

/* A dimension with one value in a revision is put in its context, in case it is dropped. */
static void survey(struct settling *settling, size_t index, uint32_t *stamps)
{
	struct revision *revision = settling->history->revisions.items[index];
	const struct lexicon *lexicon = settling->lexicon;

	settling->here.count = 0;
	size_t sets = note_sets(settling, &revision->sample_ids, index, stamps);

	for (size_t i = 0; i < settling->here.count; i++)
		settling->usages[settling->here.items[i]].on_samples = true;
	sets += note_sets(settling, &revision->result_ids, index, stamps);
	settling->revisions_with_dims += sets > 0;
	for (size_t i = 0; i < settling->here.count; i++) {
		struct usage *usage = &settling->usages[settling->here.items[i]];
		const enum dim_kind kind = lexicon->traits.items[usage->name].kind;

		usage->varies |= usage->varies_here || (usage->sets < sets && kind != DIM_SETTING);
		if (!usage->varies_here && usage->sets == sets && kind != DIM_ORIGIN &&
		    (kind != DIM_FIRM || usage->dropped))
			context_set(&revision->context, name_of(&lexicon->dim_names, usage->name),
			            name_of(&lexicon->dim_values, usage->value),
			            kind == DIM_COLUMN || kind == DIM_HINT);
		else if (usage->varies_here)
			context_forget(&revision->context,
			               name_of(&lexicon->dim_names, usage->name));
		usage->revisions++;
		usage->sets = 0;
		usage->varies_here = false;
	}
	for (size_t i = 0; !settling->has_passes && i < revision->results.count; i++)
		settling->has_passes = revision->results.items[i].outcome == OUTCOME_PASS;
}

/* For each of the first `count` sets, the one that it is without what has been dropped. */
static uint32_t *project(const struct settling *settling, size_t count)
{
	struct lexicon *lexicon = settling->lexicon;
	uint32_t *sets = NEW(uint32_t, count);

	for (uint32_t set = 0; set < count; set++) {
		const struct dims dims = lexicon_dims(lexicon, set);

		for (size_t i = 0; i < dims.count; i++)
			if (!settling->usages[dims_at(dims, i).name].dropped)
				ARRAY_PUSH(lexicon->pending, dims_at(dims, i));
		sets[set] = lexicon_end_dims(lexicon);
	}
	return sets;
}

/* The first result of a test that was seen with a projected set. */
struct sighting {
	uint32_t test_plus_one, list, dims; /* a revision has two lists: results and samples */
};

/* Whether results that differ only in this dimension, and in those dropped, share a revision. */
static bool tells_apart(struct settling *settling, struct usage *usage, size_t set_count)
{
	const struct lexicon *lexicon = settling->lexicon;
	const bool is_origin = lexicon->traits.items[usage->name].kind == DIM_ORIGIN;
	bool tells = false;

	usage->dropped = true;
	uint32_t *sets = project(settling, set_count);
	struct sighting *sightings = NEW(struct sighting, lexicon->dim_sets.keys.count);

	for (uint32_t index = 0; !tells && index < 2 * settling->history->revisions.count;
	     index++) {
		struct revision *revision = settling->history->revisions.items[index / 2];
		struct identities *ids = index % 2 ? &revision->sample_ids : &revision->result_ids;
		const uint32_t *order = identities_order(ids, lexicon->tests.keys.count);
		size_t clashes = 0;

		for (size_t i = 0; !tells && i < ids->count; i++) {
			const struct identity id = ids->items[order[i]];
			struct sighting *first = &sightings[sets[id.dims]];

			if (first->test_plus_one != id.test + 1 || first->list != index)
				*first = (struct sighting){id.test + 1, index, id.dims};
			else if (lexicon_dim_value(lexicon, first->dims, usage->name) !=
			         lexicon_dim_value(lexicon, id.dims, usage->name))
				tells = !is_origin || ++clashes * ORIGIN_SHARE >= ids->count;
		}
	}
	free(sightings);
	free(sets);
	return tells;
}

static int most_values_first(const void *left, const void *right)
{
	const struct usage *a = *(struct usage *const *)left, *b = *(struct usage *const *)right;

	if (a->values != b->values)
		return a->values > b->values ? -1 : 1;
	return COMPARE(b->name, a->name);
}

/* Values that do not come again in another revision are ids, or further measurements. */
static bool is_noise(const struct settling *settling, const struct usage *usage, enum dim_kind kind)
{
	if (settling->revisions_with_dims < 2)
		return false;
	if (kind == DIM_HINT)
		return usage->shared * 2 < usage->values;
	if (usage->on_samples)
		return kind == DIM_COLUMN && usage->shared * 3 < usage->values;
	return usage->shared == 0 && (settling->has_passes || kind == DIM_ORIGIN);
}

/* Of two columns that each tell results apart, the one with fewer values is the likelier dimension.
 */
static void drop_needless(struct settling *settling, size_t set_count)
{
	const struct lexicon *lexicon = settling->lexicon;
	ARRAY(struct usage *) doubtful = {0};

	for (size_t name = 0; name < lexicon->traits.count; name++) {
		struct usage *usage = &settling->usages[name];
		const enum dim_kind kind = lexicon->traits.items[name].kind;

		/* As where only one of two formats names the architecture. */
		usage->dropped |= !usage->varies && usage->revisions &&
		                  usage->revisions < settling->revisions_with_dims;
		if (kind == DIM_FIRM || usage->dropped)
			continue;
		usage->dropped = !usage->varies || is_noise(settling, usage, kind);
		/* A table of failures alone does not show what else its tests were run with. */
		if (!usage->dropped &&
		    (kind == DIM_HINT ||
		     (usage->on_samples ? kind == DIM_COLUMN
		                        : settling->has_passes || kind == DIM_ORIGIN)))
			ARRAY_PUSH(doubtful, usage);
	}
	if (doubtful.count)
		qsort(doubtful.items, doubtful.count, sizeof(struct usage *), most_values_first);
	for (size_t i = 0; i < doubtful.count; i++)
		doubtful.items[i]->dropped = !tells_apart(settling, doubtful.items[i], set_count);
	free(doubtful.items);
}

static void drop_ignored(struct settling *settling, const struct regress_options *options)
{
	for (size_t i = 0; i < options->ignored_dims.count; i++) {
		const size_t name =
			map_find(&settling->lexicon->dim_names, options->ignored_dims.items[i]);

		if (name != MAP_NONE)
			settling->usages[name].dropped = true;
		else if (!message_had_error())
			message_warn(
				NOWHERE,
				"--ignore-dim: there is no dimension '%.*s'; -r summary shows them",
				SPAN_ARG(options->ignored_dims.items[i]));
	}
}

static void settle(struct settling *settling, size_t set_count)
{
	const struct history *history = settling->history;
	uint32_t *stamps = NEW(uint32_t, set_count);
	bool any = false;

	for (size_t i = 0; i < history->revisions.count; i++)
		survey(settling, i, stamps);
	free(stamps);
	drop_needless(settling, set_count);
	for (size_t name = 0; name < settling->lexicon->traits.count; name++)
		any |= settling->usages[name].dropped;
	if (!any)
		return;
	uint32_t *sets = project(settling, set_count);

	for (size_t i = 0; i < history->revisions.count; i++)
		revision_map_dims(history->revisions.items[i], sets);
	free(sets);
}

void dimensions_settle(struct history *history, const struct regress_options *options)
{
	struct lexicon *lexicon = &history->lexicon;
	struct settling settling = {history, lexicon, NEW(struct usage, lexicon->traits.count + 1)};
	for (uint32_t name = 0; name < lexicon->traits.count; name++)
		settling.usages[name].name = name;
	drop_ignored(&settling, options);
	settle(&settling, lexicon->dim_sets.keys.count);
	map_free(&settling.values);
	free(settling.first_seen.items);
	free(settling.here.items);
	free(settling.usages);
}
