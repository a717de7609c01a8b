/*
 * Options as tables. A row names its option, says what it is for, and points at the one place
 * that takes its value. --help and the completions are made from the same rows.
 */
#ifndef DIAGPIPE_CLI_OPTION_H
#define DIAGPIPE_CLI_OPTION_H

#include <stdint.h>

#include "base/mem.h"
#include "base/span.h"

/* Strings of the command line, which last for the whole run. */
struct words {
	const char **items;
	size_t count, capacity;
};

struct cli_option {
	char letter;       /* or 0 */
	const char *name;  /* without its dashes */
	const char *value; /* what --help calls the value: FILE, DIR, REGEX... NULL for a flag */
	const char *help;

	/* Exactly one of these. */
	bool *flag;
	const char **text;
	uint64_t *count; /* a whole number, from 0 up */
	double *number;  /* from 0 up */
	/* Called for each use. It reports a bad value itself, and returns false. */
	bool (*parse)(const char *value);
	/* The same, for an option that takes two words. */
	bool (*parse_pair)(const char *first, const char *second);

	/* If the value is one of a few words: those, between blanks. Others are refused. */
	const char *choices;
};

struct cli_options {
	const struct cli_option *at;
	size_t count;
};

/* An initialiser from a static array. */
#define OPTIONS(array)                                                                             \
	{                                                                                          \
		(array), COUNT_OF(array)                                                           \
	}

/* Applies the options of both tables, and collects the other words. False after an error. */
bool options_parse(struct cli_options own, struct cli_options shared, int argc, char **argv,
                   struct words *operands);

#endif
