#include "record/json_write.h"

#include "base/text.h"

static bool needs_no_escape(char c)
{
	return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

static void write_escape(struct buf *out, uint32_t code)
{
	static const char letters[] = {['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f',
	                               ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\'};

	if (code < sizeof letters && letters[code])
		buf_add(out, (struct span){(char[]){'\\', letters[code]}, 2});
	else
		buf_printf(out, "\\u%04x", code);
}

/* DEL and the C1 controls are escaped too, as NDJSON is often read on a terminal. */
static __attribute__((noinline)) void write_escaped(struct buf *out, struct span text)
{
	buf_add_byte(out, '"');
	while (text.len) {
		buf_add(out, span_take_while(&text, needs_no_escape));
		if (!text.len)
			break;
		const struct glyph glyph = text_next(&text);

		if (glyph.code < 0x80 || text_is_control(glyph.code))
			write_escape(out, glyph.code);
		else
			buf_add(out, glyph.utf8);
	}
	buf_add_byte(out, '"');
}

/*
 * The functions below keep the end of the output in `to`, and not in the buffer, where every byte
 * written would make the compiler read it again. Each returns the new end.
 */
static __attribute__((noinline)) char *grow(struct buf *out, const char *to, size_t more)
{
	buf_end_at(out, to);
	return buf_room(out, more);
}

/* Room for a key, a value of so many bytes, and what stands around them. */
ALWAYS_INLINE char *make_room(struct buf *out, char *to, size_t more)
{
	more += NUMBER_ROOM;
	return LIKELY(more + BUF_SLACK <= (size_t)(out->ptr + out->capacity - to))
	               ? to
	               : grow(out, to, more);
}

/* Leaves room for `more` bytes after the string. */
ALWAYS_INLINE char *put_string(struct buf *out, char *to, struct span text, size_t more)
{
	if (UNLIKELY(!plain_copy(to + 1, text, '"', '\\'))) {
		buf_end_at(out, to);
		write_escaped(out, text);
		return buf_room(out, more + NUMBER_ROOM);
	}
	to[0] = to[text.len + 1] = '"';
	return to + text.len + 2;
}

static char *put_members(struct buf *out, char *to, struct fields members, enum value_type type);

ALWAYS_INLINE char *put_value(struct buf *out, char *to, const struct field *field)
{
	const struct value value = field->value;

	if (value.type == VALUE_TEXT)
		return put_string(out, to, (struct span){value.ptr, value.len}, 0);
	if (value.type == VALUE_DIGITS)
		return plain_copy_unchecked(to, (struct span){value.ptr, value.len});
	if (value.type == VALUE_INT)
		return number_print_int(to, value.integer);
	if (value.type == VALUE_UINT)
		return number_print_uint(to, value.natural);
	if (value_is_container(value))
		return put_members(out, to, field_members(field), value.type);
	return value_print(to, value);
}

ALWAYS_INLINE char *put_each(struct buf *out, char *to, struct fields members, bool in_array)
{
	const struct field *field;

	while ((field = fields_next(&members))) {
		to = make_room(out, to, field->key.len + field->value.len);
		if (LIKELY(field->value.has_plain_key && !in_array)) {
			*to = '"';
			to = mempcpy(plain_copy_unchecked(to + 1, field->key), "\":", 2);
		} else if (!in_array) {
			to = put_string(out, to, field->key, field->value.len);
			*to++ = ':';
		}
		to = put_value(out, to, field);
		*to++ = ',';
	}
	return to;
}

static char *put_members(struct buf *out, char *to, struct fields members, enum value_type type)
{
	*to++ = type == VALUE_OBJECT ? '{' : '[';
	to = put_each(out, to, members, type == VALUE_ARRAY) + (members.size == 0);
	to[-1] = type == VALUE_OBJECT ? '}' : ']';
	return make_room(out, to, 0);
}

void json_write_members(struct buf *out, struct fields members, bool in_array)
{
	buf_end_at(out, put_each(out, buf_room(out, 0), members, in_array));
}

char *json_put_string(struct buf *out, char *to, struct span text)
{
	return put_string(out, to, text, 0);
}

void json_write_string(struct buf *out, struct span text)
{
	buf_end_at(out, put_string(out, buf_room(out, text.len), text, 0));
}

void json_write_value(struct buf *out, const struct field *field)
{
	if (field)
		buf_end_at(out,
		           put_value(out, buf_room(out, field->value.len + NUMBER_ROOM), field));
	else
		buf_add_string(out, "null");
}

void json_write_object(struct buf *out, struct fields members)
{
	buf_end_at(out, put_members(out, buf_room(out, 0), members, VALUE_OBJECT));
}

struct span json_cell_text(const struct field *field, struct buf *scratch)
{
	const struct value value = field_value(field);

	if (value.type == VALUE_NULL || value.type == VALUE_TEXT || value.type == VALUE_DIGITS)
		return value_span(value);
	scratch->len = 0;
	json_write_value(scratch, field);
	return buf_span(scratch);
}
