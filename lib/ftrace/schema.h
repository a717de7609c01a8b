/*
 * What is known of particular events, so that each has one name, one set of fields and one type
 * per field, whichever way it was written. Events that are not listed are read as plain pairs.
 */
#ifndef DIAGPIPE_FTRACE_SCHEMA_H
#define DIAGPIPE_FTRACE_SCHEMA_H

#include "ftrace/pairs.h"

enum schema_role {
	ROLE_PLAIN,
	ROLE_MESSAGE, /* free text */
	ROLE_PRINTK,  /* free text after the name of its caller */
	ROLE_MARKER,  /* a name that the kernel's text has for EVENT_MARKER */
	ROLE_STACK,
	ROLE_GRAPH,
};

struct schema {
	const char *name;
	/* The fields that every kernel gives it, between blanks; NULL if they vary. */
	const char *keys;
	/* Reads a spelling other than pairs. If it is not that, returns false. */
	bool (*parse)(struct record *fields, struct span text);
	/* Turns stored names and numbers into the printed ones. */
	void (*mend)(struct record *fields);
	struct comm_rule comms;
	enum schema_role role;
};

/* NULL for an event that is not listed. */
const struct schema *schema_find(struct span name);

static inline bool schema_is_message(const struct schema *schema)
{
	return schema && schema->role >= ROLE_MESSAGE && schema->role <= ROLE_MARKER;
}

#endif
