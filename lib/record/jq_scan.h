/* What can be told of a jq program from its words, before it runs. */
#ifndef DIAGPIPE_RECORD_JQ_SCAN_H
#define DIAGPIPE_RECORD_JQ_SCAN_H

#include "base/map.h"

/* Whether the program calls `input` or `inputs`. */
bool jq_scan_reads_input(struct span program);

enum jq_needs {
	JQ_NEEDS_ALL,
	JQ_NEEDS_KEYS, /* it sees the record only through the keys that it names */
	JQ_SELECTS,    /* the same, and it gives the record or nothing */
};

/*
 * Building a record for libjq costs more than running most programs, so a simple one is given only
 * the top-level keys that it names. Anything that this scan does not know needs all.
 */
enum jq_needs jq_scan_keys(struct span program, struct map *keys);

#endif
