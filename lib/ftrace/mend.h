/*
 * trace.dat, `trace-cmd report -R` and `[FAILED TO PARSE]` give an event's fields as they are
 * stored. These turn them into what the kernel prints, and leave printed ones alone.
 */
#ifndef DIAGPIPE_FTRACE_MEND_H
#define DIAGPIPE_FTRACE_MEND_H

#include "record/record.h"

void mend_switch(struct record *fields);
void mend_fork(struct record *fields);
void mend_blocked_reason(struct record *fields);
void mend_idle(struct record *fields);
void mend_idle_miss(struct record *fields);
void mend_limits(struct record *fields);
void mend_trip(struct record *fields);
/* For any frequency, devfreq or thermal event. */
void mend_power(struct record *fields);
/* Also adds duration_ns, which is all that the usual text has of the two times. */
void mend_graph_exit(struct record *fields);

#endif
