#include "plog/join.h"

/* How long a telling in a plog may pause. */
#define TELLING_PAUSE (2 * MINUTE)

enum {
	/* How many of a speaker's faults a clue is tried on. */
	MOST_TRIED = 12,
	/* The pieces of a wrapped line. */
	WRAPPED_LINES = 8,
	ASSERTION_LINES = 400,
	LINES_BETWEEN_LOGS = 1000,
};

/* How well a clue fits a fault. */
enum fit {
	FIT_NONE,
	FIT_LATE,    /* it follows a telling that has ended */
	FIT_NEXT,    /* it is what an open telling lacks */
	FIT_LIKELY,  /* and there is a sign that it is this one */
	FIT_ECHO,    /* it names the task of a telling that has ended */
	FIT_CERTAIN, /* it names the task or the serial number of an open one */
};

/* The cube and vector halves of a mix kernel may be reported under a serial number each. */
static bool is_other_half(const struct fault *fault, const struct clue *clue)
{
	const int64_t serial = clue->numbers[NUMBER_SERIAL];

	return kind_is_in(clue->nature.kind, KINDS_CORE) &&
	       clue->nature.kind != fault->nature.kind &&
	       fault->numbers[NUMBER_SERIAL] == fault->numbers[NUMBER_LAST_SERIAL] &&
	       serial == fault->numbers[NUMBER_SERIAL] + 1;
}

static enum fit fit_device(const struct fault *fault, const struct clue *clue)
{
	const enum relation serials = facts_relate_serials(fault->numbers, clue->numbers);

	if (fault->closed)
		return FIT_NONE;
	if (serials == TASKS_SAME)
		return FIT_CERTAIN;
	if (fault->has_result)
		return FIT_NONE;
	if (serials == TASKS_DIFFER)
		return is_other_half(fault, clue) ? FIT_LIKELY : FIT_NONE;
	return FIT_NEXT;
}

static bool names_other_kernel(const struct fault *fault, const struct clue *clue)
{
	const struct span name = clue_text(clue, TEXT_KERNEL);

	return name.len && fault_has(fault, TEXT_KERNEL) &&
	       !span_equal(name, fault_text(fault, TEXT_KERNEL));
}

static enum fit fit_kernel(const struct fault *fault, const struct clue *clue, uint64_t position)
{
	const int64_t chip = fault->numbers[NUMBER_CHIP];

	if (fault->closed)
		return clue->fragment && position - fault->position <= WRAPPED_LINES ? FIT_LATE
		                                                                     : FIT_NONE;
	/* The two numbers often differ, but when they agree it is a sign. */
	return chip != UNKNOWN && chip == clue->numbers[NUMBER_DEVICE] ? FIT_LIKELY : FIT_NEXT;
}

static enum fit fit_of(const struct fault *fault, const struct clue *clue, uint64_t position)
{
	if (!(fault->nature.kinds & clue->nature.kinds) ||
	    facts_conflict(fault->numbers, clue->numbers, NUMBER_DECISIVE_COUNT))
		return FIT_NONE;
	const enum relation tasks = facts_relate(fault->numbers, clue->numbers);

	if (tasks == TASKS_DIFFER || (clue->type == CLUE_KERNEL && names_other_kernel(fault, clue)))
		return FIT_NONE;
	if (tasks == TASKS_SAME)
		return fault->closed ? FIT_ECHO : FIT_CERTAIN;
	switch (clue->type) {
	case CLUE_OPENER:
		return FIT_NONE;
	case CLUE_DEVICE:
		return fit_device(fault, clue);
	case CLUE_EXTENSION:
		return fault->closed || fault->has_result ? FIT_NONE : FIT_NEXT;
	case CLUE_RESULT:
		return fault->closed || (fault->numbers[NUMBER_RET_CODE] != RET_CODE_GRAPH &&
		                         facts_differ(fault->numbers, clue->numbers,
		                                      NUMBER_RET_CODE))
		               ? FIT_NONE
		               : FIT_NEXT;
	case CLUE_KERNEL:
		return fit_kernel(fault, clue, position);
	case CLUE_TASK:
		if (fault->closed)
			return clue->numbers[NUMBER_STREAM] == UNKNOWN ? FIT_LATE : FIT_NONE;
		return FIT_NEXT;
	default:
		return FIT_LATE;
	}
}

