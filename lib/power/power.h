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
/* Reads one more input, and closes it. False if there is no use in reading others. */
bool power_run_read(struct power_run *run, struct source *source, unsigned threads);
/* Writes the rest of the report, and frees the run. */
void power_run_end(struct power_run *run);

#endif
