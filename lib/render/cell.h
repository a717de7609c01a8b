/*
 * Values as people read them, and the room that they take. All text made here is valid UTF-8 with
 * its control characters spelt out, and only such text may be measured, cut or wrapped.
 */
#ifndef DIAGPIPE_RENDER_CELL_H
#define DIAGPIPE_RENDER_CELL_H

#include "base/buf.h"
#include "record/record.h"

#define CELL_ELLIPSIS "…"

void cell_add_text(struct buf *out, struct span text);
/* Null is `-`, an array `1, 2` and an object `pid=1 comm=sh`. */
void cell_add(struct buf *out, const struct field *field);
/* The same in `scratch`, which is emptied first. */
struct span cell_text(const struct field *field, struct buf *scratch);
/* The name that a list of keys gives a record; see record/chart.h. The list may be NULL. */
void cell_add_name(struct buf *out, struct fields record, const char *keys);

/* In columns of a terminal, whatever the locale: two for a wide character, none for an accent. */
size_t cell_width(struct span text);
/* The longest start of the text that fits. */
struct span cell_head(struct span text, size_t width);
/* Adds the text, with an ellipsis for its middle if it is too wide: names differ at both ends. */
void cell_add_cut(struct buf *out, struct span text, size_t width);
/* Takes a line that fits, broken at a blank or else after punctuation. It is never empty. */
struct span cell_take_line(struct span *text, size_t width);

#endif
