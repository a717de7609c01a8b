#include "msprof/group.h"

#include <stdlib.h>

#include "base/simd.h"

static void pack_key(struct task_groups *groups, const struct task *task, size_t owner)
{
	const uint32_t short_owner = (uint32_t)owner;
	struct buf *key = &groups->scratch;

	key->len = 0;
	buf_add(key, MAP_KEY(short_owner));
	if (groups->keys) {
		task_pack(task, groups->keys, key);
		return;
	}
	task_pack(task->type.len ? &task_blank : task, TASK_BIT(TASK_NAME), key);
	task_pack(task, GROUP_USUAL_KEYS & ~TASK_BIT(TASK_NAME), key);
}

size_t task_groups_add(struct task_groups *groups, const struct task *task, size_t owner)
{
	pack_key(groups, task, owner);
	const size_t number = map_add(&groups->packed, buf_span(&groups->scratch));

	if (number == groups->groups.count)
		ARRAY_PUSH(groups->groups, (struct task_group){0});
	struct task_group *group = &groups->groups.items[number];

	group->count++;
	task_add_ns(&group->total_ns, task->duration_ns);
	group->weighted.cycles += task->load.cycles;
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		group->weighted.ratios[pipe] += task->load.cycles * task->load.ratios[pipe];
	return number;
}

size_t task_groups_key(const struct task_groups *groups, size_t number, struct task *task)
{
	const struct span key = groups->packed.keys.items[number];

	*task = task_blank;
	task_unpack(task, groups->keys ? groups->keys : GROUP_USUAL_KEYS,
	            span_after(key, sizeof(uint32_t)));
	return load_u32(key.ptr);
}

struct pipe_load task_group_load(const struct task_group *group)
{
	struct pipe_load load = {.cycles = group->weighted.cycles};

	for (enum pipe pipe = 0; load.cycles > 0 && pipe < PIPE_COUNT; pipe++)
		load.ratios[pipe] = group->weighted.ratios[pipe] / load.cycles;
	return load;
}

void task_groups_free(struct task_groups *groups)
{
	free(groups->groups.items);
	map_free(&groups->packed);
	buf_free(&groups->scratch);
}
