/*
 * One event of trace text: what stands after the head, and the lines that belong to it.
 * A line_event is reused from event to event, by one thread.
 */
#ifndef DIAGPIPE_FTRACE_LINE_H
#define DIAGPIPE_FTRACE_LINE_H

#include "ftrace/body.h"
#include "ftrace/head.h"

struct line_event {
	struct event event;
	const struct schema *schema;
	enum head_dialect dialect;
	struct span text;   /* the body, with the lines that continue it */
	struct span frames; /* the lines of a stack */
	struct span caller; /* of a printk in the kernel's own text */
	struct span period; /* of a perf sample */
	struct buf name;    /* room for a name that the text does not spell out */
	struct field gap_count;
	struct body_parser parser;
};

/* Reads the event's name from what follows the head. False if there is no event to be seen. */
bool line_read_name(struct line_event *line, enum head_dialect dialect, struct span rest);
/* Makes the line an event of this name, in the kernel's own spelling. */
void line_set(struct line_event *line, struct span name, struct span text);
/* Whether every line that gives an event of this name, outer or inner, holds the name. */
bool line_spells_name(struct span name);
/* Adds a following line, which has no head, to the event. False if it cannot belong to it. */
bool line_extend(struct line_event *line, struct span next);
void line_free(struct line_event *line);

#endif
