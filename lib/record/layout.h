/*
 * Chooses a run's header from what the user, the report and the first record say:
 * --columns wins; otherwise the report's columns, then further keys of the first record; and for
 * records that --jq has reshaped, the first one's keys.
 */
#ifndef DIAGPIPE_RECORD_LAYOUT_H
#define DIAGPIPE_RECORD_LAYOUT_H

#include "record/header.h"

struct layout {
	const char *picked; /* the list of --columns, or NULL */
	struct columns columns;
	struct fields tags;
	const struct column *spread; /* the object whose keys are the same in every record */
	struct map spread_keys;      /* those known beforehand; the first record may add more */
};

/*
 * Whether every name of --columns is one that a record can have, going by the first record too,
 * which is empty if there is none yet. Reports the first that is not.
 */
bool layout_check(const struct layout *layout, struct fields first);
void layout_build(const struct layout *layout, struct fields first, struct header *header);

#endif
