/* An input opened, and recognised by its content. */
#ifndef DIAGPIPE_MSPROF_FORM_H
#define DIAGPIPE_MSPROF_FORM_H

#include "msprof/database.h"
#include "msprof/plan.h"

enum profile_form {
	FORM_NONE,
	FORM_CSV,     /* op_summary, kernel_details, or our own `tasks` */
	FORM_RECORDS, /* our own `tasks` as NDJSON */
	FORM_UNIFIED,
	FORM_STAGE,
	FORM_OP, /* a CSV file of `msprof op` */
};

/* Nothing is open if the input only stands for its siblings. */
struct profile_file {
	enum profile_form form;
	struct source *source;    /* nothing has been taken from it, unless it is a database */
	struct database database; /* for FORM_UNIFIED and FORM_STAGE */
};

/* False, after an error, if the file has none of the forms. Close it anyway. */
bool profile_file_open(struct profile_file *file, const struct profile_input *input);
void profile_file_close(struct profile_file *file);
/* Only looks. A file of no use is no error. */
enum profile_form profile_form_at(const char *path);
/* Whether the file is our own `tasks`, as NDJSON or CSV. */
bool profile_is_export(const char *path);

#endif
