/* gzip, zstd, xz and zlib streams as source layers, and whole zlib and zstd blocks. */
#ifndef DIAGPIPE_IO_DECOMPRESS_H
#define DIAGPIPE_IO_DECOMPRESS_H

#include "io/source.h"

struct codec;

/* The codec whose magic number opens the bytes, or NULL. A bare zlib stream has none. */
const struct codec *decompress_recognise(struct span head);
/* "gzip", "zstd", "xz" or "zlib"; otherwise NULL. */
const struct codec *decompress_find(struct span name);
/* The result owns `inner`. Streams that follow each other read as one. */
struct source *decompress_wrap(struct source *inner, const struct codec *codec);

/* Unpacks blocks one after another, and keeps its working memory between them. */
struct unpacker;

struct unpacker *unpacker_new(const struct codec *codec);
/* Adds exactly `size` bytes to `out`, or returns false. */
bool unpacker_run(struct unpacker *unpacker, struct span packed, struct buf *out, size_t size);
void unpacker_free(struct unpacker *unpacker);

#endif
