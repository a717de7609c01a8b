/*
 * One page that needs no other file and has no script: notes, charts and the table. It is also
 * well-formed XML. Charts go above the table but need every record, so the table waits for them,
 * and is cut to keep the page under a size. A page without a chart streams, and has every row.
 */
#include <stdlib.h>

#include "render/cell.h"
#include "render/figure.h"
#include "render/formats.h"
#include "render/markup.h"
#include "render/sheet.h"

enum {
	MOST_PAGE_BYTES = 950 * 1000,
	LONG_TEXT = 40, /* past this, a column's text may wrap */
};

struct html {
	struct writer writer;
	struct sheet sheet;
	struct figure figure;
	bool waiting;    /* the table goes to `held` */
	struct buf held; /* a line for its start, and a line per row */
	size_t notes_written;
};

static const char style[] =
	"body{margin:2em auto;padding:0 1.5em;width:fit-content;min-width:min(960px,90%)}\n"
	"body{font:14px/1.45 system-ui,sans-serif;color:#1f2328;background:#fff}\n"
	"h1{margin:0;font-size:1.5em}h1 span{font-weight:400}\n"
	"h1 span,.about,.more,dt{color:#59636e}\n"
	"p{margin:.3em 0;max-width:960px}\n"
	"svg{display:block;margin:.5em -20px;max-width:100%;height:auto}\n"
	"table{margin:1.2em 0;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
	"th,td{padding:.25em .7em;text-align:left;vertical-align:top;white-space:pre}\n"
	"th{position:sticky;top:0;background:#fff;box-shadow:inset 0 -2px #59636e}\n"
	"td{border-bottom:1px solid #e3e7eb}tbody tr:hover{background:#f3f6f9}\n"
	"td i{display:inline-block;width:100px;margin-left:.6em}\n"
	"td b{display:block;height:.75em;background:#0072b2}td .minus{background:#d55e00}\n"
	"dl{display:grid;grid-template-columns:max-content auto;gap:.2em 1.5em;max-width:920px}\n"
	"dl{margin:1.2em 0;padding:1em 20px;border:1px solid #d1d9e0;border-radius:6px}\n"
	"dd{margin:0;white-space:pre-wrap;overflow-wrap:anywhere}\n";

static void add_notes(struct html *html, struct buf *out)
{
	const struct page *page = html->writer.page;

	for (; html->notes_written < page->notes.count; html->notes_written++) {
		buf_add_string(out, "<p>");
		markup_add_string(out, page->notes.items[html->notes_written]);
		buf_add_string(out, "</p>\n");
	}
}

/* Styles by position, so that a row is nothing but its text. */
static void add_column_styles(const struct sheet *sheet, struct buf *out)
{
	for (size_t i = 0; !sheet->cards && i < sheet->columns.count; i++) {
		const struct sheet_column *column = &sheet->columns.items[i];

		if (column->numeric)
			buf_printf(out, "tr>:nth-child(%zu){text-align:right}\n", i + 1);
		if (column->numeric && column->full_bar > 0)
			buf_printf(out, "th:nth-child(%zu){padding-right:calc(100px + 1.3em)}\n",
			           i + 1);
		if (column->text_width > LONG_TEXT)
			buf_printf(out,
			           "td:nth-child(%zu){min-width:22em;max-width:44em;white-space:"
			           "pre-wrap;"
			           "overflow-wrap:anywhere}\n",
			           i + 1);
	}
}

static void add_top(struct html *html, struct buf *out)
{
	const struct page *page = html->writer.page;

	buf_printf(out,
	           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
	           "<meta name=\"viewport\" content=\"width=device-width\"/>\n"
	           "<meta http-equiv=\"Content-Security-Policy\" "
	           "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
	           "<title>%s: %s</title>\n<style>\n%s",
	           page->tool, page->report->name, style);
	add_column_styles(&html->sheet, out);
	buf_printf(out,
	           "</style>\n</head>\n<body>\n<h1>%s <span>%s</span></h1>\n<p class=\"about\">",
	           page->tool, page->report->name);
	markup_add_string(out, page->report->help);
	buf_add_string(out, "</p>\n");
	add_notes(html, out);
}

static void add_name(struct buf *out, const char *tag, const struct sheet_column *column)
{
	buf_printf(out, "<%s", tag);
	if (column->meaning) {
		buf_add_string(out, " title=\"");
		markup_add_string(out, column->meaning);
		buf_add_byte(out, '"');
	}
	buf_add_byte(out, '>');
	markup_add(out, column->name);
	buf_printf(out, "</%s>", tag);
}

static bool has_table(const struct sheet *sheet)
{
	return sheet->rows && !sheet->cards;
}

static void start_table(struct sheet *sheet, struct buf *out)
{
	struct html *html = CONTAINER_OF(sheet, struct html, sheet);

	if (!html->waiting)
		add_top(html, out);
	if (sheet->rows == 0)
		buf_add_string(out, "<p>No records.</p>");
	if (has_table(sheet) && sheet->writer.page->no_header) {
		buf_add_string(out, "<table><tbody>");
	} else if (has_table(sheet)) {
		buf_add_string(out, "<table><thead><tr>");
		for (size_t i = 0; i < sheet->columns.count; i++)
			add_name(out, "th", &sheet->columns.items[i]);
		buf_add_string(out, "</tr></thead><tbody>");
	}
	buf_add_byte(out, '\n');
}

