/*
 * The names of a device's tasks: the operator's if the host recorded it, or else the kernel's.
 * Each table is read when a name is first missed in those before it. One thread at a time.
 */
#ifndef DIAGPIPE_MSPROF_STAGE_NAMES_H
#define DIAGPIPE_MSPROF_STAGE_NAMES_H

#include "msprof/stage.h"

enum {
	NAME_TABLES = 4
};

/* Set `stage`, and leave the rest 0. */
struct stage_names {
	struct stage *stage;
	struct name_table {
		bool loaded;
		struct map keys;
		ARRAY(struct span) names; /* numbered as the keys */
	} tables[NAME_TABLES];
	struct arena arena;
};

/* Empty if no table has it. It lasts as long as the names. */
struct span stage_name_of(struct stage_names *names, struct stage_key key);
void stage_names_free(struct stage_names *names);

#endif
