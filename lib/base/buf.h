/*
 * A growable run of bytes that owns its memory. {0} is an empty buffer; `len = 0` empties one and
 * keeps the memory. Adding may move the bytes, so spans into a buffer last until the next add.
 * BUF_SLACK bytes past the room asked for can always be touched, which lets loops work a vector
 * at a time.
 */
#ifndef DIAGPIPE_BASE_BUF_H
#define DIAGPIPE_BASE_BUF_H

#include <stdarg.h>

#include "base/mem.h"
#include "base/span.h"

enum {
	BUF_SLACK = 64
};

struct buf {
	char *ptr;
	size_t len, capacity;
};

void buf_grow(struct buf *buf, size_t more);
void buf_free(struct buf *buf);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);
void buf_repeat(struct buf *buf, char byte, size_t count);
/* Removes the first `count` bytes. */
void buf_drop(struct buf *buf, size_t count);
/* The contents with a NUL after them, which `len` does not count. */
char *buf_string(struct buf *buf);

/* Room for `more` bytes at the end. Write there, then call buf_end_at or add to `len`. */
static inline char *buf_room(struct buf *buf, size_t more)
{
	if (UNLIKELY(buf->len + more + BUF_SLACK > buf->capacity))
		buf_grow(buf, more);
	return buf->ptr + buf->len;
}

static inline void buf_end_at(struct buf *buf, const char *end)
{
	buf->len = (size_t)(end - buf->ptr);
}

static inline void buf_add(struct buf *buf, struct span bytes)
{
	if (bytes.len)
		memcpy(buf_room(buf, bytes.len), bytes.ptr, bytes.len);
	buf->len += bytes.len;
}

static inline void buf_add_string(struct buf *buf, const char *string)
{
	buf_add(buf, span_of(string));
}

static inline void buf_add_byte(struct buf *buf, char byte)
{
	*buf_room(buf, 1) = byte;
	buf->len++;
}

static inline struct span buf_span(const struct buf *buf)
{
	return (struct span){buf->ptr, buf->len};
}

#endif
