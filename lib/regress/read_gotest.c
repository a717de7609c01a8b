/* go test -json. Events interleave and tests are rerun, so results are put at the end. */
#include <stdlib.h>

#include "regress/json_input.h"
#include "regress/readers.h"

/* A test, or with an empty name its package. */
struct go_test {
	struct span name;
	size_t package; /* the index of the package's own entry */
	uint32_t dims, message;
	uint32_t running;
	bool passed, failed, skipped, failing_child;
	bool build_failed, has_failed_test; /* of a package */
	double seconds;
};

struct go_run {
	struct json_lines lines;
	struct map keys; /* package, NUL and test, as tests */
	ARRAY(struct go_test) tests;
	struct buf key;
};

static struct span key_of(struct go_run *run, struct span package, struct span name)
{
	run->key.len = 0;
	buf_add(&run->key, package);
	buf_add_byte(&run->key, '\0');
	buf_add(&run->key, name);
	return buf_span(&run->key);
}

static size_t add_entry(struct go_run *run, struct span package, struct span name)
{
	const size_t index = map_add(&run->keys, key_of(run, package, name));

	if (index == run->tests.count)
		ARRAY_PUSH(run->tests, (struct go_test){span_after(run->keys.keys.items[index],
		                                                   package.len + 1),
		                                        index, NO_ID});
	return index;
}

static struct go_test *test_of(struct go_run *run, struct span package, struct span name)
{
	struct lexicon *lexicon = run->lines.intake->lexicon;
	const size_t index = add_entry(run, package, name);

	if (run->tests.items[index].dims == NO_ID) {
		const size_t own = add_entry(run, package, SPAN(""));

		lexicon_put_dim(lexicon, "package", package);
		run->tests.items[own].dims = run->tests.items[index].dims =
			lexicon_end_dims(lexicon);
		run->tests.items[index].package = own;
	}
	return &run->tests.items[index];
}

static bool is_framing(struct span text)
{
	return span_starts(text, "=== ") || span_starts(text, "--- ") || span_starts(text, "# ") ||
	       span_starts(text, "FAIL") || span_is(text, "PASS") || span_starts(text, "ok ") ||
	       span_starts(text, "-test.");
}

static void read_output(struct go_run *run, struct go_test *test, struct span text)
{
	text = span_trim(text);
	if (test->name.len == 0 && span_starts(text, "FAIL") && span_ends(text, " failed]"))
		test->build_failed = test->failed = true;
	if (span_starts(text, "panic: ") || (test->message == NO_MESSAGE && !is_framing(text)))
		test->message = lexicon_message(run->lines.intake->lexicon, text);
}

static void end_test(struct go_test *test, bool *how, struct fields event)
{
	*how = true;
	test->running -= test->running > 0;
	if (test->name.len == 0)
		test->running = 0;
	if (!value_to_real(fields_get(event, "Elapsed"), &test->seconds))
		test->seconds = NAN;
}

static void read_event(struct json_lines *lines, struct fields event, struct span line)
{
	struct go_run *run = CONTAINER_OF(lines, struct go_run, lines);
	const struct span action = value_span(fields_get(event, "Action"));
	struct span package = value_span(fields_get(event, "Package")), variant;

	(void)line;
	if (action.len == 0)
		return;
	if (span_starts(action, "build-")) {
		/* example.com/a [example.com/a.test], or either half alone */
		package = value_span(fields_get(event, "ImportPath"));
		if (span_cut(package, '[', &package, &variant) && span_chop(&variant, ".test]"))
			package = variant;
		else
			span_chop(&package, ".test");
	}
	struct go_test *test =
		test_of(run, span_trim(package), value_span(fields_get(event, "Test")));

	if (span_ends(action, "output")) {
		read_output(run, test, value_span(fields_get(event, "Output")));
	} else if (span_is(action, "run") || span_is(action, "start")) {
		test->running++;
		run->tests.items[test->package].running = 1;
	} else if (span_is(action, "pass") || span_is(action, "bench")) {
		end_test(test, &test->passed, event);
	} else if (span_is(action, "skip")) {
		end_test(test, &test->skipped, event);
	} else if (span_is(action, "fail") || span_is(action, "build-fail")) {
		end_test(test, &test->failed, event);
		test->build_failed |=
			action.ptr[0] == 'b' || fields_find(event, SPAN("FailedBuild"));
	}
}

