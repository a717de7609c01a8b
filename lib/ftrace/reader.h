/*
 * What a format of trace provides to trace.c, which has the table of them. A wrapper unwraps its
 * source and hands it to trace_text.
 */
#ifndef DIAGPIPE_FTRACE_READER_H
#define DIAGPIPE_FTRACE_READER_H

#include "ftrace/trace.h"

struct reading {
	struct source *source; /* a reader may wrap it; the outermost is closed afterwards */
	struct trace_consumer *consumer;
	struct trace_info *info;
	unsigned threads;
	uint64_t lines_before; /* lines that a wrapper has taken */
};

struct trace_format {
	const char *name;
	/* Is shown the opening lines, one at a time, until one format or another knows one. */
	bool (*knows)(struct span line);
	/* Reads from the start of the input. False if the consumer stopped it. */
	bool (*read)(struct reading *reading);
};

extern const struct trace_format trace_text, trace_dat, trace_ndjson, trace_atrace, trace_systrace,
	trace_chrome;

#endif
