/*
 * Keys and values as one flat array, in which the members of an array or object follow it, and
 * views for walking it.
 */
#ifndef DIAGPIPE_RECORD_FIELD_H
#define DIAGPIPE_RECORD_FIELD_H

#include "record/value.h"

struct field {
	struct span key; /* empty in an array */
	struct value value;
};

/* A view of the members of a record, array or object. Walk it with fields_next. */
struct fields {
	const struct field *at;
	size_t size; /* members of members included */
};

/* Empty for NULL, and for what is no array or object. */
static inline struct fields field_members(const struct field *field)
{
	return field && value_is_container(field->value)
	               ? (struct fields){field + 1, field->value.len}
	               : (struct fields){0};
}

/* A view of just this field, with all that is inside it. */
static inline struct fields field_alone(const struct field *field)
{
	return (struct fields){field, 1 + field_members(field).size};
}

/* Null for NULL. */
static inline struct value field_value(const struct field *field)
{
	return field ? field->value : value_null();
}

/* Takes the next member, or returns NULL. */
static inline const struct field *fields_next(struct fields *fields)
{
	const struct field *field = fields->at;

	if (fields->size == 0)
		return NULL;
	const size_t size = 1 + (value_is_container(field->value) ? field->value.len : 0);

	*fields = (struct fields){field + size, fields->size - size};
	return field;
}

/* The first member with this key, or NULL. */
const struct field *fields_find(struct fields fields, struct span key);
/* The same, where `fields.pid` and `load.0` reach inside. */
const struct field *fields_find_path(struct fields fields, struct span path);

/* The value under a key, or null. */
static inline struct value fields_get(struct fields fields, const char *key)
{
	return field_value(fields_find(fields, span_of(key)));
}

#endif
