/*
 * The columns of one run's output, and how a record's values find their cells. A header is built
 * once, from --columns, the report or the first record; after that any thread may use it.
 */
#ifndef DIAGPIPE_RECORD_HEADER_H
#define DIAGPIPE_RECORD_HEADER_H

#include <stdatomic.h>

#include "base/buf.h"
#include "base/map.h"
#include "record/record.h"
#include "record/report.h"

struct heading {
	struct span name;            /* as it is shown: `pid`, `fields.pid` */
	struct span key;             /* its last part, if it is a nested key made a column */
	const struct column *column; /* the report's column of that name or around it, or NULL */
	bool nested;
	atomic_bool seen; /* some record had it; kept for picked columns only */
};

struct header {
	ARRAY(struct heading) headings;
	bool picked;       /* by --columns: other keys are left out on purpose */
	bool reshaped;     /* by --jq: the records are not the report's */
	struct map names;  /* numbered as the headings, unless picked */
	struct map spread; /* the objects whose keys are columns */
};

void header_add(struct header *header, struct span name, const struct column *column);
/* Adds a column for a key inside the object `parent`. */
void header_add_nested(struct header *header, struct span parent, struct span key,
                       const struct column *column);
/*
 * Sets one cell per heading, NULL where the record has nothing. Returns false, with the name in
 * `scratch`, if a key has no column.
 */
bool header_fill(struct header *header, struct fields record, const struct field **cells,
                 struct buf *scratch);
void header_free(struct header *header);

#endif
