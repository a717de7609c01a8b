/*
 * What `msprof op` measured of one kernel: OpBasicInfo.csv, and tables of counters that have a row
 * for each core. The tables are joined by core.
 */
#ifndef DIAGPIPE_MSPROF_OP_PROFILE_H
#define DIAGPIPE_MSPROF_OP_PROFILE_H

#include "msprof/form.h"

struct op_core {
	int64_t block_id;
	struct span sub_block_id; /* cube0, vector0, vector1 */
	ARRAY(double) readings;   /* numbered as the counters; NAN where it has none */
};

/* {0} is empty. */
struct op_profile {
	struct task task; /* no duration without OpBasicInfo */
	double mhz;
	struct counter_set counters;
	ARRAY(struct op_core) cores;
	struct map core_keys;
	struct arena arena;
};

/* Takes nothing from the source. */
bool op_profile_recognise(struct source *source);
/* Reads the file, or all the tables of the folder that it stands for. */
void op_profile_read(struct op_profile *profile, const struct profile_input *input,
                     struct profile_file *file);
void op_profile_free(struct op_profile *profile);

static inline double op_core_reading(const struct op_core *core, size_t counter)
{
	return counter < core->readings.count ? core->readings.items[counter] : NAN;
}

#endif
