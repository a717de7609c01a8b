/*
 * One task that ran on an NPU: an operator or a collective. Every reader fills this struct, and
 * the reports see nothing else. Its text is borrowed. The keys of the `tasks` report are also the
 * way to reach its members by number.
 */
#ifndef DIAGPIPE_MSPROF_TASK_H
#define DIAGPIPE_MSPROF_TASK_H

#include "base/buf.h"
#include "record/record.h"
#include "record/report.h"

/* For an integer or a time. An unknown text is empty, and an unknown real is NAN. */
#define TASK_UNKNOWN INT64_MIN
/* The profiler's "none" among ids of 32 bits. */
#define TASK_NO_ID UINT32_MAX
/* These leave room to add any duration to any time, and to subtract any two. */
#define TASK_LATEST_NS INT64_C(4000000000000000000)
#define TASK_LONGEST_NS INT64_C(1000000000000000)

#define TASK_COMMUNICATION "COMMUNICATION"
/* The tag that stands for `profile` in the records of several runs. */
#define TASK_PROFILE_TAG "profile_path"

enum pipe {
	PIPE_MAC,
	PIPE_VEC,
	PIPE_MTE2,
	PIPE_MTE3,
	PIPE_MTE1,
	PIPE_FIXPIPE,
	PIPE_SCALAR,
	PIPE_COUNT,
};

/* How busy each pipe of a core was, as a share of `cycles`. */
struct pipe_load {
	double cycles;
	double ratios[PIPE_COUNT];
};

struct task {
	int64_t rank, device_id, step, stream_id, task_id, model_id;
	struct span name, type, core, op_state;
	int64_t start_ns, duration_ns, launch_ns;
	int64_t blocks, mix_blocks, hf32_eligible;
	struct span input_shapes, input_data_types, input_formats;
	struct span output_shapes, output_data_types, output_formats;
	struct span bound;
	double bound_ratio, memory_bound, cube_utilization_pct;

	struct pipe_load load; /* of its main core; no cycles if unknown */
	struct fields metrics, tags;
	int64_t batch_id;    /* how often its stream's task ids had wrapped; for `aic` and `aiv` */
	const char *profile; /* the path that tells apart runs of the same rank and device */
};

enum task_key {
	TASK_RANK,
	TASK_DEVICE_ID,
	TASK_STEP,
	TASK_STREAM_ID,
	TASK_TASK_ID,
	TASK_MODEL_ID,
	TASK_NAME,
	TASK_TYPE,
	TASK_CORE,
	TASK_OP_STATE,
	TASK_START,
	TASK_DURATION,
	TASK_LAUNCH,
	TASK_BLOCKS,
	TASK_MIX_BLOCKS,
	TASK_HF32_ELIGIBLE,
	TASK_INPUT_SHAPES,
	TASK_INPUT_DATA_TYPES,
	TASK_INPUT_FORMATS,
	TASK_OUTPUT_SHAPES,
	TASK_OUTPUT_DATA_TYPES,
	TASK_OUTPUT_FORMATS,
	TASK_BOUND,
	TASK_BOUND_RATIO,
	TASK_MEMORY_BOUND,
	TASK_CUBE_UTILIZATION,
	TASK_METRICS, /* an object: the functions below take only the keys before it */
	TASK_KEY_COUNT,
};

typedef uint32_t task_keys;

#define TASK_BIT(key) ((task_keys)1 << (key))
#define TASK_RANGE(first, last) (TASK_BIT((last) + 1) - TASK_BIT(first))
#define TASK_ALL_KEYS TASK_RANGE(TASK_RANK, TASK_METRICS)
/* The keys that are worked out from counters. */
#define TASK_DERIVED_KEYS TASK_RANGE(TASK_BOUND, TASK_CUBE_UTILIZATION)

extern const struct column task_columns[TASK_KEY_COUNT];
/* A task of which nothing is known. */
extern const struct task task_blank;

/* The key of this name, or TASK_KEY_COUNT. */
enum task_key task_key_named(struct span name);
struct value task_get(const struct task *task, enum task_key key);
/* Takes a value as task_get gives it. False if it is of another type, or out of range. */
bool task_set(struct task *task, enum task_key key, struct value value);
/* The same from the text of a cell, for a key that is a string or a flag. */
void task_set_text(struct task *task, enum task_key key, struct span text);
void task_write_metrics(const struct task *task, struct record *record);
/* Adds every key, the metrics and the tags. */
void task_write(const struct task *task, struct record *record);

/* Adds some keys as bytes, which are equal for equal values. */
void task_pack(const struct task *task, task_keys keys, struct buf *out);
/* Sets those keys again, borrowing from the bytes. */
void task_unpack(struct task *task, task_keys keys, struct span bytes);

/* Gives the profiler's many ways to say "none", and a few other things, one spelling. */
void task_tidy(struct task *task);
/* Whether the text is one of the words for a missing value. */
bool task_is_missing(struct span text);

/* Whether the profiler's exports leave this task of a database out, as a collective's piece. */
bool task_is_internal(const struct task *task);

static inline bool task_is_communication(const struct task *task)
{
	return span_is(task->core, TASK_COMMUNICATION);
}

/* An AI CPU task that only waits on a collective. The profiler does not count it as busy time. */
static inline bool task_drives_collective(const struct task *task)
{
	return span_ends(task->name, "AicpuKernel") && !task_is_communication(task);
}

static inline struct value task_id_value(int64_t id)
{
	return value_if(id != TASK_UNKNOWN, value_int(id));
}

static inline struct value task_us_value(int64_t ns)
{
	return value_if(ns != TASK_UNKNOWN, value_fixed(ns, 3));
}

static inline struct value task_pct_value(int64_t part, int64_t whole)
{
	return value_if(whole > 0, value_rounded(100.0 * (double)part / (double)whole, 3));
}

/* Adds to a total of times, which stops at the largest number. */
static inline void task_add_ns(int64_t *total, int64_t ns)
{
	if (__builtin_add_overflow(*total, ns, total))
		*total = INT64_MAX;
}

#endif
