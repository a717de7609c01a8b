/* What the targets for traces share. */
#ifndef DIAGPIPE_TESTS_FUZZ_TRACE_H
#define DIAGPIPE_TESTS_FUZZ_TRACE_H

#include "base/span.h"

/* Runs tc-parse's `events` report on a file of these bytes. Their number chooses the options. */
void fuzz_trace(struct span input);

#endif
