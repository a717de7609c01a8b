/* What ISPC's run_tests.py prints, and the rows of its --csv. Neither names the tests that pass. */
#include "regress/ispc.h"
#include "regress/readers.h"

static const struct outcome_word headings[] = {
	{SPAN_INIT("FAILED compilation"), OUTCOME_COMPFAIL},
	{SPAN_INIT("FAILED execution"), OUTCOME_FAIL},
	{SPAN_INIT("SKIPPED"), OUTCOME_SKIP},
	{SPAN_INIT("PASSED"), OUTCOME_PASS},
	{{0}},
};

struct run_log {
	struct line_reader lines;
	struct buf arch, target, path;
	const struct outcome_word *list; /* what the indented lines are, or NULL */
	bool open, has_passes;
	uint64_t total, promised, named, passed;
};

/* 1 / 22 tests FAILED execution */
static const struct outcome_word *parse_heading(struct span line, uint64_t *count, uint64_t *total)
{
	span_chop(&line, ":");
	return take_count(&line, count) && span_take(&line, " / ") && take_count(&line, total) &&
	                       span_take(&line, " tests ")
	               ? outcome_find(headings, line)
	               : NULL;
}

/* ./tests/a.ispc;FAILED execution */
static const struct outcome_word *parse_row(struct span line, struct span *test)
{
	struct span status;

	return span_cut(line, ';', test, &status) && span_ends(*test, ".ispc")
	               ? outcome_find(headings, status)
	               : NULL;
}

static void add(struct run_log *log, struct span test, const struct outcome_word *word)
{
	struct lexicon *lexicon = log->lines.intake->lexicon;
	struct finding finding = {ispc_test_name(test, &log->path), .outcome = word->outcome};

	lexicon_put_dim(lexicon, "arch", buf_span(&log->arch));
	lexicon_put_dim(lexicon, "target", buf_span(&log->target));
	finding.dims = lexicon_end_dims(lexicon);
	finding.word = word->outcome == OUTCOME_FAIL ? SPAN("runfail") : SPAN("");
	intake_result(log->lines.intake, &finding);
}

static void end_run(struct run_log *log)
{
	struct intake *intake = log->lines.intake;

	if (log->open)
		intake_cut(intake, "cut off: the run for target %s has no closing totals",
		           buf_string(&log->target));
	else if (log->named < log->promised ||
	         (log->has_passes && log->passed + log->named < log->total))
		intake_cut(intake, "cut off: not all the tests that did not pass are named");
	if (log->total > log->named)
		intake_revision(intake)->unnamed_passes += log->total - log->named;
	log->open = log->has_passes = false;
	log->total = log->promised = log->named = log->passed = 0;
}

static void set(struct buf *dim, struct span value)
{
	dim->len = 0;
	buf_add(dim, span_trim(value));
}

static void read_header(struct run_log *log, struct span line)
{
	if (span_take(&line, "Testing ISPC target:")) {
		end_run(log);
		log->open = true;
		set(&log->target, line);
	} else if (span_take(&line, "Testing ISPC arch:")) {
		set(&log->arch, line);
	} else if (span_take(&line, "Using test compiler:")) {
		intake_context(log->lines.intake, "ispc", line);
	} else if (span_take(&line, "Using C/C++ compiler:")) {
		intake_context(log->lines.intake, "compiler", line);
	} else if (span_is(line, "No fails") || span_is(line, "No new fails")) {
		log->open = false;
	}
}

static void read_line(struct line_reader *lines, struct span line)
{
	struct run_log *log = CONTAINER_OF(lines, struct run_log, lines);
	const char *progress_end = span_find_last(line, '\r');
	const struct outcome_word *word;
	struct span test;
	uint64_t count, total;

	if (progress_end)
		line = span_between(progress_end + 1, span_end(line));
	if (line.len == 0)
		return;
	if (log->list && is_blank(line.ptr[0]) && log->named < log->promised) {
		add(log, span_trim(line), log->list);
		log->named++;
		return;
	}
	log->list = NULL;
	if ((word = parse_row(line, &test))) {
		add(log, test, word);
	} else if (!(word = parse_heading(span_trim(line), &count, &total))) {
		read_header(log, line);
	} else if (word->outcome == OUTCOME_PASS) {
		log->open = false;
		end_run(log);
		log->has_passes = true;
		log->passed = count;
		log->total = total;
	} else {
		log->open = false;
		log->list = word;
		log->promised += count;
		log->total = total;
	}
}

static void read_log(struct intake *intake, struct source *source)
{
	struct run_log log = {.lines = {intake, read_line}};

	intake->failure_list = true;
	intake_lines(&log.lines, source);
	end_run(&log);
	buf_free(&log.arch);
	buf_free(&log.target);
	buf_free(&log.path);
}

static bool is_sign(struct span line)
{
	struct span test;
	uint64_t count, total;

	return span_starts(line, "Testing ISPC ") || parse_heading(line, &count, &total) ||
	       parse_row(line, &test);
}

static bool recognise(struct span head, const struct intake_options *options)
{
	struct span first, rest = head;

	(void)options;
	/* Under a header such as `test;status`, the same rows are a table. */
	if (span_next(&rest, '\n', &first) && span_find_byte(first, ';') && !is_sign(first))
		return span_find(head, SPAN("Testing ISPC ")) != NULL;
	return any_line(head, is_sign);
}

const struct reader reader_ispc_log = {"ispc-log", recognise, read_log, .align = ispc_align};
