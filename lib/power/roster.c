#include "power/roster.h"

#include <stdlib.h>

#include "power/cpu_list.h"

/* The place of a key's actor, which is NULL for a new key. It lasts until the index next grows. */
static struct actor **index_place(struct actor_index *index, struct span key)
{
	const size_t number = map_add(&index->keys, key);

	if (number == index->actors.count)
		ARRAY_PUSH(index->actors, NULL);
	return &index->actors.items[number];
}

static void index_free(struct actor_index *index)
{
	map_free(&index->keys);
	free(index->actors.items);
}

static struct actor *add_actor(struct roster *roster, enum actor_kind kind, struct span name)
{
	struct actor *actor = ARENA_NEW(&roster->arena, struct actor, 1);

	*actor = (struct actor){
		.name = arena_copy(&roster->arena, name),
		.kind = kind,
		.depth = DEPTH_UNKNOWN,
		.number = (uint32_t)roster->actors.count,
		.since = UNKNOWN,
		.cpu_count = 1,
	};
	ARRAY_PUSH(roster->actors, actor);
	return actor;
}

struct actor *roster_add_cpu(struct roster *roster, uint32_t cpu)
{
	char name[3 + NUMBER_ROOM] = "cpu";
	struct actor *actor =
		add_actor(roster, ACTOR_CPU, span_between(name, number_print_uint(name + 3, cpu)));

	actor->first_cpu = cpu;
	actor->idle = ARENA_NEW(&roster->arena, struct idleness, 1);
	while (roster->cpus.count <= cpu)
		ARRAY_PUSH(roster->cpus, NULL);
	roster->cpus.items[cpu] = actor;
	return actor;
}

static struct actor *add_group(struct roster *roster, enum actor_kind kind, struct span name,
                               const struct id_set *cpus)
{
	struct actor *group = add_actor(roster, kind, name);

	group->first_cpu = (uint32_t)cpus->ranges.items[0].first;
	group->cpu_count = 0;
	for (size_t i = 0; i < cpus->ranges.count; i++)
		group->cpu_count +=
			(uint32_t)(cpus->ranges.items[i].last - cpus->ranges.items[i].first + 1);
	return group;
}

/* From now on the group hears of its CPUs' events. */
static void join(struct roster *roster, struct actor *group, const struct id_set *cpus)
{
	group->idle = ARENA_NEW(&roster->arena, struct idleness, 1);
	for (size_t i = 0; i < cpus->ranges.count; i++) {
		const struct id_range range = cpus->ranges.items[i];

		for (int32_t id = range.first; id <= range.last; id++) {
			struct actor *cpu = roster_cpu(roster, (uint32_t)id);

			ARRAY_PUSH(cpu->groups, group);
			cpu->in_mask |= group->kind == ACTOR_MASK;
			cpu->hidden |= !group->hidden && !roster->options->per_cpu;
			group->idle->observed |= cpu->idle->observed;
			actor_count_member(group, cpu->depth, 1);
		}
	}
}

void roster_init(struct roster *roster, const struct power_options *options)
{
	*roster = (struct roster){.options = options};
	for (size_t i = 0; i < options->groups.count; i++) {
		const struct group_option *given = &options->groups.items[i];
		struct actor *group = add_group(roster, ACTOR_GROUP, given->name, &given->cpus);

		*index_place(&roster->sets, cpu_list_key(&given->cpus)) = group;
		join(roster, group, &given->cpus);
	}
}

struct overlap {
	bool with_group, with_mask;
};

static struct overlap find_overlap(const struct roster *roster, const struct id_set *cpus)
{
	struct overlap overlap = {0};

	for (size_t i = 0; i < cpus->ranges.count; i++) {
		const struct id_range range = cpus->ranges.items[i];

		for (int32_t id = range.first; id <= range.last; id++) {
			const struct actor *cpu = roster_find_cpu(roster, (size_t)id);

			overlap.with_group |= cpu && cpu->groups.count;
			overlap.with_mask |= cpu && cpu->in_mask;
		}
	}
	return overlap;
}

/* A CPU joins one mask at most, so that no trace can make an idle event slow. */
static struct actor *add_mask(struct roster *roster, const struct id_set *cpus)
{
	const struct id_range first = cpus->ranges.items[0];
	const struct overlap overlap = find_overlap(roster, cpus);
	struct buf name = {0};

	if (cpus->ranges.count == 1 && first.first == first.last)
		return roster_cpu(roster, (uint32_t)first.first);
	cpu_list_add_name(&name, cpus);
	struct actor *group = add_group(roster, ACTOR_MASK, buf_span(&name), cpus);

