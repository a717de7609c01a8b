#include "base/span.h"

#include "base/mem.h"
#include "base/simd.h"

enum {
	/* How many near misses span_find takes before memmem, which is never quadratic. */
	NEAR_MISS_ALLOWANCE = 64,
	NEAR_MISS_SPACING = 16,
};

/* Where the needle's first, middle and last bytes fit, of the sixteen places from `at` on. */
ALWAYS_INLINE simd_bytes may_start(const char *at, struct span needle)
{
	const size_t middle = needle.len / 2, last = needle.len - 1;

	return (simd_load(at) == (int8_t)needle.ptr[0]) &
	       (simd_load(at + middle) == (int8_t)needle.ptr[middle]) &
	       (simd_load(at + last) == (int8_t)needle.ptr[last]);
}

const char *span_find(struct span s, struct span needle)
{
	if (needle.len == 0)
		return s.ptr;
	if (needle.len > s.len)
		return NULL;

	const size_t width = SIMD_WIDTH, places = s.len - needle.len + 1;
	size_t at = 0, misses = 0;

	while (at + width <= places && misses <= NEAR_MISS_ALLOWANCE + at / NEAR_MISS_SPACING) {
		const char *p = s.ptr + at;
		uint64_t bits;

		if (at + 4 * width <= places) {
			const simd_bytes a = may_start(p, needle), b = may_start(p + width, needle);
			const simd_bytes c = may_start(p + 2 * width, needle);
			const simd_bytes d = may_start(p + 3 * width, needle);

			at += 4 * width;
			if (LIKELY(!simd_bits(a | b | c | d)))
				continue;
			bits = simd_bits(a) | simd_bits(b) << width |
			       (uint64_t)(simd_bits(c) | simd_bits(d) << width) << 2 * width;
		} else {
			at += width;
			bits = simd_bits(may_start(p, needle));
		}
		for (; bits; bits &= bits - 1, misses++)
			if (memcmp(p + first_bit(bits), needle.ptr, needle.len) == 0)
				return p + first_bit(bits);
	}
	return memmem(s.ptr + at, s.len - at, needle.ptr, needle.len);
}

static bool is_not_space(char c)
{
	return !is_space(c);
}

bool span_next_word(struct span *rest, struct span *word)
{
	*rest = span_trim_left(*rest);
	*word = span_take_while(rest, is_not_space);
	return word->len > 0;
}

bool span_equal_nocase(struct span a, struct span b)
{
	if (a.len != b.len)
		return false;
	for (size_t i = 0; i < a.len; i++)
		if (a.ptr[i] != b.ptr[i] && !(is_letter(a.ptr[i]) && (a.ptr[i] ^ b.ptr[i]) == 0x20))
			return false;
	return true;
}

int span_compare(struct span a, struct span b)
{
	const int order = a.len && b.len ? memcmp(a.ptr, b.ptr, MIN(a.len, b.len)) : 0;

	return order ? order : (a.len > b.len) - (a.len < b.len);
}

size_t span_count(struct span s, char byte)
{
	const size_t width = SIMD_WIDTH, step = 4 * width;
	size_t count = 0, at = 0;

	/* Four sums, so that no addition waits for the one before it. */
	while (s.len - at >= step) {
		const size_t rounds = MIN((s.len - at) / step, INT8_MAX);
		simd_bytes a = {0}, b = {0}, c = {0}, d = {0};

		for (size_t round = 0; round < rounds; round++, at += step) {
			a -= simd_load(s.ptr + at) == (int8_t)byte;
			b -= simd_load(s.ptr + at + width) == (int8_t)byte;
			c -= simd_load(s.ptr + at + 2 * width) == (int8_t)byte;
			d -= simd_load(s.ptr + at + 3 * width) == (int8_t)byte;
		}
		count += simd_sum(a) + simd_sum(b) + simd_sum(c) + simd_sum(d);
	}
	for (; s.len - at >= width; at += width)
		count += simd_sum(-(simd_load(s.ptr + at) == (int8_t)byte));
	for (; at < s.len; at++)
		count += s.ptr[at] == byte;
	return count;
}
