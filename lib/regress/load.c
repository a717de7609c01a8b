#include "regress/load.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/archive.h"
#include "io/file.h"
#include "io/walk.h"
#include "regress/readers.h"

#define UNKNOWN_FORMAT                                                                             \
	"not a known format of test results; a table needs the columns `test` and `status`, or "   \
	"--key and --metric; see also --input-format"

static bool is_content(struct span line)
{
	return line.len && !span_starts(span_trim_left(line), "#");
}

/* A list of failures may have shrunk to its comments, which show no format. */
static bool is_empty(struct source *source, bool has_format)
{
	const struct span held = source_held(source);

	return source->state == FLOW_END &&
	       (has_format ? span_trim(held).len == 0 : !any_line(held, is_content));
}

static bool is_named_as_results(const char *path)
{
	static const char *const endings[] = {".xml",  ".sum",    ".tap",  ".csv",
	                                      ".json", ".ndjson", ".jsonl"};

	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (span_ends(span_of(path), endings[i]))
			return true;
	return false;
}

/* What a crash or a full disk leaves of a report, as against a whole file of another kind. */
static bool is_wreck(struct source *source)
{
	const struct span path = span_of(source->name), held = source_held(source);

	if (span_find(path, SPAN("/._"))) /* macOS keeps a file's attributes there */
		return false;
	return span_ends(path, ".tap") ||
	       (span_ends(path, ".xml") && !span_find(held, SPAN("</")) &&
	        !span_find(held, SPAN("/>"))) ||
	       (is_named_as_results(source->name) && span_count(held, '\0') == held.len);
}

/* The jobs of a build matrix each leave a file with the same tests. */
static void add_origin(struct intake *intake, struct identities *ids, size_t first)
{
	const uint32_t name = lexicon_dim_name(intake->lexicon, SPAN("from"), DIM_ORIGIN);
	uint32_t plain = NO_ID, marked = NO_ID;

	for (size_t i = first; i < ids->count; i++) {
		if (ids->items[i].dims != plain) {
			plain = ids->items[i].dims;
			marked = lexicon_with_dim(intake->lexicon, plain, name, intake->member);
		}
		ids->items[i].dims = marked;
	}
}

static void run_reader(struct intake *intake, const struct reader *reader, struct source *source)
{
	intake->format = reader->name;
	if (reader->tabular) {
		reader->read(intake, source);
		return;
	}
	struct revision *revision = intake_revision(intake);
	const size_t first = revision->results.count, samples = revision->samples.count;

	if (revision->format.len == 0)
		revision->format = span_of(reader->name);
	reader->read(intake, source);
	/* Several files of samples are repeats, and are pooled. */
	if (intake->member.len && !reader->names_files && revision->samples.count == samples)
		add_origin(intake, &revision->result_ids, first);
	revision->has_failure_list |= intake->failure_list;
	revision->has_full_listing |= !intake->failure_list;
	for (size_t i = first; intake->failure_list && i < revision->results.count; i++)
		revision->results.items[i].unlisted_is_pass = true;
}

/*
 * A folder may hold anything beside its results, but an empty report is a run that died. A file
 * is `expected` if its name had results in an earlier folder. Returns whether it has a format.
 */
static bool load_file(struct intake *intake, struct source *source, bool in_folder, bool expected)
{
	const bool archive = archive_recognise(source_peek(source, ARCHIVE_MAGIC_BYTES));
	const struct reader *reader = archive ? NULL : reader_for(source, intake->options);

	intake->path = source->name;
	if (intake->options->format && !archive)
		reader = reader_named(span_of(intake->options->format));
	const bool empty = is_empty(source, reader != NULL);

	if (reader && !empty) {
		run_reader(intake, reader, source);
	} else if (source_failed(source)) {
		intake_failed(intake);
	} else if (empty) {
		if (!intake->options->allow_empty &&
		    (!in_folder || expected || is_named_as_results(source->name)))
			intake_cut(intake, "empty; if that is a run with nothing to report, use "
			                   "--allow-empty");
	} else if (!in_folder) {
		message_error(
			IN_FILE(source->name), "%s",
			archive ? "this is a tar or zip archive; unpack it, and give the folder"
				: UNKNOWN_FORMAT);
		intake_failed(intake);
	} else if (expected || is_wreck(source)) {
		intake_cut(intake,
		           "cut off or overwritten: it should hold test results, and has none");
	} else {
		message_pass_by(IN_FILE(source->name), "holds no test results; passed by");
	}
	return reader && !empty;
}

