/*
 * ISPC's fail_db.txt, a failure list. Its columns are counted from the word LLVM:
 *
 *	test status arch target [cpu] OS LLVM version compiler [opt] [output] *
 */
#include "regress/ispc.h"
#include "regress/readers.h"

enum {
	MOST_WORDS = 12
};

enum part {
	PART_ARCH,
	PART_OPT,
	PART_TARGET,
	PART_CPU,
	PART_OS,
	PART_LLVM,
	PART_COMPILER,
	PART_OUTPUT,
	PART_COUNT,
};

static const char *const part_names[PART_COUNT] = {"arch", "opt",  "target",   "cpu",
                                                   "os",   "llvm", "compiler", "output"};

static const struct outcome_word statuses[] = {
	{SPAN_INIT("runfail"), OUTCOME_FAIL},
	{SPAN_INIT("compfail"), OUTCOME_COMPFAIL},
	{{0}},
};

struct known_failure {
	struct span test, parts[PART_COUNT];
	const struct outcome_word *status;
};

struct faildb {
	struct line_reader lines;
	uint32_t names[PART_COUNT];
	struct buf path;
};

static bool is_comment(struct span line)
{
	line = span_trim_left(line);
	return line.len == 0 || line.ptr[0] == '%' || line.ptr[0] == '#' ||
	       span_starts(line, "List of known fails");
}

static bool parse_line(struct span line, struct known_failure *failure)
{
	struct span words[MOST_WORDS + 1];
	size_t count = 0;

	while (count <= MOST_WORDS && span_next_word(&line, &words[count]))
		count++;
	if (count < 8)
		return false;
	const size_t llvm = span_is(words[5], "LLVM") ? 5 : 6;

	*failure = (struct known_failure){words[0], .status = outcome_find(statuses, words[1])};
	if (!failure->status || !span_is(words[llvm], "LLVM") || count < llvm + 3)
		return false;
	failure->parts[PART_ARCH] = words[2];
	failure->parts[PART_TARGET] = words[3];
	failure->parts[PART_CPU] = llvm == 6 ? words[4] : SPAN("");
	failure->parts[PART_OS] = words[llvm - 1];
	failure->parts[PART_LLVM] = words[llvm + 1];
	failure->parts[PART_COMPILER] = words[llvm + 2];
	for (size_t i = llvm + 3; i < count && !span_starts(words[i], "*"); i++) {
		span_take(&words[i], "-");
		failure->parts[span_starts(words[i], "O") ? PART_OPT : PART_OUTPUT] = words[i];
	}
	return true;
}

static void read_line(struct line_reader *lines, struct span line)
{
	struct faildb *faildb = CONTAINER_OF(lines, struct faildb, lines);
	struct lexicon *lexicon = lines->intake->lexicon;
	struct known_failure failure;

	if (is_comment(line))
		return;
	if (!parse_line(line, &failure)) {
		intake_skip(lines->intake, lines->block, line, "not a line of a fail_db");
		/* Left out, it would count as a pass. */
		if (span_find(line, SPAN("runfail")) || span_find(line, SPAN("compfail")))
			intake_cut(lines->intake, "a failure cannot be read: %.*s",
			           SPAN_ARG(span_first(line, 200)));
		return;
	}
	for (size_t i = 0; i < PART_COUNT; i++)
		lexicon_add_dim(lexicon, faildb->names[i], failure.parts[i]);
	intake_result(lines->intake,
	              &(struct finding){ispc_test_name(failure.test, &faildb->path),
	                                lexicon_end_dims(lexicon), failure.status->outcome,
	                                failure.status->word});
}

static void read_faildb(struct intake *intake, struct source *source)
{
	struct faildb faildb = {.lines = {intake, read_line}};

	for (size_t i = 0; i < PART_COUNT; i++)
		faildb.names[i] =
			lexicon_dim_name(intake->lexicon, span_of(part_names[i]), DIM_FIRM);
	intake->failure_list = true;
	intake_lines(&faildb.lines, source);
	buf_free(&faildb.path);
}

static bool is_sign(struct span line)
{
	struct known_failure failure;

	if (is_comment(line))
		return span_find(line, SPAN("List of known fails")) != NULL;
	return span_find(line, SPAN("LLVM")) && parse_line(line, &failure);
}

static bool recognise(struct span head, const struct intake_options *options)
{
	(void)options;
	return any_line(head, is_sign);
}

const struct reader reader_ispc_faildb = {"ispc-faildb", recognise, read_faildb,
                                          .align = ispc_align};
