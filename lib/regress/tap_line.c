#include "regress/tap_line.h"

enum {
	TAB_DEPTH = 8,
	QUOTE_DEPTH = 2,
};

/* [   12.345678][   T57], the <6> of a raw kernel log, and `Jan 04 12:00:00 box kernel: ` */
static struct span without_timestamp(struct span text)
{
	struct span rest = text, stamp;
	uint64_t priority;
	const char *journal =
		text.len > 16 && text.ptr[9] == ':' ? span_find(text, SPAN(" kernel: ")) : NULL;

	if (journal)
		rest = text = span_between(journal + strlen(" kernel: "), span_end(text));

	if (span_take(&rest, "<") && take_count(&rest, &priority) && span_take(&rest, ">"))
		text = rest;
	if (!span_starts(text, "["))
		return text;
	while (span_starts(text, "[") && span_cut(text, ']', &stamp, &rest) &&
	       is_digit(span_end(stamp)[-1]))
		text = rest;
	span_take(&text, " ");
	return text;
}

static bool ends_word(struct span rest)
{
	return rest.len == 0 || is_blank(rest.ptr[0]);
}

static bool parse_result_start(struct span text, struct tap_line *line)
{
	line->ok = !span_take(&text, "not ");
	if (!span_take(&text, "ok") || !ends_word(text))
		return false;
	struct span rest = text = span_trim_left(text);
	const struct span number = span_take_while(&rest, is_digit);

	if (number.len && (ends_word(rest) || span_starts(rest, "#"))) {
		line->number = number;
		text = span_trim_left(rest);
	} else if (line->quoted) {
		return false;
	}
	if (span_is(text, "-") || span_starts(text, "- "))
		text = span_trim_left(span_after(text, 1));
	line->text = text;
	return true;
}

struct tap_line tap_parse_line(struct span text)
{
	struct tap_line line = {0};

	for (text = without_timestamp(text); text.len; text = span_after(text, 1)) {
		if (text.ptr[0] == '#') {
			line.quoted = true;
			line.depth += QUOTE_DEPTH;
		} else if (is_blank(text.ptr[0])) {
			line.depth += text.ptr[0] == '\t' ? TAB_DEPTH : 1;
		} else {
			break;
		}
	}
	line.text = text;
	if (parse_result_start(text, &line))
		line.kind = TAP_RESULT;
	else if (span_starts(text, "TAP version ") || span_starts(text, "KTAP version "))
		line.kind = TAP_VERSION;
	else if (!line.quoted && span_equal_nocase(span_first(text, 9), SPAN("Bail out!")))
		line.kind = TAP_BAIL_OUT;
	else if (span_take(&text, "1..") && take_count(&text, &line.planned) &&
	         (text.len == 0 || span_starts(span_trim_left(text), "#")))
		line.kind = TAP_PLAN;
	return line;
}

/* True if the text after a `#` is a directive, or a remark that changes from run to run. */
static bool apply_directive(struct span text, bool ok, struct finding *finding)
{
	struct span rest = text = span_trim_left(text);
	const struct span word = span_take_while(&rest, is_word);
	enum outcome outcome;

	/* `ok # Skipped: why` is common, but only the word itself excuses a failure. */
	if (span_equal_nocase(ok ? span_first(word, 4) : word, SPAN("skip")))
		outcome = OUTCOME_SKIP;
	else if (span_equal_nocase(word, SPAN("todo")))
		outcome = ok ? OUTCOME_XPASS : OUTCOME_XFAIL;
	else if (span_equal_nocase(word, SPAN("xfail")))
		outcome = OUTCOME_XFAIL;
	else if (span_equal_nocase(word, SPAN("xpass")))
		outcome = ok ? OUTCOME_XPASS : OUTCOME_FAIL;
	else if (span_is(word, "TIMEOUT") || (!ok && span_equal_nocase(word, SPAN("timeout"))))
		outcome = OUTCOME_TIMEOUT;
	else if (span_is(word, "ERROR") || (!ok && span_equal_nocase(word, SPAN("error"))))
		outcome = OUTCOME_ERROR;
	else
		return span_starts(text, "time=") || span_starts(text, "exit=");
	finding->outcome = outcome;
	finding->message = outcome_is_failure(outcome) ? text : rest;
	return true;
}

/* The ` in 6ms` of bats -T. */
static struct span without_timing(struct span name)
{
	struct span rest = name;

	if (!span_chop(&rest, "ms") && !span_chop(&rest, "sec"))
		return name;
	const size_t with_digits = rest.len;

	while (rest.len && is_digit(rest.ptr[rest.len - 1]))
		rest.len--;
	return rest.len < with_digits && span_chop(&rest, " in ") ? rest : name;
}

static struct span unescape(struct span name, struct buf *room)
{
	if (!span_find_byte(name, '\\'))
		return name;
	room->len = 0;
	for (size_t i = 0; i < name.len; i++) {
		i += name.ptr[i] == '\\' && i + 1 < name.len &&
		     (name.ptr[i + 1] == '#' || name.ptr[i + 1] == '\\');
		buf_add_byte(room, name.ptr[i]);
	}
	return buf_span(room);
}

struct finding tap_parse_result(const struct tap_line *line, bool kernel, struct buf *room)
{
	const enum outcome plain = line->ok ? OUTCOME_PASS : OUTCOME_FAIL;
	struct finding finding = {.test = line->text, .outcome = plain};
	struct span rest = line->text;
	const char *mark;

	while (finding.outcome == plain && (mark = span_find_byte(rest, '#'))) {
		rest = span_between(mark + 1, span_end(rest));
		if ((mark == line->text.ptr || is_blank(mark[-1])) &&
		    (apply_directive(rest, line->ok, &finding) || kernel))
			finding.test = span_first(finding.test, (size_t)(mark - line->text.ptr));
	}
	finding.test = unescape(without_timing(span_trim_right(finding.test)), room);
	if (finding.test.len == 0)
		finding.test = line->number;
	return finding;
}
