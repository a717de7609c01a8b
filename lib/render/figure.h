/* All of a page's charts, fed with its records and drawn as one SVG element. */
#ifndef DIAGPIPE_RENDER_FIGURE_H
#define DIAGPIPE_RENDER_FIGURE_H

#include "record/format.h"

struct plot;

struct figure {
	const struct page *page;
	ARRAY(struct plot *) plots; /* none if the page has no chart */
};

void figure_open(struct figure *figure, const struct page *page);
void figure_add(const struct figure *figure, struct fields record);
/* Whether no record has given anything to draw. */
bool figure_is_empty(const struct figure *figure);
/* Once only. A figure that stands alone shows the page's notes. */
void figure_draw(const struct figure *figure, bool alone, struct buf *out);
void figure_free(struct figure *figure);

#endif
