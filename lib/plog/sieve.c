#include "plog/sieve.h"

#include <assert.h>

#include "plog/forms.h"
#include "plog/words.h"

enum {
	WORD = 8,
	STEP = 4 * SIMD_WIDTH,
	PAGE = 64 * STEP,
	CODE_REACH = 5,
	HASH_BITS = 16,
};

/* Eight bytes of an anchor. */
struct gram {
	uint64_t folded;
	uint16_t form, offset;
	uint16_t next; /* index plus one */
};

struct sieve {
	uint8_t seen[1 << HASH_BITS]; /* whether there is a chain, in half the cache */
	uint16_t chains[1 << HASH_BITS];
	const struct form *short_form;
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
	uint16_t count = 0;

	for (size_t form = 0; form < form_count; form++) {
		if (forms[form].anchor.len < SIEVE_LONG_ANCHOR) {
			assert(!sieve->short_form);
			sieve->short_form = &forms[form];
			continue;
		}
		for (size_t offset = 0; offset < WORD; offset++) {
			const uint64_t folded = fold(forms[form].anchor.ptr + offset);
			uint16_t *chain = &sieve->chains[hash(folded)];

			sieve->seen[hash(folded)] = 1;
			sieve->grams[count] =
				(struct gram){folded, (uint16_t)form, (uint16_t)offset, *chain};
			*chain = ++count;
		}
	}
	assert(sieve->short_form);
	return sieve;
}

/* Hits are found at most a page out of order. */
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

/* E, anything but the bracket of `GE(4100,`, and no letter where every code has a digit. */
static inline simd_bytes codes_at(const char *at)
{
	return (simd_load(at) == 'E') & (simd_load(at + 1) > '/') & (simd_load(at + 4) <= '9');
}

/* A letter before a code may be the end of a colour or of a quoted \n. */
static bool may_precede_code(char c)
{
	return c == 'm' || c == 'n' || (!is_word(c) && c != '=');
}

static void try_codes(struct span text, size_t at, struct hits *hits)
{
	for (uint32_t bits = simd_bits(codes_at(text.ptr + at)); bits; bits &= bits - 1) {
		const char *code = text.ptr + at + first_bit(bits);

		if (is_digit(code[4]) && is_digit(code[5]) &&
		    (code == text.ptr || may_precede_code(code[-1])))
			add_hit(hits, (struct hit){code, NULL});
	}
}

static void try_word(const struct sieve *sieve, struct span text, size_t at, struct hits *hits)
{
	const uint64_t folded = fold(text.ptr + at);

	for (size_t next = sieve->chains[hash(folded)]; next;) {
		const struct gram *gram = &sieve->grams[next - 1];

		if (gram->folded == folded)
			try_form(&forms[gram->form], text, at, gram->offset, hits);
		next = gram->next;
	}
}

static inline unsigned is_seen(const struct sieve *sieve, const char *word)
{
	return sieve->seen[hash(fold(word))];
}

static inline unsigned may_hold(const struct sieve *sieve, const char *step)
{
	simd_bytes codes = {0};
	unsigned words = 0;

#pragma GCC unroll 4
	for (size_t at = 0; at < STEP; at += SIMD_WIDTH) {
		codes |= codes_at(step + at);
		words |= is_seen(sieve, step + at) | is_seen(sieve, step + at + WORD);
	}
	return words | simd_bits(codes);
}

static void try_step(const struct sieve *sieve, struct span text, size_t step, struct hits *hits)
{
	unsigned words = 0;

#pragma GCC unroll 8
	for (size_t word = 0; word < STEP / WORD; word++)
		words |= is_seen(sieve, text.ptr + step + word * WORD) << word;
	for (; words; words &= words - 1)
		try_word(sieve, text, step + first_bit(words) * WORD, hits);
	for (size_t at = step; at < step + STEP; at += SIMD_WIDTH)
		try_codes(text, at, hits);
}

static void try_short(const struct form *form, struct span text, struct span page,
                      struct hits *hits)
{
	const size_t last = form->anchor.len - 1;

	for (const char *at; (at = span_find_byte(page, form->anchor.ptr[last]));) {
		try_form(form, text, (size_t)(at - text.ptr), last, hits);
		page = span_between(at + 1, span_end(page));
	}
}

void sieve_run(const struct sieve *sieve, struct span text, struct hits *hits)
{
	/* A code's test reads a little past its step, and none starts in the last few bytes. */
	const struct span sifted = span_first(text, text.len - MIN(text.len, CODE_REACH));

	hits->count = 0;
	for (size_t start = 0; start < text.len; start += PAGE) {
		const struct span page = span_first(span_after(sifted, start), PAGE);
		uint64_t steps = 0;

		/* Marking the steps first leaves this loop with no branch to mispredict. */
		for (size_t step = 0; step * STEP < page.len; step++)
			steps |= (uint64_t)(may_hold(sieve, page.ptr + step * STEP) != 0) << step;
		for (; steps; steps &= steps - 1)
			try_step(sieve, text, start + first_bit(steps) * (size_t)STEP, hits);
		try_short(sieve->short_form, text, span_first(span_after(text, start), PAGE), hits);
	}
}
