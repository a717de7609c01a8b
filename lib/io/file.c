#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum {
	PIPE_BYTES = 1024 * 1024 /* the most that Linux grants without privilege */
};

static struct stat output;

size_t file_read_at(int fd, char *to, size_t count, uint64_t offset)
{
	size_t done = 0;

	while (done < count) {
		errno = 0;
		const ssize_t got = pread(fd, to + done, count - done, (off_t)(offset + done));

		if (got > 0)
			done += (size_t)got;
		else if (errno != EINTR)
			break;
	}
	return done;
}

bool file_write(int fd, struct span bytes)
{
	while (bytes.len) {
		const ssize_t done = write(fd, bytes.ptr, bytes.len);

		if (done >= 0)
			bytes = span_after(bytes, (size_t)done);
		else if (errno == EAGAIN)
			poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
		else if (errno != EINTR)
			return false;
	}
	return true;
}

void file_widen_pipe(int fd)
{
	fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
}

bool file_is_folder(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_is_new(struct map *seen, const struct stat *status)
{
	const uint64_t identity[] = {status->st_dev, status->st_ino};
	const size_t known = seen->keys.count;

	return map_add(seen, MAP_KEY(identity)) == known;
}

void file_set_output(const struct stat *status)
{
	output = *status;
}

bool file_status_is_output(const struct stat *status)
{
	return S_ISREG(output.st_mode) && file_is_same(status, &output);
}

bool file_is_output(int fd)
{
	struct stat status;

	return S_ISREG(output.st_mode) && fstat(fd, &status) == 0 && file_status_is_output(&status);
}
