/* Version 6 of trace.dat: its parts follow each other in a fixed order. */
#include <stdlib.h>

#include "ftrace/dat_parts.h"

enum {
	KEYWORD_BYTES = 10
};

struct instance {
	uint64_t offset;
	struct span name;
};

struct options {
	bool has_clock;
	ARRAY(struct instance) instances;
};

static void read_options(struct dat_file *file, struct dat_cursor *cursor, struct options *options)
{
	uint64_t id;

	while ((id = dat_take_number(cursor, 2)) != DAT_DONE) {
		const struct span data = dat_take(cursor, dat_take_number(cursor, 4));

		options->has_clock |= id == DAT_TRACE_CLOCK;
		if (id == DAT_BUFFER && data.len > 8)
			ARRAY_PUSH(options->instances,
			           (struct instance){
					   dat_number(data.ptr, 8, file->bytes.is_big_endian),
					   span_of(arena_copy(&file->arena, span_after(data, 8))
			                                   .ptr)});
		else
			dat_read_option(file, id, data);
	}
}

/* An old trace-cmd could spoil the clock's list, so one that does not fit is no damage. */
static struct span read_clock(struct dat_file *file, struct dat_cursor *cursor)
{
	const uint64_t size = dat_take_number(cursor, 8);

	return size < file->page_size ? dat_chosen_clock(file, dat_take(cursor, size)) : SPAN("");
}

static void read_buffer(struct dat_file *file, struct dat_cursor *cursor, struct span keyword,
                        struct span name, bool has_clock)
{
	const size_t buffer = file->buffers.count;

	ARRAY_PUSH(file->buffers, (struct dat_buffer){name, SPAN(""), file->page_size});
	if (span_starts(keyword, "latency") && buffer == 0) {
		file->holds_text = true;
		dat_add_run(file,
		            (struct dat_run){buffer, 0, cursor->at, cursor->end - cursor->at});
	} else if (span_starts(keyword, "flyrecord") && file->cpus <= DAT_MOST_CPUS) {
		for (int32_t cpu = 0; cpu < (int32_t)file->cpus && !cursor->damage; cpu++) {
			const uint64_t offset = dat_take_number(cursor, 8);

			dat_add_run(file, (struct dat_run){buffer, cpu, offset,
			                                   dat_take_number(cursor, 8)});
		}
		if (has_clock)
			file->buffers.items[buffer].clock = read_clock(file, cursor);
	} else if (!cursor->damage) {
		cursor->damage = DAT_CORRUPT;
	}
}

void dat_read_v6(struct dat_file *file, struct dat_cursor *cursor)
{
	struct options options = {0};

	dat_read_part(file, DAT_HEADER_INFO, cursor);
	dat_read_part(file, DAT_FTRACE_EVENTS, cursor);
	dat_read_part(file, DAT_EVENT_FORMATS, cursor);
	file->symbols.offset = cursor->at;
	dat_skip(cursor, dat_take_number(cursor, 4));
	dat_read_part(file, DAT_PRINTK, cursor);
	dat_read_part(file, DAT_TASK_NAMES, cursor);
	file->cpus = (unsigned)dat_take_number(cursor, 4);

	struct span keyword = dat_take(cursor, KEYWORD_BYTES);

	if (span_starts(keyword, "options")) {
		read_options(file, cursor, &options);
		keyword = dat_take(cursor, KEYWORD_BYTES);
	}
	read_buffer(file, cursor, keyword, SPAN(""), options.has_clock);
	for (size_t i = 0; i < options.instances.count && !file->holds_text && !cursor->damage;
	     i++) {
		const struct instance *instance = &options.instances.items[i];
		struct dat_cursor table =
			dat_cursor_at(&file->bytes, (struct dat_place){instance->offset});

		read_buffer(file, &table, dat_take(&table, KEYWORD_BYTES), instance->name,
		            options.has_clock);
		dat_cursor_close(&table, &file->damage);
	}
	free(options.instances.items);
}
