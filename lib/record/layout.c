#include "record/layout.h"

#include "base/message.h"

static bool next_name(struct span *list, struct span *name)
{
	const bool more = span_next(list, ',', name);

	*name = span_trim(*name);
	return more;
}

/* Whether the name, or the `*` for all, may be a key inside this column. */
static bool may_hold(const struct layout *layout, const struct column *column, struct span name,
                     struct fields first)
{
	struct span key = name, index;

	if (column != layout->spread || first.size == 0 || span_is(name, "*"))
		return true;
	span_cut(name, '.', &key, &index);
	const struct fields members = field_members(fields_find(first, span_of(column->name)));

	return map_find(&layout->spread_keys, name) != MAP_NONE ||
	       map_find(&layout->spread_keys, key) != MAP_NONE || fields_find(members, name) ||
	       fields_find(members, key);
}

static bool is_possible(const struct layout *layout, struct span name, struct fields first)
{
	if (columns_find(layout->columns, name) || fields_find(layout->tags, name) ||
	    fields_find_path(first, name))
		return true;
	struct span parent = {0}, key = name;

	span_cut(name, '.', &parent, &key);
	const struct column *around = columns_find(layout->columns, parent);

	if (around)
		return around->type >= COLUMN_ARRAY && may_hold(layout, around, key, first);
	for (size_t i = 0; i < layout->columns.count; i++)
		if (layout->columns.at[i].type == COLUMN_OBJECT &&
		    may_hold(layout, &layout->columns.at[i], name, first))
			return true;
	return false;
}

bool layout_check(const struct layout *layout, struct fields first)
{
	struct span list = layout->picked ? span_of(layout->picked) : SPAN(""), name = {0};

	while (next_name(&list, &name))
		if (name.len == 0 || !is_possible(layout, name, first))
			return message_error(
				NOWHERE, "--columns: no record can have '%.*s'; see --list-columns",
				SPAN_ARG(name));
	return true;
}

/* Adds a column for each key of the object `parent`. False if there is no key. */
static bool add_members(const struct layout *layout, struct span parent, struct fields first,
                        struct header *header)
{
	const struct column *column = columns_find(layout->columns, parent);
	const size_t known = column && column == layout->spread && !header->reshaped
	                             ? layout->spread_keys.keys.count
	                             : 0;
	const struct field *object = fields_find(first, parent), *member;
	struct fields members = field_members(object);

	for (size_t i = 0; i < known; i++)
		header_add_nested(header, parent, layout->spread_keys.keys.items[i], column);
	if (field_value(object).type != VALUE_OBJECT || members.size == 0)
		return known > 0;
	while ((member = fields_next(&members)))
		header_add_nested(header, parent, member->key, column);
	return true;
}

static void add_picked(const struct layout *layout, struct fields first, struct header *header)
{
	struct span list = span_of(layout->picked), name = {0};

	header->picked = true;
	while (next_name(&list, &name))
		if (!span_chop(&name, ".*") || !add_members(layout, name, first, header))
			header_add(header, name,
			           header->reshaped ? NULL : columns_find(layout->columns, name));
}

static void add_keys(const struct layout *layout, struct fields record, struct header *header)
{
	const struct field *field;

	while ((field = fields_next(&record)))
		if (map_find(&header->spread, field->key) == MAP_NONE)
			header_add(header, field->key, columns_find(layout->columns, field->key));
}

void layout_build(const struct layout *layout, struct fields first, struct header *header)
{
	if (layout->picked) {
		add_picked(layout, first, header);
		return;
	}
	for (size_t i = 0; !header->reshaped && i < layout->columns.count; i++) {
		const struct column *column = &layout->columns.at[i];

		if (column != layout->spread ||
		    !add_members(layout, span_of(column->name), first, header))
			header_add(header, span_of(column->name), column);
	}
	add_keys(layout, first, header);
	if (!header->reshaped)
		add_keys(layout, layout->tags, header);
}
