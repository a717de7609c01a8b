#include "plog/scan.h"

#include <stdlib.h>

#include "base/clock.h"
#include "plog/join.h"
#include "plog/stored.h"

enum {
	/* Records that were read back are known by a hash, in sets that forget their oldest. */
	SEEN_SETS = 1 << 16,
	SEEN_WAYS = 8,
};

struct scan {
	struct logs logs;
	struct fault_taker faults;
	struct finding_taker *taker;
	struct sieve *sieve;
	struct joiner joiner;
	struct finding_texts texts;
	uint64_t (*seen)[SEEN_WAYS];
	struct slot {
		_Alignas(64) struct clues clues;
		struct stored stored;
	} slots[WORK_SLOTS];
};

/* With no time, or with whole seconds and no host, only its place tells a fault from another. */
static uint64_t identity_of(const struct finding *finding)
{
	const int64_t numbers[] = {finding->time, finding->pid,    finding->rank, finding->device,
	                           finding->chip, finding->stream, finding->task, finding->flip};
	uint64_t key = key_with_text(key_with_text(0, finding->host),
	                             span_of(kind_rows[finding->kind].name));

	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		key = key_with(key, numbers[i]);
	if (finding->time == UNKNOWN ||
	    (!finding->host.len && !local_time_is_precise(finding->time)))
		key = key_with(key_with_text(key, finding->file), finding->line);
	return key | 1;
}

/* Whether a record of this fault has been read back before. */
static bool is_seen(struct scan *scan, const struct finding *finding)
{
	const uint64_t key = identity_of(finding);
	uint64_t *set = scan->seen[key / 2 % SEEN_SETS];

	for (size_t way = 0; way < SEEN_WAYS; way++)
		if (set[way] == key)
			return true;
	memmove(set + 1, set, (SEEN_WAYS - 1) * sizeof *set);
	set[0] = key;
	return false;
}

static bool take_fault(struct fault_taker *faults, const struct fault *fault)
{
	struct scan *scan = CONTAINER_OF(faults, struct scan, faults);
	const struct finding finding = finding_of(fault, &scan->texts);

	return (scan->seen && is_seen(scan, &finding)) || scan->taker->take(scan->taker, &finding);
}

static bool release(struct scan *scan, enum release which)
{
	return pending_release(&scan->joiner.pending, &scan->joiner.speakers, which, &scan->faults);
}

static void parse(struct blocks *blocks, struct block *block)
{
	struct scan *scan = CONTAINER_OF(blocks, struct scan, logs.blocks);
	struct slot *slot = &scan->slots[block->slot];

	if (logs_of(&scan->logs, block)->content == CONTENT_FAULTS)
		stored_read(&slot->stored, block);
	else
		clues_read(&slot->clues, scan->sieve, block->text, block->unended);
}

static bool commit_records(struct scan *scan, const struct block *block, const struct log *log)
{
	const struct stored *stored = &scan->slots[block->slot].stored;

	if (!scan->seen)
		scan->seen = mem_zeroed(SEEN_SETS, sizeof *scan->seen);
	json_block_check(&stored->json);
	for (size_t i = 0; i < stored->findings.count; i++) {
		struct finding *finding = &stored->findings.items[i];

		if (!finding->host.len && scan->logs.hosts->pattern && finding->file.len)
			finding->host = origin_of(finding->file, scan->logs.hosts).host;
		if (!finding->host.len)
			finding->host = log->origin.host;
		if (!is_seen(scan, finding) && !scan->taker->take(scan->taker, finding))
			return false;
	}
	return true;
}

static bool commit_clues(struct scan *scan, const struct block *block, const struct log *log)
{
	const struct clues *clues = &scan->slots[block->slot].clues;

	if (block->first)
		joiner_begin_log(&scan->joiner, &log->origin);
	if (clues->list.count) {
		logs_confirm(&scan->logs, block);
		scan->joiner.now_ms = clock_ms() - block->silent_ms;
	}
	for (size_t i = 0; i < clues->list.count; i++) {
		joiner_add(&scan->joiner, &clues->list.items[i],
		           block->line + clues->list.items[i].line);
		if (scan->joiner.pending.bytes > PENDING_MOST_BYTES &&
		    !release(scan, RELEASE_OLDER))
			return false;
	}
	return true;
}

static bool commit(struct blocks *blocks, struct block *block)
{
	struct scan *scan = CONTAINER_OF(blocks, struct scan, logs.blocks);
	const struct log *log = logs_of(&scan->logs, block);

	if (!(log->content == CONTENT_FAULTS ? commit_records : commit_clues)(scan, block, log))
		return false;
	return !block->paused || (release(scan, RELEASE_SILENT) && scan->taker->pause(scan->taker));
}

bool scan_run(struct inputs *inputs, const struct host_rule *hosts, unsigned threads,
              struct finding_taker *taker)
{
	struct scan scan = {
		.logs = {{.parse = parse, .commit = commit, .ticks = true}, inputs, hosts},
		.faults = {take_fault},
		.taker = taker,
		.sieve = sieve_new(),
	};
	const bool completed = logs_run(&scan.logs, threads) && release(&scan, RELEASE_ALL);

	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		clues_free(&scan.slots[slot].clues);
		stored_free(&scan.slots[slot].stored);
	}
	joiner_free(&scan.joiner);
	finding_texts_free(&scan.texts);
	free(scan.sieve);
	free(scan.seen);
	return completed;
}
