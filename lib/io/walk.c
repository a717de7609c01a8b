#include "io/walk.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/message.h"
#include "io/file.h"

struct walk {
	char *root;
	FTS *tree; /* NULL if the root is not a folder */
	bool ended;
	enum walk_links links;
	const char *originals;
	struct map seen;
};

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

struct walk *walk_open(const char *root, enum walk_links links, const char *originals)
{
	struct walk *walk = NEW(struct walk, 1);
	const int flags = links == WALK_FOLLOW_LINKS ? FTS_LOGICAL : FTS_PHYSICAL | FTS_COMFOLLOW;

	walk->root = mem_printf("%s", root);
	walk->links = links;
	walk->originals = originals;
	if (file_is_folder(root)) {
		walk->tree = fts_open((char *[]){walk->root, NULL}, flags | FTS_NOCHDIR, by_name);
		if (!walk->tree)
			mem_exhausted();
	}
	return walk;
}

static bool is_new(struct walk *walk, const struct stat *status)
{
	return walk->links == WALK_SKIP_LINKS || file_is_new(&walk->seen, status);
}

static bool is_output(const struct walk *walk, const FTSENT *file)
{
	if (!file_status_is_output(file->fts_statp))
		return false;
	if (file->fts_statp->st_size && fnmatch(walk->originals, file->fts_name, FNM_EXTMATCH) == 0)
		message_error(IN_FILE(file->fts_path), FILE_IS_OUTPUT);
	return true;
}

const char *walk_next(struct walk *walk)
{
	FTSENT *entry;

	if (!walk->tree) {
		const bool ended = walk->ended;

		walk->ended = true;
		return ended ? NULL : walk->root;
	}
	while ((entry = fts_read(walk->tree))) {
		switch (entry->fts_info) {
		case FTS_F:
			if (!is_output(walk, entry) && is_new(walk, entry->fts_statp))
				return entry->fts_path;
			break;
		case FTS_D:
			if (!is_new(walk, entry->fts_statp))
				fts_set(walk->tree, entry, FTS_SKIP);
			break;
		case FTS_DNR:
		case FTS_ERR:
		case FTS_NS:
			/* A link that leads to itself holds nothing that could be missed. */
			if (entry->fts_errno != ELOOP)
				message_error(IN_FILE(entry->fts_path), "cannot read: %s",
				              strerror(entry->fts_errno));
			break;
		default:
			break;
		}
	}
	return NULL;
}

void walk_close(struct walk *walk)
{
	if (walk->tree)
		fts_close(walk->tree);
	map_free(&walk->seen);
	free(walk->root);
	free(walk);
}
