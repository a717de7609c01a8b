/* The kinds of fault, and the runtime's return codes that name them. */
#ifndef DIAGPIPE_PLOG_KIND_H
#define DIAGPIPE_PLOG_KIND_H

#include <stdint.h>

#include "base/span.h"

enum kind {
	KIND_OTHER,
	KIND_AICORE,
	KIND_AIVEC,
	KIND_AICORE_TIMEOUT,
	KIND_AICPU,
	KIND_SDMA,
	KIND_OOM,
	KIND_HCCL_TIMEOUT,
	KIND_HCCL_CONNECT,
	/* Both are called wait_timeout, but only the first can turn out to be HCCL's. */
	KIND_NOTIFY_WAIT,
	KIND_EVENT_WAIT,
	KIND_COUNT
};

/* Sets of kinds. */
enum {
	KINDS_ANY = (1 << KIND_COUNT) - 1,
	KINDS_CORE = 1 << KIND_AICORE | 1 << KIND_AIVEC | 1 << KIND_AICORE_TIMEOUT,
	KINDS_NOTIFY = 1 << KIND_HCCL_TIMEOUT | 1 << KIND_NOTIFY_WAIT,
	KINDS_WAIT = KINDS_NOTIFY | 1 << KIND_EVENT_WAIT,
	KINDS_VICTIM = KINDS_WAIT | 1 << KIND_HCCL_CONNECT,
};

struct kind_row {
	const char *name;
	unsigned family; /* the kinds that other lines of the same fault may name */
	const char *meaning, *advice;
	const char *headline; /* of a cause whose kernel is not known */
};

extern const struct kind_row kind_rows[KIND_COUNT];

static inline bool kind_is_in(enum kind kind, unsigned kinds)
{
	return kinds >> kind & 1;
}

/* KIND_COUNT if there is none of that name. */
enum kind kind_by_name(struct span name);
/* The kind that a few words of a log speak of, or KIND_OTHER. The text is in a block. */
enum kind kind_by_words(struct span words);

enum {
	RET_CODE_GRAPH = 0x91 /* says only that some task of a graph failed */
};

/* A failure as the device numbers it, as the API numbers it, and as the API words it. */
struct outcome {
	int64_t ret_code, api_code;
	const char *reason;
	enum kind kind;
	const char *meaning; /* NULL if the kind says it all */
	bool hardware;
};

/* These return NULL for what is no fault of a device, or says nothing of its kind. */
const struct outcome *outcome_by_ret_code(int64_t code);
const struct outcome *outcome_by_api_code(int64_t code);
const struct outcome *outcome_by_reason(struct span reason);

#endif
