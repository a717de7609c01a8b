/*
 * A systrace page: the trace text is one of its data blocks, or in old pages a JavaScript string.
 * The viewer's script mentions the same tags, so only whole lines count. Every other line becomes
 * an empty one, which keeps the line numbers in messages true.
 */
#include <stdlib.h>

#include "ftrace/reader.h"
#include "io/blocks.h"

enum part {
	PART_PAGE,
	PART_NEW_BLOCK, /* its first line will tell what it holds */
	PART_OTHER_BLOCK,
	PART_TRACE,
	PART_STRING,
};

struct page_layer {
	struct source source;
	enum part part;
	bool in_long_line; /* of the viewer, whose start has been dropped */
	bool found;
};

static bool opens_block(struct span line)
{
	return span_starts(line, "<script class=\"trace-data\"") && span_ends(line, ">") &&
	       span_count(line, '>') == 1;
}

static bool opens_string(struct span line)
{
	return span_is(line, "var linuxPerfData = \"\\");
}

static enum part part_after_page_line(struct span trimmed)
{
	if (opens_block(trimmed))
		return PART_NEW_BLOCK;
	return opens_string(trimmed) ? PART_STRING : PART_PAGE;
}

/* Returns what the line has of the trace. */
static struct span unwrap_line(struct page_layer *layer, struct span line)
{
	const struct span trimmed = span_trim(line);
	enum part part = layer->part;

	if (part == PART_PAGE) {
		layer->part = part_after_page_line(trimmed);
		return SPAN("");
	}
	if (part == PART_NEW_BLOCK && trimmed.len && !span_is(trimmed, "#"))
		part = !span_starts(trimmed, "{") && trace_text.knows(line) ? PART_TRACE
		                                                            : PART_OTHER_BLOCK;
	layer->part = part;
	line = span_trim_right(line);
	if (span_chop(&line, "</script>") || (part == PART_STRING && span_chop(&line, "\\n\";")))
		layer->part = PART_PAGE;
	else if (part == PART_STRING)
		span_chop(&line, "\\n\\");
	layer->found |= part >= PART_TRACE;
	return part >= PART_TRACE ? line : SPAN("");
}

static void unwrap_lines(struct page_layer *layer, struct buf *out, bool ended)
{
	const struct span held = source_held(layer->source.inner);
	struct span rest = held, line;

	while ((ended || span_find_byte(rest, '\n')) && span_next(&rest, '\n', &line)) {
		if (!layer->in_long_line || layer->part != PART_PAGE)
			buf_add(out, unwrap_line(layer, line));
		buf_add_byte(out, '\n');
		layer->in_long_line = false;
	}
	/* The end of a long line is kept, as it may close a block. */
	if (rest.len > 2 * SOURCE_CHUNK && layer->part < PART_TRACE) {
		layer->part = layer->part == PART_NEW_BLOCK ? PART_OTHER_BLOCK : layer->part;
		layer->in_long_line = true;
		rest = span_after(rest, rest.len - strlen("</script>\r\r"));
	}
	source_skip(layer->source.inner, held.len - rest.len);
}

static enum flow read_page(struct source *source, struct buf *out, size_t wanted,
                           int64_t deadline_ms)
{
	struct page_layer *layer = CONTAINER_OF(source, struct page_layer, source);
	const size_t before = out->len;

	(void)wanted;
	for (enum flow flow = FLOW_DATA;;) {
		unwrap_lines(layer, out, flow == FLOW_END);
		const size_t held = source_held(source->inner).len;

		if (out->len > before)
			return FLOW_DATA;
		if (held > BLOCK_LONGEST_LINE)
			return source_fail(source, "a line is longer than the limit of %d MiB",
			                   BLOCK_LONGEST_LINE >> 20);
		if (flow == FLOW_END && !layer->found)
			return source_fail(
				source, "this page holds no ftrace text; is it a systrace page?");
		if (flow != FLOW_DATA)
			return flow;
		flow = source_fill(source->inner, MAX(held, SOURCE_CHUNK), deadline_ms);
	}
}

static void destroy_page(struct source *source)
{
	free(CONTAINER_OF(source, struct page_layer, source));
}

static bool knows(struct span line)
{
	line = span_trim(line);
	return span_equal_nocase(span_first(line, strlen("<!doctype html")),
	                         SPAN("<!doctype html")) ||
	       span_starts(line, "<html") || part_after_page_line(line) != PART_PAGE;
}

static bool read_systrace(struct reading *reading)
{
	static const struct source_type type = {read_page, destroy_page};
	struct page_layer *layer = NEW(struct page_layer, 1);

	source_init(&layer->source, &type, reading->source, reading->source->name);
	reading->source = &layer->source;
	return trace_text.read(reading);
}

const struct trace_format trace_systrace = {"systrace", knows, read_systrace};
