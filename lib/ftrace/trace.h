/*
 * Reads a trace of any kind as events: ftrace and perf text, the Android wrappers, trace.dat, and
 * tc-parse's own NDJSON. Events reach the consumer in runs, each on a worker thread under a slot
 * number, and the runs are then committed in the order of the trace (see io/work.h).
 */
#ifndef DIAGPIPE_FTRACE_TRACE_H
#define DIAGPIPE_FTRACE_TRACE_H

#include <stdatomic.h>

#include "base/regex.h"
#include "ftrace/event.h"
#include "io/source.h"
#include "io/work.h"

/* What a trace says of itself. */
struct trace_info {
	const char *format;   /* "trace.dat", "ftrace", "perf", "ndjson" or a wrapper's; NULL if no
	                         trace */
	unsigned version;     /* of trace.dat, also where its text names it; else 0 */
	unsigned cpus;        /* 0 if it is not stated */
	char clock[32];       /* its name; empty if it is not stated */
	uint64_t overwritten; /* events that the kernel's text says were lost before the first */
};

/* The named groups of the expression are the fields of this event, outer or inner. */
struct body_rule {
	struct span event;
	struct regex *regex;
};

/* How to read bodies; {0} is the usual way. */
struct trace_options {
	bool printed;   /* take the fields of trace.dat events from their printed text */
	bool keep_text; /* give the text of every body */
	ARRAY(struct body_rule) rules;
};

/* Embed this in the struct that holds the consumer's state, and use CONTAINER_OF. */
struct trace_consumer {
	/* Runs on any thread. The events of one slot come in order. */
	void (*event)(struct trace_consumer *consumer, size_t slot, struct event *event);
	/* Runs in order. `paused`: the input is live, so write what is held. False stops reading.
	 */
	bool (*commit)(struct trace_consumer *consumer, size_t slot, bool paused);

	struct trace_options options;
	/* If set, a reader need not hand over events of other names, unless they come in order. */
	struct span only_name;
	/* While this is set, events come one after another in the order of the whole trace. */
	atomic_bool in_order;
};

/* Opens a file, "-", or a folder that holds a trace. NULL after an error. */
struct source *trace_open(const char *path);
/*
 * Reads the source to its end, and closes it. Trouble is reported here. False if the consumer
 * stopped the reading. `info` may be NULL.
 */
bool trace_read(struct source *source, struct trace_consumer *consumer, unsigned threads,
                struct trace_info *info);

#endif
