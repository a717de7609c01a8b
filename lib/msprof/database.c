#include "msprof/database.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"
#include "io/file.h"
#include "io/spool.h"

bool database_recognise(struct source *source)
{
	static const char magic[] = "SQLite format 3";

	return span_starts(source_peek(source, sizeof magic), magic);
}

static bool fail(struct database *database, const char *why)
{
	if (!database->failed && !database->quiet)
		message_error(IN_FILE(database->name),
		              "cannot read this database: %s; copy it again, or export the profile "
		              "again with msprof --export=on",
		              why);
	database->failed = true;
	return false;
}

/* Nothing is ever written but the temporary files of a large sort. */
static bool fail_as_sqlite_says(struct database *database)
{
	const int code = sqlite3_extended_errcode(database->handle);

	if (code == SQLITE_NOMEM || code == SQLITE_IOERR_NOMEM)
		mem_exhausted();
	if (!database->failed &&
	    (code == SQLITE_FULL || code == SQLITE_IOERR_WRITE || code == SQLITE_IOERR_GETTEMPPATH))
		database->failed = !message_error(IN_FILE(database->name),
		                                  "cannot write a temporary file to sort it; set "
		                                  "TMPDIR to a folder with room");
	return fail(database, sqlite3_errmsg(database->handle));
}

static bool execute(struct database *database, const char *sql)
{
	return sqlite3_exec(database->handle, sql, NULL, NULL, NULL) == SQLITE_OK ||
	       fail_as_sqlite_says(database);
}

static bool has_side_file(struct span path, const char *suffix)
{
	char *name = mem_printf("%.*s%s", SPAN_ARG(path), suffix);
	struct stat status;
	const bool found = stat(name, &status) == 0 && status.st_size > 0;

	free(name);
	return found;
}

static bool open_file(struct database *database, const char *path, const char *options)
{
	struct buf uri = {0};

	buf_add_string(&uri, path[0] == '/' ? "file://" : "file:");
	for (; *path; path++)
		buf_printf(&uri, strchr("%?#", *path) ? "%%%02x" : "%c", *path);
	buf_printf(&uri, "?%s", options);
	const int result =
		sqlite3_open_v2(buf_string(&uri), &database->handle,
	                        SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);

	buf_free(&uri);
	return result == SQLITE_OK || fail_as_sqlite_says(database);
}

/*
 * An immutable file needs no lock and no side file, but its -wal and -journal are ignored. With
 * the exclusive mode and no real locks, SQLite indexes the -wal in memory instead of in a -shm.
 */
static bool open_in_place(struct database *database, const char *path)
{
	if (!has_side_file(span_of(path), "-wal"))
		return open_file(database, path,
		                 has_side_file(span_of(path), "-journal") ? "" : "immutable=1");
	if (!open_file(database, path, "vfs=unix-none"))
		return false;
	sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	return execute(database, "PRAGMA locking_mode = EXCLUSIVE");
}

/* Takes a copy out of WAL mode, in which SQLite would want files beside it. */
static bool mark_plain(int fd)
{
	enum {
		VERSIONS_OFFSET = 18
	};

	return lseek(fd, VERSIONS_OFFSET, SEEK_SET) >= 0 && spool_write(fd, SPAN("\1\1"));
}

/* The copy loses its name while it is still empty; SQLite looks at its size at the first query. */
static bool open_copy(struct database *database, struct source *source)
{
	char *path;
	struct file_range copy = {.fd = spool_create_named(&path)};
	const bool opened = copy.fd >= 0 && open_file(database, path, "nolock=1");

	if (copy.fd >= 0)
		unlink(path);
	free(path);
	database->failed = !opened || !spool_fill(source, &copy) || source_failed(source) ||
	                   !mark_plain(copy.fd);
	if (copy.fd >= 0)
		close(copy.fd);
	return !database->failed;
}

static bool is_packed_apart_from_wal(struct span path)
{
	const char *dot = span_find_last(path, '.');
	const struct span plain = dot ? span_between(path.ptr, dot) : path;
	char *packed_wal = mem_printf("-wal%s", dot ? dot : "");
	const bool found = has_side_file(plain, "-wal") || has_side_file(plain, packed_wal);

	free(packed_wal);
	return found;
}

bool database_open(struct database *database, struct source *source, const char *path)
{
	/* A file that was redirected to stdin still has a path, and may have a -wal there. */
	char *real = realpath(strcmp(path, "-") == 0 ? "/dev/stdin" : path, NULL);
	struct stat status;
	bool opened;

	database->name = mem_printf("%s", source->name);
	if (real && !source->inner && stat(real, &status) == 0 && S_ISREG(status.st_mode))
		opened = open_in_place(database, real);
	else if (real && is_packed_apart_from_wal(span_of(real)))
		opened = fail(database, "it has rows in a -wal file, so both must be unpacked");
	else
		opened = open_copy(database, source);
	free(real);
	/* Or else each look-up of a row would be a transaction of its own. */
	return opened && execute(database, "BEGIN");
}

