/* The input formats: one read_*.c each. */
#ifndef DIAGPIPE_REGRESS_READERS_H
#define DIAGPIPE_REGRESS_READERS_H

#include "regress/intake.h"

#define READER_NAMES                                                                               \
	"csv dejagnu deqp deqp-failures deqp-results gbench gobench gotest hyperfine ispc-faildb " \
	"ispc-log json junit lit lit-json ndjson tap"

extern const struct reader reader_junit, reader_gotest, reader_gbench, reader_lit_json,
	reader_hyperfine, reader_ndjson, reader_ispc_log, reader_ispc_faildb, reader_lit,
	reader_dejagnu, reader_gobench, reader_deqp, reader_deqp_results, reader_deqp_failures,
	reader_tap, reader_csv, reader_json, reader_ndjson_in_log;

/* NULL for an unknown name. */
const struct reader *reader_named(struct span name);
/* By content; NULL if no format fits. Takes nothing from the source. */
const struct reader *reader_for(struct source *source, const struct intake_options *options);
/* Lets each format that was read align its names. */
void readers_align(struct history *history);

#endif
