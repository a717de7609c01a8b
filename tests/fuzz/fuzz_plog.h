/* What the targets of plog-extract share. */
#ifndef DIAGPIPE_TESTS_FUZZ_PLOG_H
#define DIAGPIPE_TESTS_FUZZ_PLOG_H

#include "base/span.h"

/* Runs one of the reports on the input, as a file. `state` is what --state holds, or NULL. */
void fuzz_plog(struct span input, const struct span *state);

#endif
