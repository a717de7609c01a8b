/*
 * Allocation that does not return on failure, and the macros for typed arrays.
 * Running out of memory is the one case in which the library ends the process (status 2).
 */
#ifndef DIAGPIPE_BASE_MEM_H
#define DIAGPIPE_BASE_MEM_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The struct that embeds *pointer as its member. Callbacks find their own state this way. */
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A growable array: `ARRAY(struct task) tasks = {0};`. Release it with free(tasks.items). */
#define ARRAY(type)                                                                                \
	struct {                                                                                   \
		type *items; /* NOLINT(bugprone-macro-parentheses) */                              \
		size_t count, capacity;                                                            \
	}

/* Makes room for `total` items. New room is not cleared, and the items may move. */
#define ARRAY_RESERVE(array, total)                                                                \
	((total) > (array).capacity                                                                \
	         ? (void)((array).items = mem_grow((array).items, &(array).capacity, (total),      \
	                                           sizeof(__typeof__(*(array).items))))            \
	         : (void)0)

/* Appends one item: ARRAY_PUSH(tasks, (struct task){.id = 1}). */
#define ARRAY_PUSH(array, ...)                                                                     \
	do {                                                                                       \
		ARRAY_RESERVE(array, (array).count + 1);                                           \
		(array).items[(array).count] = __VA_ARGS__;                                        \
		(array).count++;                                                                   \
	} while (0)

/* `count` cleared objects of a type. */
#define NEW(type, count) ((type *)mem_zeroed((count), sizeof(type)))

_Noreturn void mem_exhausted(void);
__attribute__((returns_nonnull)) void *mem_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *mem_resize(void *old, size_t count, size_t size);
/* Doubles *capacity until it holds `count` items. */
__attribute__((returns_nonnull)) void *mem_grow(void *old, size_t *capacity, size_t count,
                                                size_t size);
/* A formatted string that the caller frees. */
__attribute__((returns_nonnull)) char *mem_printf(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
