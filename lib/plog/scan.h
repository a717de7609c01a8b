/* From inputs to findings: logs -> clues -> tellings -> faults, and records that are read back. */
#ifndef DIAGPIPE_PLOG_SCAN_H
#define DIAGPIPE_PLOG_SCAN_H

#include "plog/finding.h"
#include "plog/logs.h"

/* Embed this in the struct that takes the findings, and use CONTAINER_OF. False stops the run. */
struct finding_taker {
	/* Called once for each fault, on one thread at a time. */
	bool (*take)(struct finding_taker *taker, const struct finding *finding);
	/* The input is live and has paused. */
	bool (*pause)(struct finding_taker *taker);
};

/* False if the taker stopped the run. */
bool scan_run(struct inputs *inputs, const struct host_rule *hosts, unsigned threads,
              struct finding_taker *taker);

#endif
