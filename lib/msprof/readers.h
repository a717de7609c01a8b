/* The readers of tasks, one for each form of input, and the loop that runs them. */
#ifndef DIAGPIPE_MSPROF_READERS_H
#define DIAGPIPE_MSPROF_READERS_H

#include "msprof/feed.h"

/* Feeds the query's tasks to the consumer. False, after an error, if there was none. */
bool tasks_read(const struct profile_query *query, struct task_consumer *consumer);
/* The same for a consumer that writes. Counters become columns if all inputs tell theirs first. */
void tasks_write(const struct profile_query *query, struct task_consumer consumer);

/* These take nothing from the source. */
bool task_csv_recognise(struct source *source);
bool task_records_recognise(struct source *source);

void task_csv_read(struct task_feed *feed, struct profile_file *file);
void task_records_read(struct task_feed *feed, struct profile_file *file);
void task_unified_read(struct task_feed *feed, struct profile_file *file);
void task_stage_read(struct task_feed *feed, struct profile_file *file);
void task_op_read(struct task_feed *feed, struct profile_file *file);
/* A task for each row of a stage database's table of counters, with only its ids and name. */
void task_aic_read(struct task_feed *feed, struct profile_file *file);
void task_aiv_read(struct task_feed *feed, struct profile_file *file);

#endif
