#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	FIRST_CHUNK = 1024,
	LARGEST_CHUNK = 1024 * 1024,
	ALIGNMENT = 8,
};

struct arena_chunk {
	struct arena_chunk *older;
	alignas(ALIGNMENT) char bytes[];
};

char *arena_bytes(struct arena *arena, size_t size)
{
	if (UNLIKELY(!arena->chunk || arena->used + size > arena->size)) {
		const size_t usual =
			arena->size ? MIN(arena->size * 2, LARGEST_CHUNK) : FIRST_CHUNK;
		struct arena_chunk *chunk = mem_resize(NULL, sizeof *chunk + MAX(usual, size), 1);

		chunk->older = arena->chunk;
		*arena = (struct arena){.chunk = chunk, .size = MAX(usual, size)};
	}
	arena->used += size;
	return arena->chunk->bytes + arena->used - size;
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total))
		mem_exhausted();
	arena->used = (arena->used + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	return memset(arena_bytes(arena, total), 0, total);
}

struct span arena_copy(struct arena *arena, struct span bytes)
{
	char *copy = arena_bytes(arena, bytes.len + 1);

	if (bytes.len)
		memcpy(copy, bytes.ptr, bytes.len);
	copy[bytes.len] = '\0';
	return (struct span){copy, bytes.len};
}

struct span arena_printf(struct arena *arena, const char *format, ...)
{
	va_list args, again;

	va_start(args, format);
	va_copy(again, args);
	const int needed = vsnprintf(NULL, 0, format, args);
	const size_t length = needed < 0 ? 0 : (size_t)needed;
	char *text = arena_bytes(arena, length + 1);

	(void)vsnprintf(text, length + 1, format, again);
	va_end(again);
	va_end(args);
	return (struct span){text, length};
}

static void free_chunks(struct arena_chunk *chunk)
{
	while (chunk) {
		struct arena_chunk *older = chunk->older;

		free(chunk);
		chunk = older;
	}
}

void arena_reset(struct arena *arena)
{
	if (arena->chunk) {
		free_chunks(arena->chunk->older);
		arena->chunk->older = NULL;
	}
	arena->used = 0;
}

void arena_free(struct arena *arena)
{
	free_chunks(arena->chunk);
	*arena = (struct arena){0};
}