/* Before Go 1.24: FAIL	example.com/a [build failed] */
static void read_plain_line(struct json_lines *lines, struct span line, bool cut)
{
	struct go_run *run = CONTAINER_OF(lines, struct go_run, lines);
	struct span rest = line, package;

	if (cut && span_starts(line, "{"))
		intake_cut(lines->intake, "cut off in the middle of its last line");
	else if (span_take(&rest, "FAIL") && span_ends(span_trim(rest), " failed]") &&
	         span_next_word(&rest, &package))
		read_output(run, test_of(run, package, SPAN("")), line);
}

static enum outcome outcome_of(const struct go_test *test)
{
	if (test->passed && test->failed)
		return OUTCOME_FLAKY;
	if (test->failed)
		return OUTCOME_FAIL;
	/* A benchmark that ends well has no event to say so. */
	if (span_starts(test->name, "Benchmark") && !test->skipped)
		return OUTCOME_PASS;
	if (test->running || !(test->passed || test->skipped))
		return OUTCOME_INCOMPLETE;
	return test->passed ? OUTCOME_PASS : OUTCOME_SKIP;
}

static struct span package_name(const struct go_run *run, const struct go_test *test)
{
	const struct span key = run->keys.keys.items[test->package];

	return span_first(key, key.len - 1);
}

/* A test that only printed, and neither ran nor ended, is output that was given a wrong name. */
static bool took_part(const struct go_test *test)
{
	return test->name.len && (test->running || test->passed || test->failed || test->skipped);
}

static void mark_parents(struct go_run *run)
{
	for (size_t i = 0; i < run->tests.count; i++) {
		const struct go_test *test = &run->tests.items[i];
		const char *slash = span_find_last(test->name, '/');

		if (!took_part(test) || (!test->failed && outcome_of(test) != OUTCOME_INCOMPLETE))
			continue;
		run->tests.items[test->package].has_failed_test = true;
		if (!slash || !outcome_is_failure(outcome_of(test)))
			continue;
		const size_t parent =
			map_find(&run->keys, key_of(run, package_name(run, test),
		                                    span_between(test->name.ptr, slash)));

		if (parent != MAP_NONE)
			run->tests.items[parent].failing_child = true;
	}
}

static void put_package(struct go_run *run, const struct go_test *package, struct finding *finding)
{
	finding->test = package_name(run, package);
	/* test2json on a bare binary names no package, and older versions do not end it. */
	if (package->running && finding->test.len)
		intake_cut(run->lines.intake, "cut off: package %.*s has no result",
		           SPAN_ARG(finding->test));
	if (!package->build_failed && (!package->failed || package->has_failed_test))
		return;
	finding->outcome = package->build_failed ? OUTCOME_COMPFAIL : OUTCOME_ERROR;
	finding->word = span_of(package->build_failed ? "build-fail" : "package-fail");
	finding->unlisted_is_pass = true;
	intake_result(run->lines.intake, finding);
}

static void read_gotest(struct intake *intake, struct source *source)
{
	struct go_run run = {.lines = {intake, read_event, read_plain_line}};
	const uint32_t duration = intake_duration(intake, "elapsed");

	json_input_lines(&run.lines, source);
	mark_parents(&run);
	for (size_t i = 0; i < run.tests.count; i++) {
		const struct go_test *test = &run.tests.items[i];
		struct finding finding = {test->name, test->dims, outcome_of(test),
		                          .failing_child = test->failing_child};

		if (finding.outcome != OUTCOME_PASS || test->name.len == 0)
			finding.message = name_of(&intake->lexicon->messages, test->message);
		if (test->name.len == 0)
			put_package(&run, test, &finding);
		if (!took_part(test))
			continue;
		intake_result(intake, &finding);
		if (test->passed && !isnan(test->seconds))
			intake_sample(intake, test->name, test->dims, duration, test->seconds);
	}
	map_free(&run.keys);
	free(run.tests.items);
	buf_free(&run.key);
}

static bool is_event(struct span line)
{
	return span_starts(line, "{") && span_find(line, SPAN("\"Action\":")) &&
	       (span_starts(line, "{\"Action\"") || span_starts(line, "{\"Time\"") ||
	        span_find(line, SPAN("\"Package\":")) || span_find(line, SPAN("\"ImportPath\":")));
}

static bool is_failed_build(struct span line)
{
	return span_starts(line, "FAIL") && span_ends(line, " failed]");
}

static bool recognise(struct span head, const struct intake_options *options)
{
	(void)options;
	return any_line(head, is_event) ||
	       (any_line(head, is_failed_build) && !span_find(head, SPAN("\nok  \t")) &&
	        !span_find(head, SPAN("\nBenchmark")) && !span_starts(head, "{"));
}

const struct reader reader_gotest = {"gotest", recognise, read_gotest};
