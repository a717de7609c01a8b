/*
 * Which files to read. A profile holds its tasks up to five times, in CSV, databases, slices and
 * repeated exports; the plan names one copy for each profile among the files and folders given.
 */
#ifndef DIAGPIPE_MSPROF_PLAN_H
#define DIAGPIPE_MSPROF_PLAN_H

#include "msprof/place.h"
#include "msprof/query.h"

#define PLAN_NO_STAGE                                                                              \
	"no stage databases; give a PROF folder that still has device_N/sqlite, or use -r tasks"
#define PLAN_NO_OP "no per-core counters; record them with `msprof op`, and give its OPPROF folder"

enum plan_need {
	NEED_TASKS,
	NEED_LAUNCHES, /* tasks, from a database that has the host's calls if there is one */
	NEED_STAGE,    /* an input for each device's stage databases */
	NEED_OP,       /* an input for each folder of `msprof op` */
};

struct profile_input {
	const char *path;
	struct profile_place place;
	const char *profile; /* the same pointer for inputs that make one timeline */
	bool named;          /* on the command line, and not found in a folder */
};

struct profile_plan {
	ARRAY(struct profile_input) inputs;
	struct map profiles;
	struct arena arena;
};

/* Reports a profile that lacks what is needed: as an error if no input is left. */
void profile_plan_make(struct profile_plan *plan, const struct profile_query *query,
                       enum plan_need need);
/* Whether two profiles may have the same rank and device. */
bool profile_plan_has_twins(const struct profile_plan *plan);
void profile_plan_free(struct profile_plan *plan);

#endif
