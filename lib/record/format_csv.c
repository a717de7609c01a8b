/* CSV for spreadsheets and databases, and TSV for awk and cut. */
#include <csv.h>

#include "base/text.h"
#include "record/csv_guard.h"
#include "record/format.h"
#include "record/json_write.h"
#include "record/plain.h"

typedef void text_writer(struct buf *out, struct span text);

/* Blanks at either end count, as readers trim them from a cell that has no quotes. */
static bool needs_quotes(struct span cell)
{
	for (size_t i = 0; i < cell.len; i++)
		if (cell.ptr[i] == ',' || cell.ptr[i] == '"' || cell.ptr[i] == '\n' ||
		    cell.ptr[i] == '\r')
			return true;
	return is_blank(cell.ptr[0]) || is_blank(cell.ptr[cell.len - 1]);
}

/* Quotes the cell that `out` holds from `start` on, by way of the room behind it. */
static void quote_in_place(struct buf *out, size_t start)
{
	const size_t length = out->len - start, most = 2 * length + 2;
	char *quoted = buf_room(out, most);
	const size_t size = csv_write(quoted, most, out->ptr + start, length);

	memmove(out->ptr + start, quoted, size);
	out->len = start + size;
}

static void write_csv_text(struct buf *out, struct span text)
{
	if (text.len == 0)
		return;
	const size_t start = out->len;

	if (csv_needs_guard(text.ptr[0]))
		buf_add_byte(out, CSV_GUARD);
	if (plain_copy(buf_room(out, text.len), text, ',', '"') && text.ptr[0] != ' ' &&
	    text.ptr[text.len - 1] != ' ') {
		out->len += text.len;
		return;
	}
	text_add_valid(out, text);
	if (needs_quotes(span_after(buf_span(out), start)))
		quote_in_place(out, start);
}

static void write_tsv_text(struct buf *out, struct span text)
{
	if (plain_copy(buf_room(out, text.len), text, '\\', '\\')) {
		out->len += text.len;
		return;
	}
	while (text.len) {
		const struct glyph glyph = text_next(&text);

		if (glyph.code == '\t')
			buf_add_string(out, "\\t");
		else if (glyph.code == '\n')
			buf_add_string(out, "\\n");
		else if (glyph.code == '\r')
			buf_add_string(out, "\\r");
		else if (glyph.code == '\\')
			buf_add_string(out, "\\\\");
		else if (glyph.utf8.len == 1)
			buf_add_byte(out, glyph.utf8.ptr[0]);
		else
			buf_add(out, glyph.utf8);
	}
}

ALWAYS_INLINE void write_cells(const struct writer *writer, const struct row *row, struct buf *out,
                               char separator, text_writer *write_text)
{
	const size_t count = writer->page->header.headings.count;

	for (size_t i = 0; i < count; i++) {
		const struct value value = field_value(row->cells[i]);

		if (i)
			buf_add_byte(out, separator);
		if (value.type == VALUE_TEXT)
			write_text(out, value_span(value));
		else if (value_is_container(value))
			write_text(out, json_cell_text(row->cells[i], row->scratch));
		else if (value.type == VALUE_DIGITS)
			buf_add(out, value_span(value));
		else if (value.type != VALUE_NULL)
			buf_end_at(out, value_print(buf_room(out, NUMBER_ROOM), value));
	}
}

static void write_csv_row(struct writer *writer, const struct row *row, struct buf *out)
{
	const size_t start = out->len;

	write_cells(writer, row, out, ',', write_csv_text);
	/* Readers pass blank lines by, so a lone empty cell needs its quotes. */
	buf_add(out, out->len == start ? SPAN("\"\"\n") : SPAN("\n"));
}

static void write_tsv_row(struct writer *writer, const struct row *row, struct buf *out)
{
	write_cells(writer, row, out, '\t', write_tsv_text);
	buf_add_byte(out, '\n');
}

static void write_header(const struct page *page, struct buf *out, char separator,
                         text_writer *write_text)
{
	const size_t count = page->no_header ? 0 : page->header.headings.count;

	for (size_t i = 0; i < count; i++) {
		write_text(out, page->header.headings.items[i].name);
		buf_add_byte(out, (char)(i + 1 < count ? separator : '\n'));
	}
}

static struct writer *open_csv(const struct page *page, struct buf *out)
{
	write_header(page, out, ',', write_csv_text);
	return writer_of_lines(page, write_csv_row);
}

static struct writer *open_tsv(const struct page *page, struct buf *out)
{
	write_header(page, out, '\t', write_tsv_text);
	return writer_of_lines(page, write_tsv_row);
}

const struct format format_csv = {"csv", "csv", FORMAT_LINES, open_csv};
const struct format format_tsv = {"tsv", "tsv tab", FORMAT_LINES, open_tsv};
