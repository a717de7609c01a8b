/*
 * Room in TMPDIR for whatever needs seeking or a second pass. A spool file has no name, so it is
 * gone when its descriptor closes, however the run ends. Failures are reported here.
 */
#ifndef DIAGPIPE_IO_SPOOL_H
#define DIAGPIPE_IO_SPOOL_H

#include "io/source.h"

/* A new empty file, open for reading and writing, or -1. */
int spool_create(void);
/* For a library that wants a path: have it open *path, unlink that at once, and free it. */
int spool_create_named(char **path);
bool spool_write(int fd, struct span bytes);
bool spool_read(int fd, char *to, size_t count, uint64_t offset);
/* Adds what is left of the source to the range's file. If a write fails, closes it and sets -1. */
bool spool_fill(struct source *source, struct file_range *range);
/*
 * What is left of the source, as a stretch of a file: the file itself if it is a plain one,
 * otherwise a copy. The caller closes range->fd. If the source fails on the way, that is reported
 * and the range holds what came before; ask source_failed.
 */
bool spool_source(struct source *source, struct file_range *range);
/* A new source over such a range, for one more pass. The range stays the caller's. */
struct source *spool_replay(const struct file_range *range, const char *name);

#endif
