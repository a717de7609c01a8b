#include "regress/narrow.h"

#include <stdlib.h>

/* Whether --only lets this value of a dimension pass. Its values for one name are alternatives. */
static bool is_wanted(const struct regress_options *options, struct span dim, struct span value)
{
	bool named = false;

	for (size_t i = 0; i < options->only.count; i++) {
		if (!span_equal(options->only.items[i].dim, dim))
			continue;
		if (span_equal(options->only.items[i].value, value))
			return true;
		named = true;
	}
	return !named;
}

static bool is_wanted_set(const struct lexicon *lexicon, const struct regress_options *options,
                          uint32_t set)
{
	for (size_t i = 0; i < options->only.count; i++) {
		const struct span dim = options->only.items[i].dim;
		const uint32_t value = lexicon_dim_value(
			lexicon, set, (uint32_t)map_find(&lexicon->dim_names, dim));

		if (!span_is(dim, "test") &&
		    !is_wanted(options, dim,
		               value == NO_ID ? SPAN("") : name_of(&lexicon->dim_values, value)))
			return false;
	}
	return true;
}

struct narrowing {
	const struct lexicon *lexicon;
	const struct regress_options *options;
	bool *sets;
};

static bool keeps(const struct narrowing *narrowing, struct identity id)
{
	return narrowing->sets[id.dims] && is_wanted(narrowing->options, SPAN("test"),
	                                             name_of(&narrowing->lexicon->tests, id.test));
}

static void narrow(const struct narrowing *narrowing, struct revision *revision)
{
	size_t results = 0, samples = 0;

	for (size_t i = 0; i < revision->results.count; i++)
		if (keeps(narrowing, revision->result_ids.items[i])) {
			revision->result_ids.items[results] = revision->result_ids.items[i];
			revision->results.items[results++] = revision->results.items[i];
		}
	for (size_t i = 0; i < revision->samples.count; i++)
		if (keeps(narrowing, revision->sample_ids.items[i])) {
			revision->sample_ids.items[samples] = revision->sample_ids.items[i];
			revision->samples.items[samples++] = revision->samples.items[i];
		}
	revision->result_ids.count = revision->results.count = results;
	revision->sample_ids.count = revision->samples.count = samples;
	revision->unnamed_passes = 0;
}

/* A mistyped name or value would leave nothing to compare, and so nothing to fail. */
static bool report_no_match(const struct lexicon *lexicon, const struct regress_options *options,
                            bool only_failures)
{
	struct buf names = {0};
	bool known = true;

	buf_add_string(&names, "test");
	for (uint32_t i = 0; i < lexicon->dim_names.keys.count; i++)
		buf_printf(&names, ", %.*s", SPAN_ARG(name_of(&lexicon->dim_names, i)));
	for (size_t i = 0; known && i < options->only.count; i++) {
		const struct span dim = options->only.items[i].dim;

		if (!span_is(dim, "test") && map_find(&lexicon->dim_names, dim) == MAP_NONE)
			known = message_error(
				NOWHERE, "--only: there is no dimension '%.*s'; use one of: %s",
				SPAN_ARG(dim), buf_string(&names));
	}
	buf_free(&names);
	if (known && only_failures)
		message_warn(NOWHERE, "--only: no failure matches; -r summary shows the values");
	else if (known)
		return message_error(NOWHERE,
		                     "--only: nothing matches; -r summary shows the values");
	return known;
}

bool narrow_to_wanted(struct history *history, const struct regress_options *options)
{
	const struct lexicon *lexicon = &history->lexicon;
	size_t before = 0, after = 0;
	bool only_failures = true;

	if (options->only.count == 0)
		return true;
	const struct narrowing narrowing = {lexicon, options,
	                                    NEW(bool, lexicon->dim_sets.keys.count)};

	for (uint32_t set = 0; set < lexicon->dim_sets.keys.count; set++)
		narrowing.sets[set] = is_wanted_set(lexicon, options, set);
	for (size_t i = 0; i < history->revisions.count; i++) {
		struct revision *revision = history->revisions.items[i];

		before += revision_size(revision);
		narrow(&narrowing, revision);
		after += revision_size(revision);
		only_failures &= !revision->has_full_listing;
	}
	free(narrowing.sets);
	return after || before == 0 || report_no_match(lexicon, options, only_failures);
}

bool rename_tests(struct history *history, const struct regress_options *options)
{
	struct map *tests = &history->lexicon.tests;
	const size_t count = tests->keys.count;
	struct buf names[2] = {{0}};
	bool sound = true;

	if (options->renamings.count == 0)
		return true;
	uint32_t *renamed = NEW(uint32_t, count + 1);

	for (uint32_t test = 0; sound && test < count; test++) {
		struct span name = name_of(tests, test);

		for (size_t i = 0; sound && i < options->renamings.count; i++) {
			const struct renaming *renaming = &options->renamings.items[i];

			names[i % 2].len = 0;
			sound = regex_replace(renaming->pattern, name, renaming->text,
			                      &names[i % 2]);
			name = buf_span(&names[i % 2]);
		}
		renamed[test] = (uint32_t)map_add(tests, name);
	}
	for (size_t i = 0; sound && i < history->revisions.count; i++)
		revision_map_tests(history->revisions.items[i], renamed);
	buf_free(&names[0]);
	buf_free(&names[1]);
	free(renamed);
	return sound;
}
