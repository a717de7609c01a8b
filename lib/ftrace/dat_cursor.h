/*
 * Reads numbers and strings from a trace.dat, in its byte order, from the file itself or from a
 * compressed section of it. Reading past the end sets `damage`, and from then on gives zeros and
 * empty spans, so a caller checks once, after a run of reads.
 */
#ifndef DIAGPIPE_FTRACE_DAT_CURSOR_H
#define DIAGPIPE_FTRACE_DAT_CURSOR_H

#include "base/simd.h"
#include "io/decompress.h"

enum {
	DAT_LARGEST_SECTION = 256 * 1024 * 1024
};

enum dat_damage {
	DAT_SOUND,
	DAT_CORRUPT,
	DAT_CUT,
};

struct dat_bytes {
	struct file_range range;
	bool is_big_endian;
	const struct codec *codec; /* NULL if nothing is compressed */
};

struct dat_place {
	uint64_t offset; /* 0 if there is no such thing */
	bool is_compressed;
};

struct dat_cursor {
	const struct dat_bytes *bytes;
	uint64_t at, end;
	bool is_in_file; /* else all is in `held` */
	struct span held;
	uint64_t held_at;
	struct buf room;
	enum dat_damage damage;
};

/* An unsigned number of 1, 2, 4 or 8 bytes. */
static inline uint64_t dat_number(const char *at, size_t size, bool is_big_endian)
{
	uint16_t half;

	switch (size) {
	case 4:
		return is_big_endian ? __builtin_bswap32(load_u32(at)) : load_u32(at);
	case 8:
		return is_big_endian ? __builtin_bswap64(load_u64(at)) : load_u64(at);
	case 2:
		memcpy(&half, at, sizeof half);
		return is_big_endian ? __builtin_bswap16(half) : half;
	default:
		return (uint8_t)*at;
	}
}

static inline uint64_t dat_size(const struct dat_bytes *bytes)
{
	return bytes->range.end - bytes->range.start;
}

struct dat_cursor dat_cursor_at(const struct dat_bytes *bytes, struct dat_place place);
/* Over bytes that outlive the cursor. */
struct dat_cursor dat_cursor_over(const struct dat_bytes *bytes, struct span memory);
/* Adds its damage to *damage, and frees it. */
void dat_cursor_close(struct dat_cursor *cursor, enum dat_damage *damage);

/* The spans last until the cursor is next used. */
struct span dat_take(struct dat_cursor *cursor, uint64_t count);
/* A string that ends in a NUL, which is taken too. */
struct span dat_take_string(struct dat_cursor *cursor);
uint64_t dat_take_number(struct dat_cursor *cursor, size_t size);
void dat_skip(struct dat_cursor *cursor, uint64_t count);
/* Unpacks a block that its two sizes precede, and adds it to `out`. */
void dat_take_packed(struct dat_cursor *cursor, struct unpacker *unpacker, struct buf *out);

#endif
