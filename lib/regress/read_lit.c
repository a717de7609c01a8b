/* What LLVM lit prints. With -s or -q it prints only what failed, which makes a failure list. */
#include "regress/lit.h"
#include "regress/readers.h"

#define RULE "********************"

/* The headings of the closing lists. */
static const struct {
	const char *heading, *code;
} lists[] = {
	{"Failed Tests (", "FAIL"},
	{"Failing Tests (", "FAIL"},
	{"Unresolved Tests (", "UNRESOLVED"},
	{"Timed Out Tests (", "TIMEOUT"},
	{"Unexpectedly Passed Tests (", "XPASS"},
	{"Unexpected Passing Tests (", "XPASS"},
	{"Executable Missing Tests (", "NOEXE"},
};

enum section {
	SECTION_RESULTS,
	SECTION_OUTPUT, /* of one test, which may itself be a run of lit */
	SECTION_METRICS,
};

struct lit_log {
	struct line_reader lines;
	enum section section;
	const char *list_code; /* of the closing list that is being read, or NULL */
	struct buf test, first_output;
	struct map failures;
	uint64_t total, printed, passed, failed;
	bool open, closed, interrupted;
};

static bool is_code_letter(char c)
{
	return (c >= 'A' && c <= 'Z') || c == '_';
}

/* FAIL: suite :: path (2 of 10), or (2 of 10, 2 of 3 attempts) */
static bool parse_result(struct span line, struct span *code, struct span *name, uint64_t *total)
{
	uint64_t index;

	*code = span_take_while(&line, is_code_letter);
	if (code->len == 0 || !span_take(&line, ": ") || !span_chop(&line, ")"))
		return false;
	const char *bracket = span_find_last(line, '(');

	if (!bracket)
		return false;
	struct span place = span_between(bracket + 1, span_end(line));

	*name = span_trim_right(span_between(line.ptr, bracket));
	return take_count(&place, &index) && span_take(&place, " of ") &&
	       take_count(&place, total) && span_find(*name, SPAN(" :: "));
}

static void end_run(struct lit_log *log)
{
	struct intake *intake = log->lines.intake;

	if (log->open && (log->printed < log->total || log->total == 0)) {
		if (log->closed && !log->interrupted) {
			intake->failure_list = true;
			intake_revision(intake)->unnamed_passes += log->passed;
		} else {
			intake_cut(intake, "cut off: lit %s, with %ju of %ju results printed",
			           log->closed ? "skipped the rest" : "did not reach its totals",
			           (uintmax_t)log->printed, (uintmax_t)log->total);
		}
	}
	map_free(&log->failures);
	log->total = log->printed = log->passed = log->failed = 0;
	log->open = log->closed = log->interrupted = false;
}

static void add_result(struct lit_log *log, struct span name, struct span code)
{
	const struct finding finding = lit_finding(name, code);

	if (finding.outcome != OUTCOME_PASS)
		map_add(&log->failures, name);
	log->failed += finding.outcome == OUTCOME_FAIL;
	intake_result(log->lines.intake, &finding);
	log->open = true;
	log->test.len = 0;
	buf_add(&log->test, name);
}

static void read_output(struct lit_log *log, struct span line)
{
	struct intake *intake = log->lines.intake;
	struct span name, number;
	double value;

	if (log->section == SECTION_METRICS) {
		if (span_starts(line, "***"))
			log->section = SECTION_RESULTS;
		else if (span_cut(line, ':', &name, &number) &&
		         number_parse_real(span_trim(number), &value))
			lit_add_metric(intake, buf_span(&log->test), name, value);
	} else if (span_is(line, RULE)) {
		intake_explain(intake, buf_span(&log->first_output));
		log->section = SECTION_RESULTS;
	} else if (lit_take_complaint(&line)) {
		intake_explain(intake, line);
	} else if (log->first_output.len == 0 && !span_is(line, "Script:") &&
	           !span_is(line, "--")) {
		buf_add(&log->first_output, line);
	}
}

/* "  Passed  : 3 (30.00%)" */
static void read_total(struct lit_log *log, struct span line)
{
	struct span label, number;
	uint64_t count;

	if (!span_cut(line, ':', &label, &number) || !(number = span_trim(number)).len ||
	    !take_count(&number, &count))
		return;
	label = span_trim(label);
	if (log->closed && log->failed < count &&
	    (span_is(label, "Failed") || span_is(label, "Unexpected Failures")))
		intake_cut(log->lines.intake,
		           "its totals count %ju failures, but only %ju are named",
		           (uintmax_t)count, (uintmax_t)log->failed);
	if (span_is(label, "Passed") || span_is(label, "Expected Passes"))
		log->passed = count;
	else if (!span_is(label, "Failed") && !span_is(label, "Testing Time") &&
	         !span_is(label, "Total Discovered Tests"))
		return;
	log->open = log->closed = true;
}

static void read_other_line(struct lit_log *log, struct span line)
{
	struct span rest = line;
	uint64_t count;

	if (span_take(&rest, "-- Testing: ")) {
		end_run(log);
		log->open = take_count(&rest, &log->total);
		return;
	}
	if (span_starts(line, RULE " TEST '") && span_ends(line, RULE)) {
		log->section = SECTION_OUTPUT;
		log->first_output.len = 0;
	} else if (span_starts(line, "********** TEST '") && span_find(line, SPAN("' RESULTS *"))) {
		log->section = SECTION_METRICS;
	} else if (log->list_code && span_starts(line, "  ") && span_find(line, SPAN(" :: "))) {
		if (map_find(&log->failures, span_trim(line)) == MAP_NONE)
			add_result(log, span_trim(line), span_of(log->list_code));
		return;
	}
	if (line.len)
		log->list_code = NULL;
	log->interrupted |= span_ends(line, "skipping remaining tests");
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		if (span_take(&rest, lists[i].heading) && take_count(&rest, &count))
			log->list_code = lists[i].code;
	read_total(log, line);
}

static void read_line(struct line_reader *lines, struct span line)
{
	struct lit_log *log = CONTAINER_OF(lines, struct lit_log, lines);
	const char *progress_end = span_find_last(line, '\r');
	struct span code, name;
	uint64_t total;

	if (progress_end)
		line = span_between(progress_end + 1, span_end(line));
	if (log->section != SECTION_RESULTS) {
		read_output(log, line);
	} else if (parse_result(line, &code, &name, &total)) {
		if (log->closed)
			end_run(log);
		log->total = total;
		log->printed++;
		add_result(log, name, code);
	} else {
		read_other_line(log, line);
	}
}

static void read_text(struct intake *intake, struct source *source)
{
	struct lit_log log = {.lines = {intake, read_line}};

	intake_lines(&log.lines, source);
	end_run(&log);
	buf_free(&log.test);
	buf_free(&log.first_output);
}

static bool is_sign(struct span line)
{
	struct span code, name;
	uint64_t total;

	return span_starts(line, "-- Testing: ") || span_starts(line, "Total Discovered Tests: ") ||
	       parse_result(line, &code, &name, &total);
}

static bool recognise_text(struct span head, const struct intake_options *options)
{
	(void)options;
	return any_line(head, is_sign);
}

const struct reader reader_lit = {"lit", recognise_text, read_text};
