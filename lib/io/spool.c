#include "io/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"
#include "io/file.h"

enum {
	COPY_BYTES = 256 * 1024
};

static const char *folder(void)
{
	const char *path = getenv("TMPDIR");

	return path && *path ? path : "/tmp";
}

static bool report_failure(void)
{
	return message_error(IN_FILE(folder()),
	                     "cannot write a temporary file: %s; set TMPDIR to a folder with room",
	                     strerror(errno));
}

int spool_create_named(char **path)
{
	*path = mem_printf("%s/diagpipe.XXXXXX", folder());
	const int fd = mkostemp(*path, O_CLOEXEC);

	if (fd < 0)
		report_failure();
	return fd;
}

int spool_create(void)
{
	char *path;
	const int fd = spool_create_named(&path);

	if (fd >= 0)
		unlink(path);
	free(path);
	return fd;
}

bool spool_write(int fd, struct span bytes)
{
	return file_write(fd, bytes) || report_failure();
}

bool spool_read(int fd, char *to, size_t count, uint64_t offset)
{
	return file_read_at(fd, to, count, offset) == count ||
	       message_error(NOWHERE, "cannot read back a temporary file: %s; check TMPDIR",
	                     strerror(errno));
}

bool spool_fill(struct source *source, struct file_range *range)
{
	struct buf chunk = {0};

	while (range->fd >= 0 &&
	       source_read(source, &chunk, COPY_BYTES, NO_DEADLINE) == FLOW_DATA) {
		if (!spool_write(range->fd, buf_span(&chunk))) {
			close(range->fd);
			range->fd = -1;
		}
		range->end += chunk.len;
		chunk.len = 0;
	}
	buf_free(&chunk);
	source_failed(source);
	return range->fd >= 0;
}

bool spool_source(struct source *source, struct file_range *range)
{
	if (source_file_range(source, range)) {
		range->fd = dup(range->fd);
		return range->fd >= 0 ||
		       message_error(IN_FILE(source->name), "%s", strerror(errno));
	}
	*range = (struct file_range){.fd = spool_create()};
	return spool_fill(source, range);
}

struct source *spool_replay(const struct file_range *range, const char *name)
{
	lseek(range->fd, (off_t)range->start, SEEK_SET);
	return source_of_fd(dup(range->fd), name);
}
