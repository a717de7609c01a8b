/* Aligned columns for a terminal, or for each record a card of keys and values. */
#include <stdlib.h>

#include "record/chart.h"
#include "render/cell.h"
#include "render/fit.h"
#include "render/formats.h"

#define BOLD "\x1b[1m"
#define FAINT "\x1b[2m"
#define CYAN "\x1b[36m"
#define NORMAL "\x1b[0m"
#define UNLIMITED (SIZE_MAX / 2)

enum {
	INDENT = 4,
	LEAST_WRAP = 8, /* the narrowest that wrapped text gets, however narrow the terminal */
};

struct table {
	struct sheet sheet;
	struct fit *fits;
	size_t width;     /* or UNLIMITED */
	size_t slack;     /* what the columns leave of it, for cells wider than any that was held */
	size_t key_width; /* of a card */
};

/* Where a line has got to. Blanks are added only before something, so no line ends in one. */
struct pen {
	const struct table *table;
	struct buf *out;
	size_t at;
};

static void move_to(struct pen *pen, size_t place)
{
	if (place > pen->at) {
		memset(buf_room(pen->out, place - pen->at), ' ', place - pen->at);
		pen->out->len += place - pen->at;
		pen->at = place;
	}
}

/* Where a cell can start, if the one before it may have run over. */
static size_t next_start(const struct pen *pen, size_t place)
{
	return pen->at ? MAX(place, pen->at + FIT_GAP) : place;
}

static void paint(const struct pen *pen, const char *colour)
{
	if (pen->table->sheet.writer.page->colour)
		buf_add_string(pen->out, colour);
}

/* The colour may be NULL. */
static void put(struct pen *pen, size_t place, struct span text, const char *colour)
{
	if (text.len == 0)
		return;
	move_to(pen, place);
	if (colour)
		paint(pen, colour);
	buf_add(pen->out, text);
	if (colour)
		paint(pen, NORMAL);
	pen->at += cell_width(text);
}

static void end_line(struct pen *pen)
{
	buf_add_byte(pen->out, '\n');
	pen->at = 0;
}

static size_t room_from(const struct table *table, size_t place)
{
	return table->width > place + LEAST_WRAP ? table->width - place : LEAST_WRAP;
}

/* Fills the rest of this line, and as many more as it takes. */
static void put_wrapped(struct pen *pen, size_t place, size_t width, struct span text,
                        const char *colour)
{
	do {
		put(pen, place, cell_take_line(&text, width), colour);
		end_line(pen);
	} while (text.len);
}

static void put_bar(struct pen *pen, const struct fit *fit, double share)
{
	static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
	/* Anything above nothing shows, and a negative bar is shaded, which only whole cells can
	 * be. */
	const size_t grain = share < 0 ? 8 : 1;
	const size_t grains = (size_t)lround(fabs(share) * (double)fit->bar * 8 / (double)grain);
	const size_t length = MAX(grains, 1) * grain;

	move_to(pen, MAX(fit->start + fit->width, pen->at) + 1);
	paint(pen, CYAN);
	for (size_t i = 0; i < length / 8; i++)
		buf_add(pen->out, share < 0 ? SPAN("░") : SPAN("█"));
	buf_add_string(pen->out, eighths[length % 8]);
	paint(pen, NORMAL);
	pen->at += (length + 7) / 8;
}

static void put_number(struct pen *pen, const struct fit *fit, const struct field *cell,
                       struct span text)
{
	const size_t point = fit->width - fit->fraction, whole = sheet_whole_part(text);
	const size_t indent = fit->column->numeric && point > whole ? point - whole : 0;
	const double share = fit->bar ? sheet_bar(fit->column, cell) : 0;

	put(pen, next_start(pen, fit->start + indent), text, sheet_is_filled(cell) ? NULL : FAINT);
	if (share != 0)
		put_bar(pen, fit, share);
}

/* What a cell may take: its column, and whatever slack the cells before it have left. */
static size_t room_for(const struct pen *pen, const struct fit *fit)
{
	const size_t room = fit->width + pen->table->slack;
	const size_t late = next_start(pen, fit->start) - fit->start;

	return room > late ? room - late : 1;
}

static void put_text(struct pen *pen, const struct fit *fit, const struct field *cell,
                     struct span text)
{
	const size_t place = next_start(pen, fit->start), room = room_for(pen, fit);

