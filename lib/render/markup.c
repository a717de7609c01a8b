#include "render/markup.h"

#include "base/simd.h"
#include "base/text.h"
#include "render/cell.h"

/* U+FFFE and U+FFFF are valid UTF-8, but not allowed in XML. */
static bool take_noncharacter(struct span *text)
{
	return span_take(text, "\xef\xbf\xbe") || span_take(text, "\xef\xbf\xbf");
}

static bool is_plain(simd_bytes bytes)
{
	return !simd_bits((bytes == '<') | (bytes == '>') | (bytes == '&') | (bytes == '"') |
	                  (bytes == (int8_t)'\xef'));
}

void markup_add(struct buf *out, struct span text)
{
	static const char *const entities[UINT8_MAX + 1] = {
		['<'] = "&lt;",
		['>'] = "&gt;",
		['&'] = "&amp;",
		['"'] = "&quot;",
	};
	char *to = buf_room(out, text.len * strlen("&quot;"));

	while (text.len >= SIMD_WIDTH && is_plain(simd_load(text.ptr))) {
		simd_store(to, simd_load(text.ptr));
		to += SIMD_WIDTH;
		text = span_after(text, SIMD_WIDTH);
	}
	while (text.len) {
		const char c = *text.ptr;

		if (UNLIKELY(c == '\xef') && take_noncharacter(&text)) {
			to = stpcpy(to, TEXT_REPLACEMENT);
			continue;
		}
		if (UNLIKELY(entities[(uint8_t)c]))
			to = stpcpy(to, entities[(uint8_t)c]);
		else
			*to++ = c;
		text = (struct span){text.ptr + 1, text.len - 1};
	}
	buf_end_at(out, to);
}

void markup_add_string(struct buf *out, const char *string)
{
	struct buf text = {0};

	cell_add_text(&text, span_of(string));
	markup_add(out, buf_span(&text));
	buf_free(&text);
}
