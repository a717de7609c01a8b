#include "base/text.h"

enum {
	ESCAPE = 0x1b
};

/* A cut sequence counts as one bad run, as the Unicode standard recommends. */
struct glyph text_next(struct span *text)
{
	const uint8_t *bytes = (const uint8_t *)text->ptr;
	const uint8_t lead = bytes[0];
	size_t wanted = 0, length = 1;
	uint32_t code = lead;

	if (lead < 0x80) {
		wanted = 1;
	} else if (lead >= 0xc2 && lead <= 0xf4) {
		/* The second byte's range rules out overlong forms, surrogates and U+110000 up. */
		unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
		unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;

		wanted = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
		code = lead & (0x7fU >> wanted);
		for (; length < MIN(wanted, text->len); length++, low = 0x80, high = 0xbf) {
			if (bytes[length] < low || bytes[length] > high)
				break;
			code = code << 6 | (bytes[length] & 0x3fU);
		}
	}
	const struct span taken = span_first(*text, length);

	*text = span_after(*text, length);
	if (length != wanted)
		return (struct glyph){0xfffd, SPAN(TEXT_REPLACEMENT)};
	return (struct glyph){code, taken};
}

static bool is_printable_ascii(char c)
{
	return c >= ' ' && c <= '~';
}

void text_add_valid(struct buf *out, struct span text)
{
	while (text.len) {
		buf_add(out, span_take_while(&text, is_printable_ascii));
		if (text.len)
			buf_add(out, text_next(&text).utf8);
	}
}

/* Line separators, and what turns the direction of all that follows it on a line. */
static bool moves_text(uint32_t code)
{
	return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void text_add_visible(struct buf *out, struct span text)
{
	while (text.len) {
		buf_add(out, span_take_while(&text, is_printable_ascii));
		if (!text.len)
			break;
		const struct glyph glyph = text_next(&text);

		if (moves_text(glyph.code))
			buf_printf(out, "\\u%04x", glyph.code);
		else if (!text_is_control(glyph.code))
			buf_add(out, glyph.utf8);
		else if (glyph.code == '\n')
			buf_add_string(out, "\\n");
		else if (glyph.code == '\t')
			buf_add_string(out, "\\t");
		else if (glyph.code == '\r')
			buf_add_string(out, "\\r");
		else
			buf_printf(out, "\\x%02x", glyph.code);
	}
}

static bool is_sequence_parameter(char c)
{
	return c >= ' ' && c <= '?';
}

/* The length of the ESC [ ... letter, or the ESC ( B of `tput sgr0`, that opens the text; or 0. */
static size_t sequence_length(struct span text)
{
	struct span rest = span_after(text, 1);

	if (span_take(&rest, "(B"))
		return text.len - rest.len;
	if (!span_take(&rest, "["))
		return 0;
	span_take_while(&rest, is_sequence_parameter);
	return rest.len && rest.ptr[0] >= '@' && rest.ptr[0] <= '~' ? text.len - rest.len + 1 : 0;
}

size_t text_clean(char *text, size_t length)
{
	struct span rest = {text, length}, line;
	char *to = text;

	if (!span_find_byte(rest, '\r') && !span_find_byte(rest, ESCAPE))
		return length;
	while (span_next(&rest, '\n', &line)) {
		const bool ended = span_end(line) < text + length;
		const char *start = to, *escape;

		while ((escape = span_find_byte(line, ESCAPE))) {
			const size_t before = (size_t)(escape - line.ptr);
			const size_t sequence = sequence_length(span_after(line, before));
			const size_t kept = sequence ? before : before + 1;

			memmove(to, line.ptr, kept);
			to += kept;
			line = span_after(line, kept + sequence);
		}
		memmove(to, line.ptr, line.len);
		to += line.len;
		while (to > start && to[-1] == '\r')
			to--;
		if (ended)
			*to++ = '\n';
	}
	return (size_t)(to - text);
}
