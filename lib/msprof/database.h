/*
 * A SQLite database, opened only to be read: also from a pipe, compressed, in a read-only folder
 * or with rows still in its -wal file, and without a file left beside it. Failures are reported
 * here, once for each database.
 */
#ifndef DIAGPIPE_MSPROF_DATABASE_H
#define DIAGPIPE_MSPROF_DATABASE_H

#include <sqlite3.h>

#include "io/source.h"
#include "msprof/task.h"

struct database {
	sqlite3 *handle;
	char *name;
	bool failed;
	bool quiet; /* it is only being looked at, and may be anybody's */
};

bool database_recognise(struct source *source);
/* Reads the source that `path` gave, to its end if need be. Close it even after a failure. */
bool database_open(struct database *database, struct source *source, const char *path);
void database_close(struct database *database);

bool database_has_table(struct database *database, const char *table);
bool database_has_column(struct database *database, const char *table, struct span column);
/*
 * Adds columns to a SELECT list. `columns` has blanks between them; `a|b` is whichever the table
 * has. One that it lacks is NULL, or a failure if it is marked as in `!a`.
 */
void database_list_columns(struct database *database, struct buf *list, const char *table,
                           const char *columns);

/* NULL after a failure, which database_next takes as no rows. */
sqlite3_stmt *database_query(struct database *database, const char *format, ...) PRINTF_LIKE(2, 3);
/* A query of one table, with columns as above, and any clauses after it. */
sqlite3_stmt *database_select(struct database *database, const char *table, const char *columns,
                              const char *clauses);
/* Steps to the next row. At the end, frees the statement and sets it to NULL. */
bool database_next(struct database *database, sqlite3_stmt **rows);

/* Goes to the row of a query whose one parameter is a rowid. The caller finalizes the query. */
bool database_seek(struct database *database, sqlite3_stmt *row, int64_t rowid);

/* A cell that is no number gives NAN or TASK_UNKNOWN. Integer columns may hold reals. */
double database_real(sqlite3_stmt *row, int column);
double database_value_real(sqlite3_value *cell);
int64_t database_int(sqlite3_stmt *row, int column);
/* Lasts until the next step. */
struct span database_text(sqlite3_stmt *row, int column);

#endif
