/*
 * A revision may be appended to a history more than once: for another suite or architecture, which
 * adds to it, or because it was run again, in which case the latest run counts.
 */
#ifndef DIAGPIPE_REGRESS_RERUNS_H
#define DIAGPIPE_REGRESS_RERUNS_H

#include "regress/options.h"

/* Leaves no revision with a `before`, and sets `replaced` where more than passes may be lost. */
void reruns_merge(struct history *history, const struct regress_options *options);

#endif
