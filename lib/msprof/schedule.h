/*
 * The task scheduler's own account, which only the Ascend 310 keeps: ReportTask's row for each
 * task, and one for each asynchronous copy.
 */
#ifndef DIAGPIPE_MSPROF_SCHEDULE_H
#define DIAGPIPE_MSPROF_SCHEDULE_H

#include "msprof/stage_names.h"

/* In the order of ReportTask's columns. All but the first are in us. */
enum schedule_figure {
	SCHEDULE_PCT,
	SCHEDULE_TOTAL,
	SCHEDULE_MEAN,
	SCHEDULE_MIN,
	SCHEDULE_MAX,
	SCHEDULE_WAITING,
	SCHEDULE_RUNNING,
	SCHEDULE_PENDING,
	SCHEDULE_FIGURES,
};

struct schedule_row {
	struct stage_key key;
	int64_t count;
	double figures[SCHEDULE_FIGURES]; /* NAN if unknown */
	struct span type, api, name;
};

/* Of one device. Set `names.stage`, and leave the rest 0. */
struct schedule {
	struct stage_names names;
	ARRAY(struct schedule_row) rows;
	struct map words;
};

/* Reads the rows of the stage's device, longest first if copies are among them. */
void schedule_read(struct schedule *schedule);
void schedule_free(struct schedule *schedule);

#endif
