/* A finished fault, as reports see it: worked out from a log, or read back from a record. */
#ifndef DIAGPIPE_PLOG_FINDING_H
#define DIAGPIPE_PLOG_FINDING_H

#include "plog/fault.h"
#include "record/field.h"

/* It borrows everything. A number that is not known is UNKNOWN, and a text empty. */
struct finding {
	enum kind kind;
	bool hardware_suspect;
	int64_t time, pid, rank, device, chip, die, stream, task, flip, timeout, remote_rank;
	int64_t line;
	struct span host, kernel, kernel_base, node, code, error, meaning, peer, file;

	/* Exactly one of these. */
	const struct fault *fault;
	struct fields stored;
};

/* Room for the texts that are made on the way. {0} is ready for use. */
struct finding_texts {
	struct buf meaning, node, peer;
};

/* The result lasts until the fault changes or the texts are used again. */
struct finding finding_of(const struct fault *fault, struct finding_texts *texts);
void finding_texts_free(struct finding_texts *texts);

static inline bool finding_is_victim(const struct finding *finding)
{
	return kind_is_in(finding->kind, KINDS_VICTIM);
}

/* A kernel's name without what the compiler adds for an entry point: _mix_aic or __kernel0. */
struct span kernel_stem(struct span name);

#endif
