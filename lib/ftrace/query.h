/*
 * One run of tc-parse: the traces are read, the selection and the options about time and gaps are
 * applied, and a report is given the events that remain.
 */
#ifndef DIAGPIPE_FTRACE_QUERY_H
#define DIAGPIPE_FTRACE_QUERY_H

#include "ftrace/selection.h"
#include "ftrace/trace.h"
#include "record/sink.h"

struct query {
	struct selection selection;
	struct trace_options options;
	bool relative, markers;
	bool keeps_gaps; /* else they become one closing warning */

	const char *const *files;
	size_t file_count;
	unsigned threads;
	struct sink *sink;
};

/* A report at work. Embed this in the struct that holds its state, and use CONTAINER_OF. */
struct tally {
	const struct query *query;
	/* As in a trace_consumer. */
	void (*event)(struct tally *tally, size_t slot, struct event *event);
	bool (*commit)(struct tally *tally, size_t slot, bool paused);
	/* After each trace. May be NULL. */
	bool (*end_trace)(struct tally *tally, const char *name, const struct trace_info *info);
};

struct trace_report {
	struct report report;
	void (*run)(const struct query *query);
};

extern const struct trace_report trace_events_report, trace_counts_report, trace_info_report;

/* Reads all the query's traces into the tally. False if the tally stopped it. */
bool query_run(struct tally *tally);

#endif
