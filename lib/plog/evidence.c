#include "plog/evidence.h"

#include <inttypes.h>
#include <stdlib.h>

#include "plog/words.h"

enum {
	TASK_BITS = 16,
	DATE_DIGITS = sizeof "20250131235959123" - 1,
	EPOCH_DIGITS = sizeof "1738367999123456" - 1,
};

const char *const exhibit_type_names[] = {"plog", "compile", "graph", "dump"};

struct search {
	struct evidence *evidence;
	struct catalog *catalog;
	const struct finding *finding;
	enum exhibit_type type;
};

/* A name, or with `tail` one that goes on with anything and ends so. */
struct pattern {
	struct span head;
	const char *tail;
};

static void add(const struct search *search, size_t file, struct span name)
{
	for (size_t i = 0; i < search->evidence->list.count; i++) {
		const struct exhibit *other = &search->evidence->list.items[i];

		if (other->file == file && (file != MAP_NONE || span_equal(other->name, name)))
			return;
	}
	ARRAY_PUSH(search->evidence->list, (struct exhibit){search->type, file, name});
}

static void add_missing(const struct search *search, struct pattern pattern)
{
	add(search, MAP_NONE,
	    arena_printf(&search->evidence->names, "%.*s%s%s", SPAN_ARG(pattern.head),
	                 pattern.tail ? "*" : "", pattern.tail ? pattern.tail : ""));
}

/* How much of their folders the file and the fault's log share. */
static size_t nearness(const struct search *search, struct span path)
{
	const struct span log = search->finding->file;
	size_t shared = 0;

	for (size_t i = 0; i < MIN(log.len, path.len) && log.ptr[i] == path.ptr[i]; i++)
		if (log.ptr[i] == '/')
			shared = i + 1;
	return shared;
}

static bool differs(int64_t number, int64_t own)
{
	return number != UNKNOWN && own != UNKNOWN && number != own;
}

/* A kernel's files are the same everywhere. A dump is in its device's folder, a graph in
 * PID_DEVICE. */
static bool is_anothers(const struct search *search, const struct listing *listing)
{
	const struct finding *finding = search->finding;
	struct span folder = path_name(path_folder(listing->path));
	const int64_t number = words_take_number(&folder);

	if (search->type == EXHIBIT_COMPILE)
		return false;
	if (listing->host.len && finding->host.len && !span_equal(listing->host, finding->host))
		return true;
	if (search->type == EXHIBIT_DUMP)
		return !folder.len && differs(number, finding->device);
	return span_take(&folder, "_") && words_take_number(&folder) != UNKNOWN && !folder.len &&
	       differs(number, finding->pid);
}

/* A dump's name ends in the local date, or in microseconds since 1970, which know no zone. */
static int64_t time_apart(const struct search *search, struct span name)
{
	const char *dot = span_find_last(name, '.');
	struct span digits = span_between(dot ? dot + 1 : span_end(name), span_end(name));
	int64_t time = UNKNOWN;

	if (digits.len == EPOCH_DIGITS) {
		time = words_take_number(&digits);
	} else if (digits.len == DATE_DIGITS) {
		const char *at = digits.ptr;

		digits =
			arena_printf(&search->evidence->names, "%.4s-%.2s-%.2s-%.2s:%.2s:%.2s.%.3s",
		                     at, at + 4, at + 6, at + 8, at + 10, at + 12, at + 14);
		time = local_time_take(&digits);
	}
	return time_between(time, search->finding->time);
}

/* The matches around the log's path, out to the nearest that are not another process's. */
static struct listings nearest_of(const struct search *search, struct listings all)
{
	const struct listing *low = listings_seek(all, search->finding->file), *high = low;
	bool found = false;

