#include "cli/complete.h"

#include "cli/shared.h"

struct completion {
	const struct tool *tool;
	const struct report *report; /* as the words so far have chosen it */
	struct span kept, typed;     /* the last word: up to its last comma, and after */
	struct buf *out;
};

static const struct cli_option *option_at(const struct tool *tool, size_t index)
{
	if (index < tool->options.count)
		return &tool->options.at[index];
	index -= tool->options.count;
	return index < shared_options.count ? &shared_options.at[index] : NULL;
}

/* The option that this word is, if the next word is its value. */
static const struct cli_option *option_awaiting(const struct tool *tool, struct span word)
{
	const struct cli_option *option;

	for (size_t i = 0; (option = option_at(tool, i)); i++) {
		const bool is_long =
			span_starts(word, "--") && span_is(span_after(word, 2), option->name);
		const bool is_short =
			word.len == 2 && word.ptr[0] == '-' && word.ptr[1] == option->letter;

		if (option->value && (is_long || is_short))
			return option;
	}
	return NULL;
}

static void offer(const struct completion *completion, struct span name, const char *help)
{
	if (span_equal(span_first(name, completion->typed.len), completion->typed))
		buf_printf(completion->out, "%.*s%.*s%s%s\n", SPAN_ARG(completion->kept),
		           SPAN_ARG(name), help ? "\t" : "", help ? help : "");
}

static bool offer_values(const struct completion *completion, const struct cli_option *option)
{
	const struct tool *tool = completion->tool;
	const struct columns columns = completion->report->columns;
	const struct span name = span_of(option->name), value = span_of(option->value);
	struct span choices = span_of(option->choices ? option->choices : ""), choice;

	while (span_next_word(&choices, &choice))
		offer(completion, choice, NULL);
	for (size_t i = 0; span_is(name, "report") && i < tool->report_count; i++)
		offer(completion, span_of(tool->reports[i]->name), tool->reports[i]->help);
	for (size_t i = 0; span_is(name, "format") && i < shared_format_count; i++)
		offer(completion, span_of(shared_formats[i]->name), NULL);
	for (size_t i = 0; span_is(name, "columns") && i < columns.count; i++)
		offer(completion, span_of(columns.at[i].name), columns.at[i].meaning);
	return !span_is(value, "FILE") && !span_is(value, "DIR");
}

static void offer_options(struct completion *completion)
{
	const struct cli_option *option;

	completion->kept = SPAN("--");
	if (!span_take(&completion->typed, "--"))
		span_take(&completion->typed, "-");
	for (size_t i = 0; (option = option_at(completion->tool, i)); i++)
		offer(completion, span_of(option->name), option->help);
}

bool complete_add(struct buf *out, const struct tool *tool, char *const *words, size_t count)
{
	const struct span last = span_of(count ? words[count - 1] : "");
	const char *comma = span_find_last(last, ',');
	const size_t kept = comma ? (size_t)(comma - last.ptr) + 1 : 0;
	struct completion completion = {tool, tool->reports[0], span_first(last, kept),
	                                span_after(last, kept), out};
	const struct cli_option *awaiting = NULL;

	for (size_t i = 0; i + 1 < count; i++) {
		struct span word = span_of(words[i]);

		if (span_is(word, "=")) /* bash makes three words of --report=ops */
			continue;
		if (span_take(&word, "--report=") || (awaiting && awaiting->letter == 'r'))
			for (size_t n = 0; n < tool->report_count; n++)
				if (span_is(word, tool->reports[n]->name))
					completion.report = tool->reports[n];
		awaiting = awaiting ? NULL : option_awaiting(tool, word);
	}
	if (awaiting)
		return offer_values(&completion, awaiting);
	if (span_starts(last, "-"))
		offer_options(&completion);
	return span_starts(last, "-");
}
