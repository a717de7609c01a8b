/*
 * The two calls of libtraceevent that interpret a file's formats. On a corrupt one they follow
 * null pointers or divide by zero; here that ends the call, which returns false, and not the run.
 * Any thread may call these.
 */
#ifndef DIAGPIPE_FTRACE_DAT_GUARD_H
#define DIAGPIPE_FTRACE_DAT_GUARD_H

#include <traceevent/event-parse.h>

#include "ftrace/dat_file.h"

/* Adds a format to the handle. *event is NULL if it cannot be read. */
bool dat_guard_parse(struct tep_handle *tep, const struct dat_format *format,
                     struct tep_event **event);
/* Adds the record's body as the kernel would print it. */
bool dat_guard_print(struct tep_handle *tep, struct tep_record *record, struct trace_seq *out);

#endif
