/* Runs tc-parse's `events` report on bytes in memory. */
#ifndef DIAGPIPE_TESTS_TRACING_H
#define DIAGPIPE_TESTS_TRACING_H

#include "base/buf.h"

/* Replaces `out` with the NDJSON. Messages go nowhere; false if one was an error. */
bool tracing_records(struct span trace, unsigned threads, struct buf *out);
/* Adds a file of tests/fixtures/ftrace. */
void tracing_add_fixture(struct buf *out, const char *name);

#endif
