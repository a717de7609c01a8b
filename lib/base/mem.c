#include "base/mem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"

void mem_exhausted(void)
{
	(void)fprintf(stderr, "%s: out of memory; raise the limit or narrow the input\n",
	              program_invocation_short_name);
	_exit(STATUS_TROUBLE);
}

void *mem_zeroed(size_t count, size_t size)
{
	void *memory = calloc(count ? count : 1, size);

	if (!memory)
		mem_exhausted();
	return memory;
}

void *mem_resize(void *old, size_t count, size_t size)
{
	void *memory = reallocarray(old, count ? count : 1, size);

	if (!memory)
		mem_exhausted();
	return memory;
}

void *mem_grow(void *old, size_t *capacity, size_t count, size_t size)
{
	size_t grown = *capacity ? *capacity : 8;

	if (count > SIZE_MAX / 2)
		mem_exhausted();
	while (grown < count)
		grown *= 2;
	*capacity = grown;
	return mem_resize(old, grown, size);
}

char *mem_printf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	const int length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0)
		mem_exhausted();
	return text;
}
