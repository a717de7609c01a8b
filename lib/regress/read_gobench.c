/* The text of Go benchmarks. Each line is one sample of each of its units. */
#include "regress/readers.h"

enum {
	MOST_SETTINGS = 64 /* a benchmark that logs `key: value` lines could make any number */
};

struct gobench {
	struct line_reader lines;
	struct map keys; /* of `key: value` lines, as values */
	struct buf values[MOST_SETTINGS];
	uint32_t dims; /* or NO_ID, after a change */
	bool package_has_failure;
	bool wants_message;
};

static enum direction direction_of(struct span unit)
{
	if (span_is(unit, "MB/s") || span_is(unit, "B/s"))
		return DIRECTION_HIGHER;
	return span_is(unit, "ns/op") || span_is(unit, "sec/op") || span_is(unit, "B/op") ||
	                       span_is(unit, "allocs/op")
	               ? DIRECTION_LOWER
	               : DIRECTION_UNKNOWN;
}

/* Only `pkg` is sure to be identity. The others are where one file holds several of their values.
 */
static uint32_t current_dims(struct gobench *bench)
{
	struct lexicon *lexicon = bench->lines.intake->lexicon;

	for (uint32_t i = 0; bench->dims == NO_ID && i < bench->keys.keys.count; i++) {
		const struct span key = name_of(&bench->keys, i);

		lexicon_add_dim(lexicon,
		                lexicon_dim_name(lexicon, key,
		                                 span_is(key, "pkg") ? DIM_FIRM : DIM_SETTING),
		                buf_span(&bench->values[i]));
	}
	if (bench->dims == NO_ID)
		bench->dims = lexicon_end_dims(lexicon);
	return bench->dims;
}

/* BenchmarkEncode/format=json-48  714387  1423 ns/op; leaves the values and units. */
static bool take_name(struct span *line, struct span *name)
{
	struct span iterations;
	uint64_t count;

	if (!span_starts(*line, "Benchmark") || !span_next_word(line, name) ||
	    !span_next_word(line, &iterations) || !number_parse_uint(iterations, &count))
		return false;
	if (name->len > strlen("Benchmark"))
		span_take(name, "Benchmark");
	return line->len > 0;
}

static void read_samples(struct gobench *bench, struct span name, struct span rest,
                         struct span line)
{
	struct intake *intake = bench->lines.intake;
	struct span number, unit;

	while (span_next_word(&rest, &number)) {
		double value = NAN;

		if (!span_next_word(&rest, &unit)) {
			intake_skip(intake, bench->lines.block, line, "a value has no unit");
		} else if (number_parse_real(number, &value) || span_is(number, "NaN") ||
		           span_ends(number, "Inf")) {
			intake_sample(intake, name, current_dims(bench),
			              intake_metric(intake, unit, unit, direction_of(unit)), value);
		} else {
			intake_skip(intake, bench->lines.block, line, "a value is not a number");
			return;
		}
	}
}

/* Unit text-bytes better=lower assume=exact */
static void read_unit(struct intake *intake, struct span line)
{
	struct span unit, word;

	if (!span_next_word(&line, &unit))
		return;
	while (span_next_word(&line, &word)) {
		const enum direction better =
			span_take(&word, "better=") ? direction_parse(word) : DIRECTION_UNKNOWN;
		const uint32_t metric = intake_metric(intake, unit, unit, better);

		if (metric != NO_ID && span_is(word, "assume=exact"))
			intake->lexicon->metrics.items[metric].exact = true;
	}
}

static bool is_key_letter(char c)
{
	return !is_blank(c) && c != ':' && !(c >= 'A' && c <= 'Z');
}

/* goarch: amd64 */
static void read_setting(struct gobench *bench, struct span line)
{
	const struct span key = span_take_while(&line, is_key_letter);

	if (key.len == 0 || !is_letter(key.ptr[0]) || !span_take(&line, ":") ||
	    (line.len && !is_blank(line.ptr[0])) || span_is(key, "panic") ||
	    (bench->keys.keys.count == MOST_SETTINGS && map_find(&bench->keys, key) == MAP_NONE))
		return;
	struct buf *value = &bench->values[map_add(&bench->keys, key)];

	value->len = 0;
	buf_add(value, span_trim(line));
	bench->dims = NO_ID;
}

