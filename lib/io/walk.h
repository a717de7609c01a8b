/*
 * The regular files below a folder, in byte order of their names, so that results do not depend
 * on the file system. Links inside the folder are followed only on request, and then each folder
 * and file is met once, so loops end. The run's own output is never listed. A folder that cannot
 * be read is an error, and the walk goes on.
 */
#ifndef DIAGPIPE_IO_WALK_H
#define DIAGPIPE_IO_WALK_H

enum walk_links {
	WALK_SKIP_LINKS,
	WALK_FOLLOW_LINKS,
};

struct walk;

/*
 * A root that is not a folder, "-" included, is the walk's only path. `originals` is an extended
 * glob for the names that the tool's real inputs have: if the output would replace such a file,
 * that is an error. Under any other name it is taken for the report of an earlier run.
 */
struct walk *walk_open(const char *root, enum walk_links links, const char *originals);
/* The next path, which lasts until the next call; NULL at the end. */
const char *walk_next(struct walk *walk);
void walk_close(struct walk *walk);

#endif
