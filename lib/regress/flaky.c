#include "regress/flaky.h"

#include <stdlib.h>

#include "base/regex.h"
#include "io/blocks.h"

struct pattern {
	struct span line;
	struct regex *regex;
	bool is_name;
};

struct flaky_list {
	struct blocks blocks;
	struct map names;
	ARRAY(struct pattern) patterns;
};

/* A name such as `test(a` or `c++` is no pattern, and is still a name. */
static void add_line(struct flaky_list *list, struct span line)
{
	const struct span name = map_intern(&list->names, line);

	if (!strpbrk(name.ptr, "\\^$.[|(?*+{"))
		return;
	message_mute(true);
	struct regex *pattern = regex_compile(line, REGEX_WHOLE, "--flaky");

	message_mute(false);
	if (pattern)
		ARRAY_PUSH(list->patterns, (struct pattern){name, pattern});
}

static bool commit(struct blocks *blocks, struct block *block)
{
	struct span text = block->text, line;

	while (span_next(&text, '\n', &line))
		if ((line = span_trim(line)).len && line.ptr[0] != '#')
			add_line(CONTAINER_OF(blocks, struct flaky_list, blocks), line);
	return !block->failed;
}

bool flaky_list_read(struct flaky_list **list, const char *path)
{
	struct source *source = source_open(path);

	if (!*list)
		*list = NEW(struct flaky_list, 1);
	(*list)->blocks = (struct blocks){.commit = commit};
	const bool read = source && blocks_run(&(*list)->blocks, source, 1);

	source_close(source);
	return read;
}

void flaky_list_settle(struct flaky_list *list, const struct map *tests)
{
	for (size_t i = 0; list && i < list->patterns.count; i++)
		list->patterns.items[i].is_name =
			map_find(tests, list->patterns.items[i].line) != MAP_NONE;
}

bool flaky_list_has(const struct flaky_list *list, struct span test)
{
	if (!list)
		return false;
	bool found = map_find(&list->names, test) != MAP_NONE;

	for (size_t i = 0; !found && i < list->patterns.count; i++)
		found = !list->patterns.items[i].is_name &&
		        regex_match(list->patterns.items[i].regex, test, NULL);
	return found;
}

void flaky_list_free(struct flaky_list *list)
{
	if (!list)
		return;
	for (size_t i = 0; i < list->patterns.count; i++)
		regex_free(list->patterns.items[i].regex);
	free(list->patterns.items);
	map_free(&list->names);
	free(list);
}
