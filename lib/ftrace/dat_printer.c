#include "ftrace/dat_printer.h"

#include <stdlib.h>

#include "ftrace/dat_guard.h"

enum {
	LARGEST_RECORD = 64 * 1024,
	/* The library follows a record's 16-bit offsets and lengths without checking them all. */
	RECORD_ROOM = 4 * LARGEST_RECORD,
};

/* NOLINTNEXTLINE(readability-non-const-parameter): the library's type of callback */
static char *resolve(void *context, unsigned long long *address, char **module)
{
	const struct dat_name *symbol =
		dat_names_find_symbol(dat_catalog_symbols(context), *address);

	*module = NULL;
	if (!symbol)
		return NULL;
	*address = symbol->number;
	return (char *)symbol->name.ptr;
}

static void start(struct dat_printer *printer)
{
	const struct dat_file *file = printer->catalog->file;
	const struct dat_names *strings = &printer->catalog->strings;

	printer->tep = dat_catalog_new_handle(printer->catalog);
	printer->knows_format = NEW(bool, file->formats.count);
	printer->record = NEW(char, RECORD_ROOM);
	trace_seq_init(&printer->sequence);
	if (tep_set_function_resolver(printer->tep, resolve, printer->catalog) != 0)
		mem_exhausted();
	/* The library takes the quotes and the newline off, and looks for them in any case. */
	for (size_t i = 0; i < strings->entries.count; i++) {
		char *quoted = mem_printf("\"%s\\n\"", strings->entries.items[i].name.ptr);

		tep_register_print_string(printer->tep, quoted, strings->entries.items[i].number);
		free(quoted);
	}
}

struct span dat_print(struct dat_printer *printer, const struct dat_layout *layout,
                      struct span record)
{
	if (!printer->tep)
		start(printer);
	if (!printer->knows_format[layout->format])
		dat_catalog_parse(printer->catalog, printer->tep,
		                  &printer->catalog->file->formats.items[layout->format]);
	printer->knows_format[layout->format] = true;
	record = span_first(record, LARGEST_RECORD);
	memcpy(printer->record, record.ptr, record.len);
	trace_seq_reset(&printer->sequence);
	if (!dat_guard_print(printer->tep,
	                     &(struct tep_record){.data = printer->record, .size = (int)record.len},
	                     &printer->sequence))
		printer->catalog->has_bad_format = true;
	memset(printer->record, 0, record.len);

	printer->text.len = 0;
	buf_add(&printer->text, (struct span){printer->sequence.buffer, printer->sequence.len});
	memset(buf_room(&printer->text, 0), 0, BUF_SLACK);
	return buf_span(&printer->text);
}

void dat_printer_free(struct dat_printer *printer)
{
	if (printer->tep) {
		trace_seq_destroy(&printer->sequence);
		tep_free(printer->tep);
	}
	free(printer->knows_format);
	free(printer->record);
	buf_free(&printer->text);
}
