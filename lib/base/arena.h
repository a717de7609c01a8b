/*
 * Memory for many small things that die together. {0} is an empty arena. Nothing in it moves,
 * and nothing is released before arena_reset or arena_free. One thread at a time.
 */
#ifndef DIAGPIPE_BASE_ARENA_H
#define DIAGPIPE_BASE_ARENA_H

#include "base/mem.h"
#include "base/span.h"

struct arena {
	struct arena_chunk *chunk; /* the newest, which links to the older ones */
	size_t used, size;
};

/* `count` cleared objects of a type. */
#define ARENA_NEW(arena, type, count) ((type *)arena_zeroed((arena), (count), sizeof(type)))

/* Bytes that are neither cleared nor aligned. */
__attribute__((returns_nonnull)) char *arena_bytes(struct arena *arena, size_t size);
__attribute__((returns_nonnull)) void *arena_zeroed(struct arena *arena, size_t count, size_t size);
/* The copies end in a NUL, which their length does not count. */
struct span arena_copy(struct arena *arena, struct span bytes);
struct span arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
/* Forgets everything, and keeps the newest chunk for reuse. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
