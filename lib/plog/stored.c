#include "plog/stored.h"

#include <stdlib.h>

static struct span lasting(struct arena *arena, struct span text, struct span line)
{
	const bool in_line = (uintptr_t)text.ptr - (uintptr_t)line.ptr < line.len;

	return in_line ? text : arena_copy(arena, text);
}

/* Only text that had escapes is not in the line, and must be copied. */
static struct fields keep_fields(struct stored *stored, struct span line)
{
	const struct fields read = record_fields(&stored->line);
	struct field *fields = ARENA_NEW(&stored->arena, struct field, read.size);

	for (size_t i = 0; i < read.size; i++) {
		fields[i] = read.at[i];
		if (!stored->line.arena.used)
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
	struct span rest = block->text, line;
	struct finding finding;

	if (!stored->reader)
		stored->reader = json_reader_new();
	stored->findings.count = 0;
	stored->too_deep = NULL;
	arena_reset(&stored->arena);
	while (span_next(&rest, '\n', &line)) {
		if (span_trim(line).len == 0)
			continue;
		const enum json_result result =
			json_read_object(stored->reader, line, &stored->line);

		if (result == JSON_TOO_DEEP)
			stored->too_deep = stored->too_deep ? stored->too_deep : line.ptr;
		else if (result == JSON_OK &&
		         fault_record_read(keep_fields(stored, line), &finding))
			ARRAY_PUSH(stored->findings, finding);
		else
			block_skip(block, line, "not a whole `faults` record");
	}
}

void stored_check(const struct stored *stored, const struct block *block)
{
	if (stored->too_deep)
		message_error(block_place(block, stored->too_deep), JSON_TOO_DEEP_TEXT);
}

void stored_free(struct stored *stored)
{
	free(stored->findings.items);
	json_reader_free(stored->reader);
	record_free(&stored->line);
	arena_free(&stored->arena);
}
