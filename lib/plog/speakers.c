#include "plog/speakers.h"

#include <stdlib.h>

enum {
	/* How many lines may part two pieces of one message or block. */
	NEAR_LINES = 8,
	MOST_IDLE_SPEAKERS = 16 * 1024,
};

static void begin_block(struct speakers *speakers, struct speaker *speaker)
{
	const struct error_block old = speaker->block;

	speaker->block = (struct error_block){
		.number = ++speakers->blocks,
		.pid = speaker->prefixed ? old.pid : UNKNOWN,
		.rank = UNKNOWN,
		.launch_rank = UNKNOWN,
		.launch_task = UNKNOWN,
		.device = UNKNOWN,
		.chip = UNKNOWN,
		.herald_time = UNKNOWN,
		.head_time = UNKNOWN,
	};
}

static struct speaker *find(const struct speakers *speakers, uint64_t key)
{
	const size_t number = map_find(&speakers->keys, MAP_KEY(key));

	return number == MAP_NONE ? NULL : speakers->list.items[number];
}

static struct speaker *find_or_add(struct speakers *speakers, uint64_t key, uint64_t scope)
{
	if (speakers->last && speakers->last->key == key)
		return speakers->last;
	const size_t number = map_add(&speakers->keys, MAP_KEY(key));

	if (number == speakers->list.count) {
		struct speaker *speaker = NEW(struct speaker, 1);

		speaker->key = key;
		speaker->scope = scope;
		speaker->device = speaker->chip = speaker->rank = speaker->group_size = UNKNOWN;
		begin_block(speakers, speaker);
		ARRAY_PUSH(speakers->list, speaker);
	}
	return speakers->list.items[number];
}

static struct speaker *process_of(struct speakers *speakers, uint64_t scope, int64_t pid)
{
	return find_or_add(speakers, key_with(scope, pid), scope);
}

/* Forgets the older speakers that have no fault, so that memory does not grow with the input. */
static void sweep(struct speakers *speakers)
{
	const size_t count = speakers->list.count;

	map_free(&speakers->keys);
	speakers->keys = (struct map){0};
	speakers->list.count = 0;
	for (size_t i = 0; i < count; i++) {
		struct speaker *speaker = speakers->list.items[i];

		if (LIST_EMPTY(&speaker->faults) && i + MOST_IDLE_SPEAKERS / 2 < count &&
		    speaker != speakers->last && speaker != speakers->last_bare) {
			free(speaker);
			continue;
		}
		map_add(&speakers->keys, MAP_KEY(speaker->key));
		speakers->list.items[speakers->list.count++] = speaker;
	}
	speakers->kept = speakers->list.count;
}

void speakers_begin_log(struct speakers *speakers, const struct origin *origin, uint64_t source)
{
	const uint64_t host = key_with_text(0, origin->host);

	speakers->source = source;
	speakers->root_scope = key_with_text(host, origin_root(origin->path));
	speakers->file_scope = key_with_text(host + 1, origin->path);
	speakers->last = speakers->last_bare = NULL;
}

static enum stage stage_of(const struct clue *clue)
{
	switch (clue->type) {
	case CLUE_HERALD:
		return STAGE_HERALD;
	case CLUE_BANNER:
		return STAGE_BANNER;
	case CLUE_HEAD:
		return STAGE_HEAD;
	case CLUE_EXCEPTION:
		return STAGE_EXCEPTION;
	case CLUE_API:
		return clue->nature.strength == STRENGTH_HINT ? STAGE_EXCEPTION : STAGE_MESSAGES;
	case CLUE_FAREWELL:
	case CLUE_MEMBER:
	case CLUE_ASSERTION:
		return STAGE_NONE;
	default:
		return STAGE_MESSAGES;
	}
}

/* Whether the clue can be a further part of the block. Messages may precede a banner's head. */
static bool goes_on(const struct error_block *block, const struct clue *clue)
{
	const enum stage stage = stage_of(clue);
	const int64_t pid = clue->numbers[NUMBER_PID];

	if (stage == STAGE_NONE || stage == STAGE_MESSAGES)
		return true;
	if (block->herald_time != UNKNOWN && pid != UNKNOWN && block->pid != UNKNOWN &&
	    pid != block->pid)
		return false;
	return stage > block->stage ||
	       (stage == STAGE_HEAD && block->has_banner && !block->has_head);
}

