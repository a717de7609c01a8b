/*
 * The names of all files inside the inputs. A log only ever picks from these, by base name, so a
 * path that it quotes is never opened.
 */
#ifndef DIAGPIPE_PLOG_CATALOG_H
#define DIAGPIPE_PLOG_CATALOG_H

#include "plog/inputs.h"
#include "plog/origin.h"

/* A file under its base name, or under the long one that a mapping.csv gives for it. */
struct listing {
	struct span name, path, host;
	size_t file; /* its number in `paths` */
};

struct listings {
	const struct listing *at, *end;
};

/* {0} is an empty catalog. */
struct catalog {
	struct map paths, bundles;
	ARRAY(struct listing) listings; /* by name */
	struct arena arena;

	/* The answers of catalog_find, since every rank of a job asks the same. */
	struct map questions;
	ARRAY(struct listings) answers;
	struct buf question;
};

/* Makes one silent pass over the inputs. */
void catalog_fill(struct catalog *catalog, struct inputs *inputs, const struct host_rule *hosts);
/*
 * The files that are named `head`, or with a `tail` those whose names start and end so, in the
 * order of their paths. {0} if there are none.
 */
struct listings catalog_find(struct catalog *catalog, struct span head, const char *tail);
/* Where a path would stand among those. */
const struct listing *listings_seek(struct listings listings, struct span path);
void catalog_free(struct catalog *catalog);

static inline struct span catalog_path(const struct catalog *catalog, size_t file)
{
	return catalog->paths.keys.items[file];
}

#endif
