#include "io/source.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/message.h"
#include "io/decompress.h"
#include "io/utf16.h"

enum {
	MAGIC_BYTES = 6,
	MAX_COMPRESSION_LAYERS = 4,
};

struct memory_source {
	struct source source;
	struct span rest;
};

void source_init(struct source *source, const struct source_type *type, struct source *inner,
                 const char *name)
{
	*source = (struct source){
		.type = type,
		.inner = inner,
		.name = mem_printf("%s", name),
		.active_ms = clock_ms(),
	};
}

void source_close(struct source *source)
{
	while (source) {
		struct source *inner = source->inner;

		buf_free(&source->ahead);
		free(source->name);
		free(source->failure);
		source->type->destroy(source);
		source = inner;
	}
}

struct source *source_decode(struct source *source)
{
	for (int layers = 0; layers < MAX_COMPRESSION_LAYERS; layers++) {
		const struct codec *codec = decompress_recognise(source_peek(source, MAGIC_BYTES));

		if (!codec)
			break;
		source = decompress_wrap(source, codec);
	}
	if (utf16_recognise(source_peek(source, MAGIC_BYTES)))
		return utf16_wrap(source);
	if (span_starts(source_held(source), "\xef\xbb\xbf"))
		source_skip(source, 3);
	return source;
}

enum flow source_fail(struct source *source, const char *format, ...)
{
	struct buf reason = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&reason, format, args);
	va_end(args);
	free(source->failure);
	source->failure = buf_string(&reason);
	return source->state = FLOW_FAILED;
}

bool source_failed(struct source *source)
{
	for (struct source *layer = source; layer; layer = layer->inner) {
		if (layer->failure && source->state == FLOW_FAILED) {
			message_error(IN_FILE(source->name), "%s", layer->failure);
			free(layer->failure);
			layer->failure = NULL;
		}
	}
	return source->state == FLOW_FAILED;
}

static enum flow pull(struct source *source, struct buf *out, size_t wanted, int64_t deadline_ms)
{
	if (source->state != FLOW_DATA)
		return source->state;
	const enum flow flow = source->type->read(source, out, wanted, deadline_ms);

	if (flow == FLOW_DATA)
		source->active_ms = clock_ms();
	else if (flow != FLOW_PAUSED)
		source->state = flow;
	return flow;
}

struct span source_held(const struct source *source)
{
	return span_after(buf_span(&source->ahead), source->taken);
}

enum flow source_fill(struct source *source, size_t wanted, int64_t deadline_ms)
{
	buf_drop(&source->ahead, source->taken);
	source->taken = 0;
	return pull(source, &source->ahead, wanted, deadline_ms);
}

int64_t source_active_ms(const struct source *source)
{
	while (source->inner)
		source = source->inner;
	return source->active_ms;
}

struct span source_peek(struct source *source, size_t wanted)
{
	enum flow flow = FLOW_DATA;

	while (flow == FLOW_DATA && source_held(source).len < wanted) {
		const struct span held = source_held(source);

		flow = source_fill(source, MAX(wanted - held.len, SOURCE_CHUNK / 16),
		                   span_find_byte(held, '\n')
		                           ? source_active_ms(source) + SOURCE_PAUSE_MS
		                           : NO_DEADLINE);
	}
	if (source_held(source).len == 0)
		source_failed(source);
	return source_held(source);
}

void source_skip(struct source *source, size_t count)
{
	source->taken += count;
}

enum flow source_read(struct source *source, struct buf *out, size_t wanted, int64_t deadline_ms)
{
	const struct span held = span_first(source_held(source), wanted);

	if (held.len == 0)
		return pull(source, out, wanted, deadline_ms);
	buf_add(out, held);
	source_skip(source, held.len);
	return FLOW_DATA;
}

bool source_read_all(struct source *source, struct buf *out)
{
	while (source_read(source, out, MAX(out->len / 4, SOURCE_CHUNK), NO_DEADLINE) == FLOW_DATA)
		continue;
	return !source_failed(source);
}

void source_unread(struct source *source, struct span bytes)
{
	const size_t held = source_held(source).len;

	if (bytes.len > source->taken) {
		buf_room(&source->ahead, bytes.len);
		memmove(source->ahead.ptr + bytes.len, source->ahead.ptr + source->taken, held);
		source->taken = bytes.len;
		source->ahead.len = bytes.len + held;
	}
	source->taken -= bytes.len;
	if (bytes.len)
		memcpy(source->ahead.ptr + source->taken, bytes.ptr, bytes.len);
}

static enum flow read_memory(struct source *source, struct buf *out, size_t wanted,
                             int64_t deadline_ms)
{
	struct memory_source *memory = CONTAINER_OF(source, struct memory_source, source);

	(void)deadline_ms;
	if (memory->rest.len == 0)
		return FLOW_END;
	buf_add(out, span_first(memory->rest, wanted));
	memory->rest = span_after(memory->rest, wanted);
	return FLOW_DATA;
}

static void destroy_memory(struct source *source)
{
	free(CONTAINER_OF(source, struct memory_source, source));
}

struct source *source_of_memory(struct span bytes, const char *name)
{
	static const struct source_type type = {read_memory, destroy_memory};
	struct memory_source *memory = NEW(struct memory_source, 1);

	source_init(&memory->source, &type, NULL, name);
	memory->rest = bytes;
	return &memory->source;
}
