#include "io/decompress.h"

#include <lzma.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
	GZIP_OR_ZLIB_WINDOW = MAX_WBITS + 32,
	LARGEST_STEP = 1 << 30, /* zlib counts in 32 bits */
};

enum step {
	STEP_MORE,
	STEP_STREAM_END,
	STEP_CORRUPT,
};

struct unpacker {
	const struct codec *codec;
	union {
		z_stream zlib;
		ZSTD_DStream *zstd;
		lzma_stream xz;
	};
};

struct codec {
	const char *name;
	struct span magic;
	/* Gets ready for a stream: the first, in a cleared struct, or a later one. */
	bool (*start)(struct unpacker *unpacker);
	/* Consumes from `in`, and adds at most `room` bytes to `out`. */
	enum step (*step)(struct unpacker *unpacker, struct span *in, struct buf *out, size_t room);
	void (*end)(struct unpacker *unpacker);
};

struct layer {
	struct source source;
	struct unpacker *unpacker;
	bool between_streams;
};

static bool zlib_start(struct unpacker *unpacker)
{
	z_stream *z = &unpacker->zlib;

	return (z->state ? inflateReset(z) : inflateInit2(z, GZIP_OR_ZLIB_WINDOW)) == Z_OK;
}

static enum step zlib_step(struct unpacker *unpacker, struct span *in, struct buf *out, size_t room)
{
	z_stream *z = &unpacker->zlib;
	const uInt offered = (uInt)MIN(in->len, LARGEST_STEP);

	z->next_in = (const Bytef *)in->ptr;
	z->avail_in = offered;
	z->avail_out = (uInt)MIN(room, LARGEST_STEP);
	z->next_out = (Bytef *)buf_room(out, z->avail_out);
	const int result = inflate(z, Z_SYNC_FLUSH);

	*in = span_after(*in, offered - z->avail_in);
	buf_end_at(out, (const char *)z->next_out);
	if (result == Z_MEM_ERROR)
		mem_exhausted();
	if (result == Z_STREAM_END)
		return STEP_STREAM_END;
	return result == Z_OK || result == Z_BUF_ERROR ? STEP_MORE : STEP_CORRUPT;
}

static void zlib_end(struct unpacker *unpacker)
{
	inflateEnd(&unpacker->zlib);
}

static bool zstd_start(struct unpacker *unpacker)
{
	if (!unpacker->zstd)
		unpacker->zstd = ZSTD_createDStream();
	return unpacker->zstd && !ZSTD_isError(ZSTD_initDStream(unpacker->zstd));
}

static enum step zstd_step(struct unpacker *unpacker, struct span *in, struct buf *out, size_t room)
{
	ZSTD_inBuffer from = {in->ptr, in->len, 0};
	ZSTD_outBuffer to = {buf_room(out, room), room, 0};
	const size_t result = ZSTD_decompressStream(unpacker->zstd, &to, &from);

	*in = span_after(*in, from.pos);
	out->len += to.pos;
	if (ZSTD_isError(result))
		return STEP_CORRUPT;
	return result == 0 ? STEP_STREAM_END : STEP_MORE;
}

static void zstd_end(struct unpacker *unpacker)
{
	ZSTD_freeDStream(unpacker->zstd);
}

static bool xz_start(struct unpacker *unpacker)
{
	return lzma_stream_decoder(&unpacker->xz, UINT64_MAX, 0) == LZMA_OK;
}

static enum step xz_step(struct unpacker *unpacker, struct span *in, struct buf *out, size_t room)
{
	lzma_stream *xz = &unpacker->xz;

	xz->next_in = (const uint8_t *)in->ptr;
	xz->avail_in = in->len;
	xz->next_out = (uint8_t *)buf_room(out, room);
	xz->avail_out = room;
	const lzma_ret result = lzma_code(xz, LZMA_RUN);

	*in = span_after(*in, in->len - xz->avail_in);
	out->len += room - xz->avail_out;
	if (result == LZMA_MEM_ERROR)
		mem_exhausted();
	if (result == LZMA_STREAM_END)
		return STEP_STREAM_END;
	return result == LZMA_OK || result == LZMA_BUF_ERROR ? STEP_MORE : STEP_CORRUPT;
}

static void xz_end(struct unpacker *unpacker)
{
	lzma_end(&unpacker->xz);
}

