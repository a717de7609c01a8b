#include "ftrace/dat_catalog.h"

#include <pthread.h>
#include <stdlib.h>

#include "ftrace/dat_guard.h"

static pthread_mutex_t building = PTHREAD_MUTEX_INITIALIZER;

static bool read_id(const struct dat_format *format, uint64_t *id)
{
	const char *at = span_find(format->text, SPAN("\nID: "));
	struct span rest =
		at ? span_between(at + strlen("\nID: "), span_end(format->text)) : SPAN("");

	return number_parse_uint(span_take_while(&rest, is_digit), id) && *id <= UINT16_MAX;
}

struct tep_handle *dat_catalog_new_handle(const struct dat_catalog *catalog)
{
	const struct dat_file *file = catalog->file;
	struct tep_handle *tep = tep_alloc();

	if (!tep)
		mem_exhausted();
	tep_set_file_bigendian(tep, file->bytes.is_big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_local_bigendian(tep, TEP_LITTLE_ENDIAN);
	tep_set_long_size(tep, (int)file->long_size);
	tep_set_page_size(tep, (int)MIN(file->page_size, DAT_LARGEST_PAGE));
	return tep;
}

void dat_catalog_open(struct dat_catalog *catalog, const struct dat_file *file)
{
	uint64_t id;

	tep_set_loglevel(TEP_LOG_NONE);
	*catalog = (struct dat_catalog){.file = file};
	catalog->tep = dat_catalog_new_handle(catalog);
	dat_names_read_tasks(&catalog->tasks, file);
	dat_names_read_strings(&catalog->strings, file);
	for (size_t i = 0; i < file->formats.count; i++)
		if (read_id(&file->formats.items[i], &id))
			catalog->type_count = MAX(catalog->type_count, id + 1);
	catalog->types = NEW(struct dat_type, catalog->type_count);
	for (size_t i = 0; i < file->formats.count; i++)
		if (read_id(&file->formats.items[i], &id))
			catalog->types[id].format = &file->formats.items[i];
}

struct tep_event *dat_catalog_parse(struct dat_catalog *catalog, struct tep_handle *tep,
                                    const struct dat_format *format)
{
	struct tep_event *event;

	if (!dat_guard_parse(tep, format, &event))
		catalog->has_bad_format = true;
	return event;
}

const struct dat_names *dat_catalog_symbols(struct dat_catalog *catalog)
{
	if (!atomic_load_explicit(&catalog->has_symbols, memory_order_acquire)) {
		pthread_mutex_lock(&building);
		if (!catalog->has_symbols)
			dat_names_read_symbols(&catalog->symbols, catalog->file, &catalog->damage);
		catalog->has_symbols = true;
		pthread_mutex_unlock(&building);
	}
	return &catalog->symbols;
}

const struct dat_layout *dat_catalog_make_layout(struct dat_catalog *catalog, size_t id)
{
	struct dat_type *type = &catalog->types[id];

	pthread_mutex_lock(&building);
	if (!type->layout && type->format) {
		struct tep_event *event = dat_catalog_parse(catalog, catalog->tep, type->format);
		struct dat_layout *layout = event ? NEW(struct dat_layout, 1) : NULL;

		if (layout) {
			layout->format = (size_t)(type->format - catalog->file->formats.items);
			dat_layout_build(layout, event, catalog->file->long_size);
		}
		type->format = layout ? type->format : NULL;
		type->layout = layout;
	}
	pthread_mutex_unlock(&building);
	return type->layout;
}

void dat_catalog_close(struct dat_catalog *catalog)
{
	for (size_t id = 0; id < catalog->type_count; id++) {
		struct dat_layout *layout = catalog->types[id].layout;

		if (layout)
			free(layout->fields.items);
		free(layout);
	}
	free(catalog->types);
	tep_free(catalog->tep);
	dat_names_free(&catalog->tasks);
	dat_names_free(&catalog->strings);
	dat_names_free(&catalog->symbols);
}
