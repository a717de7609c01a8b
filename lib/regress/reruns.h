/*
 * A revision may be appended to a history more than once: for another suite or architecture, which
 * adds to it, or because it was run again, in which case the latest run counts.
 */
#ifndef DIAGPIPE_REGRESS_RERUNS_H
#define DIAGPIPE_REGRESS_RERUNS_H

#include "regress/revision.h"

/* Leaves no revision with a `before`. */
void reruns_merge(struct history *history);

#endif
