#include "msprof/readers.h"

static void make_report(const struct profile_query *query)
{
	tasks_write(query, (struct task_consumer){.wants = TASK_ALL_KEYS, .write = task_write});
}

const struct profile_report profile_tasks = {
	{"tasks", "every operator and collective, with its counters", COLUMNS(task_columns),
         .open = true},
	make_report,
};
