/*
 * The forms of CANN's messages, as tables. An anchor is a phrase that marks a message, anywhere in
 * a line and in any case. Further words choose its sense, and the sense lists its keys. A release
 * that rewords a message needs one more row in forms.c.
 */
#ifndef DIAGPIPE_PLOG_FORMS_H
#define DIAGPIPE_PLOG_FORMS_H

#include "plog/clue.h"

enum shape {
	/* Into a number. */
	SHAPE_DECIMAL,
	SHAPE_LONG_TASK, /* flip_num * 65536 + task_id */
	SHAPE_HEX,       /* an address or code, to 48 bits */
	SHAPE_SECONDS,   /* 1836, 1836s or 30min */
	/* Into a text. */
	SHAPE_NAME,
	SHAPE_CODE,  /* 0x10, or 64, 78 */
	SHAPE_PROSE, /* up to one of the stops, or else to the message's end */
	SHAPE_FIELD, /* up to the first stop, which must be there */
	/* Into the clue's nature. */
	SHAPE_KIND,
	SHAPE_REASON,
};

/* Every key is optional, and of two for one fact the first counts. */
struct key {
	struct span words; /* empty for what follows the anchor */
	enum shape shape;
	int fact;  /* an enum number or an enum text */
	bool last; /* the value may end the line; any other that does was cut */
	struct span stops[2];
};

struct sense {
	struct span words; /* near the start of the message; the last sense has none */
	enum clue_type type;
	struct nature nature;   /* with no `kinds`, those of the kind's family */
	const struct key *keys; /* ends with a NULL `words` */
};

struct form {
	struct span anchor;
	const struct sense *senses;
	/* The anchor is inside the message, and counts only in a line that has no other. */
	bool inner;
};

extern const struct form forms[];
extern const size_t form_count;

/* The senses of a message that its head's code alone makes a fault, or NULL. */
const struct sense *forms_of_code(struct span code);
/* Whether a head with this code is likely to have been written when the fault under it was. */
bool forms_code_is_of_fault(struct span code);

#endif