static void write_card(const struct sheet *sheet, const struct row *row, struct buf *out)
{
	buf_add_string(out, "<dl>");
	for (size_t i = 0; i < sheet->columns.count; i++) {
		const struct sheet_column *column = &sheet->columns.items[i];

		if (!sheet_is_filled(row->cells[column->cell]))
			continue;
		add_name(out, "dt", column);
		buf_add_string(out, "<dd>");
		markup_add(out, cell_text(row->cells[column->cell], row->scratch));
		buf_add_string(out, "</dd>");
	}
	buf_add_string(out, "</dl>\n");
}

/* Leaves room for the decimals that it lacks, so that points align. A point is half a digit. */
static void add_number(struct buf *out, const struct sheet_column *column, struct span number)
{
	const size_t fraction = number.len - sheet_whole_part(number);

	buf_add(out, number);
	if (!column->numeric || fraction >= column->fraction)
		return;
	buf_add_string(out, "<span style=\"margin-left:");
	buf_end_at(out, number_print_uint(buf_room(out, NUMBER_ROOM),
	                                  column->fraction - MAX(fraction, 1)));
	buf_add_string(out, fraction ? "ch\"></span>" : ".5ch\"></span>");
}

static void add_bar(struct buf *out, double share)
{
	if (share == 0)
		buf_add_string(out, "<i></i>");
	else
		buf_printf(out, "<i><b%s style=\"width:%ldpx\"></b></i>",
		           share < 0 ? " class=\"minus\"" : "", lround(fmax(fabs(share) * 100, 1)));
}

static void write_row(const struct sheet *sheet, const struct row *row, struct buf *out)
{
	if (sheet->cards) {
		write_card(sheet, row, out);
		return;
	}
	buf_add(out, SPAN("<tr>"));
	for (size_t i = 0; i < sheet->columns.count; i++) {
		const struct sheet_column *column = &sheet->columns.items[i];
		const struct field *cell = row->cells[column->cell];

		buf_add(out, SPAN("<td>"));
		if (value_is_number(field_value(cell)))
			add_number(out, column, cell_text(cell, row->scratch));
		else if (sheet_is_filled(cell))
			markup_add(out, cell_text(cell, row->scratch));
		if (column->full_bar > 0)
			add_bar(out, sheet_bar(column, cell));
		buf_add(out, SPAN("</td>"));
	}
	buf_add(out, SPAN("</tr>\n"));
}

/* Adds the start of the table and the rows that fit, and counts the others as left out. */
static void add_held(struct html *html, size_t room, struct buf *out)
{
	const struct span held = buf_span(&html->held);
	const char *last = span_find_last(span_first(held, room), '\n');
	const size_t length = (size_t)((last ? last : span_find_byte(held, '\n')) - held.ptr) + 1;

	buf_add(out, span_first(held, length));
	html->sheet.left_out += span_count(span_after(held, length), '\n');
}

static void close_html(struct writer *writer, struct buf *out)
{
	struct html *html = CONTAINER_OF(writer, struct html, writer);
	struct sheet *sheet = &html->sheet;
	const bool has_chart = !figure_is_empty(&html->figure);
	const size_t start = out->len;

	sheet_finish(sheet, html->waiting ? &html->held : out);
	if (html->waiting) {
		add_top(html, out);
		if (has_chart)
			figure_draw(&html->figure, false, out);
		add_held(html,
		         has_chart ? MOST_PAGE_BYTES - MIN(out->len - start, MOST_PAGE_BYTES)
		                   : SIZE_MAX,
		         out);
	}
	buf_add_string(out, has_table(sheet) ? "</tbody></table>\n" : "");
	if (sheet->left_out) {
		buf_add_string(out, "<p class=\"more\">" CELL_ELLIPSIS " and ");
		sheet_add_more(out, sheet->left_out, "row");
		buf_add_string(out, ", which -f csv would give.</p>\n");
	}
	if (!html->waiting && has_chart)
		figure_draw(&html->figure, false, out);
	add_notes(html, out);
	buf_add_string(out, "</body>\n</html>\n");
	figure_free(&html->figure);
	sheet_release(sheet);
	buf_free(&html->held);
	free(html);
}

/* If nothing can be drawn so far, rows are not given up for it: any chart then goes below. */
static void stop_holding(struct html *html, struct buf *out)
{
	if (!figure_is_empty(&html->figure)) {
		sheet_stop(&html->sheet);
		return;
	}
	html->waiting = false;
	add_top(html, out);
	buf_add(out, buf_span(&html->held));
}

static void take_row(struct writer *writer, const struct row *row, struct buf *out)
{
	struct html *html = CONTAINER_OF(writer, struct html, writer);
	struct writer *sheet = &html->sheet.writer;

	figure_add(&html->figure, row->record);
	sheet->row(sheet, row, html->waiting ? &html->held : out);
	if (html->waiting && html->held.len > MOST_PAGE_BYTES)
		stop_holding(html, out);
	if (!writer->page->chart && sheet->parallel && !writer->parallel)
		writer->parallel = true;
}

static void pause_html(struct writer *writer, struct buf *out)
{
	struct html *html = CONTAINER_OF(writer, struct html, writer);

	if (!html->waiting)
		html->sheet.writer.pause(&html->sheet.writer, out);
}

static struct writer *open_html(const struct page *page, struct buf *out)
{
	static const struct sheet_style sheet_style = {start_table, write_row};
	struct html *html = NEW(struct html, 1);

	(void)out;
	html->writer = (struct writer){page, take_row, pause_html, close_html};
	html->waiting = page->chart != NULL;
	sheet_open(&html->sheet, page, &sheet_style);
	figure_open(&html->figure, page);
	return &html->writer;
}

const struct format format_html = {"html", "html htm", FORMAT_PAGE, open_html};
