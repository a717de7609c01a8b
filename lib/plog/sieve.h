/*
 * Finds the anchors of all forms, and all error codes, in one pass whose cost does not grow with
 * their number. A long anchor must cover one of the eight-byte words that the text is cut into,
 * so one table look-up per word rules it out. Codes are found by vector compares.
 */
#ifndef DIAGPIPE_PLOG_SIEVE_H
#define DIAGPIPE_PLOG_SIEVE_H

#include <stdint.h>

#include "base/mem.h"
#include "base/span.h"

enum {
	SIEVE_LONG_ANCHOR = 15 /* one anchor is shorter, and is found by its last byte */
};

struct form;
struct sieve;

struct hit {
	const char *at;
	const struct form *form; /* NULL for what may be a code: EZ9999, or torch_npu's ERR00100 */
};

struct hits {
	struct hit *items;
	size_t count, capacity;
};

/* Release it with free. Any number of threads may use it. */
struct sieve *sieve_new(void);
/* Replaces the hits, which come in order. BUF_SLACK zero bytes must follow the text. */
void sieve_run(const struct sieve *sieve, struct span text, struct hits *hits);

#endif
