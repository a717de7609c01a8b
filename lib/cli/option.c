#include "cli/option.h"

#include <getopt.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/message.h"
#include "base/number.h"

enum {
	OPERAND = 1,      /* what getopt returns for a word that is no option */
	FIRST_LONG = 256, /* plus the row: what it returns for an option without a letter */
};

struct parser {
	struct cli_options own, shared;
	int argc;
	char **argv;
};

static const struct cli_option *row_at(const struct parser *parser, size_t index)
{
	return index < parser->own.count ? &parser->own.at[index]
	                                 : &parser->shared.at[index - parser->own.count];
}

static int code_of(const struct parser *parser, size_t index)
{
	const char letter = row_at(parser, index)->letter;

	return letter ? letter : FIRST_LONG + (int)index;
}

static const struct cli_option *row_of(const struct parser *parser, int code)
{
	for (size_t i = 0; i < parser->own.count + parser->shared.count; i++)
		if (code_of(parser, i) == code)
			return row_at(parser, i);
	return NULL;
}

static bool check_choice(const struct cli_option *option, const char *value)
{
	struct span rest = span_of(option->choices), choice;

	while (span_next_word(&rest, &choice))
		if (span_is(choice, value))
			return true;
	return message_error(NOWHERE, "--%s: unknown value '%s'; use one of: %s", option->name,
	                     value, option->choices);
}

static bool apply_value(const struct parser *parser, const struct cli_option *option,
                        const char *value)
{
	if (option->choices && !check_choice(option, value))
		return false;
	if (option->count && !number_parse_uint(span_of(value), option->count))
		return message_error(NOWHERE, "--%s: '%s' is not a whole number from 0 up",
		                     option->name, value);
	if (option->number &&
	    !(number_parse_real(span_of(value), option->number) && *option->number >= 0))
		return message_error(NOWHERE, "--%s: '%s' is not a number from 0 up", option->name,
		                     value);
	if (option->text)
		*option->text = value;
	if (option->parse_pair && optind == parser->argc)
		return message_error(NOWHERE, "--%s needs %s", option->name, option->value);
	if (option->parse_pair)
		return option->parse_pair(value, parser->argv[optind++]);
	return !option->parse || option->parse(value);
}

static bool apply(const struct parser *parser, int code)
{
	const struct cli_option *option =
		row_of(parser, code == ':' || code == '?' ? optopt : code);

	if (!option && optopt)
		return message_error(NOWHERE, "unknown option -%c; see --help", optopt);
	if (!option)
		return message_error(NOWHERE, "unknown option %s; see --help",
		                     parser->argv[optind - 1]);
	if (code == ':')
		return message_error(NOWHERE, "--%s needs %s", option->name, option->value);
	if (code == '?')
		return message_error(NOWHERE, "--%s takes no value", option->name);
	if (!option->flag)
		return apply_value(parser, option, optarg);
	*option->flag = true;
	return true;
}

bool options_parse(struct cli_options own, struct cli_options shared, int argc, char **argv,
                   struct words *operands)
{
	const struct parser parser = {own, shared, argc, argv};
	const size_t count = own.count + shared.count;
	struct option *longs = NEW(struct option, count + 1);
	struct buf letters = {0};
	bool good = true;
	int code;

	/* Operands come in their place, and a missing value is told from an unknown option. */
	buf_add_string(&letters, "-:");
	for (size_t i = 0; i < count; i++) {
		const struct cli_option *option = row_at(&parser, i);

		longs[i] = (struct option){option->name,
		                           option->flag ? no_argument : required_argument, NULL,
		                           code_of(&parser, i)};
		if (option->letter)
			buf_printf(&letters, "%c%s", option->letter, option->flag ? "" : ":");
	}
	while (good && (code = getopt_long(argc, argv, buf_string(&letters), longs, NULL)) != -1) {
		if (code == OPERAND)
			ARRAY_PUSH(*operands, optarg);
		else
			good = apply(&parser, code);
	}
	for (; good && optind < argc; optind++)
		ARRAY_PUSH(*operands, argv[optind]);
	buf_free(&letters);
	free(longs);
	return good;
}
