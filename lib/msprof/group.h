/* Tasks in groups with their totals: what `ops` and the findings about operators are made from. */
#ifndef DIAGPIPE_MSPROF_GROUP_H
#define DIAGPIPE_MSPROF_GROUP_H

#include "msprof/counter.h"

/* With `name` only where the type is unknown. */
#define GROUP_USUAL_KEYS (TASK_BIT(TASK_NAME) | TASK_BIT(TASK_TYPE) | TASK_BIT(TASK_CORE))

struct task_group {
	uint64_t count;
	int64_t total_ns;
	struct pipe_load weighted; /* the cycles, and the sum of each ratio times them */
};

/* Set `keys`, or leave it 0 for the usual ones. */
struct task_groups {
	task_keys keys;
	ARRAY(struct task_group) groups;
	struct map packed; /* numbered as the groups */
	struct buf scratch;
};

/* Returns the task's group. `owner` is any number that also keeps groups apart. */
size_t task_groups_add(struct task_groups *groups, const struct task *task, size_t owner);
/* Sets the keys that a group's tasks share in a blank task, and returns its owner. */
size_t task_groups_key(const struct task_groups *groups, size_t number, struct task *task);
/* Each pipe's mean ratio, weighted by cycles; all 0 if there were none. */
struct pipe_load task_group_load(const struct task_group *group);
void task_groups_free(struct task_groups *groups);

#endif
