/*
 * A hash map from byte strings to the numbers 0, 1, 2..., in order of first sight. Keep the values
 * in an ARRAY of their own type under the same numbers; walking that array is then deterministic.
 * {0} is an empty map. It copies its keys. Any number of threads may look up while none adds.
 */
#ifndef DIAGPIPE_BASE_MAP_H
#define DIAGPIPE_BASE_MAP_H

#include <stdint.h>

#include "base/arena.h"

#define MAP_NONE SIZE_MAX

/* An integer, or a struct without padding, as a key. */
#define MAP_KEY(object) ((struct span){(const char *)&(object), sizeof(object)})

struct map {
	ARRAY(struct span) keys; /* keys.count is the size of the map; each key ends in a NUL */
	struct map_slot *slots;
	size_t mask;
	struct arena arena;
};

uint64_t map_hash(struct span key);
/* The key's number, or MAP_NONE. */
size_t map_find(const struct map *map, struct span key);
/* The key's number. A new key gets the next one, so `number == values.count` tells that it is new.
 */
size_t map_add(struct map *map, struct span key);
/* The map's own lasting copy of the key. */
struct span map_intern(struct map *map, struct span key);
void map_free(struct map *map);

#endif
