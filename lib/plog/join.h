/*
 * Gives each clue to the fault that it belongs to. The usual order of a telling is: the opener, a
 * line for each core, the return code, the kernel line, details. Core lines name no task, any
 * line may be missing, and threads interleave. Where there is doubt, a clue starts a new telling:
 * two tellings can be merged later (twins.h), but a wrong value cannot be taken back.
 */
#ifndef DIAGPIPE_PLOG_JOIN_H
#define DIAGPIPE_PLOG_JOIN_H

#include "plog/pending.h"

/* {0} is ready for use. */
struct joiner {
	struct speakers speakers;
	struct pending pending;

	struct origin origin; /* of the current log, which must last until the next begins */
	uint64_t source;
	uint64_t lines_before; /* in the earlier logs */
	uint64_t position;
	int64_t now_ms;

	/* A kernel prints its failed assertion before the runtime reports the fault. */
	struct buf assertion;
	uint64_t assertion_position, assertion_speaker;
};

void joiner_begin_log(struct joiner *joiner, const struct origin *origin);
/* `line` is the clue's, in the current log. */
void joiner_add(struct joiner *joiner, const struct clue *clue, uint64_t line);
void joiner_free(struct joiner *joiner);

#endif
