#include "base/map.h"

#include <stdlib.h>

#include "base/simd.h"

enum {
	FIRST_SLOTS = 16
};

struct map_slot {
	uint32_t hash;
	uint32_t entry; /* the key's number plus one; 0 is a free slot */
};

/* Folds the full product, so that every input bit reaches the low bits. */
static uint64_t mix(uint64_t a, uint64_t b)
{
	const __uint128_t product =
		(__uint128_t)(a ^ 0x9e3779b97f4a7c15) * (b ^ 0xc2b2ae3d27d4eb4f);

	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t map_hash(struct span key)
{
	const char *p = key.ptr;
	uint64_t state = key.len, a = 0, b = 0;

	if (key.len > 16) {
		const char *last = p + key.len - 16;

		for (; p < last; p += 16)
			state = mix(load_u64(p), load_u64(p + 8) ^ state);
		a = load_u64(last);
		b = load_u64(last + 8);
	} else if (key.len >= 8) {
		a = load_u64(p);
		b = load_u64(p + key.len - 8);
	} else if (key.len >= 4) {
		a = load_u32(p);
		b = load_u32(p + key.len - 4);
	} else {
		for (size_t i = 0; i < key.len; i++)
			a = a << 8 | (uint8_t)p[i];
	}
	return mix(mix(a, b), state);
}

/* The slot that holds the key, or the free one where it belongs. */
static struct map_slot *probe(const struct map *map, struct span key, uint32_t hash)
{
	for (size_t at = hash;; at++) {
		struct map_slot *slot = &map->slots[at & map->mask];

		if (!slot->entry ||
		    (slot->hash == hash && span_equal(map->keys.items[slot->entry - 1], key)))
			return slot;
	}
}

static void grow(struct map *map)
{
	const size_t old_size = map->slots ? map->mask + 1 : 0;
	const size_t size = old_size ? old_size * 2 : FIRST_SLOTS;

	if (size > UINT32_MAX)
		mem_exhausted();
	struct map_slot *slots = NEW(struct map_slot, size);

	for (size_t i = 0; i < old_size; i++) {
		size_t at = map->slots[i].hash;

		if (!map->slots[i].entry)
			continue;
		while (slots[at & (size - 1)].entry)
			at++;
		slots[at & (size - 1)] = map->slots[i];
	}
	free(map->slots);
	map->slots = slots;
	map->mask = size - 1;
}

size_t map_find(const struct map *map, struct span key)
{
	const uint32_t entry = map->slots ? probe(map, key, (uint32_t)map_hash(key))->entry : 0;

	return entry ? entry - 1 : MAP_NONE;
}

size_t map_add(struct map *map, struct span key)
{
	const uint32_t hash = (uint32_t)map_hash(key);

	if (!map->slots || map->keys.count * 2 > map->mask)
		grow(map);
	struct map_slot *slot = probe(map, key, hash);

	if (!slot->entry) {
		ARRAY_PUSH(map->keys, arena_copy(&map->arena, key));
		*slot = (struct map_slot){hash, (uint32_t)map->keys.count};
	}
	return slot->entry - 1;
}

struct span map_intern(struct map *map, struct span key)
{
	const size_t number = map_add(map, key);

	return map->keys.items[number];
}

void map_free(struct map *map)
{
	free(map->keys.items);
	free(map->slots);
	arena_free(&map->arena);
	*map = (struct map){0};
}
