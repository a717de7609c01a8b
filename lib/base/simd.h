/*
 * Sixteen bytes at a time, in the compiler's vector extension, which becomes SSE2 on x86-64 and
 * NEON on aarch64. Comparing vectors gives 0xff in each lane that matches; simd_bits turns that
 * into one bit per lane, the first byte lowest.
 */
#ifndef DIAGPIPE_BASE_SIMD_H
#define DIAGPIPE_BASE_SIMD_H

#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "diagpipe reads several bytes at once and needs a little-endian CPU"
#endif

enum {
	SIMD_WIDTH = 16
};

/* Signed, so that `bytes < ' '` finds control characters and non-ASCII in one comparison. */
typedef int8_t simd_bytes __attribute__((vector_size(SIMD_WIDTH)));

static inline simd_bytes simd_load(const char *from)
{
	simd_bytes bytes;

	memcpy(&bytes, from, sizeof bytes);
	return bytes;
}

static inline void simd_store(char *to, simd_bytes bytes)
{
	memcpy(to, &bytes, sizeof bytes);
}

static inline uint32_t simd_bits(simd_bytes matches)
{
#if defined(__SSE2__)
	return (uint32_t)_mm_movemask_epi8((__m128i)matches);
#elif defined(__aarch64__)
	const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
	const uint8x16_t set = vandq_u8((uint8x16_t)matches, weights);

	return vaddv_u8(vget_low_u8(set)) | (uint32_t)vaddv_u8(vget_high_u8(set)) << 8;
#else
	uint32_t bits = 0;

	for (int lane = 0; lane < SIMD_WIDTH; lane++)
		bits |= (uint32_t)(matches[lane] & 1) << lane;
	return bits;
#endif
}

/* The sum of the lanes, each read as 0 to 255. */
static inline unsigned simd_sum(simd_bytes counts)
{
	unsigned sum = 0;

	for (int lane = 0; lane < SIMD_WIDTH; lane++)
		sum += (uint8_t)counts[lane];
	return sum;
}

/* The index of the lowest set bit, which must exist. */
static inline unsigned first_bit(uint64_t bits)
{
	return (unsigned)__builtin_ctzll(bits);
}

static inline uint64_t load_u64(const char *from)
{
	uint64_t word;

	memcpy(&word, from, sizeof word);
	return word;
}

static inline uint32_t load_u32(const char *from)
{
	uint32_t word;

	memcpy(&word, from, sizeof word);
	return word;
}

#endif
