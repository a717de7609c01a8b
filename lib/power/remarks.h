/* What a run says in words: its window, its doubts, and why it may have found nothing. */
#ifndef DIAGPIPE_POWER_REMARKS_H
#define DIAGPIPE_POWER_REMARKS_H

#include "power/rows.h"

/* The note on the window of a trace that has ended, and the warnings about it. */
void remark_on_trace(const struct tagged_trace *trace, const struct power_report *report);
/*
 * The error of a run without rows. `seen` is the kinds of sample that the input's events would
 * give, and `trace` is one that has what the report needs, or NULL.
 */
void remark_on_no_rows(const struct tagged_trace *trace, const struct power_report *report,
                       const struct power_options *options, uint32_t seen);

#endif
