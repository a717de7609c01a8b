/* DejaGnu's .sum files, and its .log files, which hold the same lines among others. */
#include "regress/readers.h"

static const struct outcome_word words[] = {
	{SPAN_INIT("PASS"), OUTCOME_PASS},        {SPAN_INIT("UNSUPPORTED"), OUTCOME_SKIP},
	{SPAN_INIT("XFAIL"), OUTCOME_XFAIL},      {SPAN_INIT("FAIL"), OUTCOME_FAIL},
	{SPAN_INIT("XPASS"), OUTCOME_XPASS},      {SPAN_INIT("KFAIL"), OUTCOME_XFAIL},
	{SPAN_INIT("KPASS"), OUTCOME_XPASS},      {SPAN_INIT("UNTESTED"), OUTCOME_SKIP},
	{SPAN_INIT("UNRESOLVED"), OUTCOME_ERROR}, {{0}},
};

struct sum {
	struct line_reader lines;
	struct buf tool, variant;
	uint32_t dims;
	bool open;    /* a run has begun, and its closing summary has not */
	bool closing; /* "# of" lines are those of the whole run */
	uint64_t counts[OUTCOME_COUNT];
};

static bool is_capital(char c)
{
	return c >= 'A' && c <= 'Z';
}

/* PASS: gcc.dg/a.c (test for excess errors) */
static const struct outcome_word *take_status(struct span *line)
{
	struct span rest = *line;
	const struct outcome_word *word = outcome_find(words, span_take_while(&rest, is_capital));

	if (!word || !span_take(&rest, ":") || (rest.len && !is_blank(rest.ptr[0])))
		return NULL;
	*line = span_after(rest, 1);
	return word;
}

/* === gcc tests === */
static bool take_banner(struct span *line)
{
	*line = span_trim_left(*line);
	return span_take(line, "=== ") && span_chop(line, " ===");
}

static void set_dim(struct sum *sum, struct buf *dim, struct span value)
{
	struct lexicon *lexicon = sum->lines.intake->lexicon;

	dim->len = 0;
	buf_add(dim, value);
	lexicon_put_dim(lexicon, "tool", buf_span(&sum->tool));
	lexicon_put_dim(lexicon, "variant", buf_span(&sum->variant));
	sum->dims = lexicon_end_dims(lexicon);
}

static void open_run(struct sum *sum)
{
	if (!sum->open)
		memset(sum->counts, 0, sizeof sum->counts);
	sum->open = true;
	sum->closing = false;
}

static void check_closed(struct sum *sum)
{
	if (sum->open)
		intake_cut(sum->lines.intake,
		           "cut off: the closing `=== %s Summary ===` is missing",
		           sum->tool.len ? buf_string(&sum->tool) : "TOOL");
}

static void read_banner(struct sum *sum, struct span title)
{
	if (span_chop(&title, " tests")) {
		if (!span_equal(title, buf_span(&sum->tool)) || sum->counts[OUTCOME_PASS])
			check_closed(sum);
		sum->open = false;
		open_run(sum);
		sum->variant.len = 0;
		set_dim(sum, &sum->tool, title);
	} else if (span_ends(title, " Summary")) {
		sum->open = false;
		sum->closing = true;
	}
}

/* # of expected passes		132 */
static void check_total(struct sum *sum, struct span line)
{
	struct intake *intake = sum->lines.intake;
	const bool of_passes = span_take(&line, "expected passes");
	uint64_t total;

	if ((!of_passes && !span_take(&line, "unexpected failures")) ||
	    !number_parse_uint(span_trim(line), &total))
		return;
	const uint64_t found = sum->counts[of_passes ? OUTCOME_PASS : OUTCOME_FAIL];

	if (of_passes && found == 0 && total) {
		/* As contrib/test_summary mails it. */
		intake->failure_list = true;
		intake_revision(intake)->unnamed_passes += total;
	} else if (!of_passes && found < total) {
		intake_cut(intake, "its summary counts %ju failures, but only %ju are listed",
		           (uintmax_t)total, (uintmax_t)found);
	} else if (found != total) {
		message_warn(IN_FILE(intake->path), "its summary counts %ju %s, but %ju are listed",
		             (uintmax_t)total, of_passes ? "passes" : "failures", (uintmax_t)found);
	}
}

static void read_other_line(struct sum *sum, struct span line)
{
	struct intake *intake = sum->lines.intake;
	const char *version;

	if (span_take(&line, "Running target ")) {
		open_run(sum);
		set_dim(sum, &sum->variant, span_trim(line));
	} else if (span_take(&line, "Native configuration is ") || span_take(&line, "Target is ")) {
		intake_context(intake, "configuration", line);
	} else if (span_starts(line, "ERROR: ")) {
		intake_revision(intake)->harness_errors++;
	} else if (sum->closing && span_take(&line, "# of ")) {
		check_total(sum, line);
	} else if (sum->closing && (version = span_find(line, SPAN(" version ")))) {
		intake_context(intake, "version",
		               span_between(version + strlen(" version "), span_end(line)));
	} else if (take_banner(&line)) {
		read_banner(sum, line);
	}
}

static void read_line(struct line_reader *lines, struct span line)
{
	struct sum *sum = CONTAINER_OF(lines, struct sum, lines);
	const struct outcome_word *word = take_status(&line);

	if (!word) {
		read_other_line(sum, line);
		return;
	}
	open_run(sum);
	sum->counts[word->outcome]++;
	intake_result(lines->intake, &(struct finding){line, sum->dims, word->outcome, word->word});
}

static void read_sum(struct intake *intake, struct source *source)
{
	struct sum sum = {.lines = {intake, read_line}};

	intake_lines(&sum.lines, source);
	check_closed(&sum);
	buf_free(&sum.tool);
	buf_free(&sum.variant);
}

static bool is_header(struct span line)
{
	return span_starts(line, "Running target ") || span_starts(line, "Test run by ") ||
	       span_starts(line, "Test Run By ") ||
	       (take_banner(&line) && (span_ends(line, " tests") || span_ends(line, " Summary")));
}

static bool is_result(struct span line)
{
	return take_status(&line) != NULL;
}

static bool is_schedule(struct span line)
{
	return span_starts(line, "Running target ") ||
	       span_starts(line, "Native configuration is ");
}

/* Other logs have banners too, and lines that start with FAIL: */
static bool recognise(struct span head, const struct intake_options *options)
{
	struct span first, rest = span_trim_left(head);

	(void)options;
	return any_line(head, is_schedule) ||
	       (any_line(head, is_header) && any_line(head, is_result)) ||
	       (span_next(&rest, '\n', &first) &&
	        (is_result(first) || span_starts(first, "Test run by ")));
}

/* gcc.dg/torture/a.c   -O2 -flto  execution test */
static void name_parts(struct span test, struct span *file, struct span *opt)
{
	struct span word;

	span_next_word(&test, file);
	while (span_next_word(&test, &word) && span_starts(word, "-"))
		if (span_starts(word, "-O"))
			*opt = span_after(word, 1);
}

const struct reader reader_dejagnu = {"dejagnu", recognise, read_sum, .name_parts = name_parts};
