/*
 * TAP and KTAP. A parent's line comes after its children's, so results are held until the
 * outermost one is known, and then put with the names of their parents as the dimension `suite`.
 */
#include <stdlib.h>

#include "regress/readers.h"
#include "regress/tap_line.h"

#define NO_PARENT SIZE_MAX

struct node {
	struct finding finding;
	size_t parent;
	uint32_t inner_dims; /* of its children, once they have been worked out */
};

/* The results at one indentation that have no parent yet. */
struct level {
	size_t depth;
	size_t first_waiting;
	uint64_t count, planned;
	uint64_t last_number;
	uint64_t imbalance; /* 0 if the results have the numbers 1 to `count`, in any order */
	bool has_plan, several_plans, quoted, went_back;
};

/* Test2 and node-tap put a parent first, as `ok 1 - name {`. Its line waits here for the `}`. */
struct brace {
	size_t depth;
	struct buf line;
};

struct tap {
	struct line_reader lines;
	ARRAY(struct node) nodes;
	ARRAY(size_t) waiting;
	ARRAY(struct level) levels;
	ARRAY(struct brace) braces;
	struct arena arena;
	struct buf text, path;
	uint32_t suite, file;

	size_t last_depth;    /* of the last result */
	bool wants_message;   /* the last result failed, and the lines since are about it */
	struct buf complaint; /* KUnit's, which comes before its result */
	size_t yaml_depth;    /* of the block that is being passed over, or 0 */
	bool message_follows; /* in the next line of that block */
	bool kernel;          /* it is KTAP */
	bool quotes_tap;      /* as kselftest does; elsewhere, `# ok 1` is what a test printed */
	struct buf script;    /* that prove -v says it is running */
	bool bailed_out, refused;
};

static uint32_t dims_under(struct tap *tap, size_t parent)
{
	struct lexicon *lexicon = tap->lines.intake->lexicon;
	struct node *node = parent == NO_PARENT ? NULL : &tap->nodes.items[parent];

	if (node && node->inner_dims != NO_DIMS)
		return node->inner_dims;
	tap->path.len = 0;
	if (node) {
		const uint32_t outer = lexicon_dim_value(lexicon, node->finding.dims, tap->suite);

		if (outer != NO_ID) {
			buf_add(&tap->path, name_of(&lexicon->dim_values, outer));
			buf_add_string(&tap->path, " > ");
		}
		buf_add(&tap->path, node->finding.test);
	}
	lexicon_add_dim(lexicon, tap->file,
	                tap->script.len ? buf_span(&tap->script) : tap->lines.intake->member);
	lexicon_add_dim(lexicon, tap->suite, buf_span(&tap->path));
	const uint32_t dims = lexicon_end_dims(lexicon);

	if (node)
		node->inner_dims = dims;
	return dims;
}

static void put_nodes(struct tap *tap)
{
	for (size_t i = tap->nodes.count; i-- > 0;)
		tap->nodes.items[i].finding.dims = dims_under(tap, tap->nodes.items[i].parent);
	for (size_t i = 0; i < tap->nodes.count; i++)
		intake_result(tap->lines.intake, &tap->nodes.items[i].finding);
	tap->nodes.count = tap->waiting.count = 0;
	tap->wants_message = false;
	for (size_t i = 0; i < tap->levels.count; i++)
		tap->levels.items[i].first_waiting = 0;
	arena_reset(&tap->arena);
}

static struct level *innermost(const struct tap *tap)
{
	return tap->levels.count ? &tap->levels.items[tap->levels.count - 1] : NULL;
}

/* The level of a line. One that is further out than the open ones goes in front of them. */
static struct level *level_of(struct tap *tap, const struct tap_line *line)
{
	size_t at = tap->levels.count, first_waiting = tap->waiting.count;

	while (at && tap->levels.items[at - 1].depth > line->depth)
		first_waiting = tap->levels.items[--at].first_waiting;
	if (at && tap->levels.items[at - 1].depth == line->depth)
		return &tap->levels.items[at - 1];
	if (tap->levels.count == RECORD_MAX_DEPTH && !tap->refused) {
		message_error(
			block_place(tap->lines.block, line->text.ptr),
			"subtests nested deeper than the limit of %d; is this the right file?",
			RECORD_MAX_DEPTH);
		intake_failed(tap->lines.intake);
		tap->refused = true;
	}
	ARRAY_RESERVE(tap->levels, tap->levels.count + 1);
	struct level *level = &tap->levels.items[at];

	memmove(level + 1, level, (tap->levels.count++ - at) * sizeof *level);
	*level = (struct level){line->depth, first_waiting, .quoted = line->quoted};
	return level;
}

