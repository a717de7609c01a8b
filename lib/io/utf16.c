#include "io/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

struct layer {
	struct source source;
	iconv_t converter;
};

bool utf16_recognise(struct span head)
{
	return span_starts(head, "\xff\xfe") || span_starts(head, "\xfe\xff");
}

static bool can_convert(const struct layer *layer)
{
	return (intptr_t)layer->converter != -1;
}

static enum flow read_layer(struct source *source, struct buf *out, size_t wanted,
                            int64_t deadline_ms)
{
	const struct layer *layer = CONTAINER_OF(source, struct layer, source);
	enum flow flow = FLOW_DATA;

	if (!can_convert(layer))
		return source_fail(source, "this system's iconv has no UTF-16; save as UTF-8");
	while (flow == FLOW_DATA) {
		const struct span held = source_held(source->inner);
		size_t left = held.len, room = wanted + BUF_SLACK;
		char *from = (char *)held.ptr, *start = buf_room(out, room), *to = start;
		const bool bad = left &&
		                 iconv(layer->converter, &from, &left, &to, &room) == (size_t)-1 &&
		                 errno == EILSEQ;

		source_skip(source->inner, held.len - left);
		buf_end_at(out, to);
		if (to > start)
			return FLOW_DATA;
		if (bad)
			return source_fail(source, "corrupt UTF-16 text; save it again as UTF-8");
		flow = source_fill(source->inner, SOURCE_CHUNK, deadline_ms);
	}
	if (flow == FLOW_END && source_held(source->inner).len)
		return source_fail(source, "the UTF-16 text is cut short; get the whole file");
	return flow;
}

static void destroy_layer(struct source *source)
{
	struct layer *layer = CONTAINER_OF(source, struct layer, source);

	if (can_convert(layer))
		iconv_close(layer->converter);
	free(layer);
}

struct source *utf16_wrap(struct source *inner)
{
	static const struct source_type type = {read_layer, destroy_layer};
	struct layer *layer = NEW(struct layer, 1);

	source_init(&layer->source, &type, inner, inner->name);
	layer->converter = iconv_open("UTF-8", "UTF-16");
	return &layer->source;
}
