/* Text inside HTML and SVG, where it must stay text. */
#ifndef DIAGPIPE_RENDER_MARKUP_H
#define DIAGPIPE_RENDER_MARKUP_H

#include "base/buf.h"

/* Adds text from render/cell.h, escaped for an element or an attribute in double quotes. */
void markup_add(struct buf *out, struct span text);
/* The same for any bytes. */
void markup_add_string(struct buf *out, const char *string);

#endif
