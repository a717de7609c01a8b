/* What the libFuzzer targets share. Each *_fuzz.c defines fuzz_one. */
#ifndef DIAGPIPE_TESTS_FUZZ_H
#define DIAGPIPE_TESTS_FUZZ_H

#include "record/sink.h"

void fuzz_one(struct span input);

/* A sink that writes NDJSON to nowhere. Close it with sink_close. */
struct sink *fuzz_sink(const struct report *report);

#endif
