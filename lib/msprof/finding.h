/*
 * The rules that turn a profile into things to fix. Each says how much time is at stake: the most
 * that a fix could win on one device. A finding that several devices have is kept once, for the
 * device with the most at stake.
 */
#ifndef DIAGPIPE_MSPROF_FINDING_H
#define DIAGPIPE_MSPROF_FINDING_H

#include "msprof/group.h"
#include "msprof/timeline.h"

struct finding {
	const char *kind;
	struct span subject; /* an operator or a rank; empty if it is about the whole device */
	int64_t at_stake_ns;
	struct span evidence;
	const char *advice;
	size_t lane;

	int64_t whole_ns; /* the lane's time */
	uint64_t lanes;   /* that have it */
};

/* The time of those of a group's tasks that the counters say something about. */
struct core_use {
	double counted_ns;         /* with ratios of the pipes */
	double cube_ns, unused_ns; /* on the cube cores, and what that left unused of them */
};

/* What the rules look at. {0} is empty. */
struct case_file {
	struct timeline timeline;
	struct task_groups groups;   /* of compute tasks, owned by their lanes */
	ARRAY(struct core_use) uses; /* numbered as the groups */
	int64_t *whole_ns; /* for each lane: its span or, without start times, its tasks' sum */

	ARRAY(struct finding) findings;
	struct map keys; /* numbered as the findings */
	struct arena arena;
};

#define FINDING_KEYS                                                                               \
	(GROUP_USUAL_KEYS | TASK_BIT(TASK_START) | TASK_BIT(TASK_LAUNCH) | TASK_DERIVED_KEYS)

void case_file_add(struct case_file *file, const struct task *task);
/* Applies every rule, and leaves the findings in order, the most at stake first. */
void case_file_judge(struct case_file *file);
void case_file_free(struct case_file *file);

/* For the rules: whether so much time is enough for a finding, and the way to make one. */
bool finding_matters(const struct case_file *file, size_t lane, int64_t at_stake_ns);
void finding_add(struct case_file *file, struct finding finding);
/* A time with a unit that suits it, for a sentence. */
const char *finding_time(struct case_file *file, double ns);

void findings_about_devices(struct case_file *file);
void findings_about_operators(struct case_file *file);

#endif
