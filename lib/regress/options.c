#include "regress/options.h"

#include <stdlib.h>

#include "regress/flaky.h"

const char *change_name(enum change_kind kind)
{
	static const char *const names[CHANGE_COUNT] = {
		"regressed", "new_failing", "missing", "skipped", "flaky",     "changed",
		"improved",  "fixed",       "enabled", "new",     "unchanged",
	};

	return names[kind];
}

static bool next_name(struct span *list, struct span *name)
{
	while (span_next(list, ',', name))
		if ((*name = span_trim(*name)).len)
			return true;
	return false;
}

bool regress_options_add_keys(struct regress_options *options, const char *list)
{
	struct span rest = span_of(list), name;

	while (next_name(&rest, &name)) {
		for (size_t i = 0; i < options->intake.keys.count; i++)
			if (span_equal(options->intake.keys.items[i], name))
				return message_error(NOWHERE, "--key: '%.*s' is given twice",
				                     SPAN_ARG(name));
		ARRAY_PUSH(options->intake.keys, name);
	}
	return options->intake.keys.count ||
	       message_error(NOWHERE, "--key needs the name of a column");
}

bool regress_options_add_metrics(struct regress_options *options, const char *list)
{
	struct span rest = span_of(list), name;

	while (next_name(&rest, &name)) {
		const char *colon = span_find_last(name, ':');
		struct metric_choice choice = {name};

		if (colon)
			choice.better = direction_parse(span_between(colon + 1, span_end(name)));
		choice.has_direction = choice.better != DIRECTION_UNKNOWN;
		if (choice.has_direction)
			choice.name = span_between(name.ptr, colon);
		for (size_t i = 0; i < options->intake.metrics.count; i++)
			if (span_equal(options->intake.metrics.items[i].name, choice.name))
				return message_error(NOWHERE, "--metric: '%.*s' is given twice",
				                     SPAN_ARG(choice.name));
		ARRAY_PUSH(options->intake.metrics, choice);
	}
	return options->intake.metrics.count || message_error(NOWHERE, "--metric needs a name");
}

bool regress_options_add_status(struct regress_options *options, const char *text)
{
	const char *equals = strrchr(text, '=');
	struct status_choice choice;

	if (!equals || !outcome_parse(span_of(equals + 1), &choice.outcome))
		return message_error(NOWHERE,
		                     "--status: '%s' is not WORD=STATUS, with a status such as "
		                     "pass, fail or skip",
		                     text);
	choice.word = span_between(text, equals);
	ARRAY_PUSH(options->intake.statuses, choice);
	return true;
}

bool regress_options_add_only(struct regress_options *options, const char *text)
{
	struct wanted_value wanted;

	if (!span_cut(span_of(text), '=', &wanted.dim, &wanted.value) || wanted.dim.len == 0)
		return message_error(NOWHERE, "--only: '%s' is not DIM=VALUE, as in arch=x86-64",
		                     text);
	ARRAY_PUSH(options->only, wanted);
	return true;
}

bool regress_options_ignore_dims(struct regress_options *options, const char *list)
{
	struct span rest = span_of(list), name;

	while (next_name(&rest, &name))
		ARRAY_PUSH(options->ignored_dims, name);
	return true;
}

/* The first = that is neither escaped nor that of (?= or (?<= */
static const char *end_of_pattern(const char *text)
{
	for (const char *at = text; *at; at++) {
		const struct span before = span_between(text, at);

		if (*at == '\\' && at[1])
			at++;
		else if (*at == '=' && !span_ends(before, "(?") && !span_ends(before, "(?<"))
			return at;
	}
	return NULL;
}

bool regress_options_add_renaming(struct regress_options *options, const char *text)
{
	const char *equals = end_of_pattern(text);

	if (!equals)
		return message_error(NOWHERE, "--rename: '%s' is not REGEX=TEXT", text);
	struct regex *pattern =
		regex_compile(span_between(text, equals), REGEX_ANYWHERE, "--rename");

	if (pattern)
		ARRAY_PUSH(options->renamings, (struct renaming){pattern, span_of(equals + 1)});
	return pattern;
}

bool regress_options_set_gates(struct regress_options *options, const char *list)
{
	struct span rest = span_of(list), name;

	memset(options->gates, 0, sizeof options->gates);
	while (next_name(&rest, &name)) {
		bool known = span_is(name, "none");

		for (unsigned kind = 0; kind < CHANGE_UNCHANGED; kind++)
			if (span_is(name, change_name((enum change_kind)kind)) ||
			    span_is(name, "any"))
				known = options->gates[kind] = true;
		if (!known)
			return message_error(NOWHERE,
			                     "--fail-on: unknown change '%.*s'; use regressed, "
			                     "new_failing, missing, "
			                     "skipped, flaky, changed, improved, fixed, enabled, "
			                     "new, any or none",
			                     SPAN_ARG(name));
	}
	return span_trim(span_of(list)).len ||
	       message_error(NOWHERE, "--fail-on needs a change such as regressed, or none");
}

void regress_options_free(struct regress_options *options)
{
	for (size_t i = 0; i < options->renamings.count; i++)
		regex_free(options->renamings.items[i].pattern);
	flaky_list_free(options->flaky);
	free(options->intake.keys.items);
	free(options->intake.metrics.items);
	free(options->intake.statuses.items);
	free(options->only.items);
	free(options->ignored_dims.items);
	free(options->renamings.items);
}