/* Makes all that is further in the children of the node that is about to be added. */
static void adopt(struct tap *tap, size_t depth, struct finding *parent)
{
	const struct level *level;

	for (; (level = innermost(tap)) && level->depth > depth; tap->levels.count--) {
		/* What kselftest quotes is a program's own output, whose plans are often wrong. */
		if (level->count < level->planned && !level->quoted &&
		    parent->outcome == OUTCOME_PASS)
			intake_cut(tap->lines.intake, "cut off: '%.*s' has %ju of its %ju subtests",
			           SPAN_ARG(parent->test), (uintmax_t)level->count,
			           (uintmax_t)level->planned);
		while (tap->waiting.count > level->first_waiting) {
			struct node *child =
				&tap->nodes.items[tap->waiting.items[--tap->waiting.count]];

			child->parent = tap->nodes.count;
			parent->failing_child |= outcome_is_failure(child->finding.outcome);
		}
	}
}

static uint64_t scatter(uint64_t number)
{
	number *= 0x9e3779b97f4a7c15;
	return (number ^ number >> 32) * number;
}

/* Returns the result's place in its level, from 1. */
static uint64_t count_result(struct level *level, struct span digits)
{
	uint64_t number;

	level->count++;
	if (!number_parse_uint(digits, &number))
		number = level->count;
	level->imbalance += scatter(number) - scatter(level->count);
	level->went_back |= level->count > 1 && number <= level->last_number;
	level->last_number = number;
	return level->count;
}

static void read_result(struct tap *tap, const struct tap_line *line)
{
	struct finding finding = tap_parse_result(line, tap->kernel, &tap->text);

	/* The result before this one can gain no message or parent any more. */
	if (tap->nodes.count && tap->last_depth == 0)
		put_nodes(tap);
	const uint64_t ordinal = count_result(level_of(tap, line), line->number);

	finding.test = finding.test.len ? arena_copy(&tap->arena, finding.test)
	                                : arena_printf(&tap->arena, "%ju", (uintmax_t)ordinal);
	if (outcome_is_failure(finding.outcome) && tap->complaint.len)
		finding.message = buf_span(&tap->complaint);
	if (finding.message.len)
		finding.message = arena_copy(&tap->arena, finding.message);
	adopt(tap, line->depth, &finding);
	ARRAY_PUSH(tap->waiting, tap->nodes.count);
	ARRAY_PUSH(tap->nodes, (struct node){finding, NO_PARENT});
	tap->last_depth = line->depth;
	tap->wants_message = outcome_is_failure(finding.outcome) && finding.message.len == 0;
	tap->message_follows = false;
	tap->complaint.len = 0;
}

static void close_braces(struct tap *tap, size_t depth)
{
	while (tap->braces.count && tap->braces.items[tap->braces.count - 1].depth >= depth) {
		struct buf text = tap->braces.items[--tap->braces.count].line;
		const struct tap_line line = tap_parse_line(buf_span(&text));

		read_result(tap, &line);
		buf_free(&text);
	}
}

/* The brace ends the line, or stands before its directive. */
static bool open_brace(struct tap *tap, const struct tap_line *line, struct span text)
{
	const char *mark = span_find_last(line->text, '{');
	struct brace brace = {line->depth};

	if (!mark || !is_blank(mark[-1]))
		return false;
	const struct span rest = span_between(mark + 1, span_end(text));

	if (rest.len && !span_starts(rest, " #"))
		return false;
	buf_printf(&brace.line, "%.*s%.*s", SPAN_ARG(span_between(text.ptr, mark)), SPAN_ARG(rest));
	ARRAY_PUSH(tap->braces, brace);
	return true;
}

static void explain(struct tap *tap, struct span message)
{
	tap->nodes.items[tap->nodes.count - 1].finding.message = arena_copy(&tap->arena, message);
	tap->wants_message = false;
}

static void end_document(struct tap *tap)
{
	struct intake *intake = tap->lines.intake;
	const struct level *top = tap->levels.items;

	put_nodes(tap);
	if (tap->levels.count == 0 || tap->bailed_out)
		return;
	if (!top->has_plan)
		intake_cut(intake, "cut off: there is no plan (1..N) for its %ju results",
		           (uintmax_t)top->count);
	else if (top->count < top->planned)
		intake_cut(intake, "cut off: %ju of the %ju planned results are there",
		           (uintmax_t)top->count, (uintmax_t)top->planned);
	else if (top->count > top->planned)
		message_warn(IN_FILE(intake->path), "%ju results, but the plan is for %ju",
		             (uintmax_t)top->count, (uintmax_t)top->planned);
	else if (top->went_back && top->imbalance && !top->several_plans)
		intake_cut(intake,
		           "its results are not numbered 1 to %ju: one is repeated, and another "
		           "missing",
		           (uintmax_t)top->planned);
	for (size_t i = 1; i < tap->levels.count; i++)
		if (top[i].count && !top[i].quoted)
			intake_cut(intake, "cut off: its last subtests have no parent");
	tap->levels.count = 0;
}

