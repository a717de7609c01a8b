#include "plog/bits.h"

#include <stdio.h>

#include "base/number.h"

enum {
	LONGEST_MEANING = 160,
	/* The third word of a mask: its bits 0 to 16 are errors 128 on, and 32 up are 145 on. */
	THIRD_LOW_BITS = 17,
	THIRD_HIGH_SHIFT = 32,
};

/* The first row whose piece is in the name counts. */
struct wording {
	const char *piece, *words;
};

static const struct wording units[] = {
	{"cube_", "The matrix unit"},
	{"vec_", "The vector unit"},
	{"mte_", "A copy"},
	{"fixp_", "The matrix unit's output stage"},
	{"ifu_", "Instruction fetch"},
	{"ccu_", "The scalar unit"},
	{"su_", "The scalar unit"},
	{"biu_", "The bus interface"},
	{"l1_", "A copy through L1"},
	{"", "The core"},
};

static const struct wording hardware[] = {
	{"ecc", "met a memory (ECC) error in the chip"},
	{"mberr", "met a memory (ECC) error in the chip"},
	{"parity", "met a parity error in the chip"},
	{"pty", "met a parity error in the chip"},
	{"crc", "failed a checksum in the chip"},
	{"", NULL},
};

#define BAD_ADDRESS "touched an invalid global-memory address: a bad index, pointer or size"
#define MISALIGNED "used a misaligned address"
#define BAD_PARAMETER "was given an invalid parameter"
#define UNDEFINED "met an undefined instruction"
#define CONFLICT "used a buffer that another instruction was using: a missing synchronisation"
#define READ_PAST "read past the end of a buffer"
#define WROTE_PAST "wrote past the end of a buffer"
#define WENT_OUTSIDE "went outside its buffer"
#define BAD_WINDOW "was given an invalid size, position or padding for its feature map"

static const struct wording troubles[] = {
	{"biu_rdwr_resp", BAD_ADDRESS},
	{"biu_resp", BAD_ADDRESS},
	{"gm_addr", BAD_ADDRESS},
	{"ccu_illegal_instr", "met an illegal instruction, typically a misaligned address in the "
                              "unified buffer"},
	{"ccu_addr_err", "failed an address check: a bad index or pointer"},
	{"ccu_bus_err", "got a bus error through the data cache: a bad global-memory address"},
	{"ifu_bus_err", "could not read the kernel's code: it was freed or overwritten"},
	{"hit_trap", "ran a trap instruction, as a failed assertion does"},
	{"warn_as_exception", "raised a warning that is set to count as an exception"},
	/* In spite of its name. */
	{"vec_err_ub_addr_overflow", "used a misaligned address in the unified buffer"},
	{"vec_instr_addr_misalign", "used a misaligned address in the unified buffer"},
	{"ub_wrap_around", "went outside the unified buffer"},
	{"ub_addr_wrap", "went outside the unified buffer"},
	{"ub_overflow", "went outside the unified buffer"},
	{"dc_stack", "overflowed a SIMT thread's stack"},
	{"dvg_stack_ovfl", "overflowed the SIMT divergence stack"},
	{"dvg_stack_undfl", "underflowed the SIMT divergence stack"},
	{"unexp_join", "joined SIMT threads that had not diverged"},
	{"call_depth", "nested its calls too deep"},
	{"hwlp_stack", "nested its loops too deep"},
	{"loop", "was given an invalid loop"},
	{"hwlp", "was given an invalid loop"},
	{"pc_overflow", "ran past the end of its code"},
	{"div0", "divided by zero"},
	{"div_by_zero", "divided by zero"},
	{"neg_sqrt", "took the square root of a negative number"},
	{"neg_ln", "took the logarithm of a negative number"},
	{"inf_nan", "was given Inf or NaN"},
	{"nan_inf", "was given Inf or NaN"},
	{"invld_input", "was given Inf or NaN"},
	{"_mask", "was given a mask of all zeros"},
	{"misal", MISALIGNED},
	{"cflt", CONFLICT},
	{"data_excp", CONFLICT},
	{"same_blk", "wrote twice to one block in one instruction"},
	{"timeout", "timed out"},
	{"no_resp", "timed out"},
	{"cidx", "was given a channel index out of range"},
	{"set_", "set or awaited a synchronisation flag too often"},
	{"waitset", "set or awaited a synchronisation flag too often"},
	{"burst", "was given a length or count that is zero or too large"},
	{"stride", "was given an invalid stride"},
	{"read", READ_PAST},
	{"_rd_", READ_PAST},
	{"raddr", READ_PAST},
	{"write", WROTE_PAST},
	{"_wr_", WROTE_PAST},
	{"wrap_around", WENT_OUTSIDE},
	{"overflow", WENT_OUTSIDE},
	{"undef", UNDEFINED},
	{"illegal_instr", UNDEFINED},
	{"aipp", "was given invalid image preprocessing settings"},
	{"xgamma", "was given invalid image preprocessing settings"},
	{"comp", "could not compress or unpack its data"},
	{"unzip", "could not compress or unpack its data"},
	{"hebc", "could not compress or unpack its data"},
	{"fmap", BAD_WINDOW},
	{"pos", BAD_WINDOW},
	{"_size", "was given an invalid size"},
	{"pad", "was given invalid padding"},
	{"num_", "ran more or fewer instructions than its code declares"},
	{"unsort", "was asked to merge data that is not sorted"},
	{"out_range", "was given a value out of range"},
	{"atomic", "ran an atomic operation where none is allowed"},
	{"mpu", "touched memory that it may not"},
	{"lsu", "failed to load or store: its stack may have overflowed"},
	{"seq_err", "met instructions in an order that is not allowed"},
	{"unsplit", "was given a request that it cannot split"},
	{"bus_err", "got a bus error"},
	{"csw", "failed while it switched tasks"},
	{"next_task", "failed while it switched tasks"},
	{"cfg", BAD_PARAMETER},
	{"ill", BAD_PARAMETER},
	{"", "reported an internal error"},
};

