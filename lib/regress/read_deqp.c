/* deqp-runner's results.csv and failure lists: `name,Status[,seconds]`, with no header or quotes.
 */
#include "regress/readers.h"

static const struct outcome_word words[] = {
	{SPAN_INIT("Pass"), OUTCOME_PASS},
	{SPAN_INIT("Skip"), OUTCOME_SKIP},
	{SPAN_INIT("Fail"), OUTCOME_FAIL},
	{SPAN_INIT("Crash"), OUTCOME_CRASH},
	{SPAN_INIT("Timeout"), OUTCOME_TIMEOUT},
	{SPAN_INIT("Warn"), OUTCOME_WARN},
	{SPAN_INIT("Flake"), OUTCOME_FLAKY},
	{SPAN_INIT("KnownFlake"), OUTCOME_FLAKY},
	{SPAN_INIT("ExpectedFail"), OUTCOME_XFAIL},
	{SPAN_INIT("Missing"), OUTCOME_INCOMPLETE},
	{SPAN_INIT("UnexpectedPass"), OUTCOME_XPASS},
	{{0}},
};

struct deqp {
	struct line_reader lines;
	uint32_t duration;
	bool looks_full;
};

static bool is_comment(struct span line)
{
	line = span_trim_left(line);
	return line.len == 0 || line.ptr[0] == '#';
}

static struct span unquoted(struct span cell)
{
	cell = span_trim(cell);
	if (cell.len > 1 && cell.ptr[0] == '"' && span_chop(&cell, "\""))
		return span_after(cell, 1);
	return cell;
}

/* A spreadsheet may have changed the commas. */
static bool take_last_cell(struct span *line, struct span *cell)
{
	for (size_t at = line->len; at-- > 0;)
		if (line->ptr[at] == ',' || line->ptr[at] == ';' || line->ptr[at] == '\t') {
			*cell = unquoted(span_after(*line, at + 1));
			line->len = at;
			return true;
		}
	return false;
}

/*
 * From the right, since a name may hold commas. `seconds` is empty if the line has none. For a word
 * that is not known, the outcome is OUTCOME_COUNT.
 */
static bool parse_line(struct span line, struct finding *finding, struct span *seconds)
{
	struct span status;

	for (*seconds = SPAN("");; *seconds = status) {
		if (!take_last_cell(&line, &status))
			return false;
		if (status.len && !is_digit(status.ptr[0]))
			break;
	}
	*finding = (struct finding){unquoted(line), .outcome = OUTCOME_COUNT, .word = status};
	if (span_take(&status, "UnexpectedImprovement("))
		span_chop(&status, ")");
	const struct outcome_word *word = outcome_find(words, status);

	if (word)
		finding->outcome = word->outcome;
	else
		outcome_parse(status, &finding->outcome);
	return finding->test.len && !span_find_byte(status, ' ');
}

static void read_line(struct line_reader *lines, struct span line)
{
	struct deqp *deqp = CONTAINER_OF(lines, struct deqp, lines);
	struct finding finding;
	struct span seconds;
	double value;

	if (is_comment(line))
		return;
	if (!parse_line(line, &finding, &seconds) ||
	    (finding.outcome == OUTCOME_COUNT && is_unended(lines->block, line))) {
		intake_skip(lines->intake, lines->block, line, "not `name,Status`");
		return;
	}
	/* In a list of failures, a line that was skipped would pass. */
	if (finding.outcome == OUTCOME_COUNT)
		finding.outcome = OUTCOME_ERROR;
	deqp->looks_full |= seconds.len || finding.outcome == OUTCOME_XFAIL ||
	                    (finding.outcome == OUTCOME_PASS && !span_ends(finding.word, ")"));
	intake_result(lines->intake, &finding);
	if (deqp->duration != NO_ID && number_parse_real(seconds, &value))
		intake_sample(lines->intake, finding.test, NO_DIMS, deqp->duration, value);
}

static void read_either(struct intake *intake, struct source *source)
{
	struct deqp deqp = {{intake, read_line}, intake_duration(intake, "duration")};

	intake_lines(&deqp.lines, source);
	intake->failure_list = !deqp.looks_full;
}

static void read_results(struct intake *intake, struct source *source)
{
	read_either(intake, source);
	intake->failure_list = false;
}

static void read_failures(struct intake *intake, struct source *source)
{
	read_either(intake, source);
	intake->failure_list = true;
}

/* A table with the same words has a header, so the first line decides. */
static bool recognise(struct span head, const struct intake_options *options)
{
	struct finding finding;
	struct span line, seconds;

	(void)options;
	while (span_next(&head, '\n', &line))
		if (!is_comment(line))
			return parse_line(line, &finding, &seconds) &&
			       finding.outcome != OUTCOME_COUNT &&
			       (outcome_find(words, finding.word) || span_ends(finding.word, ")"));
	return false;
}

const struct reader reader_deqp = {"deqp", recognise, read_either};
const struct reader reader_deqp_results = {"deqp-results", NULL, read_results};
const struct reader reader_deqp_failures = {"deqp-failures", NULL, read_failures};