/* True while the line belongs to a block of YAML, whose `message` says why a test failed. */
static bool pass_yaml(struct tap *tap, const struct tap_line *line)
{
	struct span text = line->text;

	if (tap->yaml_depth && text.len && line->depth < tap->yaml_depth)
		tap->yaml_depth = 0;
	if (tap->yaml_depth == 0) {
		if (span_is(text, "---") && line->depth > tap->last_depth && !line->quoted)
			tap->yaml_depth = line->depth;
		return tap->yaml_depth > 0;
	}
	if (line->depth == tap->yaml_depth && span_is(text, "...")) {
		tap->yaml_depth = 0;
	} else if (tap->wants_message && tap->message_follows) {
		explain(tap, text);
	} else if (tap->wants_message &&
	           (span_take(&text, "message: ") || span_take(&text, "error: "))) {
		tap->message_follows = span_starts(text, "|") || span_starts(text, ">");
		if ((span_take(&text, "'") && !span_chop(&text, "'")) ||
		    (span_take(&text, "\"") && !span_chop(&text, "\"")) || tap->message_follows)
			return true;
		explain(tap, text);
	}
	return true;
}

static void read_comment(struct tap *tap, struct span text)
{
	if (span_starts(text, "Subtest") || span_starts(text, "selftests: ")) {
		tap->wants_message = false;
	} else if (span_find(text, SPAN("EXPECTATION FAILED")) ||
	           span_find(text, SPAN("ASSERTION FAILED"))) {
		if (tap->complaint.len == 0)
			buf_add(&tap->complaint, text);
	} else if (tap->wants_message && !tap->kernel && text.len && !span_starts(text, "(") &&
	           !span_starts(text, "in test file ") && !span_starts(text, "Looks like ")) {
		explain(tap, text);
	}
}

/* prove -v has `t/a.t ....` before each script's output, and a verdict of its own after it. */
static bool read_prove_line(struct tap *tap, const struct tap_line *line)
{
	const struct level *top = tap->levels.items;
	struct span rest = line->text, script, dots;

	if (line->depth)
		return false;
	if (line->kind == TAP_RESULT)
		return tap->script.len && tap->levels.count && top->has_plan &&
		       top->count >= top->planned &&
		       (line->number.len == 0 || span_starts(line->text, "ms"));
	if (line->kind != TAP_OTHER || !span_next_word(&rest, &script) ||
	    !span_ends(script, ".t") || !span_next_word(&rest, &dots) || !span_starts(dots, ".."))
		return false;
	end_document(tap);
	tap->script.len = 0;
	buf_add(&tap->script, script);
	return true;
}

static void read_line(struct line_reader *lines, struct span text)
{
	struct tap *tap = CONTAINER_OF(lines, struct tap, lines);
	struct tap_line line = tap_parse_line(text);
	struct level *level;

	if (tap->refused || tap->bailed_out || pass_yaml(tap, &line) || read_prove_line(tap, &line))
		return;
	tap->quotes_tap |=
		line.quoted && (line.kind == TAP_VERSION || span_starts(line.text, "selftests: "));
	if (line.quoted && !tap->quotes_tap && !tap->kernel)
		line.kind = TAP_OTHER;
	if (line.kind != TAP_OTHER || span_is(line.text, "}"))
		close_braces(tap, line.depth);
	switch (line.kind) {
	case TAP_RESULT:
		if (!open_brace(tap, &line, text))
			read_result(tap, &line);
		break;
	case TAP_PLAN:
		level = level_of(tap, &line);
		level->several_plans = level->has_plan;
		level->has_plan = true;
		level->planned += line.planned;
		tap->wants_message = false;
		break;
	case TAP_VERSION:
		tap->kernel |= span_starts(line.text, "KTAP");
		if (line.depth == 0 && tap->levels.count && tap->levels.items[0].count)
			end_document(tap);
		break;
	case TAP_BAIL_OUT:
		tap->bailed_out = true;
		intake_cut(lines->intake, "cut off: %.*s", SPAN_ARG(line.text));
		break;
	case TAP_OTHER:
		if (line.quoted)
			read_comment(tap, line.text);
	}
}

static void read_tap(struct intake *intake, struct source *source)
{
	struct tap tap = {
		.lines = {intake, read_line},
		.file = lexicon_dim_name(intake->lexicon, SPAN("file"), DIM_FIRM),
		.suite = lexicon_dim_name(intake->lexicon, SPAN("suite"), DIM_FIRM),
	};

	intake_lines(&tap.lines, source);
	if (tap.braces.count && tap.levels.count &&
	    innermost(&tap)->depth > tap.braces.items[0].depth)
		intake_cut(intake, "cut off: its last subtests have no closing brace");
	close_braces(&tap, 0);
	if (tap.levels.count == 0 && tap.script.len == 0)
		intake_cut(intake, "cut off: there is no plan (1..N) at its end");
	end_document(&tap);
	free(tap.nodes.items);
	free(tap.waiting.items);
	free(tap.levels.items);
	free(tap.braces.items);
	arena_free(&tap.arena);
	buf_free(&tap.text);
	buf_free(&tap.path);
	buf_free(&tap.script);
	buf_free(&tap.complaint);
}

static bool is_sign(struct span text)
{
	const struct tap_line line = tap_parse_line(text);

	return line.kind != TAP_OTHER && (line.kind != TAP_RESULT || line.number.len);
}

static bool recognise(struct span head, const struct intake_options *options)
{
	(void)options;
	return any_line(head, is_sign) || span_starts(head, "not ok");
}

const struct reader reader_tap = {"tap", recognise, read_tap, .names_files = true};