static const struct codec codecs[] = {
	{"gzip", SPAN_INIT("\x1f\x8b"), zlib_start, zlib_step, zlib_end},
	{"zstd", SPAN_INIT("\x28\xb5\x2f\xfd"), zstd_start, zstd_step, zstd_end},
	/* pzstd opens its files with a skippable frame. */
	{"zstd", SPAN_INIT("\x50\x2a\x4d\x18"), zstd_start, zstd_step, zstd_end},
	{"xz", SPAN_INIT("\3757zXZ\0"), xz_start, xz_step, xz_end},
	{"zlib", {0}, zlib_start, zlib_step, zlib_end},
};

const struct codec *decompress_recognise(struct span head)
{
	for (const struct codec *codec = codecs; codec < codecs + COUNT_OF(codecs); codec++)
		if (codec->magic.len &&
		    span_equal(span_first(head, codec->magic.len), codec->magic))
			return codec;
	return NULL;
}

const struct codec *decompress_find(struct span name)
{
	for (const struct codec *codec = codecs; codec < codecs + COUNT_OF(codecs); codec++)
		if (span_is(name, codec->name))
			return codec;
	return NULL;
}

static void start_stream(struct unpacker *unpacker)
{
	if (!unpacker->codec->start(unpacker))
		mem_exhausted();
}

struct unpacker *unpacker_new(const struct codec *codec)
{
	struct unpacker *unpacker = NEW(struct unpacker, 1);

	unpacker->codec = codec;
	start_stream(unpacker);
	return unpacker;
}

bool unpacker_run(struct unpacker *unpacker, struct span packed, struct buf *out, size_t size)
{
	const size_t before = out->len;

	start_stream(unpacker);
	if (unpacker->codec->step(unpacker, &packed, out, size + 1) == STEP_STREAM_END &&
	    out->len == before + size)
		return true;
	out->len = before;
	return false;
}

void unpacker_free(struct unpacker *unpacker)
{
	if (unpacker)
		unpacker->codec->end(unpacker);
	free(unpacker);
}

/* Tapes, xz and adb leave zeros or a line end after a stream. */
static bool is_padding(char c)
{
	return c == '\0' || is_space(c);
}

/* Without a magic number no second stream can be told from junk, and atrace leaves junk. */
static bool is_anything(char c)
{
	(void)c;
	return true;
}

static enum flow read_layer(struct source *source, struct buf *out, size_t wanted,
                            int64_t deadline_ms)
{
	struct layer *layer = CONTAINER_OF(source, struct layer, source);
	const struct codec *codec = layer->unpacker->codec;
	const size_t before = out->len;

	for (;;) {
		const struct span held = source_held(source->inner);
		struct span in = held;
		enum step step = STEP_MORE;

		if (layer->between_streams) {
			span_take_while(&in, codec->magic.len ? is_padding : is_anything);
			layer->between_streams = in.len == 0;
			if (in.len)
				start_stream(layer->unpacker);
		}
		if (!layer->between_streams)
			step = codec->step(layer->unpacker, &in, out, wanted);
		source_skip(source->inner, held.len - in.len);
		layer->between_streams |= step == STEP_STREAM_END;
		if (step == STEP_CORRUPT)
			source_fail(source, "corrupt %s data; get the file again", codec->name);
		if (out->len > before)
			return FLOW_DATA;
		if (step == STEP_CORRUPT)
			return FLOW_FAILED;
		if (in.len && in.len < held.len)
			continue;
		const enum flow flow = source_fill(source->inner, SOURCE_CHUNK, deadline_ms);

		if (flow == FLOW_END && !layer->between_streams)
			return source_fail(source, "the %s data is cut short; get the whole file",
			                   codec->name);
		if (flow != FLOW_DATA)
			return flow;
	}
}

static void destroy_layer(struct source *source)
{
	struct layer *layer = CONTAINER_OF(source, struct layer, source);

	unpacker_free(layer->unpacker);
	free(layer);
}

struct source *decompress_wrap(struct source *inner, const struct codec *codec)
{
	static const struct source_type type = {read_layer, destroy_layer};
	struct layer *layer = NEW(struct layer, 1);

	source_init(&layer->source, &type, inner, inner->name);
	layer->unpacker = unpacker_new(codec);
	return &layer->source;
}
