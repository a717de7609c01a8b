/*
 * UTF-8, and text that is safe to show. Input may hold any bytes; what these functions add to a
 * buffer is always valid UTF-8.
 */
#ifndef DIAGPIPE_BASE_TEXT_H
#define DIAGPIPE_BASE_TEXT_H

#include <stdint.h>

#include "base/buf.h"

#define TEXT_REPLACEMENT "\xef\xbf\xbd"

/* One character, or one run of bad bytes, which stands for U+FFFD. */
struct glyph {
	uint32_t code;
	struct span utf8;
};

/* Takes the next character from a text that is not empty. */
struct glyph text_next(struct span *text);

/* C0, DEL and C1: what a terminal may act on. */
static inline bool text_is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

/* Adds the text with its bad bytes replaced. */
void text_add_valid(struct buf *out, struct span text);
/* The same, with control characters spelt \n, \t, \r, \x1b or \u202e. */
void text_add_visible(struct buf *out, struct span text);
/*
 * Removes ANSI control sequences and the CRs that end a line, in place. Returns the new length.
 * Every LF stays, so line numbers hold.
 */
size_t text_clean(char *text, size_t length);

#endif
