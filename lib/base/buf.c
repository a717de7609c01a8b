#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

void buf_grow(struct buf *buf, size_t more)
{
	buf->ptr = mem_grow(buf->ptr, &buf->capacity, buf->len + more + BUF_SLACK, 1);
}

void buf_free(struct buf *buf)
{
	free(buf->ptr);
	*buf = (struct buf){0};
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
	char *end = buf_room(buf, 0);
	const size_t room = buf->capacity - buf->len;
	va_list again;

	va_copy(again, args);
	const int written = vsnprintf(end, room, format, args);
	const size_t length = written < 0 ? 0 : (size_t)written;

	end = buf_room(buf, length);
	if (length >= room)
		(void)vsnprintf(end, length + 1, format, again);
	va_end(again);
	buf->len += length;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vprintf(buf, format, args);
	va_end(args);
}

void buf_repeat(struct buf *buf, char byte, size_t count)
{
	memset(buf_room(buf, count), byte, count);
	buf->len += count;
}

void buf_drop(struct buf *buf, size_t count)
{
	if (count && count < buf->len)
		memmove(buf->ptr, buf->ptr + count, buf->len - count);
	buf->len -= MIN(count, buf->len);
}

char *buf_string(struct buf *buf)
{
	*buf_room(buf, 1) = '\0';
	return buf->ptr;
}
