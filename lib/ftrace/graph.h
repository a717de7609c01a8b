/*
 * The function_graph tracer's drawing of calls, by the kernel and by trace-cmd:
 *
 *	 1)               |  vfs_write() {
 *	 1)   1.563 us    |    __cond_resched();
 *	 1) + 90.229 us   |  }
 *
 * A closing brace names no function and the kernel's lines name no task, so these lines must be
 * read in order, with a `struct graph` that remembers. {0} is a fresh one.
 */
#ifndef DIAGPIPE_FTRACE_GRAPH_H
#define DIAGPIPE_FTRACE_GRAPH_H

#include "base/map.h"
#include "ftrace/line.h"

struct graph {
	struct map thread_numbers;
	ARRAY(struct graph_thread) threads;
	struct map names;
};

/* One line of the drawing. */
struct graph_call {
	struct span function;
	int64_t depth, duration_ns;
	bool has_duration;
	bool enters, returns; /* a leaf does both */
	struct span text;     /* the line, if it says more than this */
};

enum graph_line {
	GRAPH_NONE,
	GRAPH_NOTHING, /* a rule, a task switch or an interrupt's arrow */
	GRAPH_EVENT,   /* another event, drawn as a comment */
	GRAPH_CALL,
};

/* Whether the line is of the kernel's drawing. It may lie anywhere. */
bool graph_is_line(struct span text);
/* Reads a line of the kernel's drawing into the event, and for GRAPH_CALL into *call. */
enum graph_line graph_read_line(struct graph *graph, struct span text, struct line_event *line,
                                struct graph_call *call);
/* Whether the body of an event is trace-cmd's drawing. */
bool graph_is_body(const struct line_event *line);
bool graph_read_body(struct graph *graph, const struct line_event *line, struct graph_call *call);
/* Makes the event the call's entry or its exit. */
void graph_make_event(struct line_event *line, const struct graph_call *call, bool is_exit);
void graph_free(struct graph *graph);

#endif
