#include "plog/catalog.h"

#include <stdlib.h>

#include "base/message.h"

enum {
	LONGEST_MAPPING = 4 * 1024 * 1024
};

/* A dump whose name is too long for a file is saved under digits, and listed as `short,long`. */
struct alias {
	struct span path, name;
};

struct aliases {
	ARRAY(struct alias) list;
};

static void read_mapping(struct catalog *catalog, struct source *source, struct aliases *aliases)
{
	const struct span path = span_of(source->name);
	const struct span folder = span_first(path, path.len - path_name(path).len);
	struct span rest = source_peek(source, LONGEST_MAPPING), line, brief, whole;

	while (span_next(&rest, '\n', &line))
		if (span_cut(span_trim(line), ',', &brief, &whole))
			ARRAY_PUSH(aliases->list,
			           (struct alias){arena_printf(&catalog->long_names, "%.*s%.*s",
			                                       SPAN_ARG(folder), SPAN_ARG(brief)),
			                          arena_copy(&catalog->long_names, whole)});
}

static void list(struct catalog *catalog, size_t file, struct span name,
                 const struct host_rule *hosts)
{
	ARRAY_PUSH(
		catalog->listings,
		(struct listing){name, origin_of(catalog_path(catalog, file), hosts).host, file});
}

static int by_name(const void *left, const void *right)
{
	const struct listing *a = left, *b = right;
	const int order = span_compare(a->name, b->name);

	return order ? order : a->file < b->file ? -1 : a->file > b->file;
}

void catalog_fill(struct catalog *catalog, struct inputs *inputs, const struct host_rule *hosts)
{
	struct aliases aliases = {0};

	message_mute(true);
	while (inputs_next(inputs)) {
		const struct span path = arena_copy(&catalog->long_names, span_of(inputs->path));
		const size_t depth = inputs->depth;
		struct source *source = inputs_read(inputs);

		map_add(inputs->depth > depth ? &catalog->bundles : &catalog->paths, path);
		if (source && span_is(path_name(path), "mapping.csv"))
			read_mapping(catalog, source, &aliases);
		source_close(source);
	}
	inputs_rewind(inputs);
	message_mute(false);
	for (size_t file = 0; file < catalog->paths.keys.count; file++)
		list(catalog, file, path_name(catalog_path(catalog, file)), hosts);
	for (size_t i = 0; i < aliases.list.count; i++) {
		const size_t file = map_find(&catalog->paths, aliases.list.items[i].path);

		if (file != MAP_NONE)
			list(catalog, file, aliases.list.items[i].name, hosts);
	}
	free(aliases.list.items);
	if (catalog->listings.count)
		qsort(catalog->listings.items, catalog->listings.count, sizeof(struct listing),
		      by_name);
}

/* The first listing whose name, cut to the prefix's length, compares above `most`. */
static const struct listing *first_above(const struct catalog *catalog, struct span prefix,
                                         int most)
{
	size_t low = 0, high = catalog->listings.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (span_compare(span_first(catalog->listings.items[middle].name, prefix.len),
		                 prefix) > most)
			high = middle;
		else
			low = middle + 1;
	}
	return low ? catalog->listings.items + low : catalog->listings.items;
}

struct listings catalog_find(const struct catalog *catalog, struct span prefix)
{
	return (struct listings){first_above(catalog, prefix, -1), first_above(catalog, prefix, 0)};
}

void catalog_free(struct catalog *catalog)
{
	map_free(&catalog->paths);
	map_free(&catalog->bundles);
	free(catalog->listings.items);
	arena_free(&catalog->long_names);
	*catalog = (struct catalog){0};
}
