#include "record/json_write.h"

#include "base/text.h"
#include "record/plain.h"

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

ALWAYS_INLINE void write_string(struct buf *out, struct span text)
{
	char *to = buf_room(out, text.len);

	if (UNLIKELY(!plain_copy(to + 1, text, '"', '\\'))) {
		write_escaped(out, text);
		return;
	}
	to[0] = to[text.len + 1] = '"';
	out->len += text.len + 2;
}

void json_write_string(struct buf *out, struct span text)
{
	write_string(out, text);
}

static void write_members(struct buf *out, struct fields members, enum value_type type);

ALWAYS_INLINE void write_value(struct buf *out, const struct field *field)
{
	const struct value value = field->value;

	if (value.type == VALUE_TEXT)
		write_string(out, (struct span){value.ptr, value.len});
	else if (value.type == VALUE_DIGITS)
		buf_add(out, (struct span){value.ptr, value.len});
	else if (value_is_container(value))
		write_members(out, field_members(field), value.type);
	else
		buf_end_at(out, value_print(buf_room(out, NUMBER_ROOM), value));
}

static void write_members(struct buf *out, struct fields members, enum value_type type)
{
	const struct field *field;

	buf_add_byte(out, type == VALUE_OBJECT ? '{' : '[');
	while ((field = fields_next(&members))) {
		if (type == VALUE_OBJECT) {
			write_string(out, field->key);
			buf_add_byte(out, ':');
		}
		write_value(out, field);
		if (members.size)
			buf_add_byte(out, ',');
	}
	buf_add_byte(out, type == VALUE_OBJECT ? '}' : ']');
}

void json_write_value(struct buf *out, const struct field *field)
{
	if (field)
		write_value(out, field);
	else
		buf_add_string(out, "null");
}

void json_write_object(struct buf *out, struct fields members)
{
	write_members(out, members, VALUE_OBJECT);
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
