/*
 * What the threads that decode one trace.dat share: its layouts and names. A file has thousands
 * of formats and few are used, so each layout is made when its first event comes. Any thread may
 * call these.
 */
#ifndef DIAGPIPE_FTRACE_DAT_CATALOG_H
#define DIAGPIPE_FTRACE_DAT_CATALOG_H

#include <stdatomic.h>

#include "ftrace/dat_layout.h"
#include "ftrace/dat_names.h"

struct dat_catalog {
	const struct dat_file *file;
	struct dat_names tasks, strings;
	struct dat_names symbols; /* ask dat_catalog_symbols */
	atomic_bool has_symbols;
	enum dat_damage damage; /* of the symbols */
	atomic_bool has_bad_format;
	struct tep_handle *tep;
	struct dat_type {
		const struct dat_format *format; /* NULL if there is none that can be read */
		_Atomic(struct dat_layout *) layout;
	} * types; /* by id */
	size_t type_count;
};

void dat_catalog_open(struct dat_catalog *catalog, const struct dat_file *file);
void dat_catalog_close(struct dat_catalog *catalog);
const struct dat_layout *dat_catalog_make_layout(struct dat_catalog *catalog, size_t id);
const struct dat_names *dat_catalog_symbols(struct dat_catalog *catalog);

/* NULL if the file has no usable format of this id. */
static inline const struct dat_layout *dat_catalog_layout(struct dat_catalog *catalog, size_t id)
{
	if (id >= catalog->type_count)
		return NULL;
	const struct dat_layout *layout =
		atomic_load_explicit(&catalog->types[id].layout, memory_order_acquire);

	return layout ? layout : dat_catalog_make_layout(catalog, id);
}

/* A libtraceevent handle for the file, with no formats yet. */
struct tep_handle *dat_catalog_new_handle(const struct dat_catalog *catalog);
/* Adds a format to such a handle. NULL if it cannot be read. */
struct tep_event *dat_catalog_parse(struct dat_catalog *catalog, struct tep_handle *tep,
                                    const struct dat_format *format);

#endif
