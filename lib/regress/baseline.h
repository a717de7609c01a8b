/* Which two revisions are compared: by the operands, by --old and --new, or the last two. */
#ifndef DIAGPIPE_REGRESS_BASELINE_H
#define DIAGPIPE_REGRESS_BASELINE_H

#include "regress/compare.h"

/*
 * Sets the comparison's `new`, and its `old` unless there is no other revision. False after an
 * error.
 */
bool baseline_choose(const struct history *history, size_t operands, struct comparison *comparison);

#endif
