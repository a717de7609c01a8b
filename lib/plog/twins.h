/*
 * Merges the tellings of one fault: its echoes at each later call and at exit, its lines in debug/
 * and run/ or either side of a rotation, its block on the console beside its plog, and copies.
 */
#ifndef DIAGPIPE_PLOG_TWINS_H
#define DIAGPIPE_PLOG_TWINS_H

#include "plog/fault.h"

/*
 * The faults are in order of appearance. One that is merged into another gets `merged` set, and
 * the other takes the earlier `order` of the two.
 */
void twins_merge(struct fault *const *faults, size_t count);

#endif
