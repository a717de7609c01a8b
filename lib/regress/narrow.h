/* --only and --rename, over all the revisions that were read. Both are false after an error. */
#ifndef DIAGPIPE_REGRESS_NARROW_H
#define DIAGPIPE_REGRESS_NARROW_H

#include "regress/options.h"

bool narrow_to_wanted(struct history *history, const struct regress_options *options);
bool rename_tests(struct history *history, const struct regress_options *options);

#endif
