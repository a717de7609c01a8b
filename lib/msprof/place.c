#include "msprof/place.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/file.h"
#include "io/source.h"
#include "msprof/stage.h"
#include "record/json_read.h"

static const char *const packings[] = {"", ".zst", ".gz", ".xz"};

glob_t profile_glob(const char *folder, const char *pattern)
{
	struct buf text = {0};
	glob_t found = {0};

	for (; *folder; folder++)
		buf_printf(&text, strchr("*?[\\", *folder) ? "\\%c" : "%c", *folder);
	buf_printf(&text, "/%s", pattern);
	if (glob(buf_string(&text), 0, NULL, &found) == GLOB_NOSPACE)
		mem_exhausted();
	buf_free(&text);
	return found;
}

static bool holds(const char *folder, const char *pattern)
{
	glob_t found = profile_glob(folder, pattern);
	const bool any = found.gl_pathc > 0;

	globfree(&found);
	return any;
}

static struct span last_name(struct span path)
{
	const char *slash = span_find_last(path, '/');

	return slash ? span_between(slash + 1, span_end(path)) : path;
}

static struct span parent_of(struct span path)
{
	return span_first(path, path.len - MIN(path.len, last_name(path).len + 1));
}

/* The number in a name such as device_3 or profiler_info_3.json. */
static int64_t number_after(struct span name, const char *prefix, const char *suffix)
{
	int64_t number;

	return span_take(&name, prefix) && span_chop(&name, suffix) &&
	                       number_parse_int(name, &number) && number >= 0
	               ? number
	               : TASK_UNKNOWN;
}

static int64_t only_number(const char *folder, const char *pattern, const char *prefix,
                           const char *suffix)
{
	glob_t found = profile_glob(folder, pattern);
	const int64_t number =
		found.gl_pathc == 1
			? number_after(last_name(span_of(found.gl_pathv[0])), prefix, suffix)
			: TASK_UNKNOWN;

	globfree(&found);
	return number;
}

/* Reads the first small JSON document that matches. The record stays empty if there is none. */
static struct fields read_document(const char *folder, const char *pattern, struct record *record)
{
	glob_t found = profile_glob(folder, pattern);
	struct source *source = found.gl_pathc ? source_open(found.gl_pathv[0]) : NULL;
	struct json_reader *reader = json_reader_new();
	struct buf text = {0};

	if (source && source_read_all(source, &text) &&
	    json_read_object(reader, buf_span(&text), record) == JSON_OK)
		record_own(record, 0);
	buf_free(&text);
	json_reader_free(reader);
	source_close(source);
	globfree(&found);
	return record_fields(record);
}

/* These files hold numbers now as numbers, now as strings. */
static struct span digits_at(struct fields document, const char *key)
{
	return value_span(fields_get(document, key));
}

/* A file of the place's device, or of any if that is not known. */
static struct fields read_device_document(const struct profile_place *place, const char *name,
                                          struct record *record)
{
	char *pattern =
		place->device_id == TASK_UNKNOWN
			? mem_printf("PROF_*/device_*/%s*", name)
			: mem_printf("PROF_*/device_%lld/%s*", (long long)place->device_id, name);

	if (place->is_profile &&
	    read_document(place->prof, strchr(pattern, '/') + 1, record).size == 0)
		read_document(place->prof, pattern, record);
	free(pattern);
	return record_fields(record);
}

struct npu_chip profile_chip(const struct profile_place *place)
{
	struct record record = {0};
	const struct fields info = read_device_document(place, "info.json", &record);
	struct npu_chip chip = {0};
	struct fields devices = field_members(fields_find(info, SPAN("DeviceInfo")));
	const struct fields device = field_members(fields_next(&devices));

	number_parse_real(digits_at(device, "aic_frequency"), &chip.mhz);
	number_parse_real(digits_at(device, "ai_core_num"), &chip.cores);
	record_free(&record);
	return chip;
}

