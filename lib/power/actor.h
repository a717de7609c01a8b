/*
 * An actor is what has a frequency or a temperature: a CPU, a group of them, a device or a zone.
 * It has a meter, which runs with the window, and a track for each source of values. A track notes
 * the meter when its value changes, so an idle event costs the same however many tracks there are.
 */
#ifndef DIAGPIPE_POWER_ACTOR_H
#define DIAGPIPE_POWER_ACTOR_H

#include "power/sample.h"

enum __attribute__((packed)) source_kind {
	SOURCE_CPUFREQ,
	SOURCE_IN,
	SOURCE_OUT,
	SOURCE_DEVFREQ,
	SOURCE_GPU,
	SOURCE_CLOCK,
	/* Those above are frequencies. */
	SOURCE_LIMIT,
	SOURCE_COOLING,
	SOURCE_TEMP,
	SOURCE_KINDS,
};

/* An actor's idle state. A group has the lowest of its CPUs'. */
enum {
	DEPTH_RUNNING,
	DEPTH_UNKNOWN,
	DEPTH_STATE_0,
	DEPTHS = DEPTH_STATE_0 + SAMPLE_IDLE_STATES,
};

/* Stretches of the window. `doubt` is when it is not known whether the actor was active. */
struct meter {
	int64_t time, active, doubt;
};

/* Where the ledger has a track's tallies. */
struct ledger_links {
	uint32_t current; /* that of its value, or 0 until it is needed */
	uint32_t newest, stretch;
};

struct track {
	struct actor *actor;
	enum source_kind source;
	int64_t value;        /* or UNKNOWN */
	struct meter mark;    /* the actor's, when the value was last charged */
	struct meter unknown; /* while it had no value; whole once the model has ended */
	struct ledger_links links;
	int64_t lowest, highest; /* of the values with a tally, or UNKNOWN */
	int64_t peak;            /* of all its values, also outside the window */
	uint64_t transitions;
	struct track *next_known; /* in the model's list */
	bool listed;

	int64_t clock_rate; /* what a clock returns to when it is enabled */
	bool clock_off;

	int64_t told, told_time; /* the last change that was passed on */
	bool untold;             /* it is in the model's list of changes outside the window */
};

struct idleness {
	struct stay {
		int64_t time;
		uint64_t entries;
	} stays[DEPTHS];
	uint16_t cpus_at[DEPTHS]; /* of a group */
	uint32_t depths_in_use;   /* a bit for each of those that is not 0 */
	bool observed;            /* an event has told the state of one of its CPUs */
};

/* In the order of the reports. */
enum __attribute__((packed)) actor_kind {
	ACTOR_GROUP, /* from --group */
	ACTOR_MASK,  /* from the thermal events */
	ACTOR_CPU,
	ACTOR_DEVICE, /* or a zone */
	ACTOR_COOLER,
};

struct actor {
	struct span name;
	enum actor_kind kind;
	bool hidden; /* a group speaks for its cpufreq and idle rows */
	uint8_t depth;
	uint32_t number;
	struct meter meter;
	int64_t since; /* the position that the meter has reached, or UNKNOWN */
	struct track *tracks[SOURCE_KINDS];
	int64_t top_hz; /* what its load is normalised to */

	/* For CPUs and groups; a CPU is its own one member. */
	struct idleness *idle;
	uint32_t first_cpu, cpu_count;
	const struct actor *leader;   /* the CPU whose frequency a group takes */
	ARRAY(struct actor *) groups; /* that a CPU is in */
	bool in_mask;
	uint32_t kinds; /* of the samples that have been surveyed for it */
	bool scaled;    /* a cpu_frequency event has been applied */

	int32_t zone_id;
	struct actor *cooled; /* what a cooling device holds back, if its name tells */
};

/* Runs the meter up to a position. False if it is already past it. */
static inline bool actor_advance(struct actor *actor, int64_t position)
{
	const int64_t length = actor->since == UNKNOWN ? 0 : position - actor->since;

	if (length < 0)
		return false;
	actor->since = position;
	actor->meter.time += length;
	actor->meter.active += actor->depth == DEPTH_RUNNING ? length : 0;
	actor->meter.doubt += actor->depth == DEPTH_UNKNOWN ? length : 0;
	if (actor->idle)
		actor->idle->stays[actor->depth].time += length;
	return true;
}

/* Adds what a meter that has reached the end still lacks: the time before its first sample. */
void actor_add_start(struct actor *actor, int64_t window_length);
/* Counts one more CPU, or one fewer, at a depth in a group, and updates the group's own. */
void actor_count_member(struct actor *group, unsigned depth, int change);
/* Whether the reports have rows for this source of the actor. */
bool actor_shows(const struct actor *actor, enum source_kind source);
const char *source_name(enum source_kind source);

/* Adds `part` times `sign`. */
static inline void meter_add(struct meter *sum, struct meter part, int sign)
{
	sum->time += sign * part.time;
	sum->active += sign * part.active;
	sum->doubt += sign * part.doubt;
}

#endif
