/* What holds of any two runs: made-up ones, with repeated names, samples and awkward text. */
#include <stdlib.h>

#include "check.h"
#include "regress/load.h"
#include "regress/regress.h"

enum {
	ROUNDS = 300,
	TESTS = 12,
	MOST_REPEATS = 4,
	MOST_SAMPLES = 7,
};

/* For each test, its lines of NDJSON. */
struct made_up_run {
	struct buf tests[TESTS];
	size_t failures[TESTS];
};

static void make_run(struct made_up_run *run)
{
	static const char *const names[] = {"a", "a b", "\\\"=1,\\n\\u00e9", "A"};

	for (size_t test = 0; test < TESTS; test++) {
		char *head = mem_printf("{\"test\":\"%s\",\"arch\":\"x%zu\"",
		                        names[test % COUNT_OF(names)], test / COUNT_OF(names));
		const size_t level = 100 + 50 * random_below(3);

		run->tests[test].len = run->failures[test] = 0;
		for (size_t left = test ? random_below(MOST_REPEATS + 1) : 1; left; left--) {
			const enum outcome outcome =
				random_below(2) ? OUTCOME_PASS : random_below(OUTCOME_COUNT);

			buf_printf(&run->tests[test], "%s,\"status\":\"%s\"}\n", head,
			           outcome_name(outcome));
			run->failures[test] += outcome_is_failure(outcome);
		}
		for (size_t left = random_below(MOST_SAMPLES); left; left--)
			buf_printf(&run->tests[test], "%s,\"metric\":\"m\",\"value\":%zu.%zu}\n",
			           head, level + random_below(20), random_below(10));
		free(head);
	}
}

static void write_run(const struct made_up_run *run, bool shuffled, struct buf *text)
{
	size_t order[TESTS] = {0};

	for (size_t i = 0; i < TESTS; i++) {
		const size_t other = shuffled ? random_below(i + 1) : i;

		order[i] = order[other];
		order[other] = i;
	}
	text->len = 0;
	for (size_t i = 0; i < TESTS; i++)
		buf_add(text, buf_span(&run->tests[order[i]]));
}

struct trial {
	struct regress_options options;
	const struct format *format;
	struct made_up_run runs[2];
	struct buf texts[2], outputs[2];
};

/* Runs a report on one text or two, and returns whether it gates. */
static bool review(const struct trial *trial, const struct regress_report *report,
                   const struct buf *old, const struct buf *new, struct buf *out)
{
	const struct buf *const texts[] = {old, new};
	const size_t count = new ? 2 : 1;
	struct history history;
	struct capture capture;
	struct sink *sink =
		capture_open(&capture, (struct sink_settings){.format = trial->format,
	                                                      .page.report = &report->report});

	history_init(&history);
	for (size_t side = 0; side < count; side++) {
		struct source *source = source_of_memory(buf_span(texts[side]), "run");

		load_source(&history, source, side, &trial->options.intake);
		source_close(source);
	}
	const bool gates = regress_review(report, &trial->options, &history, count, sink);

	out->len = 0;
	capture_close(&capture, out);
	history_free(&history);
	CHECK(!message_had_error());
	return gates;
}

static void for_each_trial(bool (*holds)(struct trial *trial))
{
	struct trial trial = {0};
	bool held = true;

	for (size_t round = 0; held && round < ROUNDS; round++) {
		trial.options = (struct regress_options)REGRESS_DEFAULTS;
		trial.options.intake.threads = 1;
		trial.options.max_missing_pct = 100;
		trial.format = &format_ndjson;
		for (size_t side = 0; side < 2; side++) {
			make_run(&trial.runs[side]);
			write_run(&trial.runs[side], false, &trial.texts[side]);
		}
		held = holds(&trial);
	}
	for (size_t side = 0; side < 2; side++) {
		for (size_t test = 0; test < TESTS; test++)
			buf_free(&trial.runs[side].tests[test]);
		buf_free(&trial.texts[side]);
		buf_free(&trial.outputs[side]);
	}
}