/* The best fit wins; among equals, a fault of the same thread, and then the latest. */
static struct fault *find_fault(const struct joiner *joiner, const struct speaker *speaker,
                                const struct clue *clue)
{
	struct fault *fault = LIST_FIRST(&speaker->faults), *best = NULL;
	const int64_t thread = clue->numbers[NUMBER_THREAD];
	unsigned best_score = 1;

	for (size_t tried = 0; fault && tried < MOST_TRIED;
	     tried++, fault = LIST_NEXT(fault, peers)) {
		if (fault->block != speaker->block.number)
			break;
		if (time_between(fault->last_time, clue->numbers[NUMBER_TIME]) > TELLING_PAUSE)
			continue;
		const enum fit fit = fit_of(fault, clue, joiner->position);
		const bool same_thread = thread != UNKNOWN && thread == fault->thread;
		const unsigned score =
			fit == FIT_NEXT && same_thread ? 2 * FIT_LIKELY + 1 : 2 * fit + same_thread;

		if (score > best_score) {
			best = fault;
			best_score = score;
		}
		if (fit == FIT_CERTAIN)
			break;
	}
	return best;
}

/*
 * A kernel line ends its own telling, and others of its thread that could only take a later
 * fault's: a repeat of its own lines, or a core group on its chip whose kernel line was lost.
 */
static void close_tellings(struct fault *fault)
{
	struct fault *other = LIST_NEXT(fault, peers);

	for (size_t tried = 0; other && other->block == fault->block && tried < MOST_TRIED;
	     tried++, other = LIST_NEXT(other, peers)) {
		if (other->closed || other->thread != fault->thread ||
		    facts_stream(other->numbers) != UNKNOWN ||
		    !(other->nature.kinds & fault->nature.kinds) ||
		    facts_conflict(other->numbers, fault->numbers, NUMBER_PROCESS_COUNT))
			continue;
		other->closed = !fault_is_firm(other) || !fault->closed ||
		                facts_relate_serials(other->numbers, fault->numbers) == TASKS_SAME;
	}
	fault->closed = true;
}

/*
 * A head is merely the first message that was buffered, and may be far older than the fault. The
 * herald is never older, but has only whole seconds.
 */
static int64_t time_of_block(const struct error_block *block)
{
	if (local_time_refines(block->head_time, block->herald_time))
		return block->head_time;
	const int64_t head = block->head_is_of_fault ? block->head_time : UNKNOWN;

	return time_between(head, block->herald_time) <= MINUTE ? known_or(head, block->herald_time)
	                                                        : block->herald_time;
}

static void add_block(struct fault *fault, const struct error_block *block, bool on_head)
{
	int64_t *numbers = fault->numbers;

	numbers[NUMBER_PID] = known_or(block->pid, numbers[NUMBER_PID]);
	numbers[NUMBER_RANK] = block->rank;
	numbers[NUMBER_LAUNCH_RANK] = known_or(block->launch_rank, numbers[NUMBER_LAUNCH_RANK]);
	numbers[NUMBER_LIKELY_RANK] = known_or(block->launch_task, numbers[NUMBER_LIKELY_RANK]);
	if (fault->stamped)
		return;
	/* The herald names the device that the thread was using, which is the first to report. */
	numbers[NUMBER_LIKELY_DEVICE] =
		numbers[NUMBER_CHIP] == UNKNOWN || numbers[NUMBER_CHIP] == block->chip
			? block->device
			: UNKNOWN;
	if (on_head && block->head_time != UNKNOWN)
		numbers[NUMBER_TIME] = block->head_time;
	else if (numbers[NUMBER_TIME] == UNKNOWN || numbers[NUMBER_TIME] != block->head_time)
		numbers[NUMBER_TIME] = time_of_block(block);
	/* The code of an exception is the process's own once that has named itself. */
	if (fault->nature.strength == STRENGTH_HINT && block->device != UNKNOWN)
		fault->nature.strength = STRENGTH_ECHO;
}

static void update_tellings(const struct speaker *speaker)
{
	struct fault *fault = LIST_FIRST(&speaker->faults);

	for (size_t tried = 0; fault && fault->block == speaker->block.number && tried < MOST_TRIED;
	     tried++, fault = LIST_NEXT(fault, peers))
		add_block(fault, &speaker->block, false);
}

