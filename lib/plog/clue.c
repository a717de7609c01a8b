/* Cuts lines into messages at the sieve's hits, and reads what stands before each. */
#include "plog/clue.h"

#include <stdlib.h>

#include "plog/keys.h"
#include "plog/line.h"
#include "plog/words.h"

enum {
	CODE_LENGTH = sizeof "EZ9999" - 1,
	TORCH_CODE_LENGTH = sizeof "ERR00100" - 1,
	/* How far a pid may stand before a code, and a plog line's start before an anchor. */
	PID_REACH = 128,
	STAMP_REACH = 512,
	/* Each try of an inner anchor may read the rest of its line. */
	MOST_INNER_TRIES = 8,
};

/* One line, which may hold many messages if a paste joined them. */
struct reading {
	struct clues *clues;
	struct span line;
	uint32_t number;
	bool unended;
	const struct hit *hit, *end; /* those of the line that are left */
	const char *done;            /* no hit before this counts */
	bool said, headed;           /* it has had a message, a head */
	struct launcher launcher;
	struct plog_line stamp;
	unsigned inner_tries;
	bool introduced, stamped;
};

static struct span up_to(const struct reading *reading, const char *at, size_t reach)
{
	return span_between(at - MIN((size_t)(at - reading->line.ptr), reach), at);
}

/* Where lines were joined, a message is of the last plog prefix before it. */
static bool read_stamp(struct reading *reading, struct span before)
{
	bool found = false;

	for (struct plog_line line; plog_line_parse(before, &line); before = line.message) {
		reading->stamp = line;
		found = reading->stamped = true;
	}
	return found;
}

/* Reads who wrote what stands at `at`. A line that was cut may run into another process's. */
static void introduce(struct reading *reading, const char *at)
{
	if (!reading->introduced) {
		const struct span before = span_between(reading->line.ptr, at);

		if (!read_stamp(reading, up_to(reading, at, STAMP_REACH)) &&
		    before.len > STAMP_REACH)
			read_stamp(reading, before);
		const struct span prefix =
			reading->stamped ? span_between(before.ptr, reading->stamp.start) : before;

		reading->launcher = prefix.len ? launcher_read(prefix) : NO_LAUNCHER;
		reading->introduced = true;
	} else if (reading->done > reading->line.ptr && reading->done < at) {
		const struct span between =
			span_between(MAX(reading->done, up_to(reading, at, STAMP_REACH).ptr), at);
		const struct launcher other =
			launcher_read(up_to(reading, at, MIN(between.len, PID_REACH)));

		read_stamp(reading, between);
		if (other.pid != UNKNOWN || other.rank != UNKNOWN) {
			reading->launcher.pid = other.pid;
			reading->launcher.rank = other.rank;
		}
	}
}

/* The next clue of the list, which counts once it is kept. */
static struct clue *start_clue(struct reading *reading, const char *at)
{
	ARRAY_RESERVE(reading->clues->list, reading->clues->list.count + 1);
	struct clue *clue = &reading->clues->list.items[reading->clues->list.count];

	introduce(reading, at);
	clue->nature = (struct nature){0};
	clue->stamped = reading->stamped;
	clue->on_head = clue->of_fault = clue->fragment = false;
	clue->line = reading->number;
	clue->launcher = reading->launcher;
	clue->text_count = 0;
	memset(clue->numbers, 0xff, sizeof clue->numbers);
	clue->numbers[NUMBER_CLOCK] = clue->launcher.clock;
	if (clue->stamped) {
		clue->numbers[NUMBER_PID] = reading->stamp.pid;
		clue->numbers[NUMBER_THREAD] = reading->stamp.tid;
		clue->numbers[NUMBER_TIME] = reading->stamp.time;
	}
	return clue;
}

static void keep_clue(struct reading *reading)
{
	reading->clues->list.count++;
}

static bool is_code_at(const struct reading *reading, const char *at, size_t length)
{
	return (size_t)(span_end(reading->line) - at) >= length && !is_word(at[length]) &&
	       is_digit(at[length - 1]);
}