int64_t profile_epoch_offset(const struct profile_place *place)
{
	struct record record = {0};
	const struct fields start = read_device_document(place, "start_info", &record);
	int64_t epoch_ns = 0, monotonic_ns = 0;
	const bool stated =
		number_parse_fixed(digits_at(start, "collectionTimeBegin"), 3, &epoch_ns) &&
		number_parse_int(digits_at(start, "clockMonotonicRaw"), &monotonic_ns) &&
		MIN(epoch_ns, monotonic_ns) >= 0 && MAX(epoch_ns, monotonic_ns) <= TASK_LATEST_NS;

	record_free(&record);
	return stated ? epoch_ns - monotonic_ns : 0;
}

char *profile_existing(const char *folder, const char *name)
{
	for (size_t i = 0; i < COUNT_OF(packings); i++) {
		char *path = mem_printf("%s/%s%s", folder, name, packings[i]);
		struct stat status;

		if (stat(path, &status) == 0 && status.st_size > 0)
			return path;
		free(path);
	}
	return NULL;
}

static bool is_torch_root(struct place_finder *finder, const char *folder)
{
	if (map_find(&finder->not_of_torch, span_of(folder)) != MAP_NONE)
		return false;
	if (holds(folder, "ASCEND_PROFILER_OUTPUT") || holds(folder, "profiler_info*.json"))
		return true;
	map_add(&finder->not_of_torch, span_of(folder));
	return false;
}

static bool is_prof_folder(const char *folder)
{
	return holds(folder, "mindstudio_profiler_output") || holds(folder, "device_[0-9]*/") ||
	       holds(folder, "host/sqlite");
}

/* Climbs out of the profiler's own subfolders. Returns the part that their files are. */
static enum profile_part climb(struct span *folder, int64_t *device_id)
{
	const struct span name = last_name(*folder);
	const bool is_inner = span_is(name, "sqlite") || span_is(name, "data") ||
	                      span_is(name, "summary") || span_is(name, "timeline");
	const struct span owner = is_inner ? parent_of(*folder) : *folder;

	*device_id = number_after(last_name(owner), "device_", "");
	if (*device_id != TASK_UNKNOWN || (is_inner && span_is(last_name(owner), "host"))) {
		*folder = parent_of(owner);
		return PART_STAGE_OTHER;
	}
	if (span_is(name, "ASCEND_PROFILER_OUTPUT") || span_is(name, "mindstudio_profiler_output"))
		*folder = parent_of(*folder);
	return PART_UNKNOWN;
}

static const char *shown_path(const char *path)
{
	char *here = getcwd(NULL, 0);
	struct span rest = span_of(path);
	const bool is_below = here && span_take(&rest, here) && span_take(&rest, "/");

	free(here);
	return is_below ? rest.ptr : path;
}

static void locate_folder(struct place_finder *finder, struct profile_place *place,
                          struct span folder)
{
	struct arena *arena = finder->arena;
	struct record record = {0};

	*place = (struct profile_place){.folder = arena_copy(arena, folder).ptr};
	place->folder_part = climb(&folder, &place->device_id);
	if (span_is(last_name(folder), "host") && holds(place->folder, "info.json")) {
		place->folder_part = PART_STAGE_OTHER;
		folder = parent_of(folder);
	}
	if (holds(place->folder, "OpBasicInfo*.csv*"))
		place->folder_part = PART_OP_CSV;
	place->root = place->prof = arena_copy(arena, folder).ptr;
	const char *around = arena_copy(arena, parent_of(folder)).ptr;

	if (span_starts(last_name(folder), "PROF_") && is_torch_root(finder, around))
		place->root = around;
	place->shown = shown_path(place->root);
	place->is_profile = is_torch_root(finder, place->root) || is_prof_folder(place->prof);
	place->rank = only_number(place->root, "profiler_info_*.json", "profiler_info_", ".json");
	if (place->device_id == TASK_UNKNOWN && place->folder_part == PART_UNKNOWN &&
	    place->is_profile)
		place->device_id =
			only_number(place->prof,
		                    holds(place->prof, "device_*") ? "device_*" : "PROF_*/device_*",
		                    "device_", "");
	if (place->rank == TASK_UNKNOWN && place->device_id != TASK_UNKNOWN &&
	    number_parse_int(
		    digits_at(read_device_document(place, "info.json", &record), "rank_id"),
		    &place->rank) &&
	    place->rank < 0)
		place->rank = TASK_UNKNOWN;
	record_free(&record);
}

