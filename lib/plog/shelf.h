/*
 * A folder that files are only ever added to. Each appears whole or not at all, nothing is
 * overwritten, and no link in the folder is followed. A name that is taken by other contents goes
 * into a numbered subfolder; one that an earlier run filled with the same contents is left at that.
 */
#ifndef DIAGPIPE_PLOG_SHELF_H
#define DIAGPIPE_PLOG_SHELF_H

#include "base/map.h"
#include "io/source.h"

struct shelf {
	char *root;
	int lock;
	struct map names;
	ARRAY(uint64_t) copies; /* for each name, how many places this run has been through */
	struct arena places;
};

/* Makes `parent`, with the folders above it, and `name` in it. Close it even after an error. */
bool shelf_open(struct shelf *shelf, const char *parent, const char *name);
bool shelf_add_folder(struct shelf *shelf, const char *folder);
/*
 * Copies what is left of the source to `folder`, or with "." to the root. Returns its place below
 * the root, which lasts as long as the shelf, or an empty span after an error.
 */
struct span shelf_add(struct shelf *shelf, const char *folder, struct span name,
                      struct source *source);
void shelf_close(struct shelf *shelf);

#endif
