/*
 * One event of a trace, the same from every source. A reader fills the head at once and the body
 * on request, since most events are only counted or passed by. All of it is borrowed from the
 * reader, and lasts until the consumer's call returns.
 */
#ifndef DIAGPIPE_FTRACE_EVENT_H
#define DIAGPIPE_FTRACE_EVENT_H

#include "record/record.h"

#define EVENT_UNKNOWN INT32_MIN /* a CPU, pid or tgid that the trace does not give */
#define EVENT_GAP "lost_events"
#define EVENT_MARKER "print"
#define EVENT_MARKER_ALIAS "tracing_mark_write" /* as the kernel's text has it */

enum {
	EVENT_NS_DECIMALS = 9,
	EVENT_LONGEST_COMM = 15, /* that the kernel keeps */
};

enum __attribute__((packed)) event_clock {
	EVENT_UNTIMED,
	EVENT_NANOSECONDS,
	EVENT_TICKS,
};

enum event_mark {
	EVENT_NO_MARK,
	EVENT_START_MARK, /* TRACE_MARKER_START */
	EVENT_STOP_MARK,
};

/* Spans are empty, with a NULL pointer, where there is nothing. */
struct event_body {
	struct span inner;  /* the name of an event nested in a marker or printk */
	struct span caller; /* the kernel function that made a printk */
	struct span text;   /* the whole body, if `fields` does not hold all of it */
	struct fields stack;
	struct fields fields;
};

struct event {
	int64_t time;
	enum event_clock clock;
	uint8_t decimals; /* of a second, that the source gave */
	bool is_gap;      /* events were lost here, on this CPU; `fields` has their `count` */
	bool is_message;  /* a marker or printk: free text, which may hold an inner event */
	bool is_regular;  /* every event of this name has the same fields */
	int32_t cpu, pid, tgid;
	struct span time_digits; /* the time as a JSON number, if the source has it so */
	struct span name;
	struct span comm; /* a NULL pointer if it was not recorded */
	struct span flags, instance;
	struct fields tags; /* of a record that was read back */

	/* The reader's own. */
	void (*decode)(struct event *event);
	struct event_body body;
};

/* Parses the body, the first time that it is asked for. */
static inline const struct event_body *event_body(struct event *event)
{
	if (event->decode)
		event->decode(event);
	event->decode = NULL;
	return &event->body;
}

/* The value of a field, or null. */
static inline struct value event_field(struct event *event, const char *key)
{
	return fields_get(event_body(event)->fields, key);
}

/* The inner name if there is one, else the event's own. */
static inline struct span event_innermost_name(struct event *event)
{
	return event->is_message && event_body(event)->inner.len ? event->body.inner : event->name;
}

/* Starts an event of which nothing is known yet. */
static inline void event_clear(struct event *event)
{
	event->time = 0;
	event->clock = EVENT_UNTIMED;
	event->decimals = 0;
	event->is_gap = event->is_message = event->is_regular = false;
	event->cpu = event->pid = event->tgid = EVENT_UNKNOWN;
	event->time_digits.len = 0;
	event->name = event->comm = event->flags = event->instance = (struct span){0};
	event->tags = (struct fields){0};
	event->decode = NULL;
}

/* Makes the event a gap. `count` is null if the number of lost events is not known. */
void event_make_gap(struct event *event, int32_t cpu, struct field *room, struct value count);

/* Whether this is one of the markers that bound a region of interest. */
enum event_mark event_mark(struct event *event);

/* A time of that clock as the `ts` of a record: seconds with so many decimals, or ticks. */
struct value event_time_value(int64_t time, enum event_clock clock, unsigned decimals);

#endif
