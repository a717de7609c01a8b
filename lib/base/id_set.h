/* A set of CPUs, pids, ranks or steps, as ranges. {0} is an empty set. */
#ifndef DIAGPIPE_BASE_ID_SET_H
#define DIAGPIPE_BASE_ID_SET_H

#include <stdint.h>

#include "base/mem.h"
#include "base/span.h"

struct id_range {
	int32_t first, last;
};

struct id_set {
	ARRAY(struct id_range) ranges; /* as they were given: they may overlap */
};

/* Adds a list such as 0,3-5, or a mask such as 0x39. False if it is neither. */
bool id_set_parse(struct id_set *set, struct span list);
/* Adds a mask as the kernel prints it: hexadecimal, in groups of 32 bits between commas. */
bool id_set_parse_mask(struct id_set *set, struct span mask);
bool id_set_has(const struct id_set *set, int64_t id);
void id_set_free(struct id_set *set);

#endif
