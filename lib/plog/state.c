#include "plog/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/file.h"
#include "io/spool.h"
#include "plog/origin.h"
#include "plog/stored.h"

/* How far a fault's time may move when its first lines are rotated away, or its head arrives. */
#define DRIFT (10 * MINUTE)
/* A telling that began less than this ago may still be being written. */
#define FRESH (15 * SECOND)
#define RECORD_START "{\"kind\":"

enum {
	MOST_TRIED = 32,
	MOST_HELD_BYTES = 1024 * 1024,
	NEW_FILE_MODE = 0666,
};

/* The ways in which an entry is looked up, the surest first. */
enum route {
	BY_TIME,
	BY_TASK,
	BY_LINE,
	BY_PROCESS,
	ROUTE_COUNT
};

/* Two faults that both have one of these, and differ in it, are not the same. */
enum mark {
	MARK_PID,
	MARK_RANK,
	MARK_CHIP,
	MARK_HOST,
	MARK_PROCESS_COUNT,
	MARK_FLIP = MARK_PROCESS_COUNT,
	MARK_CODE,
	MARK_FIGURES,
	MARK_STREAM,
	MARK_TASK,
	MARK_COUNT
};

struct entry {
	int64_t time, device, line;
	int32_t marks[MARK_COUNT]; /* hashes, or UNKNOWN */
	uint64_t root, log;
	enum kind kind;
	bool claimed; /* by a fault of this run; each entry stands for one */
};

struct signpost {
	uint32_t key, entry;
};

struct state {
	const char *path;
	int fd;
	int64_t now;
	ARRAY(struct entry) entries;
	ARRAY(struct signpost) signposts; /* by key, and then the latest entry first */

	struct blocks blocks;
	struct stored slots[WORK_SLOTS];
	uint64_t whole_bytes; /* without a last record that was cut short */

	/* Admitted, but not yet saved. */
	struct record record;
	struct buf held;
	struct file_range spool;
	bool failed;
};

static int32_t mark_of(int64_t number)
{
	return (int32_t)(number == UNKNOWN ? UNKNOWN : (int64_t)(key_with(0, number) >> 33));
}

static int32_t mark_of_text(struct span text)
{
	return mark_of(text.len ? (int64_t)(map_hash(text) / 2) : UNKNOWN);
}

static struct entry entry_of(const struct finding *finding)
{
	return (struct entry){
		.time = finding->time,
		.device = finding->device,
		.line = finding->line,
		.marks = {mark_of(finding->pid), mark_of(finding->rank), mark_of(finding->chip),
	                  mark_of_text(finding->host), mark_of(finding->flip),
	                  mark_of_text(finding->code),
	                  mark_of_text(fault_memory_figures(finding->error)),
	                  mark_of(finding->stream), mark_of(finding->task)},
		.root = key_with_text(0, origin_root(finding->file)),
		.log = key_with_text(0, origin_unrotated(finding->file)),
		.kind = finding->kind,
	};
}

static uint32_t key_of(const struct finding *finding, const struct entry *entry, enum route route)
{
	const uint64_t process = key_with(key_with(route, finding->pid), entry->marks[MARK_HOST]);
	const uint64_t keys[ROUTE_COUNT] = {
		key_with(key_with(key_with(route, finding->pid), finding->time), finding->task),
		key_with(key_with(process ^ entry->root, finding->stream), finding->task),
		key_with(key_with(route, (int64_t)entry->log), finding->line),
		key_with(process, (int64_t)entry->root),
	};

	return (uint32_t)(keys[route] >> 32);
}

static bool marks_differ(const struct entry *a, const struct entry *b, enum mark count)
{
	for (enum mark mark = 0; mark < count; mark++)
		if (a->marks[mark] != b->marks[mark] && (a->marks[mark] | b->marks[mark]) >= 0)
			return true;
	return false;
}

/*
 * With no time, the next job's fault may read just the same, and only its place differs. The line
 * of a mere echo does not count, since it moves to the fault's own once that has been written.
 */
static bool places_differ(const struct entry *old, const struct entry *now)
{
	const bool told = old->marks[MARK_CODE] != UNKNOWN || old->marks[MARK_FIGURES] != UNKNOWN;
	const bool named = old->marks[MARK_PID] != UNKNOWN && old->marks[MARK_TASK] != UNKNOWN;

	if (old->time != UNKNOWN && now->time != UNKNOWN)
		return false;
	return old->log != now->log || (told && !named && old->line != now->line);
}

