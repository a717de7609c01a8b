/*
 * Samples that wait until more is known of their trace: in memory up to a bound, and past that in
 * TMPDIR. {0} is an empty backlog. Failures are reported here.
 */
#ifndef DIAGPIPE_POWER_BACKLOG_H
#define DIAGPIPE_POWER_BACKLOG_H

#include "power/sample.h"

struct backlog {
	ARRAY(struct sample) held; /* the newest */
	struct sample *loaded;     /* a stretch of the spool, on its way out */
	int spool;
	uint64_t spooled, taken; /* samples */
};

bool backlog_add(struct backlog *backlog, const struct sample *sample);
/*
 * Takes the oldest samples, which last until the next call, and returns how many: 0 at the end
 * and after a failure. Nothing may be added once this has been called.
 */
size_t backlog_take(struct backlog *backlog, const struct sample **samples);
void backlog_free(struct backlog *backlog);

#endif
