/*
 * What is known of a fault. One message gives a few facts (clue.h), and a fault gathers those of
 * its messages (fault.h). Both keep them under the same names.
 */
#ifndef DIAGPIPE_PLOG_FACTS_H
#define DIAGPIPE_PLOG_FACTS_H

#include "plog/kind.h"
#include "plog/local_time.h"

enum number {
	/* Two faults that differ in one of these are never the same. */
	NUMBER_PID,
	NUMBER_RANK,        /* as the framework says it */
	NUMBER_LAUNCH_RANK, /* as the launcher's prefix does */
	NUMBER_DEVICE,      /* logical */
	NUMBER_CHIP,        /* physical */
	NUMBER_DIE,
	NUMBER_PROCESS_COUNT,
	NUMBER_FLIP = NUMBER_PROCESS_COUNT,
	NUMBER_OPENED, /* the time of its `Task run failed`, which a task says once */
	NUMBER_HCCL_STREAM,
	NUMBER_HCCL_TASK,
	NUMBER_TASK_POSITION, /* in its queue; the 950 mostly prints this, and no id */
	NUMBER_DECISIVE_COUNT,

	NUMBER_SERIAL = NUMBER_DECISIVE_COUNT,
	NUMBER_LAST_SERIAL, /* the halves of a mix kernel may take one each */
	NUMBER_STREAM,
	NUMBER_TASK,
	NUMBER_REPORT_STREAM,
	NUMBER_OPENER_STREAM, /* in graph mode, these two may be the graph's */
	NUMBER_OPENER_TASK,
	NUMBER_TIME,
	NUMBER_CLOCK,         /* a launcher's, which has no year and so only measures gaps */
	NUMBER_LIKELY_DEVICE, /* those of the process, where the fault's own lines name none */
	NUMBER_LIKELY_RANK,
	NUMBER_RET_CODE,
	NUMBER_API_CODE,
	NUMBER_TIMEOUT, /* seconds */
	NUMBER_REMOTE_RANK,
	NUMBER_PEER_DEVICE,
	NUMBER_PC_OFFSET,
	NUMBER_DUMP_PC_OFFSET,
	NUMBER_COUNT,

	/* Only a clue has these. */
	NUMBER_THREAD = NUMBER_COUNT,
	NUMBER_CORE,
	NUMBER_PC_START,
	NUMBER_PC_CURRENT,
	NUMBER_INDEX, /* of a tensor, or of the first argument in a line */
	NUMBER_GROUP_SIZE,
	NUMBER_GROUP_RANK,
	NUMBER_CLUE_COUNT,
};

enum text {
	TEXT_HOST,
	TEXT_CODE,
	TEXT_HEAD_CODE, /* EI0002 and its like */
	TEXT_ERROR,
	/* A kernel's names, the truest first. */
	TEXT_DEV_FUNC,
	TEXT_FUNC_NAME,
	TEXT_KERNEL_EXT,
	TEXT_KERNEL,
	TEXT_DUMPED_KERNEL,
	TEXT_INNER_KERNEL,
	TEXT_OP,
	TEXT_NODE,
	TEXT_NODE_TYPE,
	TEXT_ASSERTION,
	TEXT_HARDWARE_EVENT,
	TEXT_PEER,
	TEXT_SINGLE_COUNT,

	/* A fault has any number of these. */
	TEXT_LOG = TEXT_SINGLE_COUNT,
	TEXT_DUMP_PATH,
	TEXT_KERNEL_PATH,
	TEXT_INPUT,
	TEXT_OUTPUT,
	TEXT_ARGS_BEFORE,
	TEXT_ARGS_AFTER,

	/* Only a clue has this: all the words of the error code. */
	TEXT_WHOLE_CODE,
};

/* How sure a message is of the kind. The surest wins, and among equals the first. */
enum trust {
	TRUST_NONE,
	TRUST_GUESS,
	TRUST_CODE,
	TRUST_DEVICE,
	TRUST_FINAL,
};

/* How well a message shows that there was a fault, other than one that is already known. */
enum strength {
	STRENGTH_NONE, /* a detail, which needs a fault to belong to */
	STRENGTH_HINT, /* an API's code, which any process may be relaying */
	STRENGTH_ECHO, /* what every later call repeats */
	STRENGTH_FIRM,
};

struct nature {
	enum kind kind;
	enum trust trust;
	unsigned kinds; /* all that it may yet turn out to be */
	enum strength strength;
};

enum relation {
	TASKS_UNKNOWN,
	TASKS_SAME,
	TASKS_DIFFER,
};

/* These take the numbers of clues or faults. */

static inline bool facts_differ(const int64_t *a, const int64_t *b, enum number name)
{
	return a[name] != b[name] && a[name] != UNKNOWN && b[name] != UNKNOWN;
}

/* Whether they differ in one of the first `count` numbers. */
static inline bool facts_conflict(const int64_t *a, const int64_t *b, enum number count)
{
	for (enum number name = 0; name < count; name++)
		if (facts_differ(a, b, name))
			return true;
	return false;
}

static inline int64_t known_or(int64_t number, int64_t other)
{
	return number != UNKNOWN ? number : other;
}

static inline int64_t facts_stream(const int64_t *numbers)
{
	return known_or(numbers[NUMBER_STREAM], numbers[NUMBER_OPENER_STREAM]);
}

static inline int64_t facts_task(const int64_t *numbers)
{
	return numbers[NUMBER_STREAM] != UNKNOWN &&
	                       facts_stream(numbers) != numbers[NUMBER_OPENER_STREAM]
	               ? numbers[NUMBER_TASK]
	               : known_or(numbers[NUMBER_TASK], numbers[NUMBER_OPENER_TASK]);
}

/* Whether `opener` names only the graph that `kernel` ran in. */
static inline bool facts_name_graph_of(const int64_t *opener, const int64_t *kernel)
{
	return opener[NUMBER_STREAM] == UNKNOWN && opener[NUMBER_OPENER_STREAM] != UNKNOWN &&
	       opener[NUMBER_OPENER_STREAM] == kernel[NUMBER_REPORT_STREAM] &&
	       kernel[NUMBER_STREAM] != kernel[NUMBER_REPORT_STREAM];
}

static inline enum relation facts_relate(const int64_t *a, const int64_t *b)
{
	const int64_t x[] = {facts_stream(a), facts_task(a)},
		      y[] = {facts_stream(b), facts_task(b)};

	if (facts_name_graph_of(a, b) || facts_name_graph_of(b, a))
		return TASKS_SAME;
	if (facts_conflict(x, y, 2))
		return TASKS_DIFFER;
	const bool placed = a[NUMBER_TASK_POSITION] != UNKNOWN &&
	                    a[NUMBER_TASK_POSITION] == b[NUMBER_TASK_POSITION];

	return (x[0] | y[0]) >= 0 && (placed || (x[1] | y[1]) >= 0) ? TASKS_SAME : TASKS_UNKNOWN;
}

/* The same for the device's serial numbers. */
static inline enum relation facts_relate_serials(const int64_t *a, const int64_t *b)
{
	if (a[NUMBER_SERIAL] == UNKNOWN || b[NUMBER_SERIAL] == UNKNOWN)
		return TASKS_UNKNOWN;
	return a[NUMBER_SERIAL] <= b[NUMBER_LAST_SERIAL] &&
	                       b[NUMBER_SERIAL] <= a[NUMBER_LAST_SERIAL]
	               ? TASKS_SAME
	               : TASKS_DIFFER;
}

#endif
