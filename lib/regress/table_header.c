#include "regress/table_header.h"

#include <stdlib.h>

enum {
	MOST_NAMES_SHOWN = 30
};

struct table_column table_column_named(struct span name)
{
	return (struct table_column){name, table_column_meaning(name), .dim = NO_ID,
	                             .value = NO_ID};
}

uint32_t table_header_add(struct table_header *header, const struct intake_options *options,
                          struct span name)
{
	const size_t index = map_add(&header->names, name);

	if (index < header->columns.count)
		return (uint32_t)index;
	struct table_column column = table_column_named(header->names.keys.items[index]);

	for (size_t i = 0; i < options->keys.count; i++)
		column.is_key |= span_equal(options->keys.items[i], name);
	for (size_t i = 0; i < options->metrics.count; i++)
		column.is_metric |= span_equal(options->metrics.items[i].name, name);
	ARRAY_PUSH(header->columns, column);
	return (uint32_t)index;
}

bool table_header_complain(const struct table_header *header, const char *path, const char *fault,
                           struct span name, const char *advice)
{
	const struct map *names = &header->names;
	struct buf list = {0};

	for (size_t i = 0; i < MIN(names->keys.count, MOST_NAMES_SHOWN); i++)
		buf_printf(&list, "%s%.*s", i ? ", " : "",
		           SPAN_ARG(span_first(names->keys.items[i], 60)));
	message_error(IN_FILE(path), "%s%s%.*s%s; %s %s%s", fault, name.len ? " '" : "",
	              SPAN_ARG(name), name.len ? "'" : "", advice, buf_string(&list),
	              names->keys.count > MOST_NAMES_SHOWN ? ", ..." : "");
	buf_free(&list);
	return false;
}

void table_header_free(struct table_header *header)
{
	map_free(&header->names);
	free(header->columns.items);
	free(header->at.items);
}