static bool is_near(const struct speaker *speaker, uint64_t position)
{
	return speaker && position - speaker->position <= NEAR_LINES;
}

/* Whether the speaker is in the middle of a block, or of a fault's first telling. */
static bool is_telling(const struct speaker *speaker)
{
	const struct fault *fault = LIST_FIRST(&speaker->faults);

	if (speaker->block.stage != STAGE_MESSAGES && !speaker->stamped)
		return speaker->block.stage != STAGE_NONE;
	return fault && fault->block == speaker->block.number && !fault->closed;
}

/* A line with no pid or rank before it may be the rest of a message that had them. */
static struct speaker *speaker_of_bare(struct speakers *speakers, struct speaker *bare,
                                       const struct clue *clue, uint64_t position)
{
	struct speaker *last = speakers->last, *owner = speakers->last_bare;
	const enum stage stage = stage_of(clue);

	if (owner && !owner->stamped && owner->scope != bare->scope && clue->launcher.label.len)
		owner = NULL;
	if (!is_near(last, position) ||
	    (last->scope != bare->scope && clue->launcher.label.len && !last->stamped))
		last = NULL;
	if (stage == STAGE_NONE)
		return owner && owner == last && !owner->stamped ? owner : bare;
	if (stage != STAGE_MESSAGES) {
		const bool follows = last && !last->stamped && last->block.stage != STAGE_NONE &&
		                     goes_on(&last->block, clue);

		return follows ? last : bare;
	}
	if (owner && !owner->stamped && (is_telling(owner) || clue->on_head || !last))
		return owner;
	return last ? last : bare;
}

/* A block may lose its prefix on the first lines only. */
static struct speaker *speaker_of_prefixed(struct speaker *own, struct speaker *bare,
                                           const struct clue *clue, uint64_t position)
{
	if (!bare || stage_of(clue) != STAGE_MESSAGES || clue->on_head)
		return own;
	struct error_block *block = &bare->block;
	const struct launcher *launcher = &clue->launcher;

	if (block->adopter == own->key && own->position < bare->position)
		return bare;
	if (block->adopter || !is_near(bare, position) || !is_telling(bare) || is_telling(own) ||
	    (launcher->pid != UNKNOWN && block->pid != UNKNOWN && launcher->pid != block->pid) ||
	    (launcher->rank != UNKNOWN && block->rank != UNKNOWN &&
	     launcher->rank != block->rank) ||
	    (own->block.pid != UNKNOWN && block->pid != UNKNOWN && own->block.pid != block->pid))
		return own;
	block->adopter = own->key;
	return bare;
}

static struct speaker *console_speaker(struct speakers *speakers, const struct clue *clue,
                                       uint64_t position)
{
	const struct launcher *launcher = &clue->launcher;
	const uint64_t scope = key_with_text(speakers->file_scope, launcher->label);
	const uint64_t bare_key = key_with(~scope, (int64_t)speakers->source);

	if (launcher->pid == UNKNOWN && launcher->rank == UNKNOWN)
		return speakers->last_bare = speaker_of_bare(
			       speakers, find_or_add(speakers, bare_key, scope), clue, position);
	const uint64_t pid_key = key_with(bare_key, launcher->pid);
	struct speaker *own = find_or_add(speakers, pid_key, scope);

	/* Behind a pid only some lines may have the rank. A second rank is another process. */
	own->rank = known_or(own->rank, launcher->rank);
	if (launcher->rank != UNKNOWN && launcher->rank != own->rank)
		own = find_or_add(speakers, key_with(pid_key, launcher->rank), scope);
	if (!own->prefixed)
		own->block.pid = launcher->pid;
	own->prefixed = true;
	return speaker_of_prefixed(own, find(speakers, bare_key), clue, position);
}

