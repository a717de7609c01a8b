#include "msprof/schedule.h"

#include <stdlib.h>

/* The columns of both queries, after those of the key. */
enum {
	AT_COUNT = STAGE_KEY_WIDTH,
	AT_TYPE,
	AT_API,
	AT_FIGURES,
};

static struct schedule_row *add_row(struct schedule *schedule, sqlite3_stmt *cells)
{
	struct schedule_row row = {
		.key = stage_key_at(cells, 0),
		.count = database_int(cells, AT_COUNT),
		.type = map_intern(&schedule->words, database_text(cells, AT_TYPE)),
		.api = map_intern(&schedule->words, database_text(cells, AT_API)),
	};

	for (int i = 0; i < SCHEDULE_FIGURES; i++)
		row.figures[i] = database_real(cells, AT_FIGURES + i);
	ARRAY_PUSH(schedule->rows, row);
	return &schedule->rows.items[schedule->rows.count - 1];
}

static void read_tasks(struct schedule *schedule, struct database *database)
{
	sqlite3_stmt *rows =
		stage_select(schedule->names.stage, database, "ReportTask",
	                     STAGE_KEY_COLUMNS
	                     " count type api timeratio !time avg min max waiting running pending");

	while (database_next(database, &rows)) {
		struct schedule_row *row = add_row(schedule, rows);

		row->name = stage_name_of(&schedule->names, row->key);
	}
}

static void read_copies(struct schedule *schedule, struct database *database)
{
	sqlite3_stmt *rows =
		database_query(database, "SELECT stream_id, task_id, NULL, NULL, count(*), type, "
	                                 "'MemcpyAsync', NULL, total(duration),"
	                                 " avg(duration), min(duration), max(duration), "
	                                 "total(start_time - receive_time), total(duration), NULL"
	                                 " FROM TsMemcpyCalculation GROUP BY stream_id, task_id");

	while (database_next(database, &rows))
		add_row(schedule, rows);
}

static double known_total(const struct schedule_row *row)
{
	return isnan(row->figures[SCHEDULE_TOTAL]) ? 0 : row->figures[SCHEDULE_TOTAL];
}

static int compare_rows(const void *first, const void *second)
{
	const struct schedule_row *a = first, *b = second;

	if (known_total(a) != known_total(b))
		return known_total(a) < known_total(b) ? 1 : -1;
	return memcmp(&a->key, &b->key, sizeof a->key);
}

/* The stored shares and order leave the copies out. */
static void share_again(struct schedule *schedule)
{
	double total = 0;

	for (size_t i = 0; i < schedule->rows.count; i++)
		total += known_total(&schedule->rows.items[i]);
	for (size_t i = 0; i < schedule->rows.count; i++) {
		double *figures = schedule->rows.items[i].figures;

		figures[SCHEDULE_PCT] = total != 0 ? 100 * figures[SCHEDULE_TOTAL] / total : 0;
	}
	qsort(schedule->rows.items, schedule->rows.count, sizeof *schedule->rows.items,
	      compare_rows);
}

void schedule_read(struct schedule *schedule)
{
	struct database *tasks = stage_find(schedule->names.stage, "ReportTask");
	struct database *copies = stage_find(schedule->names.stage, "TsMemcpyCalculation");

	if (tasks)
		read_tasks(schedule, tasks);
	const size_t task_count = schedule->rows.count;

	if (copies)
		read_copies(schedule, copies);
	if (schedule->rows.count > task_count)
		share_again(schedule);
}

void schedule_free(struct schedule *schedule)
{
	stage_names_free(&schedule->names);
	free(schedule->rows.items);
	map_free(&schedule->words);
}