static bool is_torch_code(const struct reading *reading, const char *at)
{
	return at[1] == 'R' && at[2] == 'R' && is_code_at(reading, at, TORCH_CODE_LENGTH);
}

/* A code that opens a message, and is not merely spoken of. */
static bool is_head_code(const struct reading *reading, const char *at)
{
	if (!is_code_at(reading, at, CODE_LENGTH) || !is_word(at[1]) || !is_digit(at[2]))
		return false;
	const struct span rest = span_between(at + CODE_LENGTH, span_end(reading->line));

	return span_starts(rest, ":") || span_starts(rest, "[PID") || span_starts(rest, "):") ||
	       rest.len - words_trim_left(rest).len > 1 || (memcmp(at + 2, "9999 ", 5) == 0);
}

/* A message ends at its suffix, where the next starts, or with the line. */
static struct log_message message_at(const struct reading *reading, const char *start,
                                     const char *anchor_end)
{
	const struct hit *next = reading->hit;

	while (next < reading->end &&
	       (next->at < anchor_end ||
	        (next->form ? next->form->inner : !is_head_code(reading, next->at))))
		next++;
	const struct span most =
		span_between(start, next < reading->end ? next->at : span_end(reading->line));
	const struct span text = words_before(most, SPAN("[FUNC:"));

	return (struct log_message){
		.text = reading->stamped ? words_before(text, SPAN("[ERROR] ")) : text,
		.closed = text.len < most.len,
		.unended = reading->unended,
	};
}

/* [ERROR] 2025-03-01-10:00:00 (PID:4100, Device:0, RankID:-1) ERR00100 */
static void read_torch_line(struct reading *reading, const char *code)
{
	const size_t time_length = sizeof "2025-03-01-10:00:00 " - 1;
	struct span ids = up_to(reading, code, PID_REACH);
	const char *start = span_find_last(ids, '(');

	ids = span_between(start ? start : code, code);
	if (!span_take(&ids, "(PID:"))
		return;
	struct span time = up_to(reading, start, time_length);
	struct clue *clue = start_clue(reading, time.ptr);

	clue->type = memcmp(code, "ERR99999", TORCH_CODE_LENGTH) ? CLUE_HERALD : CLUE_FAREWELL;
	clue->stamped = reading->stamped = false;
	clue->numbers[NUMBER_TIME] = local_time_take(&time);
	clue->numbers[NUMBER_PID] = words_take_number_before(&ids, ",");
	if (words_pass(&ids, SPAN("Device:")))
		clue->numbers[NUMBER_DEVICE] = words_take_number_before(&ids, ",");
	if (words_pass(&ids, SPAN("RankID:")))
		clue->numbers[NUMBER_RANK] = words_take_number_before(&ids, ")");
	keep_clue(reading);
}

/* Takes `[PID: 4100] 2025-03-01-10:00:00.123.456`, or whichever half is there. */
static void take_pid_and_time(struct span *text, struct clue *clue)
{
	*text = words_trim_left(*text);
	if (span_take(text, "[PID:")) {
		*text = words_trim_left(*text);
		clue->numbers[NUMBER_PID] = words_take_number_before(text, "]");
		span_take(text, "]");
		*text = words_trim_left(*text);
	}
	const char *start = text->ptr;
	const int64_t time = local_time_take(text);

	/* The time of a line that was cut in its fraction would not be the time that was logged. */
	if (time != UNKNOWN && (text->len > 4 || (size_t)(text->ptr - start) > LOCAL_TIME_LENGTH))
		clue->numbers[NUMBER_TIME] = time;
}

