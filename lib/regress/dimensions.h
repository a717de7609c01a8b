/*
 * Decides which dimensions are part of an identity, once all is read. Those of --ignore-dim are
 * not. Nor is one in doubt (see enum dim_kind) that has a single value in each revision, which
 * makes it context, or one that is not needed to tell the results of a revision apart. Nor is any
 * that some revisions lack, if the others have a single value for it.
 */
#ifndef DIAGPIPE_REGRESS_DIMENSIONS_H
#define DIAGPIPE_REGRESS_DIMENSIONS_H

#include "regress/options.h"

void dimensions_settle(struct history *history, const struct regress_options *options);

#endif
