/*
 * Which bytes of trace text are digits, blanks and so on, a bit per byte. These read past the end
 * of a span, so the text must lie in a block or a buffer, which have BUF_SLACK bytes to spare.
 */
#ifndef DIAGPIPE_FTRACE_CLASSES_H
#define DIAGPIPE_FTRACE_CLASSES_H

#include "base/buf.h"
#include "base/simd.h"

enum {
	CLASS_WINDOW = 64
};

_Static_assert((int)CLASS_WINDOW <= (int)BUF_SLACK, "a window must fit the slack after a text");

typedef uint8_t class_unsigned __attribute__((vector_size(SIMD_WIDTH)));

/* Shifts the range to the bottom of the signed bytes, where one comparison finds it. */
static inline simd_bytes class_range(simd_bytes bytes, char first, char last)
{
	return (simd_bytes)((class_unsigned)bytes + (uint8_t)(0x80 - first)) <
	       (int8_t)(INT8_MIN + last - first + 1);
}

static inline simd_bytes class_digit(simd_bytes bytes)
{
	return class_range(bytes, '0', '9');
}

static inline simd_bytes class_word(simd_bytes bytes)
{
	return class_digit(bytes) | class_range(bytes | 0x20, 'a', 'z') | (bytes == '_');
}

static inline simd_bytes class_blank(simd_bytes bytes)
{
	return (bytes == ' ') | (bytes == '\t');
}

static inline simd_bytes class_colon(simd_bytes bytes)
{
	return bytes == ':';
}

static inline simd_bytes class_equals(simd_bytes bytes)
{
	return bytes == '=';
}

ALWAYS_INLINE uint64_t class_bits(const char *at, simd_bytes (*class)(simd_bytes))
{
	return simd_bits(class(simd_load(at))) | simd_bits(class(simd_load(at + 16))) << 16 |
	       (uint64_t)simd_bits(class(simd_load(at + 32))) << 32 |
	       (uint64_t)simd_bits(class(simd_load(at + 48))) << 48;
}

/* The bits of a window that stand for the first `count` bytes. */
static inline uint64_t class_first(size_t count)
{
	return count < CLASS_WINDOW ? (1ULL << count) - 1 : UINT64_MAX;
}

/* How many bytes at the front of the text are of the class. */
ALWAYS_INLINE size_t class_run(struct span text, simd_bytes (*class)(simd_bytes))
{
	for (size_t at = 0;; at += SIMD_WIDTH) {
		const uint32_t others = simd_bits(class(simd_load(text.ptr + at))) ^ UINT16_MAX;

		if (LIKELY(others))
			return MIN(at + first_bit(others), text.len);
		if (at + SIMD_WIDTH >= text.len)
			return text.len;
	}
}

/* The value of 1 to 8 digits. */
static inline uint32_t class_digits_value(const char *digits, size_t count)
{
	uint64_t word = (load_u64(digits) & 0x0f0f0f0f0f0f0f0f) << (8 - count) * 8;

	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
	return (uint32_t)(word * 10000 + (word >> 32));
}

#endif
