/* The options that all tools share, and what they were set to. */
#ifndef DIAGPIPE_CLI_SHARED_H
#define DIAGPIPE_CLI_SHARED_H

#include "cli/option.h"
#include "record/format.h"

struct shared_settings {
	const char *report, *output, *columns, *jq;
	const struct format *format; /* NULL unless -f was given */
	struct record jq_args, tags;
	unsigned threads; /* 0 unless -j was given */
	bool exit_code, no_header, strict, quiet;
	bool list_columns, help, version;
};

extern struct shared_settings shared_settings;
extern const struct cli_options shared_options;

/* The default first. */
extern const struct format *const shared_formats[];
extern const size_t shared_format_count;

/* Adds the formats' names, with ", " between them. */
void shared_list_formats(struct buf *out);
/* What -f says, or else the extension of --output. */
const struct format *shared_format(void);
unsigned shared_threads(void);

#endif
