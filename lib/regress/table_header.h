/* The columns that a table's rows have had. In JSON, each row may bring others. */
#ifndef DIAGPIPE_REGRESS_TABLE_HEADER_H
#define DIAGPIPE_REGRESS_TABLE_HEADER_H

#include "regress/intake.h"
#include "regress/table_column.h"

struct table_column {
	struct span name;
	struct meaning meaning;
	bool is_key, is_metric;
	bool varies;         /* inside a revision, so it is no context */
	uint32_t dim, value; /* NO_ID until they are needed; the value is the last one */
};

/* {0} is an empty one. */
struct table_header {
	struct map names;
	ARRAY(struct table_column) columns; /* as names */
	ARRAY(uint32_t) at; /* the last row's columns, which are most often the next one's too */
};

struct table_column table_column_named(struct span name);
/* The column's index, whether it is new or not. */
uint32_t table_header_add(struct table_header *header, const struct intake_options *options,
                          struct span name);
/* Reports `FAULT 'NAME'; ADVICE`, and the columns that there are. Returns false. */
bool table_header_complain(const struct table_header *header, const char *path, const char *fault,
                           struct span name, const char *advice);
void table_header_free(struct table_header *header);

/* Call it for the places of a row in order. */
static inline struct table_column *table_header_at(struct table_header *header,
                                                   const struct intake *intake, size_t place,
                                                   struct span name)
{
	if (place == header->at.count)
		ARRAY_PUSH(header->at, table_header_add(header, intake->options, name));
	else if (!span_equal(header->columns.items[header->at.items[place]].name, name))
		header->at.items[place] = table_header_add(header, intake->options, name);
	return &header->columns.items[header->at.items[place]];
}

#endif
