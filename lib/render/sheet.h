/*
 * What table, Markdown and HTML share. A sheet holds the first rows, up to a bound or a pause, to
 * learn which columns to show and what is in them. It then hands its style those rows, and later
 * ones as they come, so memory is constant.
 */
#ifndef DIAGPIPE_RENDER_SHEET_H
#define DIAGPIPE_RENDER_SHEET_H

#include "record/format.h"

struct sheet_column {
	size_t cell; /* its place in a row's cells */
	struct span name;
	const char *meaning; /* or NULL */
	bool prose;

	/* The rest is learnt from the rows held. */
	bool filled;            /* one had a value */
	bool numeric;           /* none had a value other than a number */
	size_t text_width;      /* of the widest that is no number */
	size_t whole, fraction; /* the numbers' widths before their point, and from it on */
	double full_bar;        /* the number that fills a bar; 0 if the column has none */
};

struct sheet;

struct sheet_style {
	void (*start)(struct sheet *sheet, struct buf *out);
	/* From any thread, once the rows held are written. */
	void (*row)(const struct sheet *sheet, const struct row *row, struct buf *out);
	/* Adds the end of the output, and frees what the sheet is embedded in. */
	void (*end)(struct sheet *sheet, struct buf *out);
};

struct sheet {
	struct writer writer;
	const struct sheet_style *style;
	ARRAY(struct sheet_column) columns;
	const struct chart *histogram; /* the page's chart, if it is one */
	size_t x_cell;                 /* that of its x; SIZE_MAX if there is none */
	bool cards;
	uint64_t limit;    /* rows after which the rest are only counted; 0 is none */
	uint64_t rows;     /* taken before the writer became parallel */
	uint64_t left_out; /* past the limit */
	bool started;
	bool complete; /* the rows held were all that will be shown */
	/* While the rows held are written: the one before, with its headings as keys. */
	struct fields previous;
	bool first_row;

	struct record held;
	size_t held_bytes;
	struct arena names;
};

/* Returns the sheet's writer. */
struct writer *sheet_open(struct sheet *sheet, const struct page *page,
                          const struct sheet_style *style);
/* From now on rows are only counted. The writer must not yet have been given to threads. */
void sheet_stop(struct sheet *sheet);
/* Writes the rows that are still held. The writer's `close` does this, and then calls `end`. */
void sheet_finish(struct sheet *sheet, struct buf *out);
void sheet_release(struct sheet *sheet);

/* How much of the column's bar the cell fills, from -1 to 1. */
double sheet_bar(const struct sheet_column *column, const struct field *cell);
/* The length of a number's text before its point. */
size_t sheet_whole_part(struct span number);
/* Neither null nor an empty array or object. A card shows only such cells. */
bool sheet_is_filled(const struct field *cell);
/* Adds `12 more rows`. */
void sheet_add_more(struct buf *out, uint64_t count, const char *noun);

#endif