/* HCCL's ids give way to the runtime's, and the first line of a telling only guesses its kind. */
static bool recalls(const struct entry *old, const struct entry *now, bool is_echo)
{
	const bool exact = old->time == now->time && local_time_is_precise(old->time);
	const bool waits = old->kind == KIND_HCCL_TIMEOUT && kind_is_in(now->kind, KINDS_NOTIFY);
	const bool began = exact && old->marks[MARK_CODE] == UNKNOWN &&
	                   (old->marks[MARK_CHIP] == UNKNOWN || old->marks[MARK_TASK] != UNKNOWN);

	if (!exact && (old->root != now->root ||
	               (old->device != now->device && (old->device | now->device) >= 0)))
		return false;
	if (is_echo && old->kind != KIND_OOM && now->marks[MARK_PID] != UNKNOWN &&
	    old->time <= now->time)
		return (old->time != UNKNOWN || old->log == now->log) &&
		       !marks_differ(old, now, MARK_PROCESS_COUNT);
	return !old->claimed && !places_differ(old, now) &&
	       time_between(old->time, now->time) <= DRIFT &&
	       !marks_differ(old, now, waits ? MARK_STREAM : MARK_COUNT) &&
	       (began || kind_rows[old->kind].family & kind_rows[now->kind].family ||
	        old->kind == now->kind ||
	        (kind_is_in(old->kind, KINDS_WAIT) && kind_is_in(now->kind, KINDS_WAIT) && exact));
}

