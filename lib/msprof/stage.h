/*
 * The stage databases, which the profiler's parser leaves under device_N/sqlite and host/sqlite.
 * A reader asks for a table, and the file that holds it is found and opened.
 */
#ifndef DIAGPIPE_MSPROF_STAGE_H
#define DIAGPIPE_MSPROF_STAGE_H

#include "msprof/form.h"

enum {
	STAGE_FILES = 8,
	STAGE_FOLDERS = 3, /* the device's, the host's, and that of the file that was given */
};

struct stage {
	const struct profile_place *place;
	int64_t device_id;      /* or TASK_UNKNOWN */
	struct database *given; /* if the input is one database, and not a folder's worth */
	struct stage_file {
		struct database database;
		bool sought;
	} files[STAGE_FILES][STAGE_FOLDERS];
};

/* What tells the tasks of one device apart. It has no padding, so it can be a map's key. */
struct stage_key {
	uint32_t stream_id, task_id, batch_id, context_id;
};

/* The columns that stage_key_at reads, for database_select. */
#define STAGE_KEY_COLUMNS "!stream_id !task_id batch_id subtask_id|context_id"
#define STAGE_KEY_WIDTH 4

/* Whether a name, without its .db, is that of a stage database that is of use. */
bool stage_has_file(struct span name);
bool stage_recognise(struct database *database);

/* False, after an error, if the file is of another form. Close the stage anyway. */
bool stage_open(struct stage *stage, const struct profile_input *input, struct profile_file *file);
/* The database that holds the table, or NULL. */
struct database *stage_find(struct stage *stage, const char *table);
/* As database_select, but of a host's table only the rows of the stage's device. */
sqlite3_stmt *stage_select(const struct stage *stage, struct database *database, const char *table,
                           const char *columns);
/* Reports that what was looked for is not there, unless a database has failed and said so. */
void stage_lacks(const struct stage *stage, const struct profile_input *input, const char *what);
void stage_close(struct stage *stage);

struct stage_key stage_key_at(sqlite3_stmt *row, int first_column);

#endif
