#include "power/options.h"

#include <stdlib.h>

#include "base/message.h"
#include "base/number.h"
#include "power/cpu_list.h"

enum {
	MASK_WORD_DIGITS = 8
};

/* The name that a CPU outside the group would have too. */
static bool names_another_cpu(const struct group_option *group)
{
	struct span number = group->name;
	uint64_t cpu;

	return span_take(&number, "cpu") && number_parse_uint(number, &cpu) &&
	       cpu < POWER_MAX_CPUS && !id_set_has(&group->cpus, (int64_t)cpu);
}

static bool check_group(const struct power_options *options, const struct group_option *group)
{
	if (names_another_cpu(group))
		return message_error(NOWHERE, "--group: '%.*s' is a CPU's name; choose another",
		                     SPAN_ARG(group->name));
	for (size_t i = 0; i < options->groups.count; i++) {
		const struct group_option *other = &options->groups.items[i];

		if (span_equal(other->name, group->name))
			return message_error(NOWHERE, "--group: '%.*s' is given twice",
			                     SPAN_ARG(group->name));
		if (span_equal(cpu_list_key(&other->cpus), cpu_list_key(&group->cpus)))
			return message_error(NOWHERE,
			                     "--group: '%.*s' and '%.*s' are the same CPUs",
			                     SPAN_ARG(other->name), SPAN_ARG(group->name));
	}
	return true;
}

/* As events print a mask: 00000000,00000039 is not CPUs 0 and 39. */
static bool is_printed_mask(struct span list)
{
	struct span word;

	while (span_next(&list, ',', &word))
		if (word.len != MASK_WORD_DIGITS || span_find_byte(word, '-') ||
		    span_find_byte(word, 'x'))
			return false;
	return true;
}

static bool parse_group(const char *text, struct group_option *group)
{
	struct span list;

	if (!span_cut(span_of(text), '=', &group->name, &list) || group->name.len == 0 ||
	    !(is_printed_mask(list) ? id_set_parse_mask : id_set_parse)(&group->cpus, list))
		return message_error(NOWHERE,
		                     "--group: '%s' is not NAME=CPUS, as in big=0,3-5 or big=0x39",
		                     text);
	if (!cpu_list_tidy(&group->cpus))
		return message_error(NOWHERE, "--group: '%s' needs CPUs from 0 to %d", text,
		                     POWER_MAX_CPUS - 1);
	return true;
}

bool power_options_add_group(struct power_options *options, const char *text)
{
	struct group_option group = {0};

	if (parse_group(text, &group) && check_group(options, &group)) {
		ARRAY_PUSH(options->groups, group);
		return true;
	}
	id_set_free(&group.cpus);
	return false;
}

bool power_options_add_top(struct power_options *options, const char *text)
{
	const char *equals = strrchr(text, '=');
	int64_t hz;

	if (!equals || equals == text || !number_parse_fixed(span_of(equals + 1), 3, &hz) ||
	    hz <= 0)
		return message_error(NOWHERE,
		                     "--max-freq: '%s' is not ACTOR=KHZ, as in big=2400000", text);
	ARRAY_PUSH(options->tops, (struct top_option){span_between(text, equals), hz});
	return true;
}

static bool parse_bound(const char *option, const char *text, double *bound)
{
	return !text || number_parse_real(span_of(text), bound) ||
	       message_error(NOWHERE, "%s: '%s' is not a number of seconds", option, text);
}

bool power_options_check(const struct power_options *options)
{
	double from = 0, to = 0;

	if (!parse_bound("--from", options->from, &from) || !parse_bound("--to", options->to, &to))
		return false;
	if (options->from && options->to && from > to)
		return message_error(NOWHERE, "--from %s is after --to %s", options->from,
		                     options->to);
	return true;
}

void power_options_free(struct power_options *options)
{
	for (size_t i = 0; i < options->groups.count; i++)
		id_set_free(&options->groups.items[i].cpus);
	free(options->groups.items);
	free(options->tops.items);
	regex_free(options->clocks);
	*options = (struct power_options){0};
}
