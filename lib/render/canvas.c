#include "render/canvas.h"

#include "render/cell.h"
#include "render/markup.h"

enum {
	PARAGRAPH_COLUMNS = 130,
	LEGEND_COLUMNS = 40,
	SWATCH = 22,
	PANEL_TOP = 30,  /* for its name */
	PANEL_LEFT = 54, /* for the y axis */
	PANEL_RIGHT = 14,
	PANEL_BOTTOM = 24, /* for the title of the x axis */
	Y_STEP_PIXELS = 30,
};

/* Okabe and Ito's palette, without the yellow, which is faint on white. */
const char *canvas_colour(size_t index)
{
	static const char *const colours[CANVAS_COLOURS] = {
		"#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000",
	};

	return index < CANVAS_COLOURS ? colours[index] : CANVAS_GREY;
}

void canvas_add_stroke(struct buf *out, size_t index)
{
	buf_printf(out, " stroke=\"%s\"", canvas_colour(index % CANVAS_COLOURS));
	if (index >= CANVAS_COLOURS)
		buf_printf(out, " stroke-dasharray=\"%s\"",
		           index / CANVAS_COLOURS == 1 ? "6 4" : "1 4");
}

int canvas_width_of(size_t columns)
{
	return (int)(columns * 73 / 10);
}

static void add_text(struct buf *out, int x, int y, const char *ink, struct span text)
{
	if (text.len == 0)
		return;
	buf_printf(out, "<text x=\"%d\" y=\"%d\"%s>", x, y, ink);
	markup_add(out, text);
	buf_add_string(out, "</text>");
}

void canvas_text(struct canvas *canvas, int x, int y, const char *ink)
{
	add_text(&canvas->svg, x, y, ink, buf_span(&canvas->text));
	canvas->text.len = 0;
}

void canvas_tooltip(struct canvas *canvas)
{
	buf_add_string(&canvas->svg, "<title>");
	markup_add(&canvas->svg, buf_span(&canvas->text));
	buf_add_string(&canvas->svg, "</title>");
	canvas->text.len = 0;
}

void canvas_paragraph(struct canvas *canvas, const char *ink)
{
	for (struct span rest = buf_span(&canvas->text); rest.len;) {
		canvas->y += CANVAS_LINE;
		add_text(&canvas->svg, CANVAS_MARGIN, canvas->y, ink,
		         cell_take_line(&rest, PARAGRAPH_COLUMNS));
		buf_add_byte(&canvas->svg, '\n');
	}
	canvas->text.len = 0;
}

/* Writes the name, and returns the x of its swatch. */
static int add_entry(struct canvas *canvas, struct span name)
{
	cell_add_cut(&canvas->text, name, LEGEND_COLUMNS);
	const int width = 2 * SWATCH + canvas_width_of(cell_width(buf_span(&canvas->text)));

	if (!canvas->legend_x || canvas->legend_x + width > CANVAS_WIDTH) {
		canvas->y += CANVAS_LINE + 4;
		canvas->legend_x = CANVAS_MARGIN;
	}
	const int x = canvas->legend_x;

	canvas_text(canvas, x + SWATCH + 6, canvas->y, "");
	canvas->legend_x += width;
	return x;
}

void canvas_legend_fill(struct canvas *canvas, struct span name, const char *colour)
{
	const int x = add_entry(canvas, name);

	buf_printf(&canvas->svg, "<path d=\"M%d %dh%dv11h-%dz\" fill=\"%s\"/>\n", x, canvas->y - 10,
	           SWATCH, SWATCH, colour);
}

void canvas_legend_stroke(struct canvas *canvas, struct span name, size_t index)
{
	const int x = add_entry(canvas, name);

	buf_printf(&canvas->svg, "<path d=\"M%d %dh%d\" stroke-width=\"2\"", x, canvas->y - 4,
	           SWATCH);
	canvas_add_stroke(&canvas->svg, index);
	buf_add_string(&canvas->svg, "/>\n");
}

void canvas_legend_end(struct canvas *canvas)
{
	canvas->y += canvas->legend_x ? 6 : 0;
	canvas->legend_x = 0;
}

void canvas_free(struct canvas *canvas)
{
	buf_free(&canvas->svg);
	buf_free(&canvas->text);
}

int grid_area_width(int columns)
{
	return CANVAS_INNER / columns - PANEL_LEFT - PANEL_RIGHT;
}

