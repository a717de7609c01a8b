/*
 * Hardware counters. Each source has its own names and units for them; here they get one key, in
 * snake_case with the unit at its end. A few say how busy the pipes of a core were, and from those
 * come a task's bound, memory_bound and cube_utilization_pct.
 */
#ifndef DIAGPIPE_MSPROF_COUNTER_H
#define DIAGPIPE_MSPROF_COUNTER_H

#include "base/map.h"
#include "msprof/task.h"

/* What a name that states no unit is in. */
enum counter_units {
	COUNTERS_IN_US,
	COUNTERS_IN_MS,
	COUNTERS_IN_NS, /* and bandwidths in bytes a second */
};

/* Older chips have one kind of core; newer ones split it into cube and vector cores. */
enum core_kind {
	CORE_WHOLE,
	CORE_CUBE,
	CORE_VECTOR,
	CORE_KINDS,
};

struct counter_role {
	enum {
		ROLE_NONE,
		ROLE_CYCLES,
		ROLE_RATIO,
	} measure;
	enum core_kind core;
	enum pipe pipe;
};

struct counter {
	struct span key;
	double scale; /* to the key's unit */
	unsigned decimals;
	struct counter_role role;
};

/* The counters of one source. {0} is empty. */
struct counter_set {
	ARRAY(struct counter) counters;
	struct map keys;
};

/* The counters of one task that have a role. {0} is none. */
struct core_usage {
	struct pipe_load loads[CORE_KINDS];
	unsigned known[CORE_KINDS]; /* a bit for each pipe, and bit PIPE_COUNT for the cycles */
};

/* The clock and the number of cube cores; 0 where unknown. */
struct npu_chip {
	double mhz, cores;
};

/* Adds a heading in snake_case: `Task Duration(us)` gives task_duration_us. */
void counter_add_snake_case(struct buf *out, struct span heading);
/* Returns the new counter's index, or MAP_NONE for a filler or a key that the set has already. */
size_t counter_set_add(struct counter_set *set, struct span name, enum counter_units units);
void counter_set_free(struct counter_set *set);
struct counter_role counter_role_of(struct span key);

/* A reading in the source's unit, as it is written. */
static inline struct value counter_value(const struct counter *counter, double reading)
{
	return value_rounded(reading * counter->scale, counter->decimals);
}

static inline void core_usage_note(struct core_usage *usage, struct counter_role role, double value)
{
	if (role.measure == ROLE_CYCLES) {
		usage->loads[role.core].cycles = value;
		usage->known[role.core] |= 1U << PIPE_COUNT;
	} else if (role.measure == ROLE_RATIO) {
		usage->loads[role.core].ratios[role.pipe] = value;
		usage->known[role.core] |= 1U << role.pipe;
	}
}

/*
 * Sets the task's load, and those of TASK_DERIVED_KEYS that it lacks. Ratios are first rounded to
 * so many decimals, as the vendor rounds them before it divides.
 */
void core_usage_apply(const struct core_usage *usage, struct npu_chip chip, unsigned decimals,
                      struct task *task);

/* PIPE_COUNT if no pipe was busy at all. */
enum pipe pipe_busiest(const struct pipe_load *load);
/* NULL for PIPE_COUNT. */
const char *pipe_name(enum pipe pipe);

#endif
