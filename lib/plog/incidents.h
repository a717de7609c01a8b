/*
 * Sorts the faults of all ranks and hosts into incidents, by their times. Causes that follow each
 * other closely are one incident; a victim belongs to the cause that best explains when it began
 * to wait. Faults may come in any order. Of those within a few seconds, only the first is kept.
 */
#ifndef DIAGPIPE_PLOG_INCIDENTS_H
#define DIAGPIPE_PLOG_INCIDENTS_H

#include "base/map.h"
#include "plog/fault_record.h"

/* One fault that stands for several. It lasts until incidents_free. */
struct witness {
	enum kind kind;
	bool is_new, hardware_suspect;
	int64_t time, pid, rank, device, line;
	struct span host, kernel, meaning, file;
	struct span tags; /* a JSON object, of a fault that was read back with any */
};

struct incident {
	const struct witness *cause;  /* the first, or NULL if only victims are in view */
	const struct witness *victim; /* the first, or NULL */
	struct span lost_peer;
	uint64_t causes, victims;
	int64_t started, ended;
	ARRAY(int32_t) ranks; /* that have a fault in it; ascending */

	int64_t last_cause;
};

/* {0} is ready for use. */
struct incidents {
	ARRAY(struct incident) list; /* after incidents_sort; the earliest first */

	struct map keys, texts;
	ARRAY(struct moment) moments;
	struct buf json;
	struct record tags;
};

void incidents_add(struct incidents *incidents, const struct finding *finding, bool is_new);
void incidents_sort(struct incidents *incidents);
void incidents_free(struct incidents *incidents);

#endif
