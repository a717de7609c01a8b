/*
 * The fast path of every writer: most text is printable ASCII that needs no escape, and is
 * checked while it is copied.
 */
#ifndef DIAGPIPE_RECORD_PLAIN_H
#define DIAGPIPE_RECORD_PLAIN_H

#include "base/mem.h"
#include "base/simd.h"
#include "base/span.h"

typedef uint64_t plain_words __attribute__((vector_size(SIMD_WIDTH)));

ALWAYS_INLINE simd_bytes plain_misfits(simd_bytes bytes, char special, char other_special)
{
	return (bytes < ' ') | (bytes == 0x7f) | (bytes == (int8_t)special) |
	       (bytes == (int8_t)other_special);
}

/*
 * Copies the text, and tells whether it is all printable ASCII other than the two specials.
 * Its two ends are read as words that may overlap, so nothing outside it is touched.
 */
ALWAYS_INLINE bool plain_copy(char *to, struct span text, char special, char other_special)
{
	const char *from = text.ptr;
	const size_t len = text.len;
	simd_bytes misfits = {0};
	uint64_t head, tail;

	if (len >= SIMD_WIDTH) {
		for (size_t at = 0; at < len - SIMD_WIDTH; at += SIMD_WIDTH) {
			simd_store(to + at, simd_load(from + at));
			misfits |= plain_misfits(simd_load(from + at), special, other_special);
		}
		const simd_bytes last = simd_load(from + len - SIMD_WIDTH);

		simd_store(to + len - SIMD_WIDTH, last);
		return !simd_bits(misfits | plain_misfits(last, special, other_special));
	}
	if (len >= 8) {
		head = load_u64(from);
		tail = load_u64(from + len - 8);
		memcpy(to, &head, 8);
		memcpy(to + len - 8, &tail, 8);
	} else if (len >= 4) {
		const uint32_t first = load_u32(from), last = load_u32(from + len - 4);

		memcpy(to, &first, 4);
		memcpy(to + len - 4, &last, 4);
		head = tail = (uint64_t)first << 32 | last;
	} else if (len) {
		const uint8_t a = (uint8_t)from[0], b = (uint8_t)from[len / 2];
		const uint8_t c = (uint8_t)from[len - 1];

		to[0] = (char)a;
		to[len / 2] = (char)b;
		to[len - 1] = (char)c;
		head = tail = 0x2020202020000000 | (uint64_t)a << 16 | (uint64_t)b << 8 | c;
	} else {
		return true;
	}
	return !simd_bits(
		plain_misfits((simd_bytes)(plain_words){head, tail}, special, other_special));
}

/* The same copy for text that is known to be plain. Returns its end. */
ALWAYS_INLINE char *plain_copy_unchecked(char *to, struct span text)
{
	plain_copy(to, text, 0, 0);
	return to + text.len;
}

#endif
