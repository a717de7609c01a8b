/*
 * Who is speaking in a log. A plog line names its process. On a console only the first lines of
 * an error block do, launchers put prefixes before some lines or all, and ranks interleave; so a
 * speaker there is a prefix, and its current block tells the process.
 */
#ifndef DIAGPIPE_PLOG_SPEAKERS_H
#define DIAGPIPE_PLOG_SPEAKERS_H

#include "plog/fault.h"
#include "plog/origin.h"

/* The parts of a console's block come in this order, and any may be missing. */
enum stage {
	STAGE_NONE,
	STAGE_EXCEPTION,
	STAGE_HERALD,
	STAGE_BANNER,
	STAGE_HEAD,
	STAGE_MESSAGES,
};

struct error_block {
	uint64_t number;
	enum stage stage;
	bool has_banner, has_head;
	bool head_is_of_fault;
	int64_t pid, rank, launch_rank, launch_task, device, chip;
	int64_t herald_time, head_time;
	uint64_t adopter; /* the prefixed speaker that went on with this bare block, or 0 */
};

struct speaker {
	uint64_t key, scope;
	uint64_t position; /* of its last clue, in lines since the run began */
	bool stamped;
	bool prefixed; /* by a pid or a rank, so that it is one process */
	LIST_HEAD(, fault) faults;
	struct error_block block;

	/* Of a process. Where its lines disagree, `mixed` says that neither is to be trusted. */
	int64_t device, chip, rank, group_size;
	bool mixed_devices, mixed_ranks;
};

/* {0} is ready for use. */
struct speakers {
	struct map keys;
	ARRAY(struct speaker *) list;
	size_t kept; /* how many the last sweep left */
	uint64_t blocks;

	/* Of the current log. */
	uint64_t source, root_scope, file_scope;
	struct speaker *last, *last_bare;
};

void speakers_begin_log(struct speakers *speakers, const struct origin *origin, uint64_t source);
/*
 * The speaker of a clue, with its block brought up to date. It lasts while it has faults, and
 * otherwise until the next call.
 */
struct speaker *speakers_hear(struct speakers *speakers, const struct clue *clue,
                              uint64_t position);
/* Gives a fault the device and rank that its process has shown elsewhere. */
void speakers_fill_in(const struct speakers *speakers, struct fault *fault);
void speakers_free(struct speakers *speakers);

#endif
