/*
 * The error bits of a core. Chips up to the A3 print them as a hexadecimal mask, and the 950 as a
 * list of decimal bit numbers; each family numbers them in its own way.
 */
#ifndef DIAGPIPE_PLOG_BITS_H
#define DIAGPIPE_PLOG_BITS_H

#include "base/buf.h"
#include "base/simd.h"

enum {
	BITS_LIMIT = 384
};

enum bits_family {
	BITS_UNKNOWN,
	BITS_NONE_SET,
	BITS_MASK,
	BITS_LIST,
};

/* The numbers below BITS_LIMIT, as a set. */
struct bit_set {
	uint64_t words[BITS_LIMIT / 64];
};

struct error_bits {
	enum bits_family family;
	struct bit_set set;
};

static inline void bit_set_add(struct bit_set *set, uint64_t bit)
{
	if (bit < BITS_LIMIT)
		set->words[bit / 64] |= UINT64_C(1) << bit % 64;
}

static inline void bit_set_join(struct bit_set *set, const struct bit_set *other)
{
	for (size_t i = 0; i < COUNT_OF(set->words); i++)
		set->words[i] |= other->words[i];
}

/* The lowest member from `bit` on, or BITS_LIMIT. */
static inline unsigned bit_set_next(const struct bit_set *set, unsigned bit)
{
	for (; bit < BITS_LIMIT; bit = (bit | 63) + 1)
		if (set->words[bit / 64] >> bit % 64)
			return bit + first_bit(set->words[bit / 64] >> bit % 64);
	return BITS_LIMIT;
}

/*
 * Adds the bits of `0x800000`, `0, 0x8000, 0` or `64, 78`. A core line's code shows only the first
 * word of a mask, so its `0` says that no bit is set only if the code is `whole`.
 */
void bits_add_code(struct error_bits *bits, struct span code, bool whole);
void bits_join(struct error_bits *bits, const struct error_bits *other);
/* The hardware's name, or NULL. */
const char *bits_name(enum bits_family family, unsigned bit);

struct bit_meaning {
	struct span words; /* a sentence, which lasts for the run; empty if the bit has no name */
	bool hardware;     /* the name speaks of ECC, parity or CRC, which no program can cause */
};

/* One thread at a time. */
struct bit_meaning bits_meaning(enum bits_family family, unsigned bit);

#endif
