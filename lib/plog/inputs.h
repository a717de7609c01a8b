/*
 * Every file that the operands hold: themselves, those below folders, and the members of tar and
 * zip bundles, also of bundles in bundles. Links inside them are never followed.
 */
#ifndef DIAGPIPE_PLOG_INPUTS_H
#define DIAGPIPE_PLOG_INPUTS_H

#include "io/archive.h"
#include "io/walk.h"

enum {
	INPUTS_MOST_NESTED = 4
};

/* Set the first fields, and leave the rest zero. */
struct inputs {
	const char *const *operands;
	size_t operand_count;
	/* Files that are the run's own are passed by in a folder. Either may be NULL. */
	const char *own_file, *own_folder;

	/* The current file, and how many operands have been begun. */
	const char *path;
	bool is_operand;
	size_t begun;

	struct walk *walk;
	struct source *member; /* until it is opened */
	struct bundle *bundles[INPUTS_MOST_NESTED];
	size_t depth;
	struct file_range *spools; /* for each operand, after inputs_keep */
};

/* Copies the operands that are pipes to TMPDIR, so that there can be several passes. */
bool inputs_keep(struct inputs *inputs);
/* Moves to the next file. False at the end. */
bool inputs_next(struct inputs *inputs);
/*
 * The current file's bytes as they are, or NULL after an error. The caller closes the source, and
 * can read it until the next move.
 */
struct source *inputs_open(struct inputs *inputs);
/* The same, decoded. A bundle gives NULL, and its members come next. */
struct source *inputs_read(struct inputs *inputs);
/* Ends a pass. The next move goes to the first file. */
void inputs_rewind(struct inputs *inputs);
void inputs_free(struct inputs *inputs);

/* What messages and records call an operand. */
static inline const char *inputs_name(const char *operand)
{
	return strcmp(operand, "-") == 0 ? "stdin" : operand;
}

#endif