static void add_failure(struct gobench *bench, struct span line, enum outcome outcome)
{
	struct finding finding = {
		.dims = current_dims(bench), .outcome = outcome, .unlisted_is_pass = true};

	span_next_word(&line, &finding.test);
	span_take(&finding.test, "Benchmark");
	intake_result(bench->lines.intake, &finding);
	bench->package_has_failure = bench->wants_message = true;
}

static void read_line(struct line_reader *lines, struct span line)
{
	struct gobench *bench = CONTAINER_OF(lines, struct gobench, lines);
	struct span rest = line, name;
	const char *failure;

	if (bench->wants_message && span_starts(line, "  "))
		intake_explain(lines->intake, line);
	bench->wants_message = false;
	if (take_name(&rest, &name)) {
		read_samples(bench, name, rest, line);
	} else if ((failure = span_find(line, SPAN("--- FAIL: ")))) {
		add_failure(bench, span_between(failure + strlen("--- FAIL: "), span_end(line)),
		            OUTCOME_FAIL);
	} else if (span_take(&line, "FAIL\t")) {
		if (!bench->package_has_failure)
			add_failure(bench, line,
			            span_ends(line, " failed]") ? OUTCOME_COMPFAIL : OUTCOME_ERROR);
		bench->package_has_failure = false;
	} else if (span_take(&line, "Unit ")) {
		read_unit(lines->intake, line);
	} else {
		read_setting(bench, line);
	}
}

static void read_gobench(struct intake *intake, struct source *source)
{
	struct gobench bench = {.lines = {intake, read_line}};

	intake_lines(&bench.lines, source);
	for (size_t i = 0; i < bench.keys.keys.count; i++)
		buf_free(&bench.values[i]);
	map_free(&bench.keys);
}

static bool is_sign(struct span line)
{
	struct span name;

	return span_starts(line, "goos: ") || take_name(&line, &name);
}

static bool recognise(struct span head, const struct intake_options *options)
{
	(void)options;
	return any_line(head, is_sign);
}

/* The -8 of a name, or an empty span. */
static struct span procs_of(struct span name)
{
	size_t start = name.len;

	while (start && is_digit(name.ptr[start - 1]))
		start--;
	return start && start < name.len && name.ptr[start - 1] == '-' ? span_after(name, start - 1)
	                                                               : SPAN("");
}

/* The suffix that all the revision's benchmarks have, or an empty span. */
static struct span shared_procs(const struct lexicon *lexicon, const struct revision *revision)
{
	struct span shared = SPAN("");

	for (size_t i = 0; span_is(revision->format, "gobench") && i < revision->sample_ids.count;
	     i++) {
		const struct span procs =
			procs_of(name_of(&lexicon->tests, revision->sample_ids.items[i].test));

		if (i && !span_equal(procs, shared))
			return SPAN("");
		shared = procs;
	}
	return shared;
}

static void change_procs(struct lexicon *lexicon, struct identities *ids, struct span from,
                         struct span to)
{
	struct buf name = {0};

	for (size_t i = 0; i < ids->count; i++) {
		const struct span old = name_of(&lexicon->tests, ids->items[i].test);

		if (!span_equal(procs_of(old), from))
			continue;
		name.len = 0;
		buf_add(&name, span_first(old, old.len - from.len));
		buf_add(&name, to);
		ids->items[i].test = lexicon_test(lexicon, buf_span(&name));
	}
	buf_free(&name);
}

/* GOMAXPROCS differs between machines. Runs that have one value throughout take the last run's. */
static void align(struct history *history)
{
	struct lexicon *lexicon = &history->lexicon;
	struct span wanted = SPAN("");

	for (size_t at = history->revisions.count; at-- > 0;) {
		struct revision *revision = history->revisions.items[at];
		const struct span procs = shared_procs(lexicon, revision);

		if (wanted.len == 0)
			wanted = procs;
		if (procs.len == 0 || span_equal(procs, wanted))
			continue;
		context_set(&revision->context, SPAN("gomaxprocs"), span_after(procs, 1), false);
		change_procs(lexicon, &revision->sample_ids, procs, wanted);
		change_procs(lexicon, &revision->result_ids, procs, wanted);
	}
}

const struct reader reader_gobench = {"gobench", recognise, read_gobench, .align = align};
