#include "render/sheet.h"

#include <inttypes.h>
#include <stdlib.h>

#include "record/chart.h"
#include "render/cell.h"

enum {
	MOST_HELD_ROWS = 10000,
	MOST_HELD_BYTES = 4 * 1024 * 1024,
};

size_t sheet_whole_part(struct span number)
{
	size_t length = 0;

	while (length < number.len && number.ptr[length] != '.')
		length++;
	return length;
}

double sheet_bar(const struct sheet_column *column, const struct field *cell)
{
	double number;

	if (column->full_bar <= 0 || !value_to_real(field_value(cell), &number))
		return 0;
	return fmax(-1, fmin(1, number / column->full_bar));
}

bool sheet_is_filled(const struct field *cell)
{
	const struct value value = field_value(cell);

	return value_is_container(value) ? value.len > 0 : value.type != VALUE_NULL;
}

void sheet_add_more(struct buf *out, uint64_t count, const char *noun)
{
	buf_printf(out, "%" PRIu64 " more %s%s", count, noun, count == 1 ? "" : "s");
}

static const struct column *declared(const struct sheet *sheet, const struct sheet_column *column)
{
	return sheet->writer.page->header.headings.items[column->cell].column;
}

static void measure(const struct sheet *sheet, struct sheet_column *column,
                    const struct field *cell, struct span text)
{
	const struct column *source = declared(sheet, column);
	double number;

	if (!sheet_is_filled(cell))
		return;
	column->numeric = (column->numeric || !column->filled) && value_is_number(cell->value);
	column->filled = true;
	if (!value_is_number(cell->value)) {
		const size_t width = cell_width(text);

		column->text_width = MAX(column->text_width, width);
		return;
	}
	const size_t whole = sheet_whole_part(text);

	column->whole = MAX(column->whole, whole);
	column->fraction = MAX(column->fraction, text.len - whole);
	if (source && source->flags & COLUMN_BAR && value_to_real(cell->value, &number))
		column->full_bar = fmax(
			column->full_bar,
			span_ends(column->name, "pct") && !sheet->histogram ? 100 : fabs(number));
}

static void hold(struct sheet *sheet, const struct row *row)
{
	static const struct field null;
	const size_t first = sheet->held.fields.count;

	for (size_t i = 0; i < sheet->columns.count; i++) {
		struct sheet_column *column = &sheet->columns.items[i];
		const struct field *cell =
			row->cells[column->cell] ? row->cells[column->cell] : &null;
		const struct span text = cell_text(cell, row->scratch);
		const size_t at = sheet->held.fields.count;

		measure(sheet, column, cell, text);
		record_add_all(&sheet->held, field_alone(cell));
		sheet->held.fields.items[at].key = column->name;
		sheet->held_bytes +=
			column->name.len + text.len + field_alone(cell).size * sizeof *cell;
	}
	record_own(&sheet->held, first);
}

static void drop_empty_columns(struct sheet *sheet)
{
	size_t kept = 0;

	for (size_t i = 0; i < sheet->columns.count; i++)
		if (sheet->columns.items[i].filled)
			sheet->columns.items[kept++] = sheet->columns.items[i];
	if (kept)
		sheet->columns.count = kept;
}

static void start(struct sheet *sheet, struct buf *out)
{
	const struct header *header = &sheet->writer.page->header;
	const size_t held_columns = sheet->columns.count;
	const struct field **cells = NEW(const struct field *, header->headings.count + 1);
	size_t *places = NEW(size_t, held_columns + 1);
	struct fields rest = record_fields(&sheet->held);
	struct buf scratch = {0};

	for (size_t i = 0; i < held_columns; i++)
		places[i] = sheet->columns.items[i].cell;
	/* Without a header, nothing would tell which column had gone. */
	if (sheet->complete && !header->picked && !sheet->writer.page->no_header)
		drop_empty_columns(sheet);
	sheet->started = true;
	sheet->style->start(sheet, out);
	for (uint64_t n = 0; n < sheet->rows; n++) {
		struct fields record = rest;

		for (size_t i = 0; i < held_columns; i++)
			cells[places[i]] = fields_next(&rest);
		record.size -= rest.size;
		sheet->first_row = n == 0;
		sheet->style->row(sheet, &(struct row){record, cells, &scratch}, out);
		sheet->previous = record;
	}
	sheet->first_row = false;
	sheet->previous = (struct fields){0};
	sheet->writer.parallel = sheet->limit == 0;
	record_free(&sheet->held);
	buf_free(&scratch);
	free(places);
	free(cells);
}

