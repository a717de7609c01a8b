#include "regress/revision.h"

#include <stdlib.h>

#include "regress/series.h"

enum {
	SHORT_GROUP = 32
};

void history_init(struct history *history)
{
	*history = (struct history){0};
	lexicon_init(&history->lexicon);
}

void history_free(struct history *history)
{
	for (size_t i = 0; i < history->revisions.count; i++)
		revision_free(history->revisions.items[i]);
	free(history->revisions.items);
	map_free(&history->labels);
	lexicon_free(&history->lexicon);
}

static size_t index_of(struct history *history, size_t operand, struct span label)
{
	struct buf *key = &history->lexicon.scratch;

	key->len = 0;
	buf_add(key, MAP_KEY(operand));
	buf_add(key, label);
	return map_add(&history->labels, buf_span(key));
}

struct revision *history_revision(struct history *history, size_t operand, struct span label,
                                  bool has_rev)
{
	const size_t index = index_of(history, operand, label);

	if (index == history->revisions.count) {
		struct revision *revision = NEW(struct revision, 1);

		revision->label = span_after(history->labels.keys.items[index], sizeof operand);
		revision->has_rev = has_rev;
		revision->operand = operand;
		ARRAY_PUSH(history->revisions, revision);
	}
	return history->revisions.items[index];
}

struct revision *history_rerun(struct history *history, struct revision *revision)
{
	struct revision *rerun = NEW(struct revision, 1);

	*rerun = (struct revision){revision->label, revision->has_rev, revision->operand,
	                           .before = revision};
	return history->revisions.items[index_of(history, revision->operand, revision->label)] =
	               rerun;
}

static void free_run(struct revision *revision)
{
	free(revision->result_ids.items);
	free(revision->result_ids.order);
	free(revision->sample_ids.items);
	free(revision->sample_ids.order);
	free(revision->results.items);
	free(revision->samples.items);
	series_list_free(revision->series);
	map_free(&revision->context.keys);
	free(revision->context.values.items);
	free(revision->problem);
	free(revision->replaced);
	free(revision);
}

void revision_free(struct revision *revision)
{
	while (revision) {
		struct revision *before = revision->before;

		free_run(revision);
		revision = before;
	}
}

void identities_changed(struct identities *identities)
{
	free(identities->order);
	identities->order = NULL;
}

static void map_identities(struct identities *ids, const uint32_t *tests, const uint32_t *sets)
{
	for (size_t i = 0; i < ids->count; i++) {
		struct identity *id = &ids->items[i];

		*id = (struct identity){tests ? tests[id->test] : id->test,
		                        sets ? sets[id->dims] : id->dims};
	}
	identities_changed(ids);
}

void revision_map_tests(struct revision *revision, const uint32_t *tests)
{
	map_identities(&revision->result_ids, tests, NULL);
	map_identities(&revision->sample_ids, tests, NULL);
}

void revision_map_dims(struct revision *revision, const uint32_t *sets)
{
	map_identities(&revision->result_ids, NULL, sets);
	map_identities(&revision->sample_ids, NULL, sets);
}

void revision_spoil(struct revision *revision, const char *format, ...)
{
	struct buf text = {0};
	va_list args;

	if (revision->problem)
		return;
	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	revision->problem = buf_string(&text);
}

const char *revision_listing(const struct revision *revision)
{
	if (!revision->has_failure_list)
		return revision->has_full_listing ? "full" : NULL;
	return revision->has_full_listing ? "mixed" : "failures";
}

void context_set(struct context *context, struct span key, struct span value, bool is_tag)
{
	if (value.len && map_add(&context->keys, key) == context->values.count)
		ARRAY_PUSH(context->values,
		           (struct context_value){arena_copy(&context->keys.arena, value), is_tag});
}

void context_forget(struct context *context, struct span key)
{
	const size_t index = map_find(&context->keys, key);

	if (index != MAP_NONE)
		context->values.items[index].text.len = 0;
}

struct span context_get(const struct context *context, struct span key)
{
	const size_t index = map_find(&context->keys, key);

	return index == MAP_NONE ? SPAN("") : context->values.items[index].text;
}

static int by_identity(const void *left, const void *right, void *all)
{
	const struct identity *items = all;
	const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const uint64_t x = identity_number(items[a]), y = identity_number(items[b]);

	return x != y ? COMPARE(x, y) : COMPARE(a, b);
}

/* Sorts the indexes of one test by dims. They are most often in order already. */
static void sort_test(struct identity *items, uint32_t *order, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		const uint32_t moving = order[i];
		size_t at = i;

		if (items[order[i - 1]].dims <= items[moving].dims)
			continue;
		if (count > SHORT_GROUP) {
			qsort_r(order, count, sizeof *order, by_identity, items);
			return;
		}
		for (; at && items[order[at - 1]].dims > items[moving].dims; at--)
			order[at] = order[at - 1];
		order[at] = moving;
	}
}

static void counting_sort(struct identities *identities, size_t test_count)
{
	uint32_t *ends = NEW(uint32_t, test_count + 1);

	for (size_t i = 0; i < identities->count; i++)
		ends[identities->items[i].test + 1]++;
	for (size_t test = 1; test < test_count; test++)
		ends[test] += ends[test - 1];
	for (size_t i = 0; i < identities->count; i++)
		identities->order[ends[identities->items[i].test]++] = (uint32_t)i;
	for (size_t test = 0, start = 0; test < test_count; start = ends[test++])
		sort_test(identities->items, identities->order + start, ends[test] - start);
	free(ends);
}

const uint32_t *identities_order(struct identities *identities, size_t test_count)
{
	if (identities->order)
		return identities->order;
	identities->order = NEW(uint32_t, identities->count + 1);
	/* A small revision of a long history must not pay for all the names in the lexicon. */
	if (test_count <= SHORT_GROUP * identities->count) {
		counting_sort(identities, test_count);
		return identities->order;
	}
	for (size_t i = 0; i < identities->count; i++)
		identities->order[i] = (uint32_t)i;
	qsort_r(identities->order, identities->count, sizeof(uint32_t), by_identity,
	        identities->items);
	return identities->order;
}

bool revision_says_failed(const struct lexicon *lexicon, struct revision *revision,
                          struct identity id)
{
	const struct identities *ids = &revision->result_ids;
	const uint32_t *order = identities_order(&revision->result_ids, lexicon->tests.keys.count);
	size_t low = 0;

	for (size_t high = ids->count; low < high;) {
		const size_t middle = (low + high) / 2;

		if (identity_number(identities_at(ids, middle)) < identity_number(id))
			low = middle + 1;
		else
			high = middle;
	}
	return low < ids->count &&
	       identity_number(identities_at(ids, low)) == identity_number(id) &&
	       revision->results.items[order[low]].outcome >= OUTCOME_FAIL;
}
