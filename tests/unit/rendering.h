/* For the tests of lib/render: records in, a format's text out. */
#ifndef DIAGPIPE_TESTS_RENDERING_H
#define DIAGPIPE_TESTS_RENDERING_H

#include "check.h"
#include "render/formats.h"

/* The page needs its report. */
struct sink *rendering_open(const struct format *format, struct page page, const char *columns);
/* Puts a record for each line of JSON, in which ' stands for ". */
void rendering_put(struct sink *sink, const char *format, ...) PRINTF_LIKE(2, 3);
/* The text lasts until the next call. */
struct span rendering_close(void);
/* All three in one. */
struct span rendering_of(const struct format *format, struct page page, const char *lines);

size_t count_of(struct span text, const char *needle);
/* Whether the text is well-formed XML. Adds the elements' text, a line for each. */
bool xml_text(struct span xml, struct buf *out);

#endif
