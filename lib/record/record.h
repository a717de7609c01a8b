/*
 * A record is keys and values in order. It borrows its keys and text, except what was copied into
 * its own arena. {0} is an empty record, and one that is cleared and reused allocates nothing.
 *
 *	record_put(record, "pid", value_int(7));
 *	const size_t load = record_open(record, "load", VALUE_ARRAY);
 *	record_push(record, value_int(24));
 *	record_close(record, load);
 *
 * When a sink has nothing to do to a record but write it as JSON, the record that it hands out
 * keeps no fields, and these same calls write the text at once.
 */
#ifndef DIAGPIPE_RECORD_RECORD_H
#define DIAGPIPE_RECORD_RECORD_H

#include "base/arena.h"
#include "record/json_write.h"

enum {
	RECORD_MAX_DEPTH = 256
};

struct record {
	ARRAY(struct field) fields;
	struct arena arena; /* for text made on the way; emptied with the record */
	struct buf *json;   /* where the text goes, if no fields are kept */
	bool in_array;      /* of that text */
};

static inline void record_clear(struct record *record)
{
	record->fields.count = 0;
	if (record->arena.used)
		arena_reset(&record->arena);
}

void record_free(struct record *record);

/* For the functions below. */
void record_write_member(struct record *record, struct span key, struct value value);
size_t record_write_opening(struct record *record, struct span key, enum value_type type);

/* Member by member: GCC builds a whole field on the stack, and stalls when it reads that back. */
ALWAYS_INLINE void record_keep(struct record *record, struct span key, struct value value,
                               bool has_plain_key)
{
	ARRAY_RESERVE(record->fields, record->fields.count + 1);
	struct field *field = &record->fields.items[record->fields.count++];

	field->key.ptr = key.ptr;
	field->key.len = key.len;
	field->value.type = value.type;
	field->value.decimals = value.decimals;
	field->value.has_plain_key = has_plain_key;
	field->value.len = value.len;
	field->value.natural = value.natural;
}

/* Adds a field whose key comes from input. */
static inline void record_add(struct record *record, struct span key, struct value value)
{
	if (record->json)
		record_write_member(record, key, value);
	else
		record_keep(record, key, value, false);
}

/* The same for a key that is known to be letters, digits and underscores. */
ALWAYS_INLINE void record_add_word(struct record *record, struct span key, struct value value)
{
	if (record->json)
		record_write_member(record, key, value);
	else
		record_keep(record, key, value, true);
}

/* Adds a field whose key is written in the program, in snake_case. */
ALWAYS_INLINE void record_put(struct record *record, const char *key, struct value value)
{
	if (record->json)
		json_write_scalar_member(record->json, span_of(key), value);
	else
		record_add_word(record, span_of(key), value);
}

/* Adds an item to the array that is open. */
static inline void record_push(struct record *record, struct value value)
{
	record_add(record, SPAN(""), value);
}

/* Opens an array or an object, and returns what record_close needs. In an array the key is "". */
static inline size_t record_open_key(struct record *record, struct span key, enum value_type type)
{
	if (record->json)
		return record_write_opening(record, key, type);
	record_add(record, key, (struct value){.type = type});
	return record->fields.count;
}

ALWAYS_INLINE size_t record_open(struct record *record, const char *key, enum value_type type)
{
	if (!record->json || record->in_array)
		return record_open_key(record, span_of(key), type);
	char *to = json_put_plain_key(buf_room(record->json, strlen(key)), span_of(key));

	*to = type == VALUE_ARRAY ? '[' : '{';
	buf_end_at(record->json, to + 1);
	record->in_array = type == VALUE_ARRAY;
	return false;
}

static inline void record_close(struct record *record, size_t opened)
{
	if (record->json) {
		json_write_closing(record->json, record->in_array ? ']' : '}', ',');
		record->in_array = opened;
	} else {
		record->fields.items[opened - 1].value.len =
			(uint32_t)(record->fields.count - opened);
	}
}

/* Adds the fields of another record, with all that is inside them. Their text stays borrowed. */
void record_add_all(struct record *record, struct fields fields);
/* Moves the keys and text of the fields from index `first` on into the record's own arena. */
void record_own(struct record *record, size_t first);

static inline struct fields record_fields(const struct record *record)
{
	return (struct fields){record->fields.items, record->fields.count};
}

#endif
