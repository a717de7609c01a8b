#include "record/field.h"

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
