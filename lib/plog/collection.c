#include "plog/collection.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"
#include "io/spool.h"
#include "plog/evidence.h"
#include "plog/shelf.h"

#define MANIFEST "manifest.ndjson"

enum {
	MOST_HELD_BYTES = 1024 * 1024
};

/* Of a file of the catalog. */
struct wish {
	bool wanted;
	enum exhibit_type type;
	struct span place;
};

/* A line of the manifest lacks only its copy's place, so it waits in TMPDIR behind one of these. */
struct line_start {
	size_t file, length;
};

struct collection {
	struct shelf shelf;
	struct catalog *catalog;
	struct wish *wishes;
	size_t wanted, missing;

	struct evidence evidence;
	struct record record;
	struct buf line, held;
	struct file_range lines;
	bool failed;
};

struct collection *collection_open(const char *parent, struct catalog *catalog)
{
	struct collection *collection = NEW(struct collection, 1);

	collection->catalog = catalog;
	collection->lines.fd = -1;
	if (shelf_open(&collection->shelf, parent, "collection") &&
	    (collection->lines.fd = spool_create()) >= 0)
		return collection;
	collection_close(collection);
	return NULL;
}

const char *collection_folder(const struct collection *collection)
{
	return collection->shelf.root;
}

static void spill(struct collection *collection, int fd)
{
	collection->failed = collection->failed || !spool_write(fd, buf_span(&collection->held));
	collection->held.len = 0;
}

static void hold_line(struct collection *collection, const struct exhibit *exhibit,
                      const struct finding *finding)
{
	record_clear(&collection->record);
	exhibit_put(&collection->record, exhibit, collection->catalog);
	exhibit_put_fault(&collection->record, finding);
	collection->line.len = 0;
	json_write_object(&collection->line, record_fields(&collection->record));
	const struct line_start start = {exhibit->file, collection->line.len - strlen("}")};

	buf_add(&collection->held, (struct span){(const char *)&start, sizeof start});
	buf_add(&collection->held, span_first(buf_span(&collection->line), start.length));
	if (collection->held.len > MOST_HELD_BYTES)
		spill(collection, collection->lines.fd);
}

void collection_add(struct collection *collection, const struct finding *finding)
{
	if (!collection->wishes)
		collection->wishes = NEW(struct wish, collection->catalog->paths.keys.count + 1);
	evidence_find(&collection->evidence, collection->catalog, finding);
	for (size_t i = 0; i < collection->evidence.list.count; i++) {
		const struct exhibit *exhibit = &collection->evidence.list.items[i];

		hold_line(collection, exhibit, finding);
		if (exhibit->file == MAP_NONE) {
			collection->missing++;
		} else if (!collection->wishes[exhibit->file].wanted) {
			collection->wishes[exhibit->file] = (struct wish){true, exhibit->type};
			collection->wanted++;
		}
	}
}

static void copy_files(struct collection *collection, struct inputs *inputs)
{
	const struct catalog *catalog = collection->catalog;

	while (collection->wanted && inputs_next(inputs)) {
		const struct span path = span_of(inputs->path);
		const size_t file = map_find(&catalog->paths, path);
		struct wish *wish = file == MAP_NONE ? NULL : &collection->wishes[file];
		struct source *source = NULL;

		if (wish && wish->wanted) {
			wish->wanted = false;
			collection->wanted--;
			source = inputs_open(inputs);
			if (source)
				wish->place = shelf_add(
					&collection->shelf, exhibit_type_names[wish->type],
					path_name(catalog_path(catalog, file)), source);
		} else if (map_find(&catalog->bundles, path) != MAP_NONE) {
			source = inputs_read(inputs);
		}
		source_close(source);
	}
	inputs_rewind(inputs);
	if (collection->wanted)
		message_error(IN_FILE(collection->shelf.root),
		              "%zu of its files went away before they were copied",
		              collection->wanted);
}

static void end_lines(struct collection *collection, int manifest)
{
	struct source *lines = spool_replay(&collection->lines, "TMPDIR");
	struct line_start start;

	while (source_peek(lines, sizeof start).len >= sizeof start) {
		memcpy(&start, source_held(lines).ptr, sizeof start);
		source_skip(lines, sizeof start);
		const struct span line = span_first(source_peek(lines, start.length), start.length);
		const struct span place =
			start.file == MAP_NONE ? SPAN("") : collection->wishes[start.file].place;

		buf_add(&collection->held, line);
		source_skip(lines, line.len);
		buf_add_string(&collection->held, ",\"copy\":");
		json_write_value(&collection->held,
		                 &(struct field){.value = value_text_or_null(place)});
		buf_add_string(&collection->held, "}\n");
		if (collection->held.len > MOST_HELD_BYTES)
			spill(collection, manifest);
	}
	spill(collection, manifest);
	collection->failed |= source_failed(lines);
	source_close(lines);
}

static void write_manifest(struct collection *collection)
{
	const struct file_range manifest = {.fd = spool_create()};

	if (manifest.fd < 0)
		return;
	spill(collection, collection->lines.fd);
	end_lines(collection, manifest.fd);
	struct source *source = spool_replay(&manifest, MANIFEST);
	const struct span place =
		collection->failed ? SPAN("")
				   : shelf_add(&collection->shelf, ".", SPAN(MANIFEST), source);

	if (place.len && collection->missing)
		message_warn(NOWHERE, "%zu of the faults' files %s missing; see %s/%s",
		             collection->missing, collection->missing == 1 ? "is" : "are",
		             collection->shelf.root, place.ptr);
	source_close(source);
	close(manifest.fd);
}

void collection_copy(struct collection *collection, struct inputs *inputs)
{
	if (!collection->wishes)
		return;
	for (enum exhibit_type type = 0; type < EXHIBIT_TYPE_COUNT; type++)
		if (!shelf_add_folder(&collection->shelf, exhibit_type_names[type]))
			return;
	copy_files(collection, inputs);
	write_manifest(collection);
}

void collection_close(struct collection *collection)
{
	if (!collection)
		return;
	if (collection->lines.fd >= 0)
		close(collection->lines.fd);
	shelf_close(&collection->shelf);
	free(collection->wishes);
	evidence_free(&collection->evidence);
	record_free(&collection->record);
	buf_free(&collection->line);
	buf_free(&collection->held);
	free(collection);
}