static void add_to_block(struct speakers *speakers, struct speaker *speaker,
                         const struct clue *clue)
{
	struct error_block *block = &speaker->block;
	const int64_t *numbers = clue->numbers;
	/* The farewell of an exception says what a herald would have. */
	const bool heralds = clue->type == CLUE_HERALD ||
	                     (clue->type == CLUE_FAREWELL && block->stage == STAGE_EXCEPTION);

	if (!goes_on(block, clue))
		begin_block(speakers, speaker);
	block->stage = MAX(block->stage, heralds ? STAGE_HERALD : stage_of(clue));
	block->launch_rank = known_or(clue->launcher.rank, block->launch_rank);
	block->has_banner |= clue->type == CLUE_BANNER;
	if (heralds || clue->type == CLUE_HEAD)
		block->pid = known_or(numbers[NUMBER_PID], block->pid);
	if (heralds) {
		block->rank = numbers[NUMBER_RANK];
		block->device = numbers[NUMBER_DEVICE];
		block->herald_time = numbers[NUMBER_TIME];
	} else if (clue->type == CLUE_HEAD) {
		block->has_head = true;
		block->head_is_of_fault = clue->of_fault;
		block->head_time = numbers[NUMBER_TIME];
	}
	block->chip = known_or(block->chip, numbers[NUMBER_CHIP]);
}

static void learn(int64_t *known, int64_t seen, bool *mixed)
{
	*mixed |= *known != seen && *known != UNKNOWN && seen != UNKNOWN;
	*known = known_or(*known, seen);
}

static void add_to_process(struct speaker *process, const struct clue *clue)
{
	const int64_t *numbers = clue->numbers;

	learn(&process->device, numbers[NUMBER_DEVICE], &process->mixed_devices);
	learn(&process->chip, numbers[NUMBER_CHIP], &process->mixed_devices);
	/* A process has a rank in each group that it is in. The largest is likely to be the job. */
	if (numbers[NUMBER_GROUP_RANK] != UNKNOWN &&
	    numbers[NUMBER_GROUP_SIZE] > process->group_size) {
		process->rank = numbers[NUMBER_GROUP_RANK];
		process->group_size = numbers[NUMBER_GROUP_SIZE];
	}
	const int64_t rank = known_or(numbers[NUMBER_RANK],
	                              clue->type == CLUE_HERALD || clue->type == CLUE_FAREWELL
	                                      ? clue->launcher.rank
	                                      : UNKNOWN);

	if (rank != UNKNOWN) {
		if (process->group_size != INT64_MAX)
			process->rank = UNKNOWN;
		learn(&process->rank, rank, &process->mixed_ranks);
		process->group_size = INT64_MAX;
	}
}

struct speaker *speakers_hear(struct speakers *speakers, const struct clue *clue, uint64_t position)
{
	struct speaker *speaker;

	if (speakers->list.count > speakers->kept + MOST_IDLE_SPEAKERS)
		sweep(speakers);
	if (clue->stamped && clue->type != CLUE_HERALD) {
		const uint64_t scope = key_with_text(speakers->root_scope, clue->launcher.label);

		speaker = process_of(speakers, scope, clue->numbers[NUMBER_PID]);
		speaker->stamped = true;
		speaker->block.pid = clue->numbers[NUMBER_PID];
		speaker->block.launch_rank = clue->launcher.rank;
		add_to_process(speaker, clue);
	} else if (!(speaker = console_speaker(speakers, clue, position))->stamped) {
		add_to_block(speakers, speaker, clue);
		const int64_t pid = known_or(clue->numbers[NUMBER_PID], speaker->block.pid);

		if (pid != UNKNOWN)
			add_to_process(process_of(speakers, speaker->scope, pid), clue);
	}
	speaker->block.launch_task = known_or(clue->launcher.task, speaker->block.launch_task);
	speaker->position = position;
	return speakers->last = speaker;
}

void speakers_fill_in(const struct speakers *speakers, struct fault *fault)
{
	int64_t *numbers = fault->numbers;

	if (numbers[NUMBER_PID] == UNKNOWN)
		return;
	const struct speaker *process = find(speakers, key_with(fault->scope, numbers[NUMBER_PID]));

	if (process && !process->mixed_devices)
		numbers[NUMBER_LIKELY_DEVICE] =
			known_or(numbers[NUMBER_LIKELY_DEVICE], process->device);
	if (process && !process->mixed_ranks)
		numbers[NUMBER_LIKELY_RANK] =
			process->group_size == INT64_MAX
				? process->rank
				: known_or(numbers[NUMBER_LIKELY_RANK], process->rank);
}

void speakers_free(struct speakers *speakers)
{
	for (size_t i = 0; i < speakers->list.count; i++)
		free(speakers->list.items[i]);
	free(speakers->list.items);
	map_free(&speakers->keys);
}