static void read_head(struct reading *reading, const char *at)
{
	const struct span code = {at, CODE_LENGTH};
	const struct sense *senses = forms_of_code(code);
	struct span rest = span_between(span_end(code), span_end(reading->line));
	struct clue *clue = start_clue(reading, at);

	/* A plog line that quotes a block has a pid and time that are not the block's. */
	clue->stamped = reading->stamped = false;
	if (span_take(&rest, "):")) {
		struct span before = up_to(reading, at, PID_REACH);
		const char *pid = span_find_last(before, '[');

		before = span_between(pid ? pid : at, span_end(rest));
		take_pid_and_time(&before, clue);
	} else {
		span_take(&rest, ":");
		take_pid_and_time(&rest, clue);
	}
	rest = words_trim_left(rest);
	if (rest.len > CODE_LENGTH + 2 && rest.ptr[0] == '(' && words_at(rest.ptr + 1, code))
		rest = span_after(rest, CODE_LENGTH + 3);
	const bool banner = words_find(span_first(rest, 16), SPAN("Inner Error")) ||
	                    words_find(span_first(rest, 16), SPAN("Internal Error"));

	clue->type = banner ? CLUE_BANNER : CLUE_HEAD;
	clue->of_fault = forms_code_is_of_fault(code);
	keep_clue(reading);
	reading->done = rest.ptr;
	reading->headed = true;
	if (!senses || banner)
		return;
	struct log_message message = message_at(reading, rest.ptr - 1, rest.ptr);

	message.anchor_len = 1;
	clue = start_clue(reading, at);
	clue->on_head = true;
	clue->texts[clue->text_count++] = (struct clue_text){TEXT_HEAD_CODE, code};
	if (keys_read(senses, &message, clue))
		keep_clue(reading);
}

static void read_message(struct reading *reading, const struct hit *hit)
{
	const struct form *form = hit->form;
	const char *anchor_end = hit->at + form->anchor.len;

	if (form->inner && (reading->said || ++reading->inner_tries > MOST_INNER_TRIES))
		return;
	struct clue *clue = start_clue(reading, hit->at);
	const char *start = form->inner ? up_to(reading, hit->at, PID_REACH).ptr : hit->at;
	struct log_message message = message_at(reading, start, anchor_end);

	message.anchor_len = form->inner ? 0 : MIN(form->anchor.len, message.text.len);
	clue->fragment = form->inner;
	clue->on_head = reading->headed && !reading->said;
	const bool is_clue = keys_read(form->senses, &message, clue);

	if (is_clue)
		keep_clue(reading);
	reading->said |= is_clue || !form->inner;
	reading->done = anchor_end;
}

static void read_line(struct reading *reading)
{
	while (reading->hit < reading->end) {
		const struct hit *hit = reading->hit++;

		if (hit->at < reading->done)
			continue;
		if (hit->form)
			read_message(reading, hit);
		else if (is_torch_code(reading, hit->at))
			read_torch_line(reading, hit->at);
		else if (is_head_code(reading, hit->at))
			read_head(reading, hit->at);
	}
}

void clues_read(struct clues *clues, const struct sieve *sieve, struct span text, bool unended)
{
	const char *counted = text.ptr; /* the start of line `number` */
	uint32_t number = 0;

	clues->list.count = 0;
	sieve_run(sieve, text, &clues->hits);
	for (size_t i = 0; i < clues->hits.count; number++) {
		const struct hit *first = &clues->hits.items[i];
		const char *start = span_find_last(span_between(counted, first->at), '\n');
		struct span rest = span_between(first->at, span_end(text)), tail = rest;

		span_next(&rest, '\n', &tail);
		const char *end = span_end(tail);

		if (start)
			number += (uint32_t)span_count(span_between(counted, start + 1), '\n');
		start = start ? start + 1 : counted;
		while (i < clues->hits.count && clues->hits.items[i].at <= end)
			i++;
		counted = end + 1;
		read_line(&(struct reading){
			.clues = clues,
			.line = span_between(start, end),
			.number = number,
			.unended = unended && counted == span_end(text),
			.hit = first,
			.end = &clues->hits.items[i],
			.done = start,
		});
	}
}

void clues_free(struct clues *clues)
{
	free(clues->list.items);
	free(clues->hits.items);
}
