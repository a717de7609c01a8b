/* Reads one message into a clue, as its form says. */
#ifndef DIAGPIPE_PLOG_KEYS_H
#define DIAGPIPE_PLOG_KEYS_H

#include "plog/forms.h"

struct log_message {
	struct span text;  /* in a block */
	size_t anchor_len; /* of the anchor that opens the text; 0 if none does */
	bool closed;       /* its own suffix follows, so the last value is whole */
	bool unended;      /* it ends the input with no LF, and may be half written */
};

/* Sets the clue's type and nature, and adds the message's facts. False if it is no clue. */
bool keys_read(const struct sense *senses, const struct log_message *message, struct clue *clue);

#endif