static bool is_digit_or_underscore(char c)
{
	return is_digit(c) || c == '_';
}

/* Whether the stem is the profiler's word, followed by nothing but numbers. */
static bool is_named(struct span stem, const char *word)
{
	return span_take(&stem, word) && span_take_while(&stem, is_digit_or_underscore).ptr &&
	       stem.len == 0;
}

/* op_summary_slice_2_20260717000458 has the stem op_summary. */
static void take_apart(struct profile_place *place, struct span stem)
{
	enum {
		STAMP_DIGITS = 14
	};
	const char *last = span_find_last(stem, '_');
	struct span stamp = last ? span_between(last + 1, span_end(stem)) : SPAN(""), rest = stamp;

	place->stamp = SPAN("");
	if (span_take_while(&rest, is_digit).len >= STAMP_DIGITS && rest.len == 0) {
		place->stamp = stamp;
		stem.len -= stamp.len + 1;
	}
	const char *slice = span_find(stem, SPAN("_slice_"));

	place->slice = slice ? number_after(span_between(slice, span_end(stem)), "_slice_", "")
	                     : TASK_UNKNOWN;
	place->stem = place->slice == TASK_UNKNOWN ? stem : span_between(stem.ptr, slice);
}

static enum profile_part identify(struct profile_place *place, struct span name,
                                  struct arena *arena)
{
	for (size_t i = 1; i < COUNT_OF(packings); i++)
		span_chop(&name, packings[i]);
	const bool is_csv = span_chop(&name, ".csv"), is_db = !is_csv && span_chop(&name, ".db");

	take_apart(place, name);
	place->stem = arena_copy(arena, place->stem);
	if (is_csv && is_named(place->stem, "kernel_details"))
		return PART_KERNEL_DETAILS;
	if (is_csv && is_named(place->stem, "op_summary"))
		return PART_OP_SUMMARY;
	if (is_db && (is_named(place->stem, "ascend_pytorch_profiler") ||
	              is_named(place->stem, "ascend_mindspore_profiler")))
		return PART_TORCH_DB;
	if (is_db && is_named(place->stem, "msprof"))
		return PART_MSPROF_DB;
	if (span_find(name, SPAN(".slice_")))
		return PART_RAW;
	if (is_db && (span_is(name, "ai_core_op_summary") || span_is(name, "ascend_task")))
		return PART_STAGE_TASKS;
	if (is_db && stage_has_file(name))
		return PART_STAGE_OTHER;
	if (place->folder_part == PART_OP_CSV)
		return is_csv ? PART_OP_CSV : PART_UNKNOWN;
	return is_csv && !span_ends(span_of(place->folder), "/summary") ? PART_UNKNOWN
	                                                                : place->folder_part;
}

static struct profile_place place_of_folder(struct place_finder *finder, struct span folder)
{
	const size_t number = map_add(&finder->folders, folder);

	if (number == finder->places.count) {
		ARRAY_PUSH(finder->places, (struct profile_place){0});
		locate_folder(finder, &finder->places.items[number], folder);
	}
	return finder->places.items[number];
}

struct profile_place place_finder_locate(struct place_finder *finder, const char *path)
{
	const struct span name = arena_copy(finder->arena, last_name(span_of(path)));
	char *parent = mem_printf("%s", path);
	char *folder = realpath(dirname(parent), NULL);
	struct profile_place place = {.rank = TASK_UNKNOWN,
	                              .device_id = TASK_UNKNOWN,
	                              .part = PART_UNKNOWN,
	                              .slice = TASK_UNKNOWN};
	struct stat status;

	if (strcmp(path, "-") != 0 && folder && stat(path, &status) == 0 &&
	    S_ISREG(status.st_mode)) {
		place = place_of_folder(finder, span_of(folder));
		place.part = identify(&place, name, finder->arena);
		place.is_empty = status.st_size == 0;
	}
	free(folder);
	free(parent);
	return place;
}

void place_finder_free(struct place_finder *finder)
{
	map_free(&finder->folders);
	free(finder->places.items);
	map_free(&finder->not_of_torch);
}
