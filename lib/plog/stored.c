#include "plog/stored.h"

#include <stdlib.h>

static struct span lasting(struct arena *arena, struct span text, struct span line)
{
	const bool in_line = (uintptr_t)text.ptr - (uintptr_t)line.ptr < line.len;

	return in_line ? text : arena_copy(arena, text);
}

/* Only text that had escapes is not in the line, and must be copied. */
static struct fields keep_fields(struct stored *stored)
{
	const struct span line = stored->json.line;
	const struct fields read = record_fields(&stored->json.record);
	struct field *fields = ARENA_NEW(&stored->arena, struct field, read.size);

	for (size_t i = 0; i < read.size; i++) {
		fields[i] = read.at[i];
		if (!stored->json.record.arena.used)
			continue;
		fields[i].key = lasting(&stored->arena, fields[i].key, line);
		if (value_span(fields[i].value).ptr)
			fields[i].value.ptr =
				lasting(&stored->arena, value_span(fields[i].value), line).ptr;
	}
	return (struct fields){fields, read.size};
}

void stored_read(struct stored *stored, struct block *block)
{
	struct finding finding;

	stored->findings.count = 0;
	arena_reset(&stored->arena);
	json_block_begin(&stored->json, block);
	while (json_block_next(&stored->json)) {
		if (fault_record_read(keep_fields(stored), &finding))
			ARRAY_PUSH(stored->findings, finding);
		else
			block_skip(block, stored->json.line, "not a whole `faults` record");
	}
}

void stored_free(struct stored *stored)
{
	free(stored->findings.items);
	json_block_free(&stored->json);
	arena_free(&stored->arena);
}