static bool has_no_change(struct trial *trial, const struct buf *old, const struct buf *new)
{
	regress_options_set_gates(&trial->options, "any");
	trial->format = &format_ndjson;
	return CHECK(!review(trial, &regress_changes_report, old, new, &trial->outputs[0])) &&
	       CHECK_SAME(buf_span(&trial->outputs[0]), SPAN(""));
}

static bool equals_itself(struct trial *trial)
{
	const struct buf *run = &trial->texts[0];
	struct buf *stored = &trial->outputs[1];

	trial->format = random_below(2) ? &format_ndjson : &format_csv;
	review(trial, &regress_results_report, run, NULL, stored);
	return has_no_change(trial, run, run) && has_no_change(trial, run, stored) &&
	       has_no_change(trial, stored, run);
}

/* The lines of TSV that have one of these changes, and this test and dims. */
static size_t count_changes(const struct buf *output, const char *kinds, struct span identity)
{
	struct span rest = buf_span(output), line, kind;
	size_t count = 0;

	while (span_next(&rest, '\n', &line))
		count += span_cut(line, '\t', &kind, &line) && span_find(span_of(kinds), kind) &&
		         span_equal(span_first(line, identity.len), identity);
	return count;
}

/* The test and dims that follow a line's change. */
static struct span identity_in(struct span line)
{
	const char *start = span_find_byte(line, '\t') + 1;

	return span_between(start, span_find(line, SPAN("}\t")) + 1);
}

static bool swaps(struct trial *trial)
{
	struct span rest, line;
	bool held = true;

	/* A threshold is a share of the old value, so it is not the same both ways. */
	trial->options.threshold_pct = 0;
	trial->format = &format_tsv;
	for (size_t side = 0; side < 2; side++)
		review(trial, &regress_changes_report, &trial->texts[side], &trial->texts[!side],
		       &trial->outputs[side]);
	for (size_t side = 0; side < 2; side++) {
		rest = buf_span(&trial->outputs[side]);
		span_next(&rest, '\n', &line);
		while (held && span_next(&rest, '\n', &line))
			held = CHECK(count_changes(&trial->outputs[side], "regressed",
			                           identity_in(line)) ==
			             count_changes(&trial->outputs[!side], "fixed improved",
			                           identity_in(line)));
	}
	return held;
}

static bool ignores_order(struct trial *trial)
{
	const struct regress_report *report =
		random_below(3) ? &regress_changes_report : &regress_counts_report;

	trial->options.all = true;
	for (size_t pass = 0; pass < 2; pass++) {
		review(trial, report, &trial->texts[0], &trial->texts[1], &trial->outputs[pass]);
		write_run(&trial->runs[0], true, &trial->texts[0]);
		write_run(&trial->runs[1], true, &trial->texts[1]);
	}
	return CHECK_SAME(buf_span(&trial->outputs[1]), buf_span(&trial->outputs[0]));
}

static bool shows_failures(struct trial *trial)
{
	bool held = true;

	for (size_t test = 0; held && test < TESTS; test++)
		if (trial->runs[1].failures[test] > trial->runs[0].failures[test] &&
		    trial->runs[0].tests[test].len)
			held = CHECK(review(trial, &regress_changes_report,
			                    &trial->runs[0].tests[test],
			                    &trial->runs[1].tests[test], &trial->outputs[0]));
	return held;
}

static void test_itself(void)
{
	for_each_trial(equals_itself);
}

static void test_swap(void)
{
	for_each_trial(swaps);
}

static void test_order(void)
{
	for_each_trial(ignores_order);
}

static void test_repeats(void)
{
	for_each_trial(shows_failures);
}

int main(void)
{
	check_run("a run has no change against itself, or its own stored records", test_itself);
	check_run("swapping the sides swaps regressed with fixed and improved", test_swap);
	check_run("the order of distinct tests does not matter", test_order);
	check_run("a name that fails more often than before always gates", test_repeats);
	return check_status();
}
