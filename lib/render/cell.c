#include "render/cell.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <wchar.h>

#include "base/text.h"
#include "record/plain.h"

enum {
	UNICODE_SIZE = 0x110000
};

void cell_add_text(struct buf *out, struct span text)
{
	if (plain_copy(buf_room(out, text.len), text, '\0', '\0'))
		out->len += text.len;
	else
		text_add_visible(out, text);
}

static void add_members(struct buf *out, const struct field *container)
{
	const bool is_object = container->value.type == VALUE_OBJECT;
	struct fields members = field_members(container);
	const struct field *member;

	while ((member = fields_next(&members))) {
		if (is_object) {
			cell_add_text(out, member->key);
			buf_add_byte(out, '=');
		}
		if (value_is_container(member->value)) {
			const char *brackets = member->value.type == VALUE_OBJECT ? "{}" : "[]";

			buf_add_byte(out, brackets[0]);
			add_members(out, member);
			buf_add_byte(out, brackets[1]);
		} else {
			cell_add(out, member);
		}
		if (members.size && !is_object)
			buf_add_byte(out, ',');
		if (members.size)
			buf_add_byte(out, ' ');
	}
}

void cell_add(struct buf *out, const struct field *field)
{
	const struct value value = field_value(field);

	if (value.type == VALUE_TEXT || value.type == VALUE_DIGITS)
		cell_add_text(out, value_span(value));
	else if (value.type == VALUE_NULL)
		buf_add_byte(out, '-');
	else if (value_is_container(value))
		add_members(out, field);
	else
		buf_end_at(out, value_print(buf_room(out, NUMBER_ROOM), value));
}

struct span cell_text(const struct field *field, struct buf *scratch)
{
	scratch->len = 0;
	cell_add(scratch, field);
	return buf_span(scratch);
}

static void add_name_part(struct buf *out, size_t start, const struct field *field)
{
	struct fields members = field_members(field);
	const struct field *member;

	while ((member = fields_next(&members)))
		add_name_part(out, start, member);
	if (field_value(field).type == VALUE_NULL || value_is_container(field->value))
		return;
	if (out->len > start)
		buf_add_byte(out, ' ');
	if (value_is_number(field->value) && field->key.len) {
		cell_add_text(out, field->key);
		buf_add_byte(out, ' ');
	}
	cell_add(out, field);
}

void cell_add_name(struct buf *out, struct fields record, const char *keys)
{
	struct span rest = span_of(keys ? keys : ""), key;
	const size_t start = out->len;

	while (span_next(&rest, ',', &key))
		add_name_part(out, start, fields_find_path(record, key));
}

static locale_t unicode;

static void load_unicode(void)
{
	unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static uint8_t ask_width(uint32_t code)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load_unicode);
	const locale_t before = uselocale(unicode);
	const int width = wcwidth((wchar_t)code);

	uselocale(before);
	return width < 0 ? 1 : (uint8_t)width;
}

static size_t take_width(struct span *text)
{
	/* Each width plus one, once it has been asked for. Only the pages touched take memory. */
	static _Atomic uint8_t known[UNICODE_SIZE];

	if ((uint8_t)*text->ptr < 0x80) {
		*text = span_after(*text, 1);
		return 1;
	}
	const uint32_t code = text_next(text).code;
	uint8_t entry = atomic_load_explicit(&known[code], memory_order_relaxed);

	if (entry == 0) {
		entry = ask_width(code) + 1;
		atomic_store_explicit(&known[code], entry, memory_order_relaxed);
	}
	return entry - 1U;
}

static bool is_ascii(struct span text)
{
	uint64_t bits = 0;
	size_t at = 0;

	for (; at + sizeof bits <= text.len; at += sizeof bits)
		bits |= load_u64(text.ptr + at);
	for (; at < text.len; at++)
		bits |= (uint8_t)text.ptr[at];
	return !(bits & 0x8080808080808080);
}

size_t cell_width(struct span text)
{
	size_t width = 0;

	if (is_ascii(text))
		return text.len;
	while (text.len)
		width += take_width(&text);
	return width;
}

struct span cell_head(struct span text, size_t width)
{
	struct span rest = text;
	size_t length = 0;

	if (is_ascii(span_first(text, width + 1)))
		return span_first(text, width);
	for (size_t used = 0; rest.len && (used += take_width(&rest)) <= width;)
		length = text.len - rest.len;
	return span_first(text, length);
}

void cell_add_cut(struct buf *out, struct span text, size_t width)
{
	const size_t whole = cell_width(text);

	if (whole <= MAX(width, 1)) {
		buf_add(out, text);
		return;
	}
	const size_t kept = MAX(width, 1) - 1;
	const struct span head = cell_head(text, kept - kept / 3);
	const size_t tail_room = kept - cell_width(head);
	struct span tail = span_after(text, cell_head(text, whole - tail_room).len);

	/* The place of the cut may be inside a wide character. */
	if (cell_width(tail) > tail_room)
		tail = span_after(tail, cell_head(tail, 2).len);
	buf_add(out, head);
	buf_add_string(out, CELL_ELLIPSIS);
	buf_add(out, tail);
}

static size_t best_break(struct span text, size_t fitting)
{
	const char *blank = span_find_last(span_first(text, fitting + 1), ' ');

	if (blank && blank > text.ptr)
		return (size_t)(blank - text.ptr);
	for (size_t length = fitting; length > 1; length--)
		if (strchr("_./,;:", text.ptr[length - 1]))
			return length;
	return fitting;
}

struct span cell_take_line(struct span *text, size_t width)
{
	struct span line = cell_head(*text, width);

	if (line.len == 0)
		line = cell_head(*text, 2);
	if (line.len < text->len)
		line.len = best_break(*text, line.len);
	*text = span_trim_left(span_after(*text, line.len));
	return line;
}
