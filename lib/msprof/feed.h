/*
 * The way from a reader to a report. A reader fills a draft for each task, on any thread and under
 * its job's slot, puts it, and commits the slot in order. The feed tidies the task, works out what
 * the source lacks, applies --device, --rank and --step, and hands it to the consumer.
 */
#ifndef DIAGPIPE_MSPROF_FEED_H
#define DIAGPIPE_MSPROF_FEED_H

#include "io/work.h"
#include "msprof/form.h"
#include "msprof/plan.h"

struct task_feed;

/* Embed this in the report's own struct, and use CONTAINER_OF. */
struct task_consumer {
	task_keys wants; /* a reader may leave the other keys unknown */
	enum plan_need need;
	/* For NEED_STAGE: reads each input, in place of the readers of whole tasks. */
	void (*read)(struct task_feed *feed, struct profile_file *file);
	bool tags_profiles; /* give each task TASK_PROFILE_TAG */
	bool is_survey;     /* it wants only to know the counters, and no tasks */
	/* May be NULL. Comes before an input's tasks, with NULL if each has counters of its own. */
	void (*counters)(struct task_consumer *consumer, const struct counter_set *set);

	/* One of these: takes the tasks in order, or makes a record of each on any thread. */
	void (*add)(struct task_consumer *consumer, const struct task *task);
	void (*write)(const struct task *task, struct record *record);
};

struct task_draft {
	struct task task;
	struct core_usage usage;
	struct record metrics, tags;

	struct arena arena; /* for text that must last until the commit */
	ARRAY(struct task) held;
	struct record held_tags;
	uint64_t read, kept;
};

struct task_feed {
	const struct profile_query *query;
	struct task_consumer *consumer;
	task_keys wants;
	const struct profile_input *input; /* being read */
	struct npu_chip chip;              /* of that input */
	unsigned ratio_decimals;           /* see core_usage_apply */
	uint64_t read, kept;               /* tasks, before and after the narrowing */
	bool stopped;
	struct task_draft *drafts[WORK_SLOTS];
};

/* Whether the consumer needs this counter at all. */
static inline bool task_feed_wants(const struct task_feed *feed, const struct counter *counter)
{
	return feed->wants & TASK_BIT(TASK_METRICS) ||
	       (feed->wants & TASK_DERIVED_KEYS && counter->role.measure != ROLE_NONE);
}

/* Tells the consumer of the input's counters. False if no tasks are to be read. */
bool task_feed_begin(struct task_feed *feed, const struct counter_set *set);
/* Makes the task blank, but for the rank and device that the input's place shows. */
void task_feed_blank(const struct task_feed *feed, struct task *task);
/* The slot's draft, with such a task and no counters. */
struct task_draft *task_feed_draft(struct task_feed *feed, size_t slot);
void task_feed_put(struct task_feed *feed, size_t slot);
/* `paused` is for a live input. False when the run must stop. */
bool task_feed_commit(struct task_feed *feed, size_t slot, bool paused);
void task_feed_free(struct task_feed *feed);

static inline void task_feed_count(const struct task_feed *feed, struct task_draft *draft,
                                   const struct counter *counter, double reading)
{
	core_usage_note(&draft->usage, counter->role, reading);
	if (feed->wants & TASK_BIT(TASK_METRICS))
		record_add(&draft->metrics, counter->key, counter_value(counter, reading));
}

/* The same for a number as written, which mostly needs no arithmetic. False if it is none. */
static inline bool task_feed_count_value(const struct task_feed *feed, struct task_draft *draft,
                                         const struct counter *counter, struct value number)
{
	const bool is_final = number.type == VALUE_FIXED && number.decimals <= counter->decimals &&
	                      counter->scale == 1;
	double reading = 0;

	if ((!is_final || (counter->role.measure != ROLE_NONE && number.integer)) &&
	    !value_to_real(number, &reading))
		return false;
	core_usage_note(&draft->usage, counter->role, reading);
	if (feed->wants & TASK_BIT(TASK_METRICS))
		record_add(&draft->metrics, counter->key,
		           is_final ? value_decimal(number.integer, number.decimals)
		                    : counter_value(counter, reading));
	return true;
}

/* Takes the `metrics` of one of our own records. They stay borrowed until the task is put. */
void task_feed_count_all(const struct task_feed *feed, struct task_draft *draft,
                         struct fields metrics);

#endif
