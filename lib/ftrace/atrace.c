/* What `adb shell atrace` writes: chatter, a line `TRACE:`, then text, or with -z a zlib stream. */
#include <stdlib.h>

#include "ftrace/reader.h"
#include "io/decompress.h"

/* An old adb turns every LF into CR LF, or on Windows CR CR LF, also in compressed data. */
struct line_end_layer {
	struct source source;
	size_t added; /* CRs before each LF */
};

static enum flow undo_line_ends(struct source *source, struct buf *out, size_t wanted,
                                int64_t deadline_ms)
{
	const size_t added = CONTAINER_OF(source, struct line_end_layer, source)->added;
	struct span held, line, rest;

	(void)wanted;
	while (!span_cut(held = source_held(source->inner), '\n', &line, &rest)) {
		/* Only CRs at the very end can still turn out to be part of a line end. */
		const enum flow flow =
			held.len > SOURCE_CHUNK
				? FLOW_DATA
				: source_fill(source->inner, SOURCE_CHUNK, deadline_ms);

		if (flow == FLOW_DATA && held.len <= SOURCE_CHUNK)
			continue;
		held = source_held(source->inner);
		if (flow == FLOW_PAUSED || held.len == 0)
			return flow;
		held.len -= flow == FLOW_DATA ? added : 0;
		buf_add(out, held);
		source_skip(source->inner, held.len);
		return FLOW_DATA;
	}
	source_skip(source->inner, line.len + 1);
	for (size_t i = 0; i < added; i++)
		span_chop(&line, "\r");
	buf_add(out, line);
	buf_add_byte(out, '\n');
	return FLOW_DATA;
}

static void destroy_layer(struct source *source)
{
	free(CONTAINER_OF(source, struct line_end_layer, source));
}

static struct source *wrap_line_ends(struct source *inner, size_t added)
{
	static const struct source_type type = {undo_line_ends, destroy_layer};
	struct line_end_layer *layer = NEW(struct line_end_layer, 1);

	source_init(&layer->source, &type, inner, inner->name);
	layer->added = added;
	return &layer->source;
}

static bool knows(struct span line)
{
	return span_is(span_trim(line), "TRACE:");
}

/* Deflate with a 32 KiB window, and a header that is a multiple of 31. */
static bool is_zlib(struct span head)
{
	return head.len >= 2 && head.ptr[0] == 0x78 && !(head.ptr[1] & 0x20) &&
	       (0x7800 + (uint8_t)head.ptr[1]) % 31 == 0;
}

static bool read_atrace(struct reading *reading)
{
	struct span rest = source_held(reading->source), line = {0};

	while (!knows(line) && span_next(&rest, '\n', &line))
		reading->lines_before++;
	const size_t added = span_count(span_after(line, span_trim_right(line).len), '\r');

	source_skip(reading->source, source_held(reading->source).len - rest.len);
	if (is_zlib(source_peek(reading->source, 2))) {
		if (added)
			reading->source = wrap_line_ends(reading->source, added);
		reading->source = decompress_wrap(reading->source, decompress_find(SPAN("zlib")));
	}
	return trace_text.read(reading);
}

const struct trace_format trace_atrace = {"atrace", knows, read_atrace};
