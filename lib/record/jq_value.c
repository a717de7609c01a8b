#include "record/jq_value.h"

#include <float.h>
#include <stdlib.h>

#include "base/buf.h"

/* New in libjq 1.7, which has no version macro: NULL when the library at hand is older. */
/* NOLINTBEGIN(readability-redundant-declaration) */
__attribute__((weak)) jv jv_number_with_literal(const char *digits);
__attribute__((weak)) int jv_number_has_literal(jv number);
__attribute__((weak)) const char *jv_number_get_literal(jv number);
/* NOLINTEND(readability-redundant-declaration) */

enum {
	KEYS_KEPT = 4096,
	LONGEST_LITERAL = 64,
};

static jv string_of(struct span text)
{
	return jv_string_sized(text.len ? text.ptr : "", (int)text.len);
}

static jv key_of(struct span key, struct jq_keys *keys)
{
	size_t number = map_find(&keys->names, key);

	if (number == MAP_NONE) {
		if (keys->strings.count == KEYS_KEPT)
			return string_of(key);
		number = map_add(&keys->names, key);
		ARRAY_PUSH(keys->strings, string_of(key));
	}
	return jv_copy(keys->strings.items[number]);
}

static jv number_of(struct value value)
{
	char digits[LONGEST_LITERAL + 1];
	double real = DBL_MAX;

	value_to_real(value, &real);
	if (!jv_number_with_literal || value.type == VALUE_REAL || value.len > LONGEST_LITERAL ||
	    (value.type <= VALUE_UINT && fabs(real) < 0x1p53))
		return jv_number(real);
	char *end = value.type == VALUE_DIGITS ? mempcpy(digits, value.ptr, value.len)
	                                       : value_print(digits, value);

	*end = '\0';
	return jv_number_with_literal(digits);
}

static jv value_of(const struct field *field, struct jq_keys *keys)
{
	struct fields members = field_members(field);
	jv array;

	switch (field->value.type) {
	case VALUE_NULL:
		return jv_null();
	case VALUE_BOOL:
		return jv_bool(field->value.flag);
	case VALUE_TEXT:
		return string_of(value_span(field->value));
	case VALUE_OBJECT:
		return jq_value_of_record(members, NULL, keys);
	case VALUE_ARRAY:
		for (array = jv_array(); (field = fields_next(&members));)
			array = jv_array_append(array, value_of(field, keys));
		return array;
	default:
		return number_of(field->value);
	}
}

jv jq_value_of_record(struct fields record, const struct map *only, struct jq_keys *keys)
{
	const struct field *field;
	jv object = jv_object();

	while ((field = fields_next(&record)))
		if (!only || map_find(only, field->key) != MAP_NONE)
			object = jv_object_set(object, key_of(field->key, keys),
			                       value_of(field, keys));
	return object;
}

/* Borrows the string. */
static struct span copy_string(struct record *record, jv string)
{
	const size_t length = (size_t)jv_string_length_bytes(jv_copy(string));

	return arena_copy(&record->arena, (struct span){jv_string_value(string), length});
}

/* Borrows the number. */
static struct value copy_number(struct record *record, jv number)
{
	const char *digits = jv_number_has_literal && jv_number_has_literal(number)
	                             ? jv_number_get_literal(number)
	                             : NULL;
	const double real = jv_number_value(number);

	/* libjq spells 0.000000120 as 1.20E-7, which awk and sort -n misread. */
	if (digits && number_is_json(span_of(digits)) && !strchr(digits, 'E'))
		return value_digits(arena_copy(&record->arena, span_of(digits)));
	return value_real(isinf(real) ? copysign(DBL_MAX, real) : real);
}

static bool add_value(struct record *record, struct span key, jv value, unsigned depth);

/* Borrows the container. */
static bool add_members(struct record *record, struct span key, jv value, unsigned depth)
{
	const bool is_array = jv_get_kind(value) == JV_KIND_ARRAY;
	const size_t opened = record_open_key(record, key, is_array ? VALUE_ARRAY : VALUE_OBJECT);
	bool fits = depth < RECORD_MAX_DEPTH;

	if (is_array) {
		const int length = jv_array_length(jv_copy(value));

		for (int i = 0; fits && i < length; i++)
			fits = add_value(record, SPAN(""), jv_array_get(jv_copy(value), i),
			                 depth + 1);
	} else {
		for (int i = jv_object_iter(value); fits && jv_object_iter_valid(value, i);
		     i = jv_object_iter_next(value, i)) {
			const jv name = jv_object_iter_key(value, i);

			fits = add_value(record, copy_string(record, name),
			                 jv_object_iter_value(value, i), depth + 1);
			jv_free(name);
		}
	}
	record_close(record, opened);
	return fits;
}

static bool add_value(struct record *record, struct span key, jv value, unsigned depth)
{
	const jv_kind kind = jv_get_kind(value);
	bool fits = true;

	if (kind == JV_KIND_ARRAY || kind == JV_KIND_OBJECT)
		fits = add_members(record, key, value, depth);
	else if (kind == JV_KIND_STRING)
		record_add(record, key, value_text(copy_string(record, value)));
	else if (kind == JV_KIND_NUMBER)
		record_add(record, key, copy_number(record, value));
	else if (kind == JV_KIND_TRUE || kind == JV_KIND_FALSE)
		record_add(record, key, value_bool(kind == JV_KIND_TRUE));
	else
		record_add(record, key, value_null());
	jv_free(value);
	return fits;
}

bool jq_value_add(struct record *record, struct span key, jv value)
{
	return add_value(record, key, value, 0);
}

void jq_keys_free(struct jq_keys *keys)
{
	for (size_t i = 0; i < keys->strings.count; i++)
		jv_free(keys->strings.items[i]);
	free(keys->strings.items);
	map_free(&keys->names);
}
