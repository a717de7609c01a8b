#include "record/format.h"

#include <stdlib.h>

static void close_lines(struct writer *writer, struct buf *out)
{
	(void)out;
	free(writer);
}

struct writer *writer_of_lines(const struct page *page,
                               void (*row)(struct writer *, const struct row *, struct buf *))
{
	struct writer *writer = NEW(struct writer, 1);

	*writer = (struct writer){.page = page, .row = row, .close = close_lines, .parallel = true};
	return writer;
}
