/* The names that a trace.dat has for numbers: tasks, kernel symbols and constant strings. */
#ifndef DIAGPIPE_FTRACE_DAT_NAMES_H
#define DIAGPIPE_FTRACE_DAT_NAMES_H

#include "ftrace/dat_file.h"

/* Numbers and their names, in the order of the numbers. Any thread may read a finished table. */
struct dat_names {
	ARRAY(struct dat_name {
		uint64_t number;
		struct span name;
	})
	entries;
	struct arena arena;
};

/* Each fills a cleared table. The names end in a NUL. */
void dat_names_read_tasks(struct dat_names *names, const struct dat_file *file);
void dat_names_read_strings(struct dat_names *names, const struct dat_file *file);
void dat_names_read_symbols(struct dat_names *names, const struct dat_file *file,
                            enum dat_damage *damage);

/* The entry of exactly this number, or NULL. */
const struct dat_name *dat_names_find(const struct dat_names *names, uint64_t number);
/* The symbol that this address lies in, or NULL. */
const struct dat_name *dat_names_find_symbol(const struct dat_names *names, uint64_t address);
void dat_names_free(struct dat_names *names);

#endif
