/*
 * Who is who in a trace: finds or makes the actor that a sample speaks of, and knows which CPUs
 * belong to which groups. It owns the actors, which never move.
 */
#ifndef DIAGPIPE_POWER_ROSTER_H
#define DIAGPIPE_POWER_ROSTER_H

#include "base/map.h"
#include "power/actor.h"
#include "power/options.h"

/* Actors under any number of keys each. */
struct actor_index {
	struct map keys;
	ARRAY(struct actor *) actors;
};

struct roster {
	const struct power_options *options;
	struct arena arena;
	ARRAY(struct actor *) actors; /* by number, until roster_sort */
	ARRAY(struct actor *) cpus;   /* NULL where nothing has named the CPU */
	struct actor_index sets, masks, devices, zones, coolers;
	bool fixed; /* a mask that turns up now no longer speaks for its CPUs */
};

/* Makes the groups of the options. */
void roster_init(struct roster *roster, const struct power_options *options);
struct actor *roster_add_cpu(struct roster *roster, uint32_t cpu);
/* NULL if it is no mask, or holds no CPU. */
struct actor *roster_mask(struct roster *roster, struct span mask);
struct actor *roster_device(struct roster *roster, struct span name);
struct actor *roster_cooler(struct roster *roster, struct span type);
/* Zones may share a name. The later ones are then called name#id. */
struct actor *roster_zone(struct roster *roster, struct span name, int32_t id);
/* Ends the choice of groups, and gives each the first of its CPUs that has a frequency so far. */
void roster_fix(struct roster *roster);
/* Puts the actors in the order of the reports. */
void roster_sort(struct roster *roster);
void roster_free(struct roster *roster);

static inline struct actor *roster_find_cpu(const struct roster *roster, size_t cpu)
{
	return cpu < roster->cpus.count ? roster->cpus.items[cpu] : NULL;
}

static inline struct actor *roster_cpu(struct roster *roster, uint32_t cpu)
{
	struct actor *actor = roster_find_cpu(roster, cpu);

	return actor ? actor : roster_add_cpu(roster, cpu);
}

#endif
