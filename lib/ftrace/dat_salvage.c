#include "ftrace/dat_salvage.h"

#include "ftrace/dat_parts.h"
#include "ftrace/dat_stream.h"
#include "ftrace/event.h"

static uint64_t page_aligned(const struct dat_file *file, uint64_t offset)
{
	return (offset + file->page_size - 1) / file->page_size * file->page_size;
}

/* A CPU's compressed pages are a count of chunks, then each chunk after its two sizes. */
static uint64_t end_of_chunks(struct dat_cursor *cursor)
{
	uint64_t chunks = dat_take_number(cursor, 4);

	for (; chunks && !cursor->damage; chunks--) {
		const uint64_t size = dat_take_number(cursor, 4);

		dat_skip(cursor, 4 + size);
	}
	return cursor->damage ? cursor->end : cursor->at;
}

/* Plain pages begin with their time, which steps back where the next CPU's begin. */
static uint64_t end_of_pages(struct dat_cursor *cursor, uint32_t page_size)
{
	for (uint64_t previous = 0;; cursor->at += page_size - 8) {
		const uint64_t page = cursor->at, stamp = dat_take_number(cursor, 8);

		if (cursor->damage)
			return cursor->end;
		if (stamp < previous)
			return page;
		previous = stamp;
	}
}

static uint64_t count_events(const struct dat_file *file, const struct dat_run *run)
{
	struct dat_reading reading = {.file = file, .read_ahead = SOURCE_CHUNK};
	struct dat_stream stream;
	uint64_t count = 0;

	for (dat_stream_open(&stream, &reading, run); dat_stream_next(&stream);)
		count++;
	dat_stream_close(&stream);
	dat_reading_end(&reading);
	return count;
}

void dat_salvage(struct dat_file *file, struct dat_place contents, uint64_t end, struct span clock)
{
	const size_t buffer = file->buffers.count;
	size_t stat = file->runs.count;
	bool is_borne_out = true;

	if (file->page_size < DAT_SMALLEST_PAGE)
		return;
	/* The name of an instance was in the table. */
	ARRAY_PUSH(file->buffers, (struct dat_buffer){buffer ? SPAN("?") : SPAN(""), clock,
	                                              file->page_size, contents.is_compressed});
	for (uint64_t at = page_aligned(file, contents.offset); at < end;) {
		struct dat_cursor cursor = dat_cursor_at(&file->bytes, (struct dat_place){at});

		cursor.end = end;
		const uint64_t run_end = contents.is_compressed
		                                 ? end_of_chunks(&cursor)
		                                 : end_of_pages(&cursor, file->page_size);
		struct dat_run run = {buffer, EVENT_UNKNOWN, at, run_end - at};
		const uint64_t events = count_events(file, &run);

		dat_cursor_close(&cursor, &file->damage);
		at = page_aligned(file, run_end);
		if (events == 0)
			continue;
		const struct dat_cpu_stat *expected =
			stat < file->stats.count ? &file->stats.items[stat++] : NULL;

		is_borne_out =
			is_borne_out && expected &&
			(events == expected->events || (at >= end && events < expected->events));
		run.cpu = is_borne_out ? expected->cpu : EVENT_UNKNOWN;
		dat_add_run(file, run);
	}
}
