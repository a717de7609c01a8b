/* What the user asked of tc-freqhist. {0} is the defaults. It is read-only once the run starts. */
#ifndef DIAGPIPE_POWER_OPTIONS_H
#define DIAGPIPE_POWER_OPTIONS_H

#include "base/id_set.h"
#include "base/regex.h"

enum {
	POWER_MAX_CPUS = 8192, /* as the kernel has it */
	POWER_MAX_BINS = 10000,
};

struct group_option {
	struct span name;
	struct id_set cpus; /* sorted, without overlaps */
};

struct top_option {
	struct span actor;
	int64_t hz;
};

struct power_options {
	ARRAY(struct group_option) groups;
	ARRAY(struct top_option) tops; /* --max-freq */
	const char *from, *to;         /* numbers, or NULL; the trace's clock gives their unit */
	struct regex *clocks;          /* NULL: no clock is wanted */
	uint64_t bins;                 /* 0: a row for each value */
	bool relative, markers, per_cpu, per_file;
	bool by_switch; /* sched_switch, and not cpu_idle, tells when a CPU is active */
};

/* These take an option's value, which must last. They report a bad one, and return false. */
bool power_options_add_group(struct power_options *options, const char *text);
bool power_options_add_top(struct power_options *options, const char *text);
/* Checks what no single option can. */
bool power_options_check(const struct power_options *options);
void power_options_free(struct power_options *options);

#endif
