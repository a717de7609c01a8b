/*
 * The regular files of a tar or zip archive, one after another, each as a source. The only file
 * that knows libarchive. Nothing is unpacked to disk, and links and devices are passed by, so a
 * member's name is never more than a name.
 */
#ifndef DIAGPIPE_IO_ARCHIVE_H
#define DIAGPIPE_IO_ARCHIVE_H

#include "io/source.h"

enum {
	ARCHIVE_TAR_MAGIC_OFFSET = 257,
	ARCHIVE_MAGIC_BYTES = 265,
};

struct bundle;

/* Inline, so that a tool that only refuses archives does not link libarchive. */
static inline bool archive_recognise(struct span head)
{
	return span_starts(head, "PK\3\4") || span_starts(head, "PK\5\6") ||
	       (span_starts(span_after(head, ARCHIVE_TAR_MAGIC_OFFSET), "ustar") &&
	        span_find_byte(span_first(head, ARCHIVE_TAR_MAGIC_OFFSET), '\0'));
}

/* The result owns the source. */
struct bundle *bundle_open(struct source *source);
/*
 * The next member, named `ARCHIVE/MEMBER`, with its bytes as they are. NULL at the end, and after
 * a failure, which is reported. It can be read until the next call, and closed at any time.
 */
struct source *bundle_next(struct bundle *bundle);
void bundle_close(struct bundle *bundle);

#endif
