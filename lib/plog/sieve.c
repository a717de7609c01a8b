#include "plog/sieve.h"

#include <assert.h>

#include "plog/forms.h"
#include "plog/words.h"

enum {
	WORD = 8,
	STEP = 2 * SIMD_WIDTH,
	HASH_BITS = 16,
	CHAIN_SHIFT = 4,
};

/* Eight bytes of an anchor. */
struct gram {
	uint64_t folded;
	uint16_t form, offset;
	uint16_t next; /* index plus one */
};

struct sieve {
	uint8_t seen[1 << HASH_BITS];
	uint16_t chains[1 << (HASH_BITS - CHAIN_SHIFT)];
	const struct form *shorts[SIEVE_SHORT_ANCHORS];
	struct gram grams[];
};

static inline uint64_t fold(const char *at)
{
	return load_u64(at) | FOLD_BYTES;
}

static inline size_t hash(uint64_t folded)
{
	return folded * UINT64_C(0x9e3779b97f4a7c15) >> (64 - HASH_BITS);
}

struct sieve *sieve_new(void)
{
	struct sieve *sieve =
		mem_zeroed(1, sizeof *sieve + form_count * WORD * sizeof(struct gram));
	size_t shorts = 0;
	uint16_t count = 0;

	for (size_t form = 0; form < form_count; form++) {
		if (forms[form].anchor.len < SIEVE_LONG_ANCHOR) {
			assert(shorts < SIEVE_SHORT_ANCHORS);
			sieve->shorts[shorts++] = &forms[form];
			continue;
		}
		for (size_t offset = 0; offset < WORD; offset++) {
			const uint64_t folded = fold(forms[form].anchor.ptr + offset);
			uint16_t *chain = &sieve->chains[hash(folded) >> CHAIN_SHIFT];

			sieve->seen[hash(folded)] = 1;
			sieve->grams[count] =
				(struct gram){folded, (uint16_t)form, (uint16_t)offset, *chain};
			*chain = ++count;
		}
	}
	assert(shorts == SIEVE_SHORT_ANCHORS);
	return sieve;
}

/* Hits are found at most a step out of order. */
static void add_hit(struct hits *hits, struct hit hit)
{
	size_t place = hits->count;

	ARRAY_PUSH(*hits, hit);
	for (; place && hits->items[place - 1].at > hit.at; place--)
		hits->items[place] = hits->items[place - 1];
	hits->items[place] = hit;
}

/* `at` is taken to be byte `offset` of the form's anchor. */
static void try_form(const struct form *form, struct span text, size_t at, size_t offset,
                     struct hits *hits)
{
	if (at >= offset && at - offset + form->anchor.len <= text.len &&
	    words_at(text.ptr + at - offset, form->anchor))
		add_hit(hits, (struct hit){text.ptr + at - offset, form});
}

static inline simd_bytes are_digits(const char *at)
{
	typedef uint8_t unsigned_bytes __attribute__((vector_size(SIMD_WIDTH)));

	/* Moves the digits to the bottom of the signed range, where one comparison finds them. */
	return (simd_bytes)((unsigned_bytes)simd_load(at) + (128 - '0')) < INT8_MIN + 10;
}

/* E, anything but the bracket of `GE(4100,`, and digits where both sorts of code have them. */
static inline simd_bytes codes_at(const char *at)
{
	return (simd_load(at) == 'E') & (simd_load(at + 1) > '/') & are_digits(at + 3) &
	       are_digits(at + 5);
}

static inline simd_bytes ends_at(const char *at, struct span anchor)
{
	return (simd_load(at) == (int8_t)anchor.ptr[anchor.len - 2]) &
	       (simd_load(at + 1) == (int8_t)anchor.ptr[anchor.len - 1]);
}

static void try_marks(const struct sieve *sieve, struct span text, size_t at, struct hits *hits)
{
	for (uint32_t bits = simd_bits(codes_at(text.ptr + at)); bits; bits &= bits - 1)
		add_hit(hits, (struct hit){text.ptr + at + first_bit(bits), NULL});
	for (size_t i = 0; i < SIEVE_SHORT_ANCHORS; i++) {
		const struct form *form = sieve->shorts[i];

		for (uint32_t bits = simd_bits(ends_at(text.ptr + at, form->anchor)); bits;
		     bits &= bits - 1)
			try_form(form, text, at + first_bit(bits), form->anchor.len - 2, hits);
	}
}

static void try_word(const struct sieve *sieve, struct span text, size_t at, struct hits *hits)
{
	const uint64_t folded = fold(text.ptr + at);

	for (size_t next = sieve->chains[hash(folded) >> CHAIN_SHIFT]; next;) {
		const struct gram *gram = &sieve->grams[next - 1];

		if (gram->folded == folded)
			try_form(&forms[gram->form], text, at, gram->offset, hits);
		next = gram->next;
	}
}

/* The first step from `at` on that may hold something, and in `words` which of its words may. */
static size_t next_step(const struct sieve *sieve, struct span text, size_t at, unsigned *words,
                        bool *marks)
{
	const struct span first = sieve->shorts[0]->anchor, second = sieve->shorts[1]->anchor;

	for (; at < text.len; at += STEP) {
		const char *low = text.ptr + at, *high = low + SIMD_WIDTH;
		const unsigned a = sieve->seen[hash(fold(low))];
		const unsigned b = sieve->seen[hash(fold(low + WORD))];
		const unsigned c = sieve->seen[hash(fold(high))];
		const unsigned d = sieve->seen[hash(fold(high + WORD))];
		const uint32_t marked =
			simd_bits(codes_at(low) | ends_at(low, first) | ends_at(low, second) |
		                  codes_at(high) | ends_at(high, first) | ends_at(high, second));

		if (UNLIKELY(a | b | c | d | marked)) {
			*words = a | b << 1 | c << 2 | d << 3;
			*marks = marked;
			break;
		}
	}
	return at;
}

void sieve_run(const struct sieve *sieve, struct span text, struct hits *hits)
{
	unsigned words = 0;
	bool marks = false;

	hits->count = 0;
	for (size_t at = 0; (at = next_step(sieve, text, at, &words, &marks)) < text.len;
	     at += STEP) {
		for (; words; words &= words - 1)
			try_word(sieve, text, at + first_bit(words) * WORD, hits);
		for (size_t half = 0; marks && half < STEP; half += SIMD_WIDTH)
			try_marks(sieve, text, at + half, hits);
	}
}
