/* The parts of the reader of a unified database: msprof_*.db, ascend_pytorch_profiler*.db. */
#ifndef DIAGPIPE_MSPROF_UNIFIED_H
#define DIAGPIPE_MSPROF_UNIFIED_H

#include "msprof/shelf.h"

struct step_start {
	int64_t ns, step;
};

/* What the small tables say about the run. {0} is empty. */
struct unified_facts {
	struct map string_ids;
	ARRAY(struct span) strings; /* numbered as string_ids */
	struct map devices;
	ARRAY(int64_t) ranks; /* numbered as devices */
	ARRAY(struct step_start) steps;
	struct arena arena;
};

void unified_facts_load(struct unified_facts *facts, struct database *database);
/* The text that an id stands for, which lasts as long as the facts; empty if there is none. */
struct span unified_string(const struct unified_facts *facts, int64_t id);
/* These two give TASK_UNKNOWN where the database does not say. */
int64_t unified_rank(const struct unified_facts *facts, int64_t device_id);
/* The step during which the host asked for something. */
int64_t unified_step(const struct unified_facts *facts, int64_t asked_ns);
/* Fills in what is unknown of the chip, as far as the database shows it. */
void unified_complete_chip(const struct unified_facts *facts, struct database *database,
                           struct npu_chip *chip);
void unified_facts_free(struct unified_facts *facts);

/*
 * Reads TASK_PMU_INFO onto the shelf, and its counters into the reader's set. `task_ids` is a query
 * whose second column is the globalTaskId of each task, in the order in which they will be read.
 */
void unified_read_counters(struct chunk_reader *reader, struct database *database,
                           const struct unified_facts *facts, const char *task_ids,
                           struct shelf *shelf);

#endif
