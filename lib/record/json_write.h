/* Records as JSON text without blanks. Any bytes give valid JSON and valid UTF-8. */
#ifndef DIAGPIPE_RECORD_JSON_WRITE_H
#define DIAGPIPE_RECORD_JSON_WRITE_H

#include "base/buf.h"
#include "record/field.h"
#include "record/plain.h"

void json_write_string(struct buf *out, struct span text);
/* The field's value, with all that is inside it. NULL is null. */
void json_write_value(struct buf *out, const struct field *field);
void json_write_object(struct buf *out, struct fields members);

/*
 * A value as the text of a cell: text as it is, nothing for null, and JSON for the rest. The span
 * may point into `scratch`, which is emptied first.
 */
struct span json_cell_text(const struct field *field, struct buf *scratch);

/*
 * The pieces that a record is written with while it is built. Each member gets a comma after it,
 * which the closing bracket then replaces.
 */
void json_write_members(struct buf *out, struct fields members, bool in_array);

/* Writes at `to`, where `out` has room for the text as it is, and returns the end. */
char *json_put_string(struct buf *out, char *to, struct span text);

ALWAYS_INLINE char *json_put_plain_key(char *to, struct span key)
{
	*to = '"';
	return mempcpy(mempcpy(to + 1, key.ptr, key.len), "\":", 2);
}

/* Inline, so that a key written in the program is a constant, and often the value's type too. */
ALWAYS_INLINE void json_write_scalar_member(struct buf *out, struct span key, struct value value)
{
	char *to = json_put_plain_key(buf_room(out, key.len + value.len + NUMBER_ROOM), key);

	if (value.type == VALUE_TEXT)
		to = json_put_string(out, to, (struct span){value.ptr, value.len});
	else if (value.type == VALUE_DIGITS)
		to = plain_copy_unchecked(to, (struct span){value.ptr, value.len});
	else if (value.type == VALUE_INT)
		to = number_print_int(to, value.integer);
	else
		to = value_print(to, value);
	*to = ',';
	buf_end_at(out, to + 1);
}

static inline void json_write_closing(struct buf *out, char bracket, char after)
{
	char *to = buf_room(out, 2);

	to -= to[-1] == ',';
	to[0] = bracket;
	to[1] = after;
	buf_end_at(out, to + 2);
}

#endif
