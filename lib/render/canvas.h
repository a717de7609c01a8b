/*
 * SVG that grows downwards: lines of text, legends, and the grid of panels with their axes.
 * Places are whole pixels. Text is that of render/cell.h, and is escaped here.
 */
#ifndef DIAGPIPE_RENDER_CANVAS_H
#define DIAGPIPE_RENDER_CANVAS_H

#include "render/axis.h"

/* Attributes of text. */
#define INK_MUTED " fill=\"#59636e\""
#define INK_STRONG " font-weight=\"bold\""
#define INK_MIDDLE " text-anchor=\"middle\""
#define INK_END " text-anchor=\"end\""

#define CANVAS_GRID "#e3e7eb"
#define CANVAS_RULE "#59636e"
#define CANVAS_GREY "#a5adb5"

enum {
	CANVAS_WIDTH = 960,
	CANVAS_MARGIN = 20,
	CANVAS_INNER = CANVAS_WIDTH - 2 * CANVAS_MARGIN,
	CANVAS_LINE = 18,
	CANVAS_COLOURS = 7,
	CANVAS_STROKES = 3 * CANVAS_COLOURS, /* a line may also be dashed or dotted */
};

struct canvas {
	struct buf svg;
	int y;           /* where the next thing goes */
	struct buf text; /* make a text here for canvas_text, which empties it */
	int legend_x;    /* 0 when no legend is open */
};

struct box {
	int width, height;
};

/* Colours that colour-blind readers can tell apart. Past the last, grey. */
const char *canvas_colour(size_t index);
/* Adds the attributes of a line's stroke. */
void canvas_add_stroke(struct buf *out, size_t index);
/* An estimate, on the wide side, of what so many columns of text take. */
int canvas_width_of(size_t columns);

void canvas_text(struct canvas *canvas, int x, int y, const char *ink);
/* The same, as the tooltip of the element that is open. */
void canvas_tooltip(struct canvas *canvas);
/* The same, wrapped across the canvas at y, which moves on. */
void canvas_paragraph(struct canvas *canvas, const char *ink);
/* Each adds an entry to the legend at y. */
void canvas_legend_fill(struct canvas *canvas, struct span name, const char *colour);
void canvas_legend_stroke(struct canvas *canvas, struct span name, size_t index);
void canvas_legend_end(struct canvas *canvas);
void canvas_free(struct canvas *canvas);

/* Panels of one size, in rows. */
struct grid {
	size_t count;
	int columns;
	struct box area; /* inside the axes */
	int below;       /* room for the labels of the x axis */
	const char *x_label, *y_label;
	struct multiple x_multiple;
};

/* The width of a panel's area. */
int grid_area_width(int columns);
/* Draws a panel's name, titles and y axis, and moves the origin to the top left of its area. */
void grid_open_panel(struct canvas *canvas, const struct grid *grid, size_t index, struct span name,
                     const struct axis *y);
void grid_close_panel(struct canvas *canvas, const struct grid *grid, size_t index);
/* An axis with as many ticks as have room for their labels. */
struct axis grid_x_axis(struct range range, int width, struct multiple multiple);
/* Draws it under the panel that is open, from `left` to the right edge. */
void grid_draw_x_axis(struct canvas *canvas, const struct grid *grid, const struct axis *x,
                      int left);
/* Panels share a scale, so that they can be compared, unless that would flatten one. */
struct axis grid_y_axis(const struct grid *grid, struct range own, struct range all,
                        enum chart_unit unit);

#endif
