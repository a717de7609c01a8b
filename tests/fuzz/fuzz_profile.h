/* What the targets of ms-metrics share. */
#ifndef DIAGPIPE_TESTS_FUZZ_PROFILE_H
#define DIAGPIPE_TESTS_FUZZ_PROFILE_H

#include "fuzz.h"

/* Runs the report that `choice` picks on a file of these bytes. */
void fuzz_profile(struct span input, size_t choice);

#endif
