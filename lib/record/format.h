/*
 * What an output format provides. A writer turns rows into bytes in a buffer; the sink does the
 * writing. It is opened when the header is known: at the first record, or at the end if none came.
 */
#ifndef DIAGPIPE_RECORD_FORMAT_H
#define DIAGPIPE_RECORD_FORMAT_H

#include "record/header.h"

/* All that a writer may want to know of the run. It outlives the writer. */
struct page {
	const char *tool;
	const struct report *report;
	const struct chart *chart; /* the report's, unless its options chose another */
	struct header header;
	ARRAY(char *) notes; /* lines for people; some may come after the last row */
	size_t row_limit;    /* for markdown: rows after which to stop; 0 is none */
	struct period {
		double from, to;
	} period; /* what a chart over time covers; it may be empty, and may come last */
	bool no_header;
	bool colour;
	unsigned width; /* of the terminal; 0 if the output is not one */
};

/* It lasts for one call. */
struct row {
	struct fields record;             /* after --jq, before --columns */
	const struct field *const *cells; /* one per heading; NULL where the record has nothing */
	struct buf *scratch;
};

/* Embed this in the writer's own struct, and use CONTAINER_OF. */
struct writer {
	const struct page *page;
	void (*row)(struct writer *writer, const struct row *row, struct buf *out);
	/* The input has paused: add what is held. May be NULL. */
	void (*pause)(struct writer *writer, struct buf *out);
	/* Adds the end of the output, and frees the writer. */
	void (*close)(struct writer *writer, struct buf *out);
	/* Once set, `row` changes nothing in the writer, and is called from several threads. */
	atomic_bool parallel;
};

enum format_shape {
	FORMAT_RECORDS, /* each record has its own keys; rows have cells only with --columns */
	FORMAT_LINES,   /* a line per row, and a line for any other result of --jq */
	FORMAT_PAGE,    /* for people; other results of --jq become a column `value` */
	FORMAT_CHART,   /* as a page, but only for a report that has a chart */
};

struct format {
	const char *name;
	const char *extensions; /* that choose it for --output, between blanks */
	enum format_shape shape;
	struct writer *(*open)(const struct page *page, struct buf *out);
};

extern const struct format format_ndjson, format_csv, format_tsv;

/* For a format whose rows stand alone and that has no end. */
struct writer *writer_of_lines(const struct page *page,
                               void (*row)(struct writer *, const struct row *, struct buf *));

#endif