	for (size_t least = 0; low > all.at || high < all.end;) {
		const bool goes_up =
			low == all.at || (high < all.end && nearness(search, high->path) >=
		                                                    nearness(search, low[-1].path));
		const struct listing *next = goes_up ? high : low - 1;

		if (found && nearness(search, next->path) < least)
			break;
		least = nearness(search, next->path);
		found = found || !is_anothers(search, next);
		high += goes_up;
		low -= !goes_up;
	}
	return (struct listings){low, high};
}

/* Adds the matches that lie nearest to the log: of one name the first, of dumps the nearest in
 * time. */
static bool add_found(const struct search *search, struct pattern pattern)
{
	const struct listings all = catalog_find(search->catalog, pattern.head, pattern.tail);

	if (!all.at)
		return false;
	const struct listings near = nearest_of(search, all);
	const struct listing *best = NULL;

	for (const struct listing *at = near.at; at != near.end; at++) {
		if (is_anothers(search, at))
			continue;
		if (!best || (search->type == EXHIBIT_DUMP &&
		              time_apart(search, at->name) < time_apart(search, best->name)))
			best = at;
		if (pattern.tail && search->type != EXHIBIT_DUMP)
			add(search, at->file, at->name);
	}
	if (best)
		add(search, best->file, best->name);
	return best;
}

static struct pattern pattern_of(const struct search *search, struct span stem, const char *more,
                                 const char *tail)
{
	return (struct pattern){
		arena_printf(&search->evidence->names, "%.*s%s", SPAN_ARG(stem), more), tail};
}

/* The files that the log says it wrote. The tree has usually moved, so only their names count. */
static bool add_logged(const struct search *search, enum text name)
{
	const struct fault *fault = search->finding->fault;
	struct span rest = fault ? buf_span(&fault->texts) : SPAN("");
	struct fault_text text;

	while (fault_next_text(&rest, &text)) {
		struct pattern pattern = {path_name(text.text)};

		span_chop(&pattern.head, ".");
		if (text.name == name && pattern.head.len && !add_found(search, pattern))
			add_missing(search, pattern);
	}
	return fault && fault_has(fault, name);
}

static void add_log(const struct search *search, struct span path)
{
	const size_t file = map_find(&search->catalog->paths, path);

	add(search, file, file == MAP_NONE ? path : path_name(path));
}

static void add_logs(const struct search *search)
{
	const struct fault *fault = search->finding->fault;
	struct span rest = fault ? buf_span(&fault->texts) : SPAN("");
	struct fault_text text;

	if (search->finding->file.len)
		add_log(search, search->finding->file);
	while (fault_next_text(&rest, &text))
		if (text.name == TEXT_LOG)
			add_log(search, text.text);
}

static void add_kernel_files(const struct search *search)
{
	static const char *const needed[] = {".o", ".json"}, *const further[] = {".cce",
	                                                                         "_loc.json"};
	const struct span base = search->finding->kernel_base,
			  stem = kernel_stem(search->finding->kernel);
	const bool is_super = span_starts(base, "te_superkernel_");

	add_logged(search, TEXT_KERNEL_PATH);
	if (!base.len)
		return;
	const bool has_host_copy = add_found(search, pattern_of(search, stem, "", "_host.o"));

	for (size_t i = 0; i < COUNT_OF(needed); i++) {
		const struct pattern pattern = pattern_of(search, base, needed[i], NULL);

		/* What looked like a tiling key may be part of the name. */
		if (!add_found(search, pattern_of(search, stem, needed[i], NULL)) &&
		    !add_found(search, pattern) && !(has_host_copy && is_super))
			add_missing(search, pattern);
	}
	for (size_t i = 0; i < COUNT_OF(further); i++)
		if (!add_found(search, pattern_of(search, stem, further[i], NULL)))
			add_found(search, pattern_of(search, base, further[i], NULL));
	if (span_equal(base, stem))
		add_found(search, pattern_of(search, base, "_", ".cce"));
}

static struct span flattened(const struct search *search, struct span name)
{
	char *flat = arena_bytes(&search->evidence->names, name.len);