/* A walk does not list a link that leads nowhere. */
static void check_links(const struct intake *blank, const char *root, const struct map *reports)
{
	for (size_t i = 0; i < reports->keys.count; i++) {
		char *path = mem_printf("%s/%.*s", root, SPAN_ARG(reports->keys.items[i]));
		struct intake intake = *blank;
		struct stat status;

		intake.path = path;
		if (stat(path, &status) != 0 && lstat(path, &status) == 0)
			intake_cut(&intake, "a link that leads nowhere, in place of test results");
		free(path);
	}
}

/* DejaGnu's .log and deqp-runner's failures.csv repeat what a file beside them says. */
static bool repeats_sibling(const char *path)
{
	static const char *const pairs[][2] = {{".log", ".sum"}, {"/failures.csv", "/results.csv"}};
	bool repeats = false;

	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		struct span stem = span_of(path);

		if (!span_chop(&stem, pairs[i][0]))
			continue;
		char *sibling = mem_printf("%.*s%s", SPAN_ARG(stem), pairs[i][1]);

		repeats = access(sibling, F_OK) == 0;
		free(sibling);
	}
	return repeats;
}

/* The length of the folders that all the paths start with. */
static size_t shared_folders(const char *const *paths, size_t count)
{
	struct span shared = span_of(paths[0]);

	for (size_t i = 1; i < count; i++) {
		size_t same = 0;

		while (same < shared.len && shared.ptr[same] == paths[i][same])
			same++;
		shared.len = same;
	}
	const char *slash = span_find_last(shared, '/');

	return slash ? (size_t)(slash + 1 - shared.ptr) : 0;
}

/*
 * `blank` is what the intakes of an operand start from. A file is named by what follows the first
 * `stem` bytes of its path, so that a run reads the same wherever it lies. `reports` gathers
 * the names in folders that had results.
 */
static void load_path(const struct intake *blank, const char *root, size_t stem,
                      struct map *reports)
{
	const bool in_folder = file_is_folder(root);
	struct walk *walk = walk_open(root, WALK_FOLLOW_LINKS, "*.@(sum|tap|xml)");
	const char *path;

	if (in_folder && blank->operand)
		check_links(blank, root, reports);
	while ((path = walk_next(walk))) {
		if (in_folder && repeats_sibling(path))
			continue;
		struct intake intake = *blank;
		struct source *source = source_open(path);

		intake.path = path;
		intake.member = span_after(span_of(path), stem);
		span_take(&intake.member, "/");
		if (!source)
			intake_failed(&intake);
		else if (load_file(&intake, source, in_folder,
		                   map_find(reports, intake.member) != MAP_NONE) &&
		         in_folder)
			map_add(reports, intake.member);
		source_close(source);
	}
	walk_close(walk);
}

static void end_operand(struct intake *blank)
{
	const struct history *history = blank->history;

	if (history->revisions.count == 0 ||
	    history->revisions.items[history->revisions.count - 1]->operand != blank->operand)
		history_revision(blank->history, blank->operand, blank->operand_name, false);
}

void load_operands(struct history *history, const char *const *paths, size_t count, bool as_one,
                   const struct intake_options *options)
{
	struct intake blank = {
		.history = history, .lexicon = &history->lexicon, .options = options};
	const size_t stem = shared_folders(paths, count);
	struct map reports = {0};

	for (size_t i = 0; i < count; i++) {
		if (i == 0 || !as_one) {
			blank.operand = i;
			blank.operand_name = span_of(strcmp(paths[i], "-") ? paths[i] : "stdin");
		}
		load_path(&blank, paths[i], as_one && count > 1 ? stem : strlen(paths[i]),
		          &reports);
		if (i + 1 == count || !as_one)
			end_operand(&blank);
	}
	map_free(&reports);
}

void load_source(struct history *history, struct source *source, size_t operand,
                 const struct intake_options *options)
{
	struct intake intake = {
		.history = history,
		.lexicon = &history->lexicon,
		.options = options,
		.operand = operand,
		.operand_name = span_of(source->name),
	};

	load_file(&intake, source, false, false);
	end_operand(&intake);
}
