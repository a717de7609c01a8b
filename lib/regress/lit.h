/* What the text and the JSON of LLVM lit have in common. */
#ifndef DIAGPIPE_REGRESS_LIT_H
#define DIAGPIPE_REGRESS_LIT_H

#include "regress/intake.h"

/* A suite may add codes. One that is not known is an `error`, so that it never passes for good. */
struct finding lit_finding(struct span name, struct span code);
void lit_add_metric(struct intake *intake, struct span test, struct span name, double value);
/* Whether a line of a test's output says what went wrong. If so, takes lit's margin off it. */
bool lit_take_complaint(struct span *line);

#endif
