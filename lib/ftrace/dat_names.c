#include "ftrace/dat_names.h"

#include <stdlib.h>

#include "base/number.h"

enum {
	READ_BYTES = 256 * 1024
};

static void add(struct dat_names *names, uint64_t number, struct span name)
{
	ARRAY_PUSH(names->entries, (struct dat_name){number, arena_copy(&names->arena, name)});
}

static int lowest_first(const void *left, const void *right)
{
	const struct dat_name *a = left, *b = right;

	if (a->number != b->number)
		return a->number < b->number ? -1 : 1;
	return span_compare(a->name, b->name);
}

static void sort(struct dat_names *names)
{
	for (size_t i = 1; i < names->entries.count; i++) {
		if (names->entries.items[i - 1].number > names->entries.items[i].number) {
			qsort(names->entries.items, names->entries.count, sizeof(struct dat_name),
			      lowest_first);
			return;
		}
	}
}

/* `1642 sh` */
void dat_names_read_tasks(struct dat_names *names, const struct dat_file *file)
{
	struct span rest = file->task_names, line, pid, comm;
	uint64_t number;

	while (span_next(&rest, '\n', &line))
		if (span_cut(line, ' ', &pid, &comm) && number_parse_uint(pid, &number) &&
		    !span_is(comm, "<...>"))
			add(names, number, comm);
	sort(names);
}

/* `0xffffffff81e3c0d8 : "Rescheduling interrupts"` */
void dat_names_read_strings(struct dat_names *names, const struct dat_file *file)
{
	struct span rest = file->printk_formats, line, address, text;
	uint64_t number;

	while (span_next(&rest, '\n', &line)) {
		if (!span_cut(line, ':', &address, &text) ||
		    !number_parse_hex(span_trim(address), &number))
			continue;
		text = span_trim(text);
		if (span_take(&text, "\"") && span_chop(&text, "\""))
			span_chop(&text, "\\n");
		add(names, number, text);
	}
	sort(names);
}

/*
 * `ffffffff81000000 T _stext	[module]`. Absolute symbols and Arm's `$x` marks are no functions,
 * and of several names for one address the kernel prints the first.
 */
static void add_symbol(struct dat_names *names, struct span line)
{
	const size_t count = names->entries.count;
	struct span address, module;
	uint64_t number;

	if (!span_cut(line, ' ', &address, &line) || line.len < 3 || (line.ptr[0] | 0x20) == 'a' ||
	    line.ptr[2] == '$' || !number_parse_hex(address, &number) || number == 0 ||
	    (count && names->entries.items[count - 1].number == number))
		return;
	line = span_after(line, 2);
	span_cut(line, '\t', &line, &module);
	add(names, number, line);
}

void dat_names_read_symbols(struct dat_names *names, const struct dat_file *file,
                            enum dat_damage *damage)
{
	if (file->symbols.offset == 0)
		return;
	struct dat_cursor cursor = dat_cursor_at(&file->bytes, file->symbols);
	uint64_t left = dat_take_number(&cursor, 4);

	while (left && !cursor.damage) {
		const struct span piece = dat_take(&cursor, MIN(left, READ_BYTES));
		struct span rest = piece, line;

		while (span_cut(rest, '\n', &line, &rest))
			add_symbol(names, line);
		/* A line that the piece cuts is read again with the next. */
		const size_t again = piece.len < left && rest.len < piece.len ? rest.len : 0;

		cursor.at -= again;
		left -= piece.len - again;
	}
	dat_cursor_close(&cursor, damage);
	sort(names);
}

/* How many entries have a number that is not above this one. */
static size_t count_up_to(const struct dat_names *names, uint64_t number)
{
	const struct dat_name *entries = names->entries.items;
	size_t first = 0, count = names->entries.count;

	for (; count > 1; count -= count / 2)
		first += entries[first + count / 2 - 1].number <= number ? count / 2 : 0;
	return first + (count && entries[first].number <= number);
}

const struct dat_name *dat_names_find(const struct dat_names *names, uint64_t number)
{
	const size_t count = count_up_to(names, number);

	return count && names->entries.items[count - 1].number == number
	               ? &names->entries.items[count - 1]
	               : NULL;
}

/* Where the last symbol ends is not known. */
const struct dat_name *dat_names_find_symbol(const struct dat_names *names, uint64_t address)
{
	const size_t count = count_up_to(names, address);

	if (count == names->entries.count)
		return dat_names_find(names, address);
	return count ? &names->entries.items[count - 1] : NULL;
}

void dat_names_free(struct dat_names *names)
{
	free(names->entries.items);
	arena_free(&names->arena);
}
