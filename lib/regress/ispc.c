#include "regress/ispc.h"

#include <stdlib.h>

struct span ispc_test_name(struct span path, struct buf *room)
{
	if (!span_find_byte(path, '\\'))
		return path;
	room->len = 0;
	for (size_t i = 0; i < path.len; i++)
		buf_add_byte(room, (char)(path.ptr[i] == '\\' ? '/' : path.ptr[i]));
	return buf_span(room);
}

void ispc_align(struct history *history)
{
	const struct span folder = SPAN("func-tests/");
	const struct map *tests = &history->lexicon.tests;
	uint32_t *moved = NEW(uint32_t, tests->keys.count);
	struct buf before = {0};

	for (uint32_t test = 0; test < tests->keys.count; test++)
		moved[test] = test;

	for (uint32_t test = 0; test < tests->keys.count; test++) {
		const struct span name = name_of(tests, test);
		const char *at = span_find(name, folder);

		if (!at)
			continue;
		before.len = 0;
		buf_add(&before, span_between(name.ptr, at));
		buf_add(&before, span_between(at + folder.len, span_end(name)));
		const size_t old = map_find(tests, buf_span(&before));

		if (old != MAP_NONE)
			moved[old] = test;
	}
	for (size_t i = 0; i < history->revisions.count; i++)
		revision_map_tests(history->revisions.items[i], moved);
	buf_free(&before);
	free(moved);
}
