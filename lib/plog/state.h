/*
 * --state: the faults that earlier runs have reported, in a file of `faults` records. A log grows
 * and rotates between runs, so a fault is recognised although it now has more facts, or fewer.
 * The file is locked for the run, and only ever added to.
 */
#ifndef DIAGPIPE_PLOG_STATE_H
#define DIAGPIPE_PLOG_STATE_H

#include "plog/finding.h"

struct state;

/*
 * Creates the file if there is none. NULL after an error. The path must outlive the state.
 * `output` is that of -o, or NULL.
 */
struct state *state_open(const char *path, const char *output, unsigned threads);
/* Whether the fault is to be reported now. If so, the next state_save adds it to the file. */
bool state_admit(struct state *state, const struct finding *finding);
/* Call it once the reports of the admitted faults have been delivered. */
bool state_save(struct state *state);
/* NULL is allowed. */
void state_close(struct state *state);

#endif
