/*
 * The CSV reader. The short cut for numbers must give what the long way does, and the cells must
 * not depend on where blocks end.
 * Seeds: msprof/[a-zA-Z]*.csv regress/table
 */
#include <stdlib.h>

#include "fuzz.h"
#include "record/csv_read.h"

struct listing {
	struct csv_reader csv;
	struct buf cells;
};

static bool has_two_columns(const struct csv_reader *csv)
{
	return csv->names.count > 1;
}

static void check_number(struct csv_row *row, size_t column)
{
	const struct span respelt = csv_number(row, csv_cell(row, column));
	struct value plain;
	int64_t units;

	if (csv_plain_number(row, column, &plain) &&
	    (!number_parse_fixed(respelt, plain.decimals, &units) || units != plain.integer))
		abort();
}

static void list_row(struct csv_reader *csv, struct block *block, struct csv_row *row)
{
	struct buf *cells = &CONTAINER_OF(csv, struct listing, csv)->cells;

	(void)block;
	for (size_t i = 0; i < csv_cell_count(row); i++) {
		check_number(row, i);
		buf_add(cells, csv_cell(row, i));
		buf_add_byte(cells, '|');
	}
}

static bool go_on(struct csv_reader *csv, struct block *block)
{
	(void)csv;
	(void)block;
	return true;
}

static struct buf cells_of(struct span input, size_t block_bytes)
{
	struct listing listing = {
		.csv = {has_two_columns, list_row, go_on, .blocks.block_bytes = block_bytes}};
	struct source *source = source_of_memory(input, "fuzz");

	if (csv_find_header(&listing.csv, source))
		csv_read_rows(&listing.csv, source, 1);
	csv_reader_free(&listing.csv);
	source_close(source);
	return listing.cells;
}

void fuzz_one(struct span input)
{
	struct buf whole = cells_of(input, 2 * input.len + 1);
	struct buf pieces = cells_of(input, 16 + input.len % 100);

	if (!span_equal(buf_span(&whole), buf_span(&pieces)))
		abort();
	buf_free(&whole);
	buf_free(&pieces);
}
