/*
 * Version 7 of trace.dat: sections, which a chain of option sections points to. The table of each
 * buffer's CPUs comes after its pages, so a file that was cut is walked section by section.
 */
#include "ftrace/dat_parts.h"
#include "ftrace/dat_salvage.h"

enum {
	SECTION_HEAD_BYTES = 16,
	SECTION_COMPRESSED = 1,
};

struct section {
	uint64_t id, name, size;
	struct dat_place contents;
	enum dat_damage damage; /* of its head */
};

struct reader {
	struct dat_file *file;
	uint32_t parts_read; /* a bit per id */
	struct span clock;
	struct map buffers_read; /* their offsets */
};

static struct section read_section_head(const struct dat_file *file, uint64_t offset)
{
	struct dat_cursor cursor = dat_cursor_at(&file->bytes, (struct dat_place){offset});
	struct section section = {.id = dat_take_number(&cursor, 2)};

	section.contents.is_compressed = dat_take_number(&cursor, 2) & SECTION_COMPRESSED;
	section.name = dat_take_number(&cursor, 4);
	section.size = dat_take_number(&cursor, 8);
	section.contents.offset = cursor.at;
	dat_cursor_close(&cursor, &section.damage);
	return section;
}

static bool is_whole(const struct dat_file *file, const struct section *section)
{
	return !section->damage &&
	       section->size <= dat_size(&file->bytes) - section->contents.offset;
}

static bool is_part(uint64_t id)
{
	return id >= DAT_HEADER_INFO && id <= DAT_TASK_NAMES;
}

static void read_part(struct reader *reader, const struct section *section)
{
	struct dat_file *file = reader->file;

	if (section->damage || !is_part(section->id)) {
		file->damage = MAX(file->damage, MAX(section->damage, DAT_CORRUPT));
		return;
	}
	if (reader->parts_read >> section->id & 1)
		return;
	reader->parts_read |= 1U << section->id;
	if (section->id == DAT_SYMBOLS) {
		file->symbols = section->contents;
		return;
	}
	struct dat_cursor cursor = dat_cursor_at(&file->bytes, section->contents);

	dat_read_part(file, (enum dat_id)section->id, &cursor);
	dat_cursor_close(&cursor, &file->damage);
}

static void read_buffer(struct reader *reader, uint64_t id, struct dat_cursor *option)
{
	struct dat_file *file = reader->file;
	const uint64_t offset = dat_take_number(option, 8);
	const struct section section = read_section_head(file, offset);
	const size_t number = file->buffers.count;
	struct dat_buffer buffer = {.is_compressed = section.contents.is_compressed};

	buffer.name = arena_copy(&file->arena, dat_take_string(option));
	buffer.clock = arena_copy(&file->arena, dat_take_string(option));
	map_add(&reader->buffers_read, MAP_KEY(offset));
	if (id == DAT_BUFFER_TEXT && file->runs.count == 0) {
		file->holds_text = true;
		ARRAY_PUSH(file->buffers, buffer);
		dat_add_run(file,
		            (struct dat_run){number, 0, section.contents.offset, section.size});
	}
	if (id == DAT_BUFFER_TEXT || file->holds_text)
		return;
	buffer.page_size = (uint32_t)dat_take_number(option, 4);
	ARRAY_PUSH(file->buffers, buffer);
	for (uint64_t cpus = dat_take_number(option, 4); cpus && !option->damage; cpus--) {
		struct dat_run run = {number, (int32_t)(dat_take_number(option, 4) & INT32_MAX)};

		run.offset = dat_take_number(option, 8);
		run.size = dat_take_number(option, 8);
		dat_add_run(file, run);
	}
}

/* Returns where the next options are; 0 if there are none, or if that cannot be read. */
static uint64_t read_options(struct reader *reader, const struct section *section)
{
	struct dat_file *file = reader->file;
	struct dat_cursor cursor = dat_cursor_at(&file->bytes, section->contents);
	uint64_t id, next = 0;

	do {
		id = dat_take_number(&cursor, 2);
		const struct span data = dat_take(&cursor, dat_take_number(&cursor, 4));
		struct dat_cursor option = dat_cursor_over(&file->bytes, data);

		if (cursor.damage)
			break;
		if (id == DAT_DONE) {
			next = dat_take_number(&option, 8);
		} else if (is_part(id)) {
			const struct section part =
				read_section_head(file, dat_take_number(&option, 8));

			read_part(reader, &part);
		} else if (id == DAT_BUFFER || id == DAT_BUFFER_TEXT) {
			read_buffer(reader, id, &option);
		} else if (id == DAT_TRACE_CLOCK) {
			reader->clock = dat_chosen_clock(file, data);
		} else {
			dat_read_option(file, id, data);
		}
		dat_cursor_close(&option, &file->damage);
	} while (id != DAT_DONE);
	dat_cursor_close(&cursor, &file->damage);
	return next;
}

/* trace-cmd ends a file with the sections' names, so a file that ends sooner has been cut. */
static void check_ending(struct dat_file *file, const struct section *last_options)
{
	if (file->damage || last_options->name == 0)
		return;
	const struct section strings =
		read_section_head(file, last_options->contents.offset + last_options->size);

	if (!is_whole(file, &strings))
		file->damage = DAT_CUT;
}

static void follow_options(struct reader *reader, uint64_t offset)
{
	struct dat_file *file = reader->file;
	struct section section = {0};
	struct map seen = {0};

	while (offset && !file->damage) {
		const size_t count = seen.keys.count;

		section = read_section_head(file, offset);
		if (section.damage || section.id != DAT_DONE ||
		    map_add(&seen, MAP_KEY(offset)) < count)
			file->damage = MAX(section.damage, DAT_CORRUPT);
		else
			offset = read_options(reader, &section);
	}
	/* A recording that was killed never wrote where its options are. */
	if (seen.keys.count == 0 && !file->damage)
		file->damage = DAT_CUT;
	check_ending(file, &section);
	map_free(&seen);
}

static void walk_sections(struct reader *reader, uint64_t offset)
{
	struct dat_file *file = reader->file;

	for (;;) {
		const struct section section = read_section_head(file, offset);
		const bool is_last = !is_whole(file, &section) || section.size == 0;

		if (section.damage)
			return;
		if (is_part(section.id))
			read_part(reader, &section);
		if (section.id == DAT_BUFFER && file->long_size && !file->holds_text &&
		    map_find(&reader->buffers_read, MAP_KEY(offset)) == MAP_NONE) {
			dat_salvage(file, section.contents,
			            is_last ? dat_size(&file->bytes)
			                    : section.contents.offset + section.size,
			            reader->clock.len ? reader->clock : SPAN(""));
			return;
		}
		if (is_last)
			return;
		offset += SECTION_HEAD_BYTES + section.size;
	}
}

void dat_read_v7(struct dat_file *file, struct dat_cursor *cursor)
{
	struct reader reader = {.file = file};
	const uint64_t options = dat_take_number(cursor, 8);

	if (cursor->damage)
		return;
	follow_options(&reader, options);
	if (file->damage)
		walk_sections(&reader, cursor->at);
	map_free(&reader.buffers_read);
}
