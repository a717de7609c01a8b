#include "regress/intake.h"

#include <float.h>
#include <stdlib.h>

struct revision *intake_revision(struct intake *intake)
{
	if (!intake->revision)
		intake_switch(intake, SPAN(""));
	return intake->revision;
}

void intake_switch(struct intake *intake, struct span rev)
{
	const struct span label = rev.len ? rev : intake->operand_name;

	if (!intake->revision || !span_equal(intake->revision->label, label))
		intake->revision =
			history_revision(intake->history, intake->operand, label, rev.len > 0);
}

static uint16_t word_number(struct intake *intake, enum outcome outcome, struct span word)
{
	struct map *words = &intake->lexicon->words;
	uint16_t *last = &intake->last_words[outcome];

	if (*last < words->keys.count && span_equal(name_of(words, *last), word))
		return *last;
	if (words->keys.count > UINT16_MAX - OUTCOME_COUNT && map_find(words, word) == MAP_NONE)
		word = span_of(outcome_name(outcome));
	*last = (uint16_t)map_add(words, word);
	return *last;
}

void intake_result(struct intake *intake, const struct finding *finding)
{
	struct revision *revision = intake_revision(intake);
	const struct span word =
		finding->word.len ? finding->word : span_of(outcome_name(finding->outcome));
	const struct result result = {
		.message = finding->message.len ? lexicon_message(intake->lexicon, finding->message)
	                                        : NO_MESSAGE,
		.word = word_number(intake, finding->outcome, word),
		.outcome = finding->outcome,
		.unlisted_is_pass = finding->unlisted_is_pass,
		.failing_child = finding->failing_child,
	};

	ARRAY_PUSH(revision->result_ids,
	           (struct identity){lexicon_test(intake->lexicon, finding->test), finding->dims});
	ARRAY_PUSH(revision->results, result);
}

void intake_explain(struct intake *intake, struct span message)
{
	struct revision *revision = intake_revision(intake);
	const size_t count = revision->results.count;

	if (count && revision->results.items[count - 1].message == NO_MESSAGE)
		revision->results.items[count - 1].message =
			lexicon_message(intake->lexicon, message);
}

uint32_t intake_metric(struct intake *intake, struct span name, struct span unit,
                       enum direction better)
{
	const struct metric_choice *choice = NULL;

	for (size_t i = 0; i < intake->options->metrics.count; i++)
		if (span_equal_nocase(intake->options->metrics.items[i].name, name))
			choice = &intake->options->metrics.items[i];
	if (intake->options->metrics.count && !choice)
		return NO_ID;
	const uint32_t id = lexicon_metric(intake->lexicon, name, unit);
	struct metric *metric = &intake->lexicon->metrics.items[id];

	if (choice && choice->has_direction)
		metric->better = choice->better;
	else if (better != DIRECTION_UNKNOWN)
		metric->better = better;
	else if (choice && metric->better == DIRECTION_UNKNOWN)
		metric->better = DIRECTION_LOWER;
	return id;
}

uint32_t intake_duration(struct intake *intake, const char *name)
{
	return intake->options->metrics.count
	               ? intake_metric(intake, span_of(name), SPAN("s"), DIRECTION_LOWER)
	               : NO_ID;
}

void intake_sample(struct intake *intake, struct span test, uint32_t dims, uint32_t metric,
                   double value)
{
	if (metric == NO_ID)
		return;
	struct revision *revision = intake_revision(intake);

	/* libjq reads Infinity as the largest number. */
	if (!(fabs(value) < DBL_MAX)) {
		revision->not_numbers++;
		return;
	}
	ARRAY_PUSH(revision->sample_ids,
	           (struct identity){lexicon_test(intake->lexicon, test), dims});
	ARRAY_PUSH(revision->samples, (struct sample){value, metric});
}

void intake_context(struct intake *intake, const char *key, struct span value)
{
	context_set(&intake_revision(intake)->context, span_of(key), span_trim(value), false);
}

void intake_cut(struct intake *intake, const char *format, ...)
{
	struct buf why = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&why, format, args);
	va_end(args);
	revision_spoil(intake_revision(intake), "%s: %s", intake->path, buf_string(&why));
	buf_free(&why);
}

void intake_failed(struct intake *intake)
{
	struct revision *revision = intake_revision(intake);

	revision->problem_told |= !revision->problem;
	intake_cut(intake, "could not be read");
}

/* A log that was saved from GitHub Actions has 2024-01-31T12:00:00.1234567Z before each line. */
static inline struct span bare_line(struct span line)
{
	const size_t stamp = strlen("2024-01-31T12:00:00.1234567Z");

	if (UNLIKELY(line.len >= stamp && is_digit(line.ptr[0])) && line.ptr[stamp - 1] == 'Z' &&
	    line.ptr[strlen("2024-01-31")] == 'T')
		line = span_after(line, stamp + 1);
	return span_trim_right(line);
}

static bool commit_lines(struct blocks *blocks, struct block *block)
{
	struct line_reader *reader = CONTAINER_OF(blocks, struct line_reader, blocks);
	struct span text = block->text, line;

	reader->block = block;
	while (span_next(&text, '\n', &line))
		reader->line(reader, bare_line(line));
	if (block->failed)
		intake_failed(reader->intake);
	return true;
}

void intake_lines(struct line_reader *reader, struct source *source)
{
	reader->blocks = (struct blocks){.commit = commit_lines};
	blocks_run(&reader->blocks, source, reader->intake->options->threads);
}

void intake_skip(struct intake *intake, struct block *block, struct span line, const char *why)
{
	if (intake->revision)
		intake->revision->damaged = true;
	if (is_unended(block, line))
		intake_cut(intake, "cut off in the middle of its last line");
	else
		block_skip(block, line, why);
}

bool any_line(struct span text, bool (*test)(struct span line))
{
	struct span line;

	while (span_next(&text, '\n', &line))
		if (test(bare_line(line)))
			return true;
	return false;
}

bool take_count(struct span *text, uint64_t *count)
{
	return number_parse_uint(span_take_while(text, is_digit), count);
}
