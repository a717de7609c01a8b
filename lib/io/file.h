/* Whole reads and writes on descriptors. On failure errno is set and nothing is reported. */
#ifndef DIAGPIPE_IO_FILE_H
#define DIAGPIPE_IO_FILE_H

#include <stdint.h>
#include <sys/stat.h>

#include "base/map.h"
#include "base/span.h"

#define FILE_IS_OUTPUT "this input is also the output; write to another file"
#define FILE_SHRANK "the file shrank while it was being read; read a copy of it"

/* Returns the number of bytes read. If that is short because the file ends, errno is 0. */
size_t file_read_at(int fd, char *to, size_t count, uint64_t offset);
bool file_write(int fd, struct span bytes);
/* Lets a pipe hold whole blocks, so that its two ends take turns less often. */
void file_widen_pipe(int fd);
bool file_is_folder(const char *path);
/* Whether the two are one file, under whatever names. */
bool file_is_same(const struct stat *a, const struct stat *b);
/* Adds the file to those seen. False if it was among them. */
bool file_is_new(struct map *seen, const struct stat *status);

/* Remembers the regular file that the run writes to, so that it is never read as an input. */
void file_set_output(const struct stat *status);
bool file_status_is_output(const struct stat *status);
bool file_is_output(int fd);

#endif