static void place_row(struct sheet *sheet, const struct row *row, struct buf *out)
{
	if (sheet->writer.parallel) {
		sheet->style->row(sheet, row, out);
	} else if (sheet->limit && sheet->rows == sheet->limit) {
		sheet->left_out++;
	} else if (sheet->started) {
		sheet->rows++;
		sheet->style->row(sheet, row, out);
	} else {
		hold(sheet, row);
		if (++sheet->rows == MOST_HELD_ROWS || sheet->held_bytes > MOST_HELD_BYTES)
			start(sheet, out);
	}
}

/* What the histogram calls this row's bar, if not by its number. */
static const char *word_for_x(const struct sheet *sheet, const struct row *row)
{
	const struct field *cell = sheet->x_cell == SIZE_MAX ? NULL : row->cells[sheet->x_cell];
	double x;

	if (!cell)
		return NULL;
	if (cell->value.type == VALUE_NULL)
		return "unknown";
	return sheet->histogram->x.name && value_to_real(cell->value, &x)
	               ? sheet->histogram->x.name(x)
	               : NULL;
}

static void take_row(struct writer *writer, const struct row *row, struct buf *out)
{
	struct sheet *sheet = CONTAINER_OF(writer, struct sheet, writer);
	const char *word = word_for_x(sheet, row);

	if (!word) {
		place_row(sheet, row, out);
		return;
	}
	const size_t count = writer->page->header.headings.count;
	const struct field **cells = NEW(const struct field *, count);
	/* As digits, it is aligned with the numbers that it stands among. */
	const struct field named = {.value = value_digits(span_of(word))};

	for (size_t i = 0; i < count; i++)
		cells[i] = i == sheet->x_cell ? &named : row->cells[i];
	place_row(sheet, &(struct row){row->record, cells, row->scratch}, out);
	free(cells);
}

static void pause_sheet(struct writer *writer, struct buf *out)
{
	struct sheet *sheet = CONTAINER_OF(writer, struct sheet, writer);

	if (!sheet->started && sheet->rows)
		start(sheet, out);
}

void sheet_stop(struct sheet *sheet)
{
	sheet->limit = sheet->rows;
	sheet->writer.parallel = false;
}

void sheet_finish(struct sheet *sheet, struct buf *out)
{
	if (!sheet->started) {
		sheet->complete = true;
		start(sheet, out);
	}
}

static void close_sheet(struct writer *writer, struct buf *out)
{
	struct sheet *sheet = CONTAINER_OF(writer, struct sheet, writer);

	sheet_finish(sheet, out);
	sheet->style->end(sheet, out);
}

static void add_column(struct sheet *sheet, size_t cell, const struct heading *heading)
{
	const struct column *source = heading->column;
	struct buf name = {0};

	cell_add_text(&name, heading->name);
	ARRAY_PUSH(sheet->columns,
	           (struct sheet_column){
			   .cell = cell,
			   .name = arena_copy(&sheet->names, buf_span(&name)),
			   .meaning = source && !heading->nested ? source->meaning : NULL,
			   .prose = source && source->flags & COLUMN_PROSE,
			   .numeric = source && (source->type == COLUMN_INTEGER ||
	                                         source->type == COLUMN_NUMBER),
		   });
	buf_free(&name);
}

struct writer *sheet_open(struct sheet *sheet, const struct page *page,
                          const struct sheet_style *style)
{
	const struct header *header = &page->header;
	const bool chosen = header->picked || header->reshaped;

	sheet->writer = (struct writer){page, take_row, pause_sheet, close_sheet};
	sheet->style = style;
	sheet->cards = page->report->cards && !chosen;
	sheet->histogram = page->chart && page->chart->kind == CHART_HISTOGRAM ? page->chart : NULL;
	sheet->x_cell = SIZE_MAX;
	for (size_t i = 0; i < header->headings.count; i++) {
		const struct heading *heading = &header->headings.items[i];

		if (sheet->histogram && span_is(heading->name, sheet->histogram->x.key))
			sheet->x_cell = i;
		if (chosen || !heading->column || !(heading->column->flags & COLUMN_DETAIL))
			add_column(sheet, i, heading);
	}
	return &sheet->writer;
}

void sheet_release(struct sheet *sheet)
{
	free(sheet->columns.items);
	arena_free(&sheet->names);
}
