/*
 * Everything that goes to stderr: `tool: file:line: what is wrong; what to do`, the closing count
 * of skipped input, and progress. Control characters are escaped, so input may be quoted freely.
 * An error does not stop anything; it makes the run end with STATUS_TROUBLE. Any thread may call
 * these, but only calls made in input order keep stderr the same for every -j.
 */
#ifndef DIAGPIPE_BASE_MESSAGE_H
#define DIAGPIPE_BASE_MESSAGE_H

#include <stdint.h>

#include "base/mem.h"
#include "base/span.h"

enum status {
	STATUS_DONE,
	STATUS_FOUND,
	STATUS_TROUBLE,
};

/* A NULL file and line 0 are left out of the message. */
struct place {
	const char *file;
	uint64_t line;
};

#define NOWHERE ((struct place){0})
#define IN_FILE(name) ((struct place){.file = (name)})

struct message_settings {
	const char *tool;
	bool quiet;    /* no warnings */
	bool strict;   /* skipped input is an error */
	bool progress; /* stderr is a terminal that has nothing else to show */
};

/* Also forgets earlier errors and skips. */
void message_setup(struct message_settings settings);
/* Returns false, for `return message_error(...)`. */
bool message_error(struct place place, const char *format, ...) PRINTF_LIKE(2, 3);
void message_warn(struct place place, const char *format, ...) PRINTF_LIKE(2, 3);
/* Says that a file or another large piece was passed by: a warning, or with --strict an error. */
void message_pass_by(struct place place, const char *format, ...) PRINTF_LIKE(2, 3);
/* Counts unreadable lines for the closing warning, which shows the first and `why`. */
void message_skip(struct place place, const char *why, struct span line, uint64_t count);
/* Counts bytes of input as done. */
void message_progress(uint64_t bytes);
/* While muted, nothing is said or counted: for a first pass that a second one repeats. */
void message_mute(bool muted);
bool message_had_error(void);
/* Writes the closing warning and clears the progress line. */
void message_finish(void);

#endif