	if (text.len <= room || cell_width(text) <= room) {
		put(pen, place, text, NULL);
	} else if (value_is_container(cell->value)) {
		put(pen, place, cell_head(text, room - 1), NULL);
		put(pen, place, SPAN(CELL_ELLIPSIS), NULL);
	} else {
		move_to(pen, place);
		const size_t start = pen->out->len;

		cell_add_cut(pen->out, text, room);
		pen->at += cell_width(span_after(buf_span(pen->out), start));
	}
}

/* A name and its value, from `place` on. An array of objects has a line for each. */
static void put_pair(struct pen *pen, size_t indent, size_t place, struct span name,
                     const struct field *cell, struct buf *scratch)
{
	struct fields items = field_members(cell);
	const struct field *item;

	if (cell->value.type != VALUE_ARRAY || items.at->value.type != VALUE_OBJECT)
		items = field_alone(cell);
	put(pen, indent, name, indent ? FAINT : BOLD);
	place = next_start(pen, place);
	if (place > pen->table->width / 2) {
		end_line(pen);
		place = indent + FIT_GAP;
	}
	while ((item = fields_next(&items))) {
		const struct span text = cell_text(item, scratch);

		put_wrapped(pen, place,
		            value_is_number(item->value) ? text.len : room_from(pen->table, place),
		            text, NULL);
	}
}

static void write_card(const struct table *table, const struct row *row, struct buf *out)
{
	struct pen pen = {table, out};

	if (!table->sheet.first_row)
		end_line(&pen);
	for (size_t i = 0; i < table->sheet.columns.count; i++) {
		const struct sheet_column *column = &table->sheet.columns.items[i];

		if (sheet_is_filled(row->cells[column->cell]))
			put_pair(&pen, 0, table->key_width + FIT_GAP, column->name,
			         row->cells[column->cell], row->scratch);
	}
}

/* On a terminal, each histogram stands apart. */
static bool starts_panel(const struct sheet *sheet, const struct row *row)
{
	const struct page *page = sheet->writer.page;

	if (!sheet->previous.size || !sheet->complete || !page->width || page->no_header ||
	    !page->chart || page->chart->kind != CHART_HISTOGRAM)
		return false;
	row->scratch->len = 0;
	cell_add_name(row->scratch, sheet->previous, page->chart->panel);
	const size_t length = row->scratch->len;

	cell_add_name(row->scratch, row->record, page->chart->panel);
	return !span_equal(span_first(buf_span(row->scratch), length),
	                   span_after(buf_span(row->scratch), length));
}

static void write_line(const struct table *table, const struct row *row, struct buf *out)
{
	const struct fit *end = table->fits + table->sheet.columns.count, *wrapped = NULL;
	struct pen pen = {table, out};
	size_t written = 0;

	if (starts_panel(&table->sheet, row))
		end_line(&pen);
	for (const struct fit *fit = table->fits; fit < end; fit++) {
		if (fit->place != FIT_IN_LINE)
			continue;
		const struct field *cell = row->cells[fit->column->cell];
		struct span text = cell_text(cell, row->scratch);

		if (!sheet_is_filled(cell) || value_is_number(cell->value)) {
			put_number(&pen, fit, cell, text);
		} else if (fit->column->prose) {
			const size_t length = text.len, room = room_for(&pen, fit);

			put(&pen, next_start(&pen, fit->start), cell_take_line(&text, room), NULL);
			if (text.len) {
				wrapped = fit;
				written = length - text.len;
			}
		} else {
			put_text(&pen, fit, cell, text);
		}
	}
	end_line(&pen);
	if (wrapped)
		put_wrapped(&pen, wrapped->start, wrapped->width + table->slack,
		            span_after(cell_text(row->cells[wrapped->column->cell], row->scratch),
		                       written),
		            NULL);
	for (const struct fit *fit = table->fits; fit < end; fit++)
		if (fit->place == FIT_BELOW && sheet_is_filled(row->cells[fit->column->cell]))
			put_pair(&pen, INDENT, INDENT + table->key_width + FIT_GAP,
			         fit->column->name, row->cells[fit->column->cell], row->scratch);
}

static void write_row(const struct sheet *sheet, const struct row *row, struct buf *out)
{
	(sheet->cards ? write_card : write_line)(CONTAINER_OF(sheet, const struct table, sheet),
	                                         row, out);
}

