#include <stdlib.h>

#include "msprof/unified.h"

enum {
	BLOCK_SAMPLE = 100000, /* tasks whose block counts are looked at */
	ENOUGH_VOTES = 5,
};

static void load_strings(struct unified_facts *facts, struct database *database)
{
	sqlite3_stmt *rows = database_select(database, "STRING_IDS", "!id !value", "");

	while (database_next(database, &rows)) {
		const int64_t id = database_int(rows, 0);

		if (map_add(&facts->string_ids, MAP_KEY(id)) == facts->strings.count)
			ARRAY_PUSH(facts->strings,
			           arena_copy(&facts->arena, database_text(rows, 1)));
	}
}

static void load_ranks(struct unified_facts *facts, struct database *database)
{
	sqlite3_stmt *rows = database_select(database, "RANK_DEVICE_MAP", "deviceId rankId", "");

	while (database_next(database, &rows)) {
		const int64_t device_id = database_int(rows, 0), rank = database_int(rows, 1);

		if (rank >= 0 && map_add(&facts->devices, MAP_KEY(device_id)) == facts->ranks.count)
			ARRAY_PUSH(facts->ranks, rank);
	}
}

static void load_steps(struct unified_facts *facts, struct database *database)
{
	sqlite3_stmt *rows = database_select(database, "STEP_TIME", "!startNs !id", "ORDER BY 1");

	while (database_next(database, &rows))
		ARRAY_PUSH(facts->steps,
		           (struct step_start){database_int(rows, 0), database_int(rows, 1)});
}

void unified_facts_load(struct unified_facts *facts, struct database *database)
{
	load_strings(facts, database);
	if (database_has_table(database, "RANK_DEVICE_MAP"))
		load_ranks(facts, database);
	if (database_has_table(database, "STEP_TIME"))
		load_steps(facts, database);
}

struct span unified_string(const struct unified_facts *facts, int64_t id)
{
	const size_t number = map_find(&facts->string_ids, MAP_KEY(id));

	return number == MAP_NONE ? SPAN("") : facts->strings.items[number];
}

int64_t unified_rank(const struct unified_facts *facts, int64_t device_id)
{
	/* A process has one rank, whatever number it knows its device by. */
	const size_t number =
		facts->ranks.count == 1 ? 0 : map_find(&facts->devices, MAP_KEY(device_id));

	return number == MAP_NONE ? TASK_UNKNOWN : facts->ranks.items[number];
}

int64_t unified_step(const struct unified_facts *facts, int64_t asked_ns)
{
	size_t begun = 0, end = facts->steps.count;

	while (begun < end) {
		const size_t middle = begun + (end - begun) / 2;

		if (facts->steps.items[middle].ns <= asked_ns)
			begun = middle + 1;
		else
			end = middle;
	}
	return begun ? facts->steps.items[begun - 1].step : TASK_UNKNOWN;
}

/*
 * The number of cores is not stored. But the chips that store counters here have 20, 24 or 25 cube
 * cores and twice as many vector cores, and most large operators take one block for each.
 */
static double cores_by_blocks(const struct unified_facts *facts, struct database *database)
{
	static const int64_t sizes[] = {20, 24, 25};
	sqlite3_stmt *rows =
		database_select(database, "COMPUTE_TASK_INFO", "blockNum|blockDim taskType", "");
	size_t votes[COUNT_OF(sizes)] = {0}, total = 0;

	for (size_t seen = 0; seen < BLOCK_SAMPLE && database_next(database, &rows); seen++) {
		const struct span core = unified_string(facts, database_int(rows, 1));
		const int64_t each =
			span_is(core, "AI_VECTOR_CORE") || span_is(core, "MIX_AIV") ? 2 : 1;

		for (size_t i = 0; i < COUNT_OF(sizes); i++) {
			const bool fits = database_int(rows, 0) == sizes[i] * each;

			votes[i] += fits;
			total += fits;
		}
	}
	sqlite3_finalize(rows);
	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		if (votes[i] >= ENOUGH_VOTES && votes[i] * 4 >= total * 3)
			return (double)sizes[i];
	return 0;
}

void unified_complete_chip(const struct unified_facts *facts, struct database *database,
                           struct npu_chip *chip)
{
	if (chip->mhz == 0 && database_has_column(database, "AICORE_FREQ", SPAN("freq"))) {
		sqlite3_stmt *rows =
			database_query(database, "SELECT coalesce(max(freq), 0) FROM AICORE_FREQ");

		while (database_next(database, &rows))
			chip->mhz = database_real(rows, 0);
	}
	if (chip->cores == 0 && database_has_table(database, "COMPUTE_TASK_INFO"))
		chip->cores = cores_by_blocks(facts, database);
}

void unified_facts_free(struct unified_facts *facts)
{
	map_free(&facts->string_ids);
	map_free(&facts->devices);
	free(facts->strings.items);
	free(facts->ranks.items);
	free(facts->steps.items);
	arena_free(&facts->arena);
}
