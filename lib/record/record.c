#include "record/record.h"

#include <stdlib.h>

void record_free(struct record *record)
{
	free(record->fields.items);
	arena_free(&record->arena);
	*record = (struct record){0};
}

void record_write_member(struct record *record, struct span key, struct value value)
{
	value.has_plain_key = false;
	json_write_members(record->json, (struct fields){&(struct field){key, value}, 1},
	                   record->in_array);
}

/* Its handle is whether the container around it is an array. */
size_t record_write_opening(struct record *record, struct span key, enum value_type type)
{
	const bool was_in_array = record->in_array;

	if (!was_in_array) {
		json_write_string(record->json, key);
		buf_add_byte(record->json, ':');
	}
	buf_add_byte(record->json, type == VALUE_ARRAY ? '[' : '{');
	record->in_array = type == VALUE_ARRAY;
	return was_in_array;
}

void record_add_all(struct record *record, struct fields fields)
{
	if (fields.size == 0)
		return;
	if (record->json) {
		json_write_members(record->json, fields, record->in_array);
		return;
	}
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