	group->hidden = roster->fixed || overlap.with_group;
	if (!overlap.with_mask)
		join(roster, group, cpus);
	buf_free(&name);
	return group;
}

static struct actor *read_mask(struct roster *roster, struct span mask)
{
	struct id_set cpus = {0};
	struct actor *actor = NULL;

	span_take(&mask, "0x");
	if (id_set_parse_mask(&cpus, mask) && cpu_list_tidy(&cpus)) {
		struct actor **place = index_place(&roster->sets, cpu_list_key(&cpus));

		if (!*place)
			*place = add_mask(roster, &cpus);
		actor = *place;
	}
	id_set_free(&cpus);
	return actor;
}

struct actor *roster_mask(struct roster *roster, struct span mask)
{
	struct actor **place = index_place(&roster->masks, mask);

	if (!*place)
		*place = read_mask(roster, mask);
	return *place;
}

struct actor *roster_device(struct roster *roster, struct span name)
{
	struct actor **place = index_place(&roster->devices, name);

	if (!*place)
		*place = add_actor(roster, ACTOR_DEVICE, name);
	return *place;
}

/* Older kernels call a CPU cooling device thermal-cpufreq-0, which does not name its CPUs. */
static struct actor *cooled_by(struct roster *roster, struct span type)
{
	uint64_t cpu;

	if (span_take(&type, "devfreq-"))
		return type.len ? roster_device(roster, type) : NULL;
	if (span_take(&type, "cpufreq-cpu") && number_parse_uint(type, &cpu) &&
	    cpu < POWER_MAX_CPUS)
		return roster_cpu(roster, (uint32_t)cpu);
	return NULL;
}

struct actor *roster_cooler(struct roster *roster, struct span type)
{
	struct actor **place = index_place(&roster->coolers, type);

	if (!*place) {
		*place = add_actor(roster, ACTOR_COOLER, type);
		(*place)->cooled = cooled_by(roster, type);
	}
	return *place;
}

static struct actor *named_zone(struct roster *roster, struct span name, int32_t id)
{
	struct actor **place = index_place(&roster->zones, name);

	if (!*place) {
		*place = add_actor(roster, ACTOR_DEVICE, name);
		(*place)->zone_id = id;
	}
	return *place;
}

struct actor *roster_zone(struct roster *roster, struct span name, int32_t id)
{
	struct actor *zone = named_zone(roster, name, id);
	struct buf longer = {0};

	if (zone->zone_id == id || id == NO_DETAIL)
		return zone;
	buf_printf(&longer, "%.*s#%d", SPAN_ARG(name), id);
	zone = named_zone(roster, buf_span(&longer), id);
	buf_free(&longer);
	return zone;
}

void roster_fix(struct roster *roster)
{
	roster->fixed = true;
	for (size_t id = 0; id < roster->cpus.count; id++) {
		const struct actor *cpu = roster->cpus.items[id];

		if (!cpu || !(cpu->kinds & SAMPLES_CPUFREQ))
			continue;
		for (size_t i = 0; i < cpu->groups.count; i++)
			if (!cpu->groups.items[i]->leader)
				cpu->groups.items[i]->leader = cpu;
	}
}

static int in_report_order(const void *a, const void *b)
{
	const struct actor *left = *(struct actor *const *)a, *right = *(struct actor *const *)b;
	int order = (int)left->kind - (int)right->kind;

	if (order == 0 && left->kind >= ACTOR_DEVICE)
		order = span_compare(left->name, right->name);
	else if (order == 0 && left->kind != ACTOR_GROUP)
		order = (int)left->first_cpu - (int)right->first_cpu;
	return order ? order : (left->number > right->number) - (left->number < right->number);
}

void roster_sort(struct roster *roster)
{
	if (roster->actors.count)
		qsort(roster->actors.items, roster->actors.count, sizeof(struct actor *),
		      in_report_order);
	for (size_t i = 0; i < roster->actors.count; i++)
		roster->actors.items[i]->number = (uint32_t)i;
}

void roster_free(struct roster *roster)
{
	for (size_t i = 0; i < roster->actors.count; i++)
		free(roster->actors.items[i]->groups.items);
	free(roster->actors.items);
	free(roster->cpus.items);
	index_free(&roster->sets);
	index_free(&roster->masks);
	index_free(&roster->devices);
	index_free(&roster->zones);
	index_free(&roster->coolers);
	arena_free(&roster->arena);
}
