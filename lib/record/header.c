#include "record/header.h"

#include <stdlib.h>

struct filling {
	const struct header *header;
	const struct field **cells;
	struct buf *scratch;
	size_t next; /* keys mostly come in the order of the columns */
};

enum {
	LOOK_AHEAD = 8 /* optional columns that may be passed before the map is asked */
};

void header_add(struct header *header, struct span name, const struct column *column)
{
	if (map_find(&header->names, name) != MAP_NONE)
		return;
	name = map_intern(&header->names, name);
	ARRAY_PUSH(header->headings, (struct heading){.name = name, .key = name, .column = column});
}

static struct span nested_name(struct buf *name, struct span parent, struct span key)
{
	name->len = 0;
	buf_add(name, parent);
	buf_add_string(name, parent.len ? "." : "");
	buf_add(name, key);
	return buf_span(name);
}

void header_add_nested(struct header *header, struct span parent, struct span key,
                       const struct column *column)
{
	const size_t count = header->headings.count;
	struct buf name = {0};

	map_add(&header->spread, parent);
	header_add(header, nested_name(&name, parent, key), column);
	buf_free(&name);
	if (header->headings.count > count) {
		struct heading *heading = &header->headings.items[count];

		heading->nested = true;
		heading->key = span_after(heading->name, parent.len + 1);
	}
}

/* The field that a name of --columns means in this record, or NULL. */
static const struct field *look_up(const struct heading *heading, struct fields record)
{
	const struct field *found = fields_find_path(record, heading->name), *field;

	/* A column of the report that this record leaves out is not sought elsewhere. */
	while (!found && !heading->column && (field = fields_next(&record)))
		if (field->value.type == VALUE_OBJECT)
			found = fields_find_path(field_members(field), heading->name);
	return found;
}

static void pick(struct header *header, struct fields record, const struct field **cells)
{
	for (size_t i = 0; i < header->headings.count; i++) {
		struct heading *heading = &header->headings.items[i];

		cells[i] = look_up(heading, record);
		if (cells[i] && !atomic_load_explicit(&heading->seen, memory_order_relaxed))
			atomic_store_explicit(&heading->seen, true, memory_order_relaxed);
	}
}

static size_t find_heading(const struct filling *filling, struct span parent, struct span key)
{
	const struct header *header = filling->header;
	const size_t end = MIN(header->headings.count, filling->next + LOOK_AHEAD);

	for (size_t i = filling->next; i < end; i++) {
		const struct heading *heading = &header->headings.items[i];

		if (span_equal(heading->key, key) && heading->nested == (parent.len > 0) &&
		    span_equal(span_first(heading->name, parent.len), parent))
			return i;
	}
	return map_find(&header->names, nested_name(filling->scratch, parent, key));
}

static bool place(struct filling *filling, struct span parent, struct fields members)
{
	const struct field *field;

	while ((field = fields_next(&members))) {
		const bool may_spread =
			parent.len == 0 && filling->header->spread.keys.count &&
			(field->value.type == VALUE_OBJECT || field->value.type == VALUE_NULL);

		if (may_spread && map_find(&filling->header->spread, field->key) != MAP_NONE) {
			if (!place(filling, field->key, field_members(field)))
				return false;
			continue;
		}
		const size_t index = find_heading(filling, parent, field->key);

		if (index == MAP_NONE)
			return false;
		filling->cells[index] = field;
		filling->next = index + 1;
	}
	return true;
}

bool header_fill(struct header *header, struct fields record, const struct field **cells,
                 struct buf *scratch)
{
	if (header->picked) {
		pick(header, record, cells);
		return true;
	}
	for (size_t i = 0; i < header->headings.count; i++)
		cells[i] = NULL;
	return place(&(struct filling){header, cells, scratch, 0}, SPAN(""), record);
}

void header_free(struct header *header)
{
	free(header->headings.items);
	map_free(&header->names);
	map_free(&header->spread);
}
