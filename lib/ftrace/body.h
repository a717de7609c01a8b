/*
 * From the text of a body to its fields, for trace text and for whatever trace.dat stores or
 * prints as text. The text needs slack after it (see classes.h). One parser serves one thread.
 */
#ifndef DIAGPIPE_FTRACE_BODY_H
#define DIAGPIPE_FTRACE_BODY_H

#include "ftrace/pairs_memo.h"
#include "ftrace/schema.h"
#include "ftrace/trace.h"

struct body_parser {
	const struct trace_options *options;
	struct record fields, stack;
	struct pairs_memo memo;
};

/* Empties the parser and the event's body. Call it first for each event. */
static inline void body_start(struct body_parser *parser, struct event *event)
{
	record_clear(&parser->fields);
	record_clear(&parser->stack);
	event->body = (struct event_body){0};
}

/* Fills the event's body. `schema` is that of the event's name, and may be NULL. */
void body_parse(struct body_parser *parser, struct event *event, const struct schema *schema,
                struct span text);
/* The same for a marker or printk, whose caller is known or has been taken off. */
void body_parse_message(struct body_parser *parser, struct event *event, struct span caller,
                        struct span text);
/* Whether the text opens as a nested event does: `name: key=`. */
bool body_may_nest(struct span text);
/* Whether --body has a rule for an event of this name. */
bool body_has_rule(const struct trace_options *options, struct span name);
void body_free(struct body_parser *parser);

#endif
