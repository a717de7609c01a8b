#include "plog/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/message.h"
#include "io/file.h"
#include "io/output.h"
#include "io/spool.h"

enum {
	NEW_FOLDER_MODE = 0777,
	COPY_BYTES = 256 * 1024,
};

static bool make_folder(const char *path)
{
	struct stat status;

	if (mkdir(path, NEW_FOLDER_MODE) != 0 && errno != EEXIST)
		return message_error(IN_FILE(path), "cannot make this folder: %s", strerror(errno));
	return (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
	       message_error(
		       IN_FILE(path),
		       "this is a link or a file, where a folder is needed; collect elsewhere");
}

bool shelf_open(struct shelf *shelf, const char *parent, const char *name)
{
	*shelf =
		(struct shelf){.root = mem_printf("%s%s%s", parent,
	                                          span_ends(span_of(parent), "/") ? "" : "/", name),
	                       .lock = -1};
	/* A folder that cannot be made shows in the error for the last one. */
	for (char *slash = shelf->root; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		(void)mkdir(shelf->root, NEW_FOLDER_MODE);
		*slash = '/';
	}
	if (!make_folder(shelf->root))
		return false;
	shelf->lock = open(shelf->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (shelf->lock >= 0)
		(void)flock(shelf->lock, LOCK_EX);
	return true;
}

bool shelf_add_folder(struct shelf *shelf, const char *folder)
{
	return make_folder(arena_printf(&shelf->places, "%s/%s", shelf->root, folder).ptr);
}

static bool copy(struct source *source, const char *path)
{
	struct output output;
	struct buf chunk = {0};

	if (!output_open(&output, path))
		return false;
	while (source_read(source, &chunk, COPY_BYTES, NO_DEADLINE) == FLOW_DATA &&
	       output_write(&output, buf_span(&chunk)))
		chunk.len = 0;
	buf_free(&chunk);
	const bool whole = !source_failed(source);

	return output_close(&output, whole) && whole;
}

static bool holds_same(const char *path, const struct file_range *range)
{
	const int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
	const uint64_t size = range->end - range->start;
	char *old = NEW(char, 2 * COPY_BYTES), *new = old + COPY_BYTES;
	bool same = fd >= 0;

	for (uint64_t at = 0; same && at < size; at += COPY_BYTES) {
		const size_t count = (size_t)MIN(size - at, COPY_BYTES);

		same = file_read_at(fd, old, count, at) == count &&
		       file_read_at(range->fd, new, count, range->start + at) == count &&
		       memcmp(old, new, count) == 0;
	}
	if (fd >= 0)
		close(fd);
	free(old);
	return same;
}

/* Whatever an archive calls a member, this is one name in the folder. */
static struct span safe_name(struct span name)
{
	return name.len == 0 || span_is(name, ".") || span_is(name, "..")
	               ? SPAN("unnamed")
	               : span_after(name, name.len - MIN(name.len, NAME_MAX));
}

static struct span next_place(struct shelf *shelf, const char *folder, struct span name)
{
	const struct span first = arena_printf(&shelf->places, "%s/%.*s", folder, SPAN_ARG(name));
	const size_t number = map_add(&shelf->names, first);

	if (number == shelf->copies.count)
		ARRAY_PUSH(shelf->copies, 0);
	const uint64_t copy = ++shelf->copies.items[number];

	if (copy == 1)
		return first;
	const struct span subfolder = arena_printf(&shelf->places, "%s/%" PRIu64, folder, copy);
	const char *path = arena_printf(&shelf->places, "%s/%s", shelf->root, subfolder.ptr).ptr;
	struct stat status;

	/* If a file has the subfolder's name, that is the place, and it will be found taken. */
	if (lstat(path, &status) == 0 ? !S_ISDIR(status.st_mode) : !make_folder(path))
		return subfolder;
	return arena_printf(&shelf->places, "%s/%.*s", subfolder.ptr, SPAN_ARG(name));
}

struct span shelf_add(struct shelf *shelf, const char *folder, struct span name,
                      struct source *source)
{
	struct file_range range = {.fd = -1};
	struct span place;
	struct stat status;
	bool done = false;

	for (bool going = true; going && !done;) {
		place = next_place(shelf, folder, safe_name(name));
		span_take(&place, "./");
		const char *path =
			arena_printf(&shelf->places, "%s/%s", shelf->root, place.ptr).ptr;

		if (lstat(path, &status) != 0) {
			struct source *again =
				range.fd >= 0 ? spool_replay(&range, source->name) : NULL;

			done = copy(again ? again : source, path);
			source_close(again);
			going = false;
		} else if (S_ISREG(status.st_mode)) {
			going = range.fd >= 0 ||
			        (spool_source(source, &range) && !source_failed(source));
			done = going && (uint64_t)status.st_size == range.end - range.start &&
			       holds_same(path, &range);
		}
	}
	if (range.fd >= 0)
		close(range.fd);
	return done ? place : (struct span){0};
}

void shelf_close(struct shelf *shelf)
{
	if (shelf->lock >= 0)
		close(shelf->lock);
	free(shelf->root);
	map_free(&shelf->names);
	free(shelf->copies.items);
	arena_free(&shelf->places);
}
