/*
 * The description of a report: what --help, --list-columns, headers, completions and charts are
 * made from. A subject embeds it in a struct of its own, beside the functions that make the report.
 */
#ifndef DIAGPIPE_RECORD_REPORT_H
#define DIAGPIPE_RECORD_REPORT_H

#include "base/mem.h"
#include "base/span.h"

enum column_type {
	COLUMN_STRING,
	COLUMN_INTEGER,
	COLUMN_NUMBER,
	COLUMN_BOOLEAN,
	COLUMN_ARRAY,
	COLUMN_OBJECT, /* its keys come from the input, so --columns may name any */
};

enum column_flag {
	COLUMN_PLAIN = 0,
	COLUMN_DETAIL = 1 << 0, /* table, markdown and html show it only when it is asked for */
	COLUMN_BAR = 1 << 1, /* a table draws a bar beside it; a name ending in pct is out of 100 */
	COLUMN_PROSE = 1 << 2, /* sentences, which a table wraps and never cuts */
	COLUMN_TAG = 1 << 3,   /* --tag may fill it where it is null */
};

struct column {
	const char *name;
	enum column_type type;
	unsigned flags;
	const char *meaning;
};

struct columns {
	const struct column *at;
	size_t count;
};

/* An initialiser from a static array. */
#define COLUMNS(array)                                                                             \
	{                                                                                          \
		(array), COUNT_OF(array)                                                           \
	}

struct chart;

struct report {
	const char *name;
	const char *help; /* one line */
	struct columns columns;
	const struct chart *chart; /* NULL if it has none */
	/* Records may have further keys that only the input tells, such as tags read back. */
	bool open;
	/* A table shows each record as a list of keys and values: for a few wide records. */
	bool cards;
};

const struct column *columns_find(struct columns columns, struct span name);
const char *column_type_name(enum column_type type);

#endif
