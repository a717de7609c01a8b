/*
 * CSV with a header, as programs write it and as spreadsheets save it again. Embed a csv_reader in
 * the reader's own struct, set its functions, and use CONTAINER_OF in them:
 *
 *	if (csv_find_header(&reader->csv, source)) {
 *		reader->name = csv_column(&reader->csv, SPAN("name"));
 *		csv_read_rows(&reader->csv, source, threads);
 *	}
 *	csv_reader_free(&reader->csv);
 *
 * Blank rows and repeats of the header are passed over. A row with too few or too many cells, or
 * with text after a closing quote, is a skipped line. A quote that is never closed is an error.
 */
#ifndef DIAGPIPE_RECORD_CSV_READ_H
#define DIAGPIPE_RECORD_CSV_READ_H

#include "base/arena.h"
#include "io/blocks.h"
#include "record/csv_number.h"
#include "record/value.h"

#define CSV_NO_COLUMN SIZE_MAX

struct csv_row;

struct csv_reader {
	/* Whether `names` are the header. Asked of the first rows, with each separator. */
	bool (*is_header)(const struct csv_reader *reader);
	/* Runs on any thread, for the rows of a block in order. Keep state under block->slot. */
	void (*row)(struct csv_reader *reader, struct block *block, struct csv_row *row);
	/* Runs in order, once for each block. False stops the run. */
	bool (*commit)(struct csv_reader *reader, struct block *block);
	/* May be NULL. Is shown the first rows by csv_find_header, before they are read. */
	void (*preview)(struct csv_reader *reader, struct csv_row *row);
	/* May be NULL. Whether a row with too few or too many cells is to be read all the same. */
	bool (*takes_ragged)(const struct csv_reader *reader, struct csv_row *row);

	/* The rest is the reader's own. */
	ARRAY(struct span) names; /* of the columns, without empty ones at the end */
	char separator;
	struct csv_locale locale;
	bool has_plain_points; /* a point in a number is always the decimal mark */
	struct blocks blocks;
	struct span header_text;
	bool told_unclosed;
	struct arena arena;
	struct csv_row *rows[WORK_SLOTS];
};

/*
 * Looks for the header past titles, comments and a `sep=` line, and takes all up to its end.
 * If there is none, takes nothing from the source and reports nothing.
 */
bool csv_find_header(struct csv_reader *reader, struct source *source);
/* Only looks: takes nothing from the source. */
bool csv_has_header(struct csv_reader *reader, struct source *source);
/* The column of this name or, failing that, the first that differs only in case, blanks, _ or -. */
size_t csv_column(const struct csv_reader *reader, struct span name);
/* False if a commit stopped the run. */
bool csv_read_rows(struct csv_reader *reader, struct source *source, unsigned threads);
void csv_reader_free(struct csv_reader *reader);

/*
 * A cell without its quotes, the blanks around them and the spreadsheet guard; empty for
 * CSV_NO_COLUMN. It lasts until the block's commit returns.
 */
struct span csv_cell(struct csv_row *row, size_t column);
/*
 * A cell of this row respelt for number_parse_real and its like: `1.234,5` gives `1234.5`. What is
 * no number, or could be either of two, comes back as a text that they refuse. Lasts as the cell.
 */
struct span csv_number(struct csv_row *row, struct span cell);
/*
 * A short cut past both for the usual cell: digits with at most a decimal point, as a VALUE_FIXED.
 * False says nothing about the cell.
 */
bool csv_plain_number(const struct csv_row *row, size_t column, struct value *number);
size_t csv_cell_count(const struct csv_row *row);
/* The row as it stands in the block, for block_skip and block_place. */
struct span csv_row_text(const struct csv_row *row);

#endif
