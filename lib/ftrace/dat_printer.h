/*
 * The text that the kernel would print for a record, by libtraceevent. A handle of that library
 * serves one thread, so each has a printer of its own. {.catalog = ...} is a fresh one.
 */
#ifndef DIAGPIPE_FTRACE_DAT_PRINTER_H
#define DIAGPIPE_FTRACE_DAT_PRINTER_H

#include "ftrace/dat_catalog.h"

struct dat_printer {
	struct dat_catalog *catalog;
	struct tep_handle *tep;
	bool *knows_format; /* by their numbers in the file */
	char *record;       /* a copy, with zeros after it */
	struct trace_seq sequence;
	struct buf text;
};

/* The text has slack after it, and lasts until the next call. */
struct span dat_print(struct dat_printer *printer, const struct dat_layout *layout,
                      struct span record);
void dat_printer_free(struct dat_printer *printer);

#endif