static size_t first_signpost(const struct state *state, uint32_t key)
{
	size_t low = 0, high = state->signposts.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (state->signposts.items[middle].key < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool is_known(struct state *state, const struct finding *finding)
{
	const struct entry now = entry_of(finding);
	const bool is_echo = finding->fault && !fault_is_firm(finding->fault);

	for (enum route route = 0; route < ROUTE_COUNT; route++) {
		const uint32_t key = key_of(finding, &now, route);
		const size_t first = first_signpost(state, key);
		const size_t end = MIN(state->signposts.count, first + MOST_TRIED);

		for (size_t i = first; i < end && state->signposts.items[i].key == key; i++) {
			struct entry *old = &state->entries.items[state->signposts.items[i].entry];

			if (recalls(old, &now, is_echo)) {
				old->claimed |= !is_echo;
				return true;
			}
		}
	}
	return false;
}

/* Reported now, it would never be reported with its kernel. */
static bool is_being_written(const struct state *state, const struct finding *finding)
{
	const struct fault *fault = finding->fault;

	return fault && fault->stamped && !fault->closed && kind_is_in(finding->kind, KINDS_CORE) &&
	       !finding->kernel.len && !fault->fell_silent &&
	       time_between(finding->time, state->now) < FRESH;
}

bool state_admit(struct state *state, const struct finding *finding)
{
	if (is_known(state, finding) || is_being_written(state, finding))
		return false;
	record_clear(&state->record);
	fault_record_put(&state->record, finding);
	json_write_object(&state->held, record_fields(&state->record));
	buf_add_byte(&state->held, '\n');
	if (state->held.len < MOST_HELD_BYTES)
		return true;
	if (state->spool.fd < 0 && !state->failed)
		state->spool.fd = spool_create();
	state->failed = state->failed || state->spool.fd < 0 ||
	                !spool_write(state->spool.fd, buf_span(&state->held));
	state->spool.end += state->held.len;
	state->held.len = 0;
	return true;
}

static bool fail(struct state *state, const char *doing)
{
	state->failed = true;
	return message_error(IN_FILE(state->path), "cannot %s the state: %s", doing,
	                     strerror(errno));
}

static bool append(struct state *state)
{
	struct buf chunk = {0};
	bool written = true;

	while (written && state->spool.start < state->spool.end) {
		const size_t size =
			(size_t)MIN(MOST_HELD_BYTES, state->spool.end - state->spool.start);

		written = file_read_at(state->spool.fd, buf_room(&chunk, size), size,
		                       state->spool.start) == size &&
		          file_write(state->fd, (struct span){chunk.ptr, size});
		state->spool.start += size;
	}
	buf_free(&chunk);
	return written && file_write(state->fd, buf_span(&state->held)) &&
	       fdatasync(state->fd) == 0;
}

bool state_save(struct state *state)
{
	if (state->failed || (!state->held.len && state->spool.start == state->spool.end))
		return !state->failed;
	char last = '\n';

	if (state->whole_bytes)
		file_read_at(state->fd, &last, 1, state->whole_bytes - 1);
	if (ftruncate(state->fd, (off_t)state->whole_bytes) != 0 ||
	    (last != '\n' && !file_write(state->fd, SPAN("\n"))) || !append(state)) {
		fail(state, "write");
		if (ftruncate(state->fd, (off_t)state->whole_bytes) != 0)
			fail(state, "restore");
		return false;
	}
	state->held.len = 0;
	state->whole_bytes = (uint64_t)lseek(state->fd, 0, SEEK_END);
	return true;
}

static void parse(struct blocks *blocks, struct block *block)
{
	stored_read(&CONTAINER_OF(blocks, struct state, blocks)->slots[block->slot], block);
}

/* A run that was killed while it saved has left half a record, whose fault is then new again. */
static bool is_cut_record(const struct block *block)
{
	const struct span line = block->skipped.first;

	return block->unended && block->skipped.count == 1 &&
	       span_end(line) + 1 == span_end(block->text) &&
	       span_equal(span_first(line, strlen(RECORD_START)),
	                  span_first(SPAN(RECORD_START), line.len));
}

static bool commit(struct blocks *blocks, struct block *block)
{
	struct state *state = CONTAINER_OF(blocks, struct state, blocks);
	const struct stored *stored = &state->slots[block->slot];
	const char *bad = stored->json.too_deep ? stored->json.too_deep : block->skipped.first.ptr;

	if (!stored->json.too_deep && is_cut_record(block)) {
		message_warn(block_place(block, bad),
		             "the last record was cut short, so its fault counts as new");
		state->whole_bytes -= block->skipped.first.len;
		bad = NULL;
	}
	block->skipped.count = 0;
	if (bad)
		return message_error(
			block_place(block, bad),
			"this is not a `faults` record; give --state a file of its own");
	for (size_t i = 0; i < stored->findings.count; i++) {
		const struct finding *finding = &stored->findings.items[i];
		const struct entry entry = entry_of(finding);

		for (enum route route = 0; route < ROUTE_COUNT; route++)
			ARRAY_PUSH(state->signposts,
			           (struct signpost){key_of(finding, &entry, route),
			                             (uint32_t)state->entries.count});
		ARRAY_PUSH(state->entries, entry);
	}
	return !block->failed;
}

static int by_key(const void *left, const void *right)
{
	const struct signpost *a = left, *b = right;

	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return a->entry > b->entry ? -1 : a->entry < b->entry;
}

/* An output that did not exist until the state was created is not yet known as the output. */
static bool undo_if_output(const struct stat *state, const char *output)
{
	struct stat status;

	if (!output || strcmp(output, "-") == 0 || lstat(output, &status) != 0 ||
	    !file_is_same(&status, state))
		return false;
	if (status.st_size == 0)
		unlink(output);
	return true;
}

static bool load(struct state *state, const char *output, unsigned threads)
{
	struct stat status;

	if (state->fd < 0 || fstat(state->fd, &status) != 0)
		return fail(state, "open");
	if (!S_ISREG(status.st_mode) || file_status_is_output(&status) ||
	    undo_if_output(&status, output))
		return message_error(IN_FILE(state->path),
		                     "give --state a regular file of its own");
	/* Where there are no locks, as on some network file systems, runs must not overlap. */
	(void)flock(state->fd, LOCK_EX);
	state->whole_bytes = (uint64_t)lseek(state->fd, 0, SEEK_END);
	struct source *source = spool_replay(&(struct file_range){state->fd}, state->path);

	if (span_starts(source_peek(source, 3), "\xef\xbb\xbf"))
		source_skip(source, 3);
	state->blocks = (struct blocks){.parse = parse, .commit = commit};
	const bool loaded = blocks_run(&state->blocks, source, threads);

	source_close(source);
	for (size_t slot = 0; slot < WORK_SLOTS; slot++)
		stored_free(&state->slots[slot]);
	if (state->signposts.count)
		qsort(state->signposts.items, state->signposts.count, sizeof(struct signpost),
		      by_key);
	return loaded;
}

struct state *state_open(const char *path, const char *output, unsigned threads)
{
	struct state *state = NEW(struct state, 1);

	state->path = path;
	state->now = local_time_of_option(SPAN("0s"));
	state->spool.fd = -1;
	state->fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, NEW_FILE_MODE);
	if (load(state, output, threads))
		return state;
	state_close(state);
	return NULL;
}

void state_close(struct state *state)
{
	if (!state)
		return;
	if (state->fd >= 0)
		close(state->fd);
	if (state->spool.fd >= 0)
		close(state->spool.fd);
	free(state->entries.items);
	free(state->signposts.items);
	record_free(&state->record);
	buf_free(&state->held);
	free(state);
}
