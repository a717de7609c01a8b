/* The files that belong to a fault: its logs, its kernel's files, its graphs and its dumps. */
#ifndef DIAGPIPE_PLOG_EVIDENCE_H
#define DIAGPIPE_PLOG_EVIDENCE_H

#include "plog/catalog.h"
#include "plog/fault_record.h"

/* These are also the folders of a collection. */
enum exhibit_type {
	EXHIBIT_PLOG,
	EXHIBIT_COMPILE,
	EXHIBIT_GRAPH,
	EXHIBIT_DUMP,
	EXHIBIT_TYPE_COUNT
};

extern const char *const exhibit_type_names[EXHIBIT_TYPE_COUNT];

struct exhibit {
	enum exhibit_type type;
	size_t file;      /* in the catalog, or MAP_NONE if it is missing */
	struct span name; /* of a missing one, a pattern with * for what is not known */
};

/* {0} is ready for use. The list lasts until it is next filled. */
struct evidence {
	ARRAY(struct exhibit) list;
	struct arena names;
};

void evidence_find(struct evidence *evidence, struct catalog *catalog,
                   const struct finding *finding);
void evidence_free(struct evidence *evidence);

/* The keys of the `files` report and of a manifest: those of the exhibit, then of its fault. */
void exhibit_put(struct record *record, const struct exhibit *exhibit,
                 const struct catalog *catalog);
void exhibit_put_fault(struct record *record, const struct finding *finding);

#endif
