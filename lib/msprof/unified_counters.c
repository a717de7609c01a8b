/*
 * TASK_PMU_INFO has a row for each counter of each task, and no index, so it is read once from end
 * to end. A graph that is run again keeps its tasks' ids; the nth reading is then the nth run's.
 */
#include <stdlib.h>

#include "base/message.h"
#include "msprof/unified.h"

#define NO_PLACE 0 /* places count from 1 here */

struct places {
	uint32_t first, last;
};

struct counter_scan {
	struct chunk_reader *reader;
	const struct unified_facts *facts;
	struct shelf *shelf;

	/* The profiler numbers the rows of TASK from 0, so nearly every id can be an index. */
	struct places *small;
	size_t small_count;
	struct map large_ids;
	ARRAY(struct places) large; /* numbered as large_ids */
	ARRAY(uint32_t) next;       /* for each place, the next one with the same id */

	struct map repeats;     /* a repeated id's first place, and a counter */
	ARRAY(uint32_t) served; /* for each of those, the place that is due */

	struct map name_ids;
	ARRAY(size_t) counters; /* numbered as name_ids; MAP_NONE if it is not wanted */
	int64_t last_name_id;
	size_t last_counter;
};

static struct places *add_id(struct counter_scan *scan, int64_t id)
{
	if ((uint64_t)id < scan->small_count)
		return &scan->small[id];
	const size_t number = map_add(&scan->large_ids, MAP_KEY(id));

	if (number == scan->large.count)
		ARRAY_PUSH(scan->large, (struct places){0});
	return &scan->large.items[number];
}

static struct places places_of(const struct counter_scan *scan, int64_t id)
{
	if ((uint64_t)id < scan->small_count)
		return scan->small[id];
	const size_t number = map_find(&scan->large_ids, MAP_KEY(id));

	return number == MAP_NONE ? (struct places){0} : scan->large.items[number];
}

static void list_places(struct counter_scan *scan, struct database *database, const char *task_ids)
{
	sqlite3_stmt *rows = database_query(database, "SELECT count(*) FROM TASK");

	while (database_next(database, &rows))
		scan->small_count = 2 * (size_t)database_int(rows, 0);
	scan->small = NEW(struct places, scan->small_count + 1);
	rows = database_query(database, "%s", task_ids);
	ARRAY_PUSH(scan->next, NO_PLACE);
	while (database_next(database, &rows)) {
		const int64_t id = database_int(rows, 1);
		const uint32_t place = (uint32_t)scan->next.count;

		ARRAY_PUSH(scan->next, NO_PLACE);
		if (id == TASK_UNKNOWN)
			continue;
		struct places *places = add_id(scan, id);

		*(places->first ? &scan->next.items[places->last] : &places->first) = place;
		places->last = place;
	}
}

static size_t counter_named(struct counter_scan *scan, int64_t name_id)
{
	struct counter_set *set = &scan->reader->counters;
	const size_t number = map_add(&scan->name_ids, MAP_KEY(name_id));

	if (number == scan->counters.count) {
		const size_t index =
			counter_set_add(set, unified_string(scan->facts, name_id), COUNTERS_IN_NS);
		const bool wanted =
			index != MAP_NONE &&
			task_feed_wants(scan->reader->feed, &set->counters.items[index]);

		ARRAY_PUSH(scan->counters, wanted ? index : MAP_NONE);
	}
	return scan->counters.items[number];
}

static uint32_t place_due(struct counter_scan *scan, struct places places, size_t counter)
{
	if (places.first == places.last)
		return places.first;
	const uint32_t key[] = {places.first, (uint32_t)counter};
	const size_t number = map_add(&scan->repeats, MAP_KEY(key));

	if (number == scan->served.count)
		ARRAY_PUSH(scan->served, places.first);
	const uint32_t place = scan->served.items[number];

	scan->served.items[number] = scan->next.items[place];
	return place;
}

/* An aggregate function sees the rows in half the time that stepping through them takes. */
static void take_reading(sqlite3_context *context, int count, sqlite3_value **cells)
{
	struct counter_scan *scan = sqlite3_user_data(context);
	const int64_t name_id = sqlite3_value_int64(cells[1]);

	(void)count;
	if (name_id != scan->last_name_id || scan->counters.count == 0) {
		scan->last_name_id = name_id;
		scan->last_counter = counter_named(scan, name_id);
		if (scan->reader->counters.counters.count > CHUNK_MOST_COUNTERS) {
			sqlite3_result_error(context, "it has more than 65535 different counters",
			                     -1);
			return;
		}
	}
	if (scan->last_counter == MAP_NONE)
		return;
	const uint32_t place =
		place_due(scan, places_of(scan, sqlite3_value_int64(cells[0])), scan->last_counter);

	if (place != NO_PLACE)
		shelf_put(scan->shelf, place - 1, (uint16_t)scan->last_counter,
		          database_value_real(cells[2]));
}

static void end_readings(sqlite3_context *context)
{
	sqlite3_result_null(context);
}

void unified_read_counters(struct chunk_reader *reader, struct database *database,
                           const struct unified_facts *facts, const char *task_ids,
                           struct shelf *shelf)
{
	struct counter_scan scan = {.reader = reader, .facts = facts, .shelf = shelf};

	if (!reader->feed->consumer->is_survey)
		list_places(&scan, database, task_ids);
	sqlite3_create_function(database->handle, "take_reading", 3,
	                        SQLITE_UTF8 | SQLITE_DIRECTONLY, &scan, NULL, take_reading,
	                        end_readings);
	sqlite3_stmt *rows = database_query(
		database, "SELECT take_reading(globalTaskId, name, value) FROM TASK_PMU_INFO");

	while (database_next(database, &rows))
		continue;
	free(scan.small);
	free(scan.large.items);
	free(scan.next.items);
	free(scan.served.items);
	free(scan.counters.items);
	map_free(&scan.large_ids);
	map_free(&scan.repeats);
	map_free(&scan.name_ids);
}
