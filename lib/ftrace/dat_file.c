#include "ftrace/dat_file.h"

#include <stdlib.h>

#include "base/message.h"
#include "base/number.h"
#include "ftrace/dat_parts.h"

enum {
	MOST_RUNS = 64 * 1024
};

static struct span take_sized(struct dat_file *file, struct dat_cursor *cursor, size_t size_bytes)
{
	return arena_copy(&file->arena, dat_take(cursor, dat_take_number(cursor, size_bytes)));
}

/* The file's own size of `long` is user space's. A page's commit word has the kernel's. */
static void read_header_info(struct dat_file *file, struct dat_cursor *cursor)
{
	const bool is_named = span_is(dat_take_string(cursor), "header_page");
	struct span page = dat_take(cursor, dat_take_number(cursor, 8));
	const char *commit = span_find(page, SPAN(" commit;"));
	const char *size =
		commit ? span_find(span_between(commit, span_end(page)), SPAN("size:")) : NULL;

	page = size ? span_between(size + strlen("size:"), span_end(page)) : SPAN("");
	file->long_size = span_starts(page, "8;") ? 8 : span_starts(page, "4;") ? 4 : 0;
	dat_take_string(cursor);
	dat_skip(cursor, dat_take_number(cursor, 8));
	if (!cursor->damage && (!is_named || !file->long_size))
		cursor->damage = DAT_CORRUPT;
}

static void read_formats(struct dat_file *file, struct dat_cursor *cursor, struct span system)
{
	system = arena_copy(&file->arena, system);
	for (uint64_t count = dat_take_number(cursor, 4); count && !cursor->damage; count--) {
		const struct span text = take_sized(file, cursor, 8);

		if (text.len)
			ARRAY_PUSH(file->formats, (struct dat_format){system, text});
	}
}

void dat_read_part(struct dat_file *file, enum dat_id id, struct dat_cursor *cursor)
{
	if (id == DAT_HEADER_INFO)
		read_header_info(file, cursor);
	else if (id == DAT_FTRACE_EVENTS)
		read_formats(file, cursor, SPAN("ftrace"));
	else if (id == DAT_PRINTK)
		file->printk_formats = take_sized(file, cursor, 4);
	else if (id == DAT_TASK_NAMES)
		file->task_names = take_sized(file, cursor, 8);
	else if (id == DAT_EVENT_FORMATS)
		for (uint64_t count = dat_take_number(cursor, 4); count && !cursor->damage; count--)
			read_formats(file, cursor, dat_take_string(cursor));
}

static uint64_t read_offset(struct span text)
{
	struct span after;
	uint64_t magnitude = 0;

	span_cut(text, '\0', &text, &after);
	const bool is_negative = span_take(&text, "-");

	if (!(span_starts(text, "0x") ? number_parse_hex : number_parse_uint)(text, &magnitude))
		return 0;
	return is_negative ? -magnitude : magnitude;
}

static bool read_stat(struct span text, const char *name, uint64_t *value)
{
	const char *at = span_find(text, span_of(name));
	struct span rest = at ? span_between(at + strlen(name), span_end(text)) : SPAN("");

	return number_parse_uint(span_take_while(&rest, is_digit), value);
}

static void read_cpu_stat(struct dat_file *file, struct span text)
{
	uint64_t cpu, events;

	if (read_stat(text, "CPU: ", &cpu) && cpu < DAT_MOST_CPUS &&
	    read_stat(text, "read events: ", &events) && events)
		ARRAY_PUSH(file->stats, (struct dat_cpu_stat){(int32_t)cpu, events});
}

void dat_read_option(struct dat_file *file, uint64_t id, struct span data)
{
	struct dat_cursor option = dat_cursor_over(&file->bytes, data);

	if (id == DAT_DATE) {
		file->clock.offset += read_offset(data) * 1000;
	} else if (id == DAT_OFFSET) {
		file->clock.offset += read_offset(data);
	} else if (id == DAT_CPU_STAT) {
		read_cpu_stat(file, data);
	} else if (id == DAT_CPU_COUNT && data.len == 4) {
		file->cpus = (unsigned)dat_take_number(&option, 4);
	} else if (id == DAT_TIME_SHIFT && data.len >= 16 && file->clock.cpus.count == 0) {
		dat_clock_read_shift(&file->clock, &option);
	} else if (id == DAT_TSC_TO_NS && data.len >= 16) {
		file->clock.tsc_multiplier = (uint32_t)dat_take_number(&option, 4);
		file->clock.tsc_shift = (uint32_t)dat_take_number(&option, 4);
	}
	dat_cursor_close(&option, &file->damage);
}

struct span dat_chosen_clock(struct dat_file *file, struct span clocks)
{
	struct span before, name;

	if (!span_cut(clocks, '[', &before, &clocks) || !span_cut(clocks, ']', &name, &clocks))
		return SPAN("");
	return arena_copy(&file->arena, name);
}

void dat_add_run(struct dat_file *file, struct dat_run run)
{
	if (file->runs.count == MOST_RUNS)
		file->damage = MAX(file->damage, DAT_CORRUPT);
	else if (run.size)
		ARRAY_PUSH(file->runs, run);
}

/* Version 7 names its compression next. */
static bool read_codec(struct dat_file *file, struct dat_cursor *cursor, const char *name)
{
	const struct span codec = dat_take_string(cursor);

	file->bytes.codec = decompress_find(codec);
	if (!cursor->damage && !file->bytes.codec && !span_is(codec, "none"))
		return message_error(
			IN_FILE(name),
			"unknown compression '%.*s'; use trace-cmd convert --compression zstd",
			SPAN_ARG(codec));
	dat_take_string(cursor);
	return true;
}

bool dat_file_open(struct dat_file *file, const struct file_range *range, const char *name)
{
	*file = (struct dat_file){.bytes = {.range = *range}};
	struct dat_cursor cursor =
		dat_cursor_at(&file->bytes, (struct dat_place){strlen(DAT_MAGIC)});
	const struct span version = dat_take_string(&cursor);
	bool is_supported = true;

	file->version = span_is(version, "6") ? 6 : span_is(version, "7") ? 7 : 0;
	if (!cursor.damage && !file->version)
		is_supported = message_error(
			IN_FILE(name),
			"trace.dat version '%.*s' is not 6 or 7; use trace-cmd report | tc-parse",
			SPAN_ARG(span_first(version, 16)));
	file->bytes.is_big_endian = dat_take_number(&cursor, 1);
	dat_skip(&cursor, 1);
	file->page_size = (uint32_t)dat_take_number(&cursor, 4);
	if (file->version == 6)
		dat_read_v6(file, &cursor);
	else if (file->version == 7 && (is_supported = read_codec(file, &cursor, name)))
		dat_read_v7(file, &cursor);
	dat_cursor_close(&cursor, &file->damage);
	if (!file->long_size) {
		file->runs.count = 0;
		file->damage = file->damage ? file->damage : DAT_CORRUPT;
	}
	return is_supported;
}

void dat_file_close(struct dat_file *file)
{
	dat_clock_free(&file->clock);
	free(file->formats.items);
	free(file->buffers.items);
	free(file->runs.items);
	free(file->stats.items);
	arena_free(&file->arena);
}