	for (size_t i = 0; i < name.len; i++)
		flat[i] = (char)(strchr("/\\. ", name.ptr[i]) ? '_' : name.ptr[i]);
	return (struct span){flat, name.len};
}

static void add_dumps(const struct search *search)
{
	const struct finding *finding = search->finding;
	struct arena *names = &search->evidence->names;
	const struct span type =
		finding->fault ? fault_text(finding->fault, TEXT_NODE_TYPE) : SPAN("");

	if (add_logged(search, TEXT_DUMP_PATH) || finding->stream == UNKNOWN ||
	    finding->task == UNKNOWN)
		return;
	/* The dump library counts tasks past 16 bits. */
	const int64_t tasks[] = {finding->task +
	                                 (MIN(MAX(finding->flip, 0), INT32_MAX) << TASK_BITS),
	                         finding->task};
	struct pattern wanted = {.tail = ""};

	for (size_t i = 0; i < COUNT_OF(tasks); i++) {
		const struct span plain =
			arena_printf(names, "exception_info.%" PRId64 ".%" PRId64 ".",
		                     finding->stream, tasks[i]);
		const struct span of_kernel =
			arena_printf(names, "%.*s.%" PRId64 ".%" PRId64 ".",
		                     SPAN_ARG(finding->kernel), finding->stream, tasks[i]);
		const struct span flat_type = flattened(search, type),
				  flat_node = flattened(search, finding->node);
		const struct span of_node =
			type.len ? arena_printf(names, "%.*s.%.*s.%" PRId64 ".",
		                                SPAN_ARG(flat_type), SPAN_ARG(flat_node), tasks[i])
				 : plain;

		if (add_found(search, (struct pattern){of_node, ""}) ||
		    add_found(search, (struct pattern){plain, ""}) ||
		    (finding->kernel.len && add_found(search, (struct pattern){of_kernel, ""})))
			return;
		wanted.head = i == 0 ? of_node : wanted.head;
	}
	add_missing(search, wanted);
}

void evidence_find(struct evidence *evidence, struct catalog *catalog,
                   const struct finding *finding)
{
	const struct pattern graph = {SPAN("ge_proto_"), "_Build.txt"};
	struct search search = {evidence, catalog, finding, EXHIBIT_PLOG};

	evidence->list.count = 0;
	arena_reset(&evidence->names);
	add_logs(&search);
	if (!kind_is_in(finding->kind, KINDS_CORE | 1 << KIND_AICPU))
		return;
	search.type = EXHIBIT_COMPILE;
	if (finding->kind != KIND_AICPU)
		add_kernel_files(&search);
	search.type = EXHIBIT_GRAPH;
	if (!add_found(&search, graph))
		add_missing(&search, graph);
	search.type = EXHIBIT_DUMP;
	add_dumps(&search);
}

void evidence_free(struct evidence *evidence)
{
	free(evidence->list.items);
	arena_free(&evidence->names);
}

void exhibit_put(struct record *record, const struct exhibit *exhibit,
                 const struct catalog *catalog)
{
	const bool found = exhibit->file != MAP_NONE;

	record_put(record, "type", value_string(exhibit_type_names[exhibit->type]));
	record_put(record, "status", value_string(found ? "found" : "missing"));
	record_put(record, "name", value_text(exhibit->name));
	record_put(record, "path",
	           found ? value_text(catalog_path(catalog, exhibit->file)) : value_null());
}

void exhibit_put_fault(struct record *record, const struct finding *finding)
{
	record_put(record, "kind", value_string(kind_rows[finding->kind].name));
	record_put_time(record, "time", finding->time);
	record_put(record, "host", value_text_or_null(finding->host));
	record_put_known(record, "pid", finding->pid);
	record_put_known(record, "rank", finding->rank);
	record_put_known(record, "device_id", finding->device);
	record_put(record, "kernel_name", value_text_or_null(finding->kernel));
}
