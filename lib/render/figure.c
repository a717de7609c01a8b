#include "render/figure.h"

#include <stdlib.h>

#include "render/cell.h"
#include "render/markup.h"
#include "render/plot.h"
#include "render/sheet.h"

enum {
	MOST_NOTES = 20,
	NOTE_COLUMNS = 500,
};

void figure_open(struct figure *figure, const struct page *page)
{
	*figure = (struct figure){page};
	for (const struct chart *chart = page->chart; chart; chart = chart->next)
		ARRAY_PUSH(figure->plots, plot_new(chart, &page->period));
}

void figure_add(const struct figure *figure, struct fields record)
{
	for (size_t i = 0; i < figure->plots.count; i++)
		figure->plots.items[i]->add(figure->plots.items[i], record);
}

static const struct plot *first_drawable(const struct figure *figure)
{
	for (size_t i = 0; i < figure->plots.count; i++)
		if (figure->plots.items[i]->drawable)
			return figure->plots.items[i];
	return NULL;
}

bool figure_is_empty(const struct figure *figure)
{
	return !first_drawable(figure);
}

static void draw_notes(const struct page *page, struct canvas *canvas)
{
	struct buf note = {0};

	for (size_t i = 0; i < MIN(page->notes.count, MOST_NOTES); i++, note.len = 0) {
		cell_add_text(&note, span_of(page->notes.items[i]));
		cell_add_cut(&canvas->text, buf_span(&note), NOTE_COLUMNS);
		canvas_paragraph(canvas, INK_MUTED);
	}
	if (page->notes.count > MOST_NOTES)
		sheet_add_more(&canvas->text, page->notes.count - MOST_NOTES, "note");
	canvas_paragraph(canvas, INK_MUTED);
	buf_free(&note);
}

static const char *title_of(const struct page *page, const struct chart *chart)
{
	return chart && chart->title ? chart->title : page->report->help;
}

static void draw_title(struct canvas *canvas, const char *title)
{
	canvas->y += 12;
	cell_add_text(&canvas->text, span_of(title));
	canvas_paragraph(canvas, INK_STRONG " font-size=\"16\"");
	canvas->y += 2;
}

static void draw_plot(struct plot *plot, struct canvas *canvas)
{
	plot->draw(plot, canvas);
	if (plot->left_out) {
		buf_add_string(&canvas->text, "No room for the panels or series of ");
		sheet_add_more(&canvas->text, plot->left_out, "record");
		buf_add_string(&canvas->text, "; choose some with --jq.");
		canvas_paragraph(canvas, INK_MUTED);
	}
}

void figure_draw(const struct figure *figure, bool alone, struct buf *out)
{
	const struct page *page = figure->page;
	const struct plot *first = first_drawable(figure);
	const char *title = title_of(page, first ? first->chart : page->chart);
	struct canvas canvas = {0};

	draw_title(&canvas, title);
	if (alone)
		draw_notes(page, &canvas);
	buf_add_string(&canvas.text, first ? "" : "Nothing to draw.");
	canvas_paragraph(&canvas, "");
	for (size_t i = 0; i < figure->plots.count; i++) {
		struct plot *plot = figure->plots.items[i];

		if (plot->drawable && plot != first)
			draw_title(&canvas, title_of(page, plot->chart));
		if (plot->drawable)
			draw_plot(plot, &canvas);
	}
	canvas.y += CANVAS_MARGIN;
	buf_printf(out,
	           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
	           "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"sans-serif\" font-size=\"12\" "
	           "fill=\"#1f2328\">\n<title>",
	           CANVAS_WIDTH, canvas.y, CANVAS_WIDTH, canvas.y);
	markup_add_string(out, title);
	buf_add_string(out, "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
	buf_add(out, buf_span(&canvas.svg));
	buf_add_string(out, "</svg>\n");
	canvas_free(&canvas);
}

void figure_free(struct figure *figure)
{
	for (size_t i = 0; i < figure->plots.count; i++)
		plot_free(figure->plots.items[i]);
	free(figure->plots.items);
}