static struct fault *begin_telling(struct joiner *joiner, struct speaker *speaker,
                                   const struct clue *clue, uint64_t line)
{
	struct fault *fault = pending_add(&joiner->pending);
	const struct span host =
		joiner->origin.host.len ? joiner->origin.host : clue->launcher.host;

	fault->stamped = speaker->stamped;
	fault->scope = speaker->scope;
	fault->speaker = speaker->key;
	fault->block = speaker->block.number;
	fault->source = joiner->source;
	fault->numbers[NUMBER_LIKELY_RANK] = joiner->origin.rank;
	fault_add_log(fault, joiner->origin.path, line, true);
	fault_add_text(fault, (struct fault_text){TEXT_HOST, 0, host});
	LIST_INSERT_HEAD(&speaker->faults, fault, peers);
	return fault;
}

static void go_on_telling(struct joiner *joiner, struct speaker *speaker, struct fault *fault,
                          const struct clue *clue, uint64_t line)
{
	const int64_t time = clue->numbers[NUMBER_TIME];
	const bool earlier = time != UNKNOWN && time < fault->numbers[NUMBER_TIME];

	if (earlier || fault->source != joiner->source)
		fault_add_log(fault, joiner->origin.path, line, earlier);
	fault->source = joiner->source;
	/* An FFTS+ task has a line for each context, and an AI CPU task two in a row. */
	fault->repeats += clue->type == CLUE_KERNEL && fault->closed && !clue->fragment &&
	                  (fault->last_type != CLUE_KERNEL || clue->nature.trust == TRUST_GUESS);
	LIST_REMOVE(fault, peers);
	LIST_INSERT_HEAD(&speaker->faults, fault, peers);
}

/* Keeps an assertion for the fault that follows, unless it explains the one that was just told. */
static bool holds_back(struct joiner *joiner, const struct speaker *speaker,
                       const struct clue *clue, const struct fault *fault)
{
	if (speaker->stamped ||
	    (fault && fault_is_firm(fault) && !fault_has(fault, TEXT_ASSERTION) &&
	     fault->bits.family != BITS_MASK &&
	     joiner->position - fault->position <= ASSERTION_LINES))
		return false;
	joiner->assertion.len = 0;
	buf_add(&joiner->assertion, clue_text(clue, TEXT_ASSERTION));
	joiner->assertion_position = joiner->position;
	joiner->assertion_speaker = speaker->prefixed ? speaker->key : 0;
	return true;
}

static void give_assertion(struct joiner *joiner, struct fault *fault)
{
	if (!kind_is_in(fault->nature.kind, KINDS_CORE) ||
	    (joiner->assertion_speaker && joiner->assertion_speaker != fault->speaker))
		return;
	if (joiner->position - joiner->assertion_position <= ASSERTION_LINES)
		fault_add_text(fault, (struct fault_text){TEXT_ASSERTION, 0,
		                                          buf_span(&joiner->assertion)});
	joiner->assertion.len = 0;
}

void joiner_add(struct joiner *joiner, const struct clue *clue, uint64_t line)
{
	joiner->position = joiner->lines_before + line;
	struct speaker *speaker = speakers_hear(&joiner->speakers, clue, joiner->position);

	if (clue->type < CLUE_OPENER) {
		if (!speaker->stamped)
			update_tellings(speaker);
		return;
	}
	struct fault *fault = find_fault(joiner, speaker, clue);

	if (clue->type == CLUE_ASSERTION && holds_back(joiner, speaker, clue, fault))
		return;
	if (fault)
		go_on_telling(joiner, speaker, fault, clue, line);
	else
		fault = begin_telling(joiner, speaker, clue, line);
	joiner->pending.bytes -= fault_size(fault);
	fault_add_clue(fault, clue);
	add_block(fault, &speaker->block, clue->on_head);
	if (joiner->assertion.len)
		give_assertion(joiner, fault);
	joiner->pending.bytes += fault_size(fault);
	fault->thread = known_or(clue->numbers[NUMBER_THREAD], fault->thread);
	fault->last_time = known_or(clue->numbers[NUMBER_TIME], fault->last_time);
	fault->last_type = clue->type;
	fault->position = joiner->position;
	fault->heard_ms = joiner->now_ms;
	fault->has_result |= clue->type == CLUE_RESULT;
	if (clue->type == CLUE_KERNEL)
		close_tellings(fault);
}

void joiner_begin_log(struct joiner *joiner, const struct origin *origin)
{
	joiner->origin = *origin;
	joiner->lines_before = joiner->position + LINES_BETWEEN_LOGS;
	speakers_begin_log(&joiner->speakers, origin, ++joiner->source);
}

void joiner_free(struct joiner *joiner)
{
	pending_free(&joiner->pending);
	speakers_free(&joiner->speakers);
	buf_free(&joiner->assertion);
}
