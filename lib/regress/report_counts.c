/* `counts`: where the regressions are, by each value of each dimension. */
#include <stdlib.h>

#include "record/chart.h"
#include "record/rows.h"
#include "regress/present.h"
#include "regress/readers.h"

static const struct column columns[] = {
	{"dim", COLUMN_STRING, COLUMN_PLAIN, "a dimension: arch, opt, target... and test"},
	{"value", COLUMN_STRING, COLUMN_PLAIN, "one of its values; null where a test has none"},
	{"count", COLUMN_INTEGER, COLUMN_BAR, "how many regressed"},
	{"new_failing", COLUMN_INTEGER, COLUMN_PLAIN, "how many are new and fail"},
};

static const struct chart chart = {
	.kind = CHART_RANKED,
	.title = "Where the regressions are",
	.panel = "dim",
	.x = {.key = "value"},
	.y = {.label = "Regressions"},
	.values = {{"count"}},
};

/* After the lexicon's own dimensions come these. */
enum extra {
	EXTRA_OPT,
	EXTRA_METRIC,
	EXTRA_FILE,
	EXTRA_TEST,
};

struct tally {
	uint32_t dim;
	uint32_t counts[2]; /* regressed, new_failing */
	struct span value;
};

struct counts {
	struct report_rows rows;
	const struct review *review;
	const struct lexicon *lexicon;
	struct map keys; /* dim and value, as tallies */
	ARRAY(struct tally) tallies;
	struct buf key;
	uint32_t (*with_value)[2]; /* for each dimension of the lexicon; the rest lack it */
	uint32_t all[2];
};

static void add(struct counts *counts, uint32_t dim, struct span value, const struct change *change)
{
	counts->key.len = 0;
	buf_add(&counts->key, MAP_KEY(dim));
	buf_add(&counts->key, value);
	const size_t index = map_add(&counts->keys, buf_span(&counts->key));

	if (index == counts->tallies.count)
		ARRAY_PUSH(counts->tallies,
		           (struct tally){dim, .value = span_after(counts->keys.keys.items[index],
		                                                   sizeof dim)});
	counts->tallies.items[index].counts[change->kind]++;
}

static void add_change(struct counts *counts, const struct change *change,
                       const struct reader *reader)
{
	const struct lexicon *lexicon = counts->lexicon;
	const struct dims dims = lexicon_dims(lexicon, change->id.dims);
	const struct span test = name_of(&lexicon->tests, change->id.test);
	const uint32_t extra = (uint32_t)lexicon->dim_names.keys.count;
	struct span file = {0}, opt = {0};

	counts->all[change->kind]++;
	for (size_t i = 0; i < dims.count; i++) {
		const struct dim dim = dims_at(dims, i);

		add(counts, dim.name, name_of(&lexicon->dim_values, dim.value), change);
		counts->with_value[dim.name][change->kind]++;
	}
	add(counts, extra + EXTRA_TEST, test, change);
	if (change->is_number) {
		const struct series_list *series = counts->review->comparison->new->series;

		add(counts, extra + EXTRA_METRIC,
		    lexicon->metrics.items[series->items[change->new].metric].name, change);
	}
	if (!reader || !reader->name_parts)
		return;
	reader->name_parts(test, &file, &opt);
	add(counts, extra + EXTRA_FILE, file, change);
	add(counts, extra + EXTRA_OPT, opt, change);
}

/* So that the counts of each dimension that either revision uses add up to the same total. */
static void add_lacking(struct counts *counts, const struct comparison *comparison)
{
	const struct lexicon *lexicon = counts->lexicon;
	const struct identities *const lists[] = {&comparison->old->result_ids,
	                                          &comparison->new->result_ids,
	                                          &comparison->new->sample_ids};
	bool *seen = NEW(bool, lexicon->dim_sets.keys.count);

	for (size_t list = 0; list < COUNT_OF(lists); list++)
		for (size_t i = 0; i < lists[list]->count; i++) {
			const uint32_t set = lists[list]->items[i].dims;
			const struct dims dims =
				seen[set] ? (struct dims){0} : lexicon_dims(lexicon, set);

			seen[set] = true;
			for (size_t at = 0; at < dims.count; at++) {
				uint32_t *with = counts->with_value[dims_at(dims, at).name];
				const struct tally lacking = {
					dims_at(dims, at).name,
					{counts->all[0] - with[0], counts->all[1] - with[1]}};

				if (lacking.counts[0] || lacking.counts[1])
					ARRAY_PUSH(counts->tallies, lacking);
				memcpy(with, counts->all, sizeof counts->all);
			}
		}
	free(seen);
}

static int most_first(const void *left, const void *right)
{
	const struct tally *a = left, *b = right;

	if (a->dim != b->dim)
		return a->dim < b->dim ? -1 : 1;
	for (size_t i = 0; i < COUNT_OF(a->counts); i++)
		if (a->counts[i] != b->counts[i])
			return a->counts[i] > b->counts[i] ? -1 : 1;
	return span_compare(a->value, b->value);
}

static void put_tally(const struct report_rows *rows, size_t index, struct record *record)
{
	static const char *const extras[] = {"opt", "metric", "file", "test"};
	const struct counts *counts = CONTAINER_OF(rows, const struct counts, rows);
	const struct tally *tally = &counts->tallies.items[index];
	const struct map *names = &counts->lexicon->dim_names;

	record_put(record, "dim",
	           tally->dim < names->keys.count
	                   ? value_text(name_of(names, tally->dim))
	                   : value_string(extras[tally->dim - names->keys.count]));
	record_put(record, "value", value_text_or_null(tally->value));
	record_put(record, "count", value_uint(tally->counts[CHANGE_REGRESSED]));
	record_put(record, "new_failing", value_uint(tally->counts[CHANGE_NEW_FAILING]));
}

static void write_counts(const struct review *review)
{
	const struct comparison *comparison = review->comparison;
	const struct reader *reader = reader_named(comparison->new->format);
	struct counts counts = {{put_tally}, review, comparison->lexicon};

	counts.with_value =
		mem_zeroed(counts.lexicon->dim_names.keys.count + 1, sizeof *counts.with_value);
	for (size_t i = 0; i < comparison->changes.count; i++) {
		const struct change *change = &comparison->changes.items[i];

		if (change->kind <= CHANGE_NEW_FAILING && change->reason != REASON_SUBTEST)
			add_change(&counts, change, reader);
	}
	add_lacking(&counts, comparison);
	if (counts.tallies.count)
		qsort(counts.tallies.items, counts.tallies.count, sizeof(struct tally), most_first);
	present_verdict(review);
	report_rows_put(&counts.rows, counts.tallies.count, review->sink,
	                review->options->intake.threads);
	map_free(&counts.keys);
	buf_free(&counts.key);
	free(counts.tallies.items);
	free(counts.with_value);
}

const struct regress_report regress_counts_report = {
	{"counts", "the regressions by test, arch, opt, target...", COLUMNS(columns), &chart},
	NEED_CHANGES,
	write_counts,
};
