/* From the operands of the command line to revisions: files, folders and stdin, of any format. */
#ifndef DIAGPIPE_REGRESS_LOAD_H
#define DIAGPIPE_REGRESS_LOAD_H

#include "regress/intake.h"

/*
 * Each operand gives at least one revision, spoiled if it could not be read. With `as_one`, the
 * operands are the parts of a single run.
 */
void load_operands(struct history *history, const char *const *paths, size_t count, bool as_one,
                   const struct intake_options *options);
/* One input as an operand of its own. The source stays the caller's. */
void load_source(struct history *history, struct source *source, size_t operand,
                 const struct intake_options *options);

#endif
