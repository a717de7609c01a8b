/* Finding and taking the small pieces that log messages are made of. */
#ifndef DIAGPIPE_PLOG_WORDS_H
#define DIAGPIPE_PLOG_WORDS_H

#include "base/simd.h"
#include "plog/local_time.h"

/* Setting this bit makes a letter lower case. What it does to other bytes harms no search. */
#define FOLD_BYTES UINT64_C(0x2020202020202020)

/* Whether the phrase stands at this place, in any case. Its length must be readable there. */
static inline bool words_at(const char *at, struct span phrase)
{
	if (phrase.len < 8) {
		for (size_t i = 0; i < phrase.len; i++)
			if ((at[i] ^ phrase.ptr[i]) & ~0x20)
				return false;
		return true;
	}
	const size_t last = phrase.len - 8;

	for (size_t i = 0; i < last; i += 8)
		if ((load_u64(at + i) ^ load_u64(phrase.ptr + i)) & ~FOLD_BYTES)
			return false;
	return !((load_u64(at + last) ^ load_u64(phrase.ptr + last)) & ~FOLD_BYTES);
}

/*
 * The first place of a phrase, in any case, or NULL. SIMD_WIDTH bytes past the text must be
 * readable, as they are in a block or a buf.
 */
static inline const char *words_find(struct span text, struct span phrase)
{
	const size_t middle = phrase.len / 2, last = phrase.len - 1;
	const int8_t a = (int8_t)(phrase.ptr[0] | 0x20), b = (int8_t)(phrase.ptr[middle] | 0x20);
	const int8_t c = (int8_t)(phrase.ptr[last] | 0x20);

	for (size_t at = 0; at + last < text.len; at += SIMD_WIDTH) {
		const char *p = text.ptr + at;
		uint32_t bits = simd_bits(((simd_load(p) | 0x20) == a) &
		                          ((simd_load(p + middle) | 0x20) == b) &
		                          ((simd_load(p + last) | 0x20) == c));

		for (; bits && at + first_bit(bits) + last < text.len; bits &= bits - 1)
			if (words_at(p + first_bit(bits), phrase))
				return p + first_bit(bits);
	}
	return NULL;
}

/* Moves the text past the first place of a phrase, if it has one. */
static inline bool words_pass(struct span *text, struct span phrase)
{
	const char *at = words_find(*text, phrase);

	if (at)
		*text = span_between(at + phrase.len, span_end(*text));
	return at;
}

/* The text before the first place of a phrase, or all of it. */
static inline struct span words_before(struct span text, struct span phrase)
{
	const char *at = words_find(text, phrase);

	return at ? span_between(text.ptr, at) : text;
}

/* Passes blanks, also the non-breaking ones of text that was copied from a web page. */
static inline struct span words_trim_left(struct span text)
{
	do
		text = span_trim_left(text);
	while (span_take(&text, "\xc2\xa0"));
	return text;
}

/* Takes a run of digits. UNKNOWN if there is none, or one too long to be an id. */
static inline int64_t words_take_number(struct span *text)
{
	uint64_t value = 0;
	size_t count = 0;

	for (; count < text->len && is_digit(text->ptr[count]); count++)
		value = value * 10 + (uint64_t)(text->ptr[count] - '0');
	*text = span_after(*text, count);
	return count && count <= 18 ? (int64_t)value : UNKNOWN;
}

/* The same, but UNKNOWN unless one of these characters follows: the line may have been cut. */
static inline int64_t words_take_number_before(struct span *text, const char *enders)
{
	const int64_t value = words_take_number(text);

	for (; text->len && *enders; enders++)
		if (text->ptr[0] == *enders)
			return value;
	return UNKNOWN;
}

#endif
