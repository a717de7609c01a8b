#include "record/record.h"

#include <stdlib.h>

void record_free(struct record *record)
{
	free(record->fields.items);
	arena_free(&record->arena);
	*record = (struct record){0};
}

void record_add_all(struct record *record, struct fields fields)
{
	if (fields.size == 0)
		return;
	ARRAY_RESERVE(record->fields, record->fields.count + fields.size);
	memcpy(record->fields.items + record->fields.count, fields.at,
	       fields.size * sizeof *fields.at);
	record->fields.count += fields.size;
}

void record_own(struct record *record, size_t first)
{
	for (size_t i = first; i < record->fields.count; i++) {
		struct field *field = &record->fields.items[i];

		field->key = arena_copy(&record->arena, field->key);
		if (field->value.type == VALUE_TEXT || field->value.type == VALUE_DIGITS)
			field->value.ptr = arena_copy(&record->arena, value_span(field->value)).ptr;
	}
}

const struct field *fields_find(struct fields fields, struct span key)
{
	const struct field *field;

	while ((field = fields_next(&fields)) && !span_equal(field->key, key))
		continue;
	return field;
}

static const struct field *find_item(const struct field *array, struct span path)
{
	struct fields items = field_members(array);
	const struct field *item = NULL;
	uint64_t index;

	if (number_parse_uint(path, &index))
		while ((item = fields_next(&items)) && index--)
			continue;
	return item;
}

/* Keys may hold dots themselves, so the path is not split first. */
const struct field *fields_find_path(struct fields fields, struct span path)
{
	const struct field *found = fields_find(fields, path), *field;

	while (!found && (field = fields_next(&fields))) {
		struct span rest = span_after(path, field->key.len);

		if (!value_is_container(field->value) || !span_take(&rest, ".") ||
		    !span_equal(span_first(path, field->key.len), field->key))
			continue;
		found = field->value.type == VALUE_ARRAY
		                ? find_item(field, rest)
		                : fields_find_path(field_members(field), rest);
	}
	return found;
}