static void draw_y_axis(struct canvas *canvas, struct box area, const struct axis *y)
{
	buf_add_string(&canvas->svg, "<path stroke=\"" CANVAS_GRID "\" d=\"");
	for (int tick = 0; tick < y->ticks; tick++)
		buf_printf(&canvas->svg, "M0 %d.5h%d",
		           area.height - axis_place(y, axis_tick(y, tick), area.height),
		           area.width);
	buf_printf(&canvas->svg, "\"/><path stroke=\"" CANVAS_RULE "\" d=\"M0 %d.5h%d\"/>",
	           area.height, area.width);
	buf_add_string(&canvas->svg, "<g font-size=\"11\"" INK_MUTED INK_END ">");
	for (int tick = 0; tick < y->ticks; tick++) {
		axis_add_label(&canvas->text, y, tick);
		canvas_text(canvas, -6,
		            area.height - axis_place(y, axis_tick(y, tick), area.height) + 4, "");
	}
	buf_add_string(&canvas->svg, "</g>");
}

void grid_open_panel(struct canvas *canvas, const struct grid *grid, size_t index, struct span name,
                     const struct axis *y)
{
	const int column = (int)(index % (size_t)grid->columns);

	buf_printf(&canvas->svg, "<g transform=\"translate(%d %d)\">",
	           CANVAS_MARGIN + column * (CANVAS_INNER / grid->columns) + PANEL_LEFT,
	           canvas->y + PANEL_TOP);
	cell_add_cut(&canvas->text, name, (size_t)grid->area.width / 8);
	canvas_text(canvas, 0, -9, INK_STRONG);
	draw_y_axis(canvas, grid->area, y);
	if (column == 0) {
		multiple_add_title(&canvas->text, grid->y_label, y->multiple);
		canvas_text(canvas, -grid->area.height / 2, 6 - PANEL_LEFT,
		            INK_MUTED INK_MIDDLE " transform=\"rotate(-90)\"");
	}
	multiple_add_title(&canvas->text, grid->x_label, grid->x_multiple);
	canvas_text(canvas, grid->area.width / 2, grid->area.height + grid->below + 14,
	            INK_MUTED INK_MIDDLE);
}

void grid_close_panel(struct canvas *canvas, const struct grid *grid, size_t index)
{
	buf_add_string(&canvas->svg, "</g>\n");
	if ((index + 1) % (size_t)grid->columns == 0 || index + 1 == grid->count)
		canvas->y += PANEL_TOP + grid->area.height + grid->below + PANEL_BOTTOM;
}

struct axis grid_x_axis(struct range range, int width, struct multiple multiple)
{
	struct buf label = {0};
	struct axis axis;
	int most = 10;

	do {
		axis = axis_over(range, most, multiple);
		label.len = 0;
		axis_add_label(&label, &axis, axis.ticks - 1);
	} while (axis.ticks * (canvas_width_of(label.len) + 8) > width && --most > 1);
	buf_free(&label);
	return axis;
}

void grid_draw_x_axis(struct canvas *canvas, const struct grid *grid, const struct axis *x,
                      int left)
{
	const int width = grid->area.width - left, bottom = grid->area.height;

	buf_add_string(&canvas->svg, "<path stroke=\"" CANVAS_RULE "\" d=\"");
	for (int tick = 0; tick < x->ticks; tick++)
		buf_printf(&canvas->svg, "M%d.5 %dv5",
		           left + axis_place(x, axis_tick(x, tick), width), bottom);
	buf_add_string(&canvas->svg, "\"/><g font-size=\"11\"" INK_MUTED INK_MIDDLE ">");
	for (int tick = 0; tick < x->ticks; tick++) {
		axis_add_label(&canvas->text, x, tick);
		canvas_text(canvas, left + axis_place(x, axis_tick(x, tick), width), bottom + 17,
		            "");
	}
	buf_add_string(&canvas->svg, "</g>");
}

struct axis grid_y_axis(const struct grid *grid, struct range own, struct range all,
                        enum chart_unit unit)
{
	const bool flattened = own.high > own.low && (own.high - own.low) * 5 < all.high - all.low;

	return axis_around(flattened ? own : all, MIN(grid->area.height / Y_STEP_PIXELS, 6),
	                   multiple_for(unit, all));
}