void database_close(struct database *database)
{
	sqlite3_close(database->handle);
	free(database->name);
	*database = (struct database){0};
}

sqlite3_stmt *database_query(struct database *database, const char *format, ...)
{
	struct buf sql = {0};
	sqlite3_stmt *rows = NULL;
	va_list args;

	va_start(args, format);
	buf_vprintf(&sql, format, args);
	va_end(args);
	if (!database->failed &&
	    sqlite3_prepare_v2(database->handle, buf_string(&sql), -1, &rows, NULL) != SQLITE_OK)
		fail_as_sqlite_says(database);
	buf_free(&sql);
	return rows;
}

bool database_next(struct database *database, sqlite3_stmt **rows)
{
	const int result = *rows ? sqlite3_step(*rows) : SQLITE_DONE;

	if (LIKELY(result == SQLITE_ROW))
		return true;
	if (result != SQLITE_DONE)
		fail_as_sqlite_says(database);
	sqlite3_finalize(*rows);
	*rows = NULL;
	return false;
}

bool database_seek(struct database *database, sqlite3_stmt *row, int64_t rowid)
{
	if (!row)
		return false;
	sqlite3_reset(row);
	sqlite3_bind_int64(row, 1, rowid);
	return sqlite3_step(row) == SQLITE_ROW || fail_as_sqlite_says(database);
}

/* Views do not count: they could run any query. */
static bool has(struct database *database, const char *table, const char *column)
{
	const int result = database->failed ? SQLITE_ERROR
	                                    : sqlite3_table_column_metadata(database->handle, NULL,
	                                                                    table, column, NULL,
	                                                                    NULL, NULL, NULL, NULL);

	if (result != SQLITE_OK && result != SQLITE_ERROR)
		fail_as_sqlite_says(database);
	return result == SQLITE_OK;
}

bool database_has_table(struct database *database, const char *table)
{
	return has(database, table, NULL);
}

bool database_has_column(struct database *database, const char *table, struct span column)
{
	char *name = mem_printf("%.*s", SPAN_ARG(column));
	const bool found = has(database, table, name);

	free(name);
	return found;
}

void database_list_columns(struct database *database, struct buf *list, const char *table,
                           const char *columns)
{
	struct span rest = span_of(columns), choices, name = {0};

	while (span_next_word(&rest, &choices)) {
		const bool required = span_take(&choices, "!");
		bool found = false;

		while (!found && span_next(&choices, '|', &name))
			found = database_has_column(database, table, name);
		buf_add_string(list, list->len ? ", " : "");
		if (found)
			buf_printf(list, "%s.[%.*s]", table, SPAN_ARG(name));
		else
			buf_add_string(list, "NULL");
		if (!found && required) {
			char *why =
				mem_printf("table %s has no column %.*s", table, SPAN_ARG(name));

			fail(database, why);
			free(why);
		}
	}
}

sqlite3_stmt *database_select(struct database *database, const char *table, const char *columns,
                              const char *clauses)
{
	struct buf list = {0};

	database_list_columns(database, &list, table, columns);
	sqlite3_stmt *rows =
		database_query(database, "SELECT %s FROM %s %s", buf_string(&list), table, clauses);

	buf_free(&list);
	return rows;
}

static struct span text_of(sqlite3_value *cell)
{
	const char *text = (const char *)sqlite3_value_text(cell);

	return text ? (struct span){text, (size_t)sqlite3_value_bytes(cell)} : SPAN("");
}

double database_value_real(sqlite3_value *cell)
{
	const int type = sqlite3_value_type(cell);
	double real;

	if (type == SQLITE_FLOAT || type == SQLITE_INTEGER)
		return sqlite3_value_double(cell);
	return number_parse_real(text_of(cell), &real) ? real : NAN;
}

double database_real(sqlite3_stmt *row, int column)
{
	return database_value_real(sqlite3_column_value(row, column));
}

int64_t database_int(sqlite3_stmt *row, int column)
{
	sqlite3_value *cell = sqlite3_column_value(row, column);
	const int type = sqlite3_value_type(cell);
	int64_t integer;

	if (type == SQLITE_INTEGER)
		return sqlite3_value_int64(cell);
	if (type == SQLITE_FLOAT)
		return fabs(database_value_real(cell)) < 0x1p63 ? llround(database_value_real(cell))
		                                                : TASK_UNKNOWN;
	return number_parse_fixed(text_of(cell), 0, &integer) ? integer : TASK_UNKNOWN;
}

struct span database_text(sqlite3_stmt *row, int column)
{
	return text_of(sqlite3_column_value(row, column));
}
