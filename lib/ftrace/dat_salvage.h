/* Finds the CPUs' pages in a version 7 buffer whose table of them has been cut off. */
#ifndef DIAGPIPE_FTRACE_DAT_SALVAGE_H
#define DIAGPIPE_FTRACE_DAT_SALVAGE_H

#include "ftrace/dat_file.h"

/*
 * Adds a buffer and its runs, from the section's contents up to `end`. A run gets its CPU only if
 * the recorded statistics bear that out, and otherwise an unknown one.
 */
void dat_salvage(struct dat_file *file, struct dat_place contents, uint64_t end, struct span clock);

#endif
