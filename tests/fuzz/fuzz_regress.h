/* What the fuzz targets of regress-diff share. */
#ifndef DIAGPIPE_TESTS_FUZZ_REGRESS_H
#define DIAGPIPE_TESTS_FUZZ_REGRESS_H

#include "fuzz.h"

/*
 * Reads the input, and then all but its end as a second run, through the report and options that
 * its length picks. `formats` are names between blanks, of which one is forced now and then.
 */
void fuzz_regress(struct span input, const char *formats);

#endif
