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
			           (struct alias){arena_printf(&catalog->arena, "%.*s%.*s",
			                                       SPAN_ARG(folder), SPAN_ARG(brief)),
			                          arena_copy(&catalog->arena, whole)});
}

static void list(struct catalog *catalog, size_t file, struct span name,
                 const struct host_rule *hosts)
{
	const struct span path = catalog_path(catalog, file);

	ARRAY_PUSH(catalog->listings,
	           (struct listing){name, path, origin_of(path, hosts).host, file});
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
		const struct span path = arena_copy(&catalog->arena, span_of(inputs->path));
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

static int by_path(const void *left, const void *right)
{
	const struct listing *a = left, *b = right;
	const int order = span_compare(a->path, b->path);

	return order ? order : span_compare(a->name, b->name);
}

static struct listings pick(struct arena *arena, struct listings range, struct span head,
                            const char *tail)
{
	struct listing *picked = ARENA_NEW(arena, struct listing, (size_t)(range.end - range.at));
	size_t count = 0;

	for (const struct listing *at = range.at; at < range.end; at++)
		if (tail ? span_ends(span_after(at->name, head.len), tail)
		         : at->name.len == head.len)
			picked[count++] = *at;
	qsort(picked, count, sizeof *picked, by_path);
	return count ? (struct listings){picked, picked + count} : (struct listings){0};
}

struct listings catalog_find(struct catalog *catalog, struct span head, const char *tail)
{
	const struct listings range = {first_above(catalog, head, -1),
	                               first_above(catalog, head, 0)};

	if (range.at == range.end || (!tail && range.at->name.len != head.len))
		return (struct listings){0};
	catalog->question.len = 0;
	buf_printf(&catalog->question, "%s/%.*s", tail ? tail : "/", SPAN_ARG(head));
	const size_t number = map_add(&catalog->questions, buf_span(&catalog->question));

	if (number == catalog->answers.count)
		ARRAY_PUSH(catalog->answers, pick(&catalog->arena, range, head, tail));
	return catalog->answers.items[number];
}

const struct listing *listings_seek(struct listings listings, struct span path)
{
	while (listings.at < listings.end) {
		const struct listing *middle = listings.at + (listings.end - listings.at) / 2;

		if (span_compare(middle->path, path) < 0)
			listings.at = middle + 1;
		else
			listings.end = middle;
	}
	return listings.at;
}

void catalog_free(struct catalog *catalog)
{
	map_free(&catalog->paths);
	map_free(&catalog->bundles);
	free(catalog->listings.items);
	arena_free(&catalog->arena);
	map_free(&catalog->questions);
	free(catalog->answers.items);
	buf_free(&catalog->question);
	*catalog = (struct catalog){0};
}
