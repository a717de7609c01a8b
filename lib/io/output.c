#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/message.h"
#include "io/file.h"
#include "io/spool.h"

enum {
	NEW_FILE_MODE = 0666,
	COPY_BYTES = 1 << 30,
};

static bool fail(struct output *output)
{
	if (!output->failed)
		message_error(IN_FILE(output->name), "cannot write: %s", strerror(errno));
	output->failed = true;
	return false;
}

/* A path in the target's folder, which the caller frees. */
static char *beside_target(const struct output *output, const char *name)
{
	char *copy = mem_printf("%s", output->target);
	char *path = mem_printf("%s/%s", dirname(copy), name);

	free(copy);
	return path;
}

/* /dev/stdout and its like name a descriptor, whose file must be added to and not replaced. */
static bool names_descriptor(const char *path)
{
	const struct span name = span_of(path);

	return span_starts(name, "/dev/std") || span_starts(name, "/dev/fd/") ||
	       span_starts(name, "/proc/self/fd/");
}

bool output_open(struct output *output, const char *path)
{
	struct stat status;

	*output = (struct output){.fd = STDOUT_FILENO, .name = "stdout"};
	if (!path || strcmp(path, "-") == 0)
		return true;
	output->name = path;
	const bool exists = stat(path, &status) == 0;

	if (exists && (!S_ISREG(status.st_mode) || names_descriptor(path))) {
		output->fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
		return output->fd >= 0 || fail(output);
	}
	if (exists ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
		return fail(output);
	output->target = exists ? realpath(path, NULL) : mem_printf("%s", path);
	if (!output->target)
		return fail(output);

	char *folder = beside_target(output, ".");

	output->kind = OUTPUT_UNNAMED;
	output->fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, NEW_FILE_MODE);
	if (output->fd < 0 && access(folder, W_OK) != 0) {
		fail(output);
	} else if (output->fd < 0) {
		output->kind = OUTPUT_SPOOLED;
		output->fd = spool_create();
	}
	free(folder);
	if (output->fd < 0)
		free(output->target);
	return output->fd >= 0;
}

bool output_write(struct output *output, struct span bytes)
{
	return !output->failed && (file_write(output->fd, bytes) || fail(output));
}

/* Gives the new file the old one's owner and mode, and gets it to the disk before the rename. */
static bool make_ready(const struct output *output, int fd)
{
	struct stat old;

	if (stat(output->target, &old) != 0)
		return true;
	if (fchown(fd, old.st_uid, old.st_gid) != 0 && fchown(fd, (uid_t)-1, old.st_gid) != 0)
		old.st_mode &= ~(mode_t)S_IRWXG; /* another group must not gain its rights */
	return fchmod(fd, old.st_mode & ACCESSPERMS) == 0 && fdatasync(fd) == 0;
}

static bool link_to(const struct output *output, const char *path)
{
	char self[64];

	(void)snprintf(self, sizeof self, "/proc/self/fd/%d", output->fd);
	return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool copy_to(const struct output *output, const char *path)
{
	const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
	off_t offset = 0;
	ssize_t copied = 1;

	if (fd < 0)
		return false;
	bool whole = make_ready(output, fd);

	while (whole && copied > 0)
		copied = sendfile(fd, output->fd, &offset, COPY_BYTES);
	whole = whole && copied == 0 && fdatasync(fd) == 0;
	return close(fd) == 0 && whole;
}

static void put_in_place(struct output *output)
{
	char name[64];
	sigset_t all, before;

	if (output->kind == OUTPUT_UNNAMED && !make_ready(output, output->fd)) {
		fail(output);
		return;
	}
	(void)snprintf(name, sizeof name, ".diagpipe.%ld.%ld", (long)getpid(), (long)gettid());
	char *staged = beside_target(output, name);

	/* No signal may end the run while the staged name exists. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	if (!((output->kind == OUTPUT_UNNAMED && link_to(output, staged)) ||
	      copy_to(output, staged)) ||
	    rename(staged, output->target) != 0) {
		fail(output);
		unlink(staged);
	}
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	free(staged);
}

bool output_close(struct output *output, bool keep)
{
	if (output->kind != OUTPUT_DIRECT && keep && !output->failed)
		put_in_place(output);
	if (close(output->fd) != 0)
		fail(output);
	free(output->target);
	return !output->failed;
}
