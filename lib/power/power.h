/*
 * One run of tc-freqhist: events in, one report out.
 *
 *	event -> sampler (on a worker) -> survey -> backlog -> model -> report
 *
 * The backlog lets the survey run ahead. It holds the whole trace where that is needed, for
 * --markers and normalised load. Otherwise it holds the start, in which the thermal masks are
 * looked for, and later samples go straight to the model. All input is one stream, in which each
 * set of tags, and with --per-file each input, is a trace of its own.
 */
#ifndef DIAGPIPE_POWER_POWER_H
#define DIAGPIPE_POWER_POWER_H

#include "ftrace/trace.h"
#include "power/rows.h"

enum {
	POWER_SURVEY_SAMPLES = 250000,
	POWER_MAX_TRACES = 4096,
};

struct power_run;

/* NULL after an error. The arguments must outlive the run. */
struct power_run *power_run_new(const struct power_report *report,
                                const struct power_options *options, struct sink *sink);
/* What takes the events. `name` is the input's, for messages, and must last while it is read. */
struct trace_consumer *power_run_consumer(struct power_run *run, const char *name);
/* Writes the rest of the report, and frees the run. */
void power_run_end(struct power_run *run);

#endif
