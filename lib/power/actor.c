#include "power/actor.h"

#include "base/simd.h"

void actor_add_start(struct actor *actor, int64_t window_length)
{
	const int64_t before = window_length - actor->meter.time;
	const struct meter start = {.time = before, .doubt = before};

	meter_add(&actor->meter, start, 1);
	for (size_t source = 0; source < SOURCE_KINDS; source++)
		if (actor->tracks[source])
			meter_add(&actor->tracks[source]->unknown, start, 1);
	if (actor->idle)
		actor->idle->stays[DEPTH_UNKNOWN].time += before;
}

void actor_count_member(struct actor *group, unsigned depth, int change)
{
	struct idleness *idle = group->idle;

	idle->cpus_at[depth] = (uint16_t)(idle->cpus_at[depth] + change);
	idle->depths_in_use &= ~(1U << depth);
	idle->depths_in_use |= (uint32_t)(idle->cpus_at[depth] > 0) << depth;
	group->depth = (uint8_t)first_bit(idle->depths_in_use);
}

bool actor_shows(const struct actor *actor, enum source_kind source)
{
	return source <= SOURCE_CLOCK && actor->tracks[source] &&
	       !(source == SOURCE_CPUFREQ && actor->hidden);
}

const char *source_name(enum source_kind source)
{
	static const char *const names[SOURCE_KINDS] = {
		[SOURCE_CPUFREQ] = "cpufreq", [SOURCE_IN] = "in",   [SOURCE_OUT] = "out",
		[SOURCE_DEVFREQ] = "devfreq", [SOURCE_GPU] = "gpu", [SOURCE_CLOCK] = "clock",
	};

	return names[source];
}