static const char *words_for(const struct wording *wordings, const char *name)
{
	while (!strstr(name, wordings->piece))
		wordings++;
	return wordings->words;
}

static const char *unit_of(const char *name)
{
	const struct wording *unit = units;
	struct span rest = span_of(name);

	if (span_starts(rest, "su_ifu_"))
		span_take(&rest, "su_");
	while (!span_starts(rest, unit->piece))
		unit++;
	return unit->words;
}

struct bit_meaning bits_meaning(enum bits_family family, unsigned bit)
{
	static struct {
		bool hardware;
		char words[LONGEST_MEANING];
	} meanings[2][BITS_LIMIT];
	char *words = meanings[family == BITS_LIST][bit].words;
	bool *is_hardware = &meanings[family == BITS_LIST][bit].hardware;
	const char *name = bits_name(family, bit);

	if (name && !words[0]) {
		*is_hardware = words_for(hardware, name);
		(void)snprintf(words, LONGEST_MEANING, "%s %s.", unit_of(name),
		               words_for(*is_hardware ? hardware : troubles, name));
	}
	return (struct bit_meaning){span_of(words), *is_hardware};
}

static void add_mask_word(struct bit_set *set, size_t index, uint64_t word)
{
	if (index == 2)
		word = (word & ((UINT64_C(1) << THIRD_LOW_BITS) - 1)) |
		       word >> THIRD_HIGH_SHIFT << THIRD_LOW_BITS;
	if (index <= 2)
		set->words[index] |= word;
}

void bits_add_code(struct error_bits *bits, struct span code, bool whole)
{
	const bool is_mask = span_find_byte(code, 'x') || span_find_byte(code, 'X');
	struct error_bits found = {0};
	struct span item;
	uint64_t value;

	for (size_t index = 0; span_next(&code, ',', &item); index++) {
		item = span_trim(item);
		if (is_mask && number_parse_hex(item, &value))
			add_mask_word(&found.set, index, value);
		else if (!is_mask && number_parse_uint(item, &value) && (value || code.len))
			bit_set_add(&found.set, value);
	}
	/* Alone or as `0, 0, 0`, zero is no bit. Before other numbers of a list it is bit 0. */
	if (!is_mask && bit_set_next(&found.set, 1) == BITS_LIMIT)
		found.set.words[0] = 0;
	if (bit_set_next(&found.set, 0) < BITS_LIMIT)
		found.family = is_mask ? BITS_MASK : BITS_LIST;
	else if (whole)
		found.family = BITS_NONE_SET;
	bits_join(bits, &found);
}

void bits_join(struct error_bits *bits, const struct error_bits *other)
{
	if (bits->family <= BITS_NONE_SET)
		bits->family = MAX(bits->family, other->family);
	if (bits->family == other->family)
		bit_set_join(&bits->set, &other->set);
}
