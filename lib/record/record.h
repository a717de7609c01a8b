/*
 * A record is keys and values in order, as one flat array: the members of an array or object
 * follow it. It borrows its keys and text, except what was copied into its own arena. {0} is an
 * empty record, and one that is cleared and reused allocates nothing.
 *
 *	record_put(record, "pid", value_int(7));
 *	const size_t load = record_open(record, "load", VALUE_ARRAY);
 *	record_push(record, value_int(24));
 *	record_close(record, load);
 */
#ifndef DIAGPIPE_RECORD_RECORD_H
#define DIAGPIPE_RECORD_RECORD_H

#include "base/arena.h"
#include "record/value.h"

enum {
	RECORD_MAX_DEPTH = 256
};

struct field {
	struct span key; /* empty in an array */
	struct value value;
};

/* A view of the members of a record, array or object. Walk it with fields_next. */
struct fields {
	const struct field *at;
	size_t size; /* members of members included */
};

struct record {
	ARRAY(struct field) fields;
	struct arena arena; /* for text made on the way; emptied with the record */
};

static inline void record_clear(struct record *record)
{
	record->fields.count = 0;
	if (record->arena.used)
		arena_reset(&record->arena);
}

void record_free(struct record *record);

/* Adds a field whose key comes from input. */
static inline void record_add(struct record *record, struct span key, struct value value)
{
	ARRAY_PUSH(record->fields, (struct field){key, value});
}

/* Adds a field whose key is written in the program, in snake_case. */
static inline void record_put(struct record *record, const char *key, struct value value)
{
	record_add(record, span_of(key), value);
}

/* Adds an item to the array that is open. */
static inline void record_push(struct record *record, struct value value)
{
	record_add(record, SPAN(""), value);
}

/* Opens an array or an object, and returns what record_close needs. In an array the key is "". */
static inline size_t record_open_key(struct record *record, struct span key, enum value_type type)
{
	record_add(record, key, (struct value){.type = type});
	return record->fields.count;
}

static inline size_t record_open(struct record *record, const char *key, enum value_type type)
{
	return record_open_key(record, span_of(key), type);
}

static inline void record_close(struct record *record, size_t opened)
{
	record->fields.items[opened - 1].value.len = (uint32_t)(record->fields.count - opened);
}

/* Adds the fields of another record, with all that is inside them. Their text stays borrowed. */
void record_add_all(struct record *record, struct fields fields);
/* Moves the keys and text of the fields from index `first` on into the record's own arena. */
void record_own(struct record *record, size_t first);

static inline struct fields record_fields(const struct record *record)
{
	return (struct fields){record->fields.items, record->fields.count};
}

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
