/* Sets of CPUs in one form, so that a list and a mask of any width compare by value. */
#ifndef DIAGPIPE_POWER_CPU_LIST_H
#define DIAGPIPE_POWER_CPU_LIST_H

#include "base/buf.h"
#include "base/id_set.h"

/* Sorts and joins the ranges. False if there is no CPU, or one from POWER_MAX_CPUS up. */
bool cpu_list_tidy(struct id_set *cpus);

/* The rest take a tidy set. */

/* Bytes that are equal for equal sets. */
static inline struct span cpu_list_key(const struct id_set *cpus)
{
	return (struct span){(const char *)cpus->ranges.items,
	                     cpus->ranges.count * sizeof(struct id_range)};
}

/* Adds a name such as cpu0,3-5. */
void cpu_list_add_name(struct buf *out, const struct id_set *cpus);

#endif
