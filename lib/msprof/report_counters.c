/* `aic` and `aiv`, which differ only in the table that they read. */
#include "msprof/readers.h"

static const struct column columns[] = {
	{"device_id", COLUMN_INTEGER, COLUMN_DETAIL, "the NPU's number on its host"},
	{"total", COLUMN_BOOLEAN, COLUMN_PLAIN,
         "whether this is the profiler's total of all tasks"},
	{"task_id", COLUMN_INTEGER, COLUMN_PLAIN, "the task's number in its stream"},
	{"stream_id", COLUMN_INTEGER, COLUMN_PLAIN, "the stream that it ran on"},
	{"batch_id", COLUMN_INTEGER, COLUMN_DETAIL, "how often the stream's task ids had wrapped"},
	{"name", COLUMN_STRING, COLUMN_PLAIN, "the operator's name, or else the kernel's"},
	{"bound", COLUMN_STRING, COLUMN_PLAIN, "the busiest pipe"},
	{"bound_ratio", COLUMN_NUMBER, COLUMN_PLAIN, "that pipe's share of the cycles, 0 to 1"},
	{"memory_bound", COLUMN_NUMBER, COLUMN_PLAIN, "mte2 over the busier of mac and vec"},
	{"metrics", COLUMN_OBJECT, COLUMN_PLAIN, "every counter, with its unit in its key"},
};

static void write_row(const struct task *task, struct record *record)
{
	record_put(record, "device_id", task_id_value(task->device_id));
	record_put(record, "total", value_bool(task->task_id == TASK_UNKNOWN));
	record_put(record, "task_id", task_id_value(task->task_id));
	record_put(record, "stream_id", task_id_value(task->stream_id));
	record_put(record, "batch_id", task_id_value(task->batch_id));
	record_put(record, "name", value_text_or_null(task->name));
	record_put(record, "bound", value_text_or_null(task->bound));
	record_put(record, "bound_ratio", task_get(task, TASK_BOUND_RATIO));
	record_put(record, "memory_bound", task_get(task, TASK_MEMORY_BOUND));
	task_write_metrics(task, record);
}

static void write_table(const struct profile_query *query,
                        void (*read)(struct task_feed *, struct profile_file *))
{
	tasks_write(query,
	            (struct task_consumer){.wants = TASK_RANGE(TASK_BOUND, TASK_MEMORY_BOUND) |
	                                            TASK_BIT(TASK_METRICS),
	                                   .need = NEED_STAGE,
	                                   .read = read,
	                                   .write = write_row});
}

static void make_aic(const struct profile_query *query)
{
	write_table(query, task_aic_read);
}

static void make_aiv(const struct profile_query *query)
{
	write_table(query, task_aiv_read);
}

const struct profile_report profile_aic = {
	{"aic", "the AI Core counters of each task, from the stage databases", COLUMNS(columns)},
	make_aic,
};

const struct profile_report profile_aiv = {
	{"aiv", "the same for the vector cores", COLUMNS(columns)},
	make_aiv,
};
