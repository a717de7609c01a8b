/* A table in GitHub's Markdown, or for each record a list. Text is escaped so that it stays text.
 */
#include <stdlib.h>

#include "render/cell.h"
#include "render/formats.h"
#include "render/sheet.h"

struct markdown {
	struct sheet sheet;
	size_t notes_written;
};

static bool is_alphanumeric(char c)
{
	return is_letter(c) || is_digit(c);
}

/* Only what could act is escaped, so that sched_switch reads well in the source too. */
static bool could_act(struct span text, size_t at)
{
	switch (text.ptr[at]) {
	case '_':
		return at == 0 || at + 1 == text.len || !is_alphanumeric(text.ptr[at - 1]) ||
		       !is_alphanumeric(text.ptr[at + 1]);
	case ':':
		return span_starts(span_after(text, at), "://");
	case '.':
		return span_ends(span_first(text, at), "www");
	default:
		return true;
	}
}

static void add_escaped(struct buf *out, struct span text)
{
	static const bool special[UINT8_MAX + 1] = {
		['\\'] = true, ['`'] = true, ['*'] = true, ['_'] = true, ['['] = true,
		[']'] = true,  ['|'] = true, ['~'] = true, ['$'] = true, [':'] = true,
		['.'] = true,  ['<'] = true, ['>'] = true, ['&'] = true,
	};
	char *to = buf_room(out, text.len * strlen("&amp;"));

	for (size_t i = 0; i < text.len; i++) {
		const char c = text.ptr[i];

		if (LIKELY(!special[(uint8_t)c] || !could_act(text, i))) {
			*to++ = c;
		} else if (c == '<' || c == '>' || c == '&') {
			to = stpcpy(to, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
		} else {
			*to++ = '\\';
			*to++ = c;
		}
	}
	buf_end_at(out, to);
}

/* At the start of a line, `#`, `-` and `1. ` would open a heading or a list. */
static void add_paragraph(struct buf *out, struct span text)
{
	struct span rest = span_trim(text);
	const struct span digits = span_take_while(&rest, is_digit);

	buf_add(out, digits);
	if (rest.len &&
	    (digits.len ? strchr(".)", *rest.ptr) && (rest.len == 1 || rest.ptr[1] == ' ')
	                : strchr("#+-", *rest.ptr) != NULL))
		buf_add_byte(out, '\\');
	add_escaped(out, rest);
	buf_add_byte(out, '\n');
}

/* Adds the notes that are new, each with a blank line on the side of the table. */
static void add_notes(struct markdown *markdown, bool above, struct buf *out)
{
	const struct page *page = markdown->sheet.writer.page;
	struct buf text = {0};

	for (; !page->no_header && markdown->notes_written < page->notes.count; text.len = 0) {
		cell_add_text(&text, span_of(page->notes.items[markdown->notes_written++]));
		buf_add_string(out, above ? "" : "\n");
		add_paragraph(out, buf_span(&text));
		buf_add_string(out, above ? "\n" : "");
	}
	buf_free(&text);
}

static void start_markdown(struct sheet *sheet, struct buf *out)
{
	const struct sheet_column *columns = sheet->columns.items;

	add_notes(CONTAINER_OF(sheet, struct markdown, sheet), true, out);
	if (sheet->writer.page->no_header)
		return;
	if (sheet->rows == 0)
		buf_add_string(out, "No records.\n");
	if (sheet->rows == 0 || sheet->cards || sheet->columns.count == 0)
		return;
	for (size_t i = 0; i < sheet->columns.count; i++) {
		buf_add_string(out, "| ");
		add_escaped(out, columns[i].name);
		buf_add_byte(out, ' ');
	}
	buf_add_string(out, "|\n");
	for (size_t i = 0; i < sheet->columns.count; i++)
		buf_add_string(out, columns[i].numeric ? "|--:" : "|---");
	buf_add_string(out, "|\n");
}

static void write_card(const struct sheet *sheet, const struct row *row, struct buf *out)
{
	if (!sheet->first_row)
		buf_add_string(out, "\n---\n\n");
	for (size_t i = 0; i < sheet->columns.count; i++) {
		const struct sheet_column *column = &sheet->columns.items[i];

		if (!sheet_is_filled(row->cells[column->cell]))
			continue;
		buf_add_string(out, "- **");
		add_escaped(out, column->name);
		buf_add_string(out, "**: ");
		add_escaped(out, cell_text(row->cells[column->cell], row->scratch));
		buf_add_byte(out, '\n');
	}
}

static void write_row(const struct sheet *sheet, const struct row *row, struct buf *out)
{
	if (sheet->cards) {
		write_card(sheet, row, out);
		return;
	}
	for (size_t i = 0; i < sheet->columns.count; i++) {
		const struct field *cell = row->cells[sheet->columns.items[i].cell];

		buf_add(out, SPAN("| "));
		if (value_is_number(field_value(cell)))
			cell_add(out, cell);
		else if (sheet_is_filled(cell))
			add_escaped(out, cell_text(cell, row->scratch));
		buf_add_byte(out, ' ');
	}
	buf_add(out, SPAN("|\n"));
}

static void end_markdown(struct sheet *sheet, struct buf *out)
{
	struct markdown *markdown = CONTAINER_OF(sheet, struct markdown, sheet);

	if (sheet->left_out) {
		buf_add_string(out, "\n" CELL_ELLIPSIS " and ");
		sheet_add_more(out, sheet->left_out, "row");
		buf_add_string(out, ".\n");
	}
	add_notes(markdown, false, out);
	sheet_release(sheet);
	free(markdown);
}

static struct writer *open_markdown(const struct page *page, struct buf *out)
{
	static const struct sheet_style style = {start_markdown, write_row, end_markdown};
	struct markdown *markdown = NEW(struct markdown, 1);

	(void)out;
	markdown->sheet.limit = page->row_limit;
	return sheet_open(&markdown->sheet, page, &style);
}

const struct format format_markdown = {"markdown", "md markdown", FORMAT_PAGE, open_markdown};