/* Takes a line of each name. False when all are used up. */
static bool put_names(struct pen *pen, struct span *names)
{
	const struct table *table = pen->table;
	bool more = false;

	for (size_t i = 0; i < table->sheet.columns.count; i++) {
		const struct fit *fit = &table->fits[i];

		if (fit->place != FIT_IN_LINE)
			continue;
		const struct span part = cell_take_line(
			&names[i], table->width == UNLIMITED ? names[i].len : fit->width);
		const size_t width = cell_width(part);
		const size_t indent =
			fit->column->numeric && fit->width > width ? fit->width - width : 0;

		put(pen, next_start(pen, fit->start + indent), part, BOLD);
		more |= names[i].len > 0;
	}
	end_line(pen);
	return more;
}

static void write_header(const struct table *table, struct buf *out)
{
	const size_t count = table->sheet.columns.count;
	struct span *names = NEW(struct span, count);
	struct pen pen = {table, out};

	for (size_t i = 0; i < count; i++)
		names[i] = table->fits[i].column->name;
	while (put_names(&pen, names))
		continue;
	free(names);
	/* In a pipe the header is one line, as `tail -n +2` expects. */
	if (table->width == UNLIMITED)
		return;
	paint(&pen, FAINT);
	for (const struct fit *fit = table->fits; fit < table->fits + count; fit++) {
		if (fit->place != FIT_IN_LINE)
			continue;
		move_to(&pen, fit->start);
		for (; pen.at < fit->start + fit->width + (fit->bar ? 1 + fit->bar : 0); pen.at++)
			buf_add_string(out, "─");
	}
	paint(&pen, NORMAL);
	end_line(&pen);
}

static void start_table(struct sheet *sheet, struct buf *out)
{
	struct table *table = CONTAINER_OF(sheet, struct table, sheet);
	const struct page *page = sheet->writer.page;
	size_t length = 0;

	table->width = page->width ? page->width : UNLIMITED;
	table->fits = fit_columns(sheet, sheet->cards ? 0 : page->width);
	for (const struct fit *fit = table->fits; fit < table->fits + sheet->columns.count; fit++) {
		const size_t name = cell_width(fit->column->name);

		if (fit->place == FIT_IN_LINE)
			length = fit->start + fit->width + (fit->bar ? 1 + fit->bar : 0);
		if (sheet->cards || fit->place == FIT_BELOW)
			table->key_width = MAX(table->key_width, name);
	}
	table->slack = table->width - MIN(length, table->width);
	if (!sheet->cards && !page->no_header && sheet->columns.count)
		write_header(table, out);
}

static void add_left_out(const struct table *table, struct buf *text)
{
	size_t count = 0;

	for (size_t i = 0; i < table->sheet.columns.count; i++)
		count += table->fits[i].place == FIT_LEFT_OUT;
	if (count == 0)
		return;
	buf_add_string(text, "No room for ");
	for (size_t i = 0; i < table->sheet.columns.count; i++)
		if (table->fits[i].place == FIT_LEFT_OUT)
			buf_printf(text, "%.*s%s", SPAN_ARG(table->fits[i].column->name),
			           --count ? ", " : "; pick columns with -c.");
}

static void end_table(struct sheet *sheet, struct buf *out)
{
	struct table *table = CONTAINER_OF(sheet, struct table, sheet);
	const struct page *page = sheet->writer.page;
	const size_t notes = page->no_header ? 0 : page->notes.count;
	struct pen pen = {table, out};
	struct buf text = {0};

	if (sheet->rows)
		add_left_out(table, &text);
	if ((notes || text.len) && sheet->rows)
		end_line(&pen);
	if (text.len)
		put_wrapped(&pen, 0, room_from(table, 0), buf_span(&text), FAINT);
	for (size_t i = 0; i < notes; i++) {
		text.len = 0;
		cell_add_text(&text, span_of(page->notes.items[i]));
		put_wrapped(&pen, 0, room_from(table, 0), buf_span(&text), NULL);
	}
	buf_free(&text);
	sheet_release(sheet);
	free(table->fits);
	free(table);
}

static struct writer *open_table(const struct page *page, struct buf *out)
{
	static const struct sheet_style style = {start_table, write_row, end_table};

	(void)out;
	return sheet_open(&NEW(struct table, 1)->sheet, page, &style);
}

const struct format format_table = {"table", "txt", FORMAT_PAGE, open_table};
