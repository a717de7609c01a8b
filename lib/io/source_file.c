/* The innermost kind of source: a descriptor. */
#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "io/file.h"

enum {
	/* Files of /proc and /sys call themselves regular, with no blocks and at most a page. */
	LARGEST_MADE_UP_SIZE = 64 * 1024
};

struct file_source {
	struct source source;
	int fd;
	bool plain;            /* a regular file whose size can be trusted */
	uint64_t offset, size; /* of a plain file */
};

static int watched_output = -1;

void source_watch_output(int fd)
{
	watched_output = fd;
}

static bool wait_for_input(int fd, int64_t deadline_ms)
{
	struct pollfd fds[] = {{.fd = fd, .events = POLLIN}, {.fd = watched_output}};

	for (;;) {
		const int64_t left =
			deadline_ms == NO_DEADLINE ? -1 : MAX(deadline_ms - clock_ms(), 0);
		const int ready = poll(fds, COUNT_OF(fds), (int)left);

		if (ready == 0)
			return false;
		if (fds[0].revents || (ready < 0 && errno != EINTR))
			return true;
		if (fds[1].revents & POLLERR)
			(void)raise(SIGPIPE);
		if (fds[1].revents)
			fds[1].fd = -1;
	}
}

static enum flow read_file(struct source *source, struct buf *out, size_t wanted,
                           int64_t deadline_ms)
{
	struct file_source *file = CONTAINER_OF(source, struct file_source, source);
	ssize_t got;

	do {
		if (!file->plain && !wait_for_input(file->fd, deadline_ms))
			return FLOW_PAUSED;
		got = file->plain
		              ? pread(file->fd, buf_room(out, wanted), wanted, (off_t)file->offset)
		              : read(file->fd, buf_room(out, wanted), wanted);
	} while (got < 0 && (errno == EINTR || errno == EAGAIN));
	if (got < 0)
		return source_fail(source, "cannot read: %s", strerror(errno));
	if (got == 0 && file->plain && file->offset < file->size)
		return source_fail(source, FILE_SHRANK);
	file->offset += (uint64_t)got;
	out->len += (size_t)got;
	return got ? FLOW_DATA : FLOW_END;
}

static void destroy_file(struct source *source)
{
	struct file_source *file = CONTAINER_OF(source, struct file_source, source);

	close(file->fd);
	free(file);
}

static const struct source_type file_type = {read_file, destroy_file};

struct source *source_of_fd(int fd, const char *name)
{
	struct file_source *file = NEW(struct file_source, 1);
	const off_t offset = lseek(fd, 0, SEEK_CUR);
	struct stat status;

	source_init(&file->source, &file_type, NULL, name);
	file->fd = fd;
	if (offset < 0) {
		file_widen_pipe(fd);
	} else if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
	           (status.st_blocks > 0 || status.st_size > LARGEST_MADE_UP_SIZE)) {
		file->plain = true;
		file->offset = (uint64_t)offset;
		file->size = (uint64_t)status.st_size;
	}
	return &file->source;
}

struct source *source_open(const char *path)
{
	const bool is_stdin = strcmp(path, "-") == 0;
	const char *name = is_stdin ? "stdin" : path;
	const int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	if (fd < 0) {
		message_error(IN_FILE(name), "cannot open: %s", strerror(errno));
		return NULL;
	}
	if (file_is_output(fd)) {
		message_error(IN_FILE(name), FILE_IS_OUTPUT);
		close(fd);
		return NULL;
	}
	return source_decode(source_of_fd(fd, name));
}

bool source_file_range(struct source *source, struct file_range *range)
{
	if (source->type != &file_type)
		return false;
	const struct file_source *file = CONTAINER_OF(source, struct file_source, source);
	const uint64_t start = file->offset - source_held(source).len;

	*range = (struct file_range){file->fd, start, MAX(file->size, file->offset)};
	return file->plain && source->state != FLOW_FAILED;
}

void source_file_seek(struct source *source, uint64_t offset)
{
	CONTAINER_OF(source, struct file_source, source)->offset = offset;
	source->ahead.len = source->taken = 0;
	source->state = FLOW_DATA;
}
