/*
 * How to read one type of trace.dat event, worked out once from its format. Scheduler, power and
 * thermal events get the names and types of their printed text; others get their stored fields.
 */
#ifndef DIAGPIPE_FTRACE_DAT_LAYOUT_H
#define DIAGPIPE_FTRACE_DAT_LAYOUT_H

#include <traceevent/event-parse.h>

#include "ftrace/schema.h"

enum __attribute__((packed)) dat_kind {
	DAT_INTEGER,
	DAT_ADDRESS,
	DAT_SYMBOL,
	DAT_SYMBOL_OFFSET, /* kvmalloc_node+0x3f */
	DAT_CONSTANT,      /* the address of a string of the kernel */
	DAT_STATE,         /* sched_switch's prev_state */
	DAT_STRING,
	DAT_ARRAY,
	DAT_MASK,
};

enum __attribute__((packed)) dat_storage {
	DAT_IN_PLACE,
	DAT_TO_END,   /* from its offset to the end of the record */
	DAT_LOCATED,  /* a word at its offset gives its place and length */
	DAT_RELATIVE, /* the same, counted from the end of that word */
};

struct dat_field {
	struct span key;
	uint32_t offset, size;
	enum dat_kind kind;
	enum dat_storage storage;
	uint8_t item_size;  /* of a number, or of an array's items */
	uint8_t shown_size; /* a number is cut to this, as its printf conversion would */
	bool is_signed, is_shown_signed;
};

enum dat_way {
	DAT_BY_FIELDS,
	DAT_BY_PRINTING,
	DAT_AS_MARKER, /* its fields are the caller and the text */
	DAT_AS_STACK,  /* its fields are the frames and, if it has one, their count */
};

struct dat_layout {
	struct span name;
	const struct schema *schema;
	size_t format; /* its number in the file */
	enum dat_way way;
	struct dat_field pid;
	ARRAY(struct dat_field) fields;
};

/* Its names stay the event's. */
void dat_layout_build(struct dat_layout *layout, struct tep_event *event, unsigned long_size);

#endif
