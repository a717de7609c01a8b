#include "plog/twins.h"

#include <stdlib.h>

/* The two halves of one telling; a fault and its first echoes; the last echo that names it. */
#define AT_ONCE (10 * SECOND)
#define SOON (10 * MINUTE)
#define LATE (6 * HOUR)

enum {
	/* How many of the faults before it, in each order, a fault is held against. */
	MOST_TRIED = 24
};

enum kinship {
	KIN_NONE,
	KIN_WAKE, /* one is only what followed from the other, and has nothing to add */
	KIN_SAME,
};

/* A fault's place in an order that brings its twins near. */
struct seat {
	uint64_t group;
	int64_t time;
	uint32_t index; /* in the order of appearance */
};

static bool texts_differ(const struct fault *a, const struct fault *b, enum text name)
{
	return fault_has(a, name) && fault_has(b, name) &&
	       !span_equal(fault_text(a, name), fault_text(b, name));
}

static bool share_instant(const int64_t *a, const int64_t *b, enum number name)
{
	return a[name] == b[name] && local_time_is_precise(a[name]);
}

/* One pid in one microsecond is one process, unless its hosts or ranks are known to differ. */
static bool are_copies(const struct fault *a, const struct fault *b)
{
	return a->scope != b->scope && a->stamped == b->stamped &&
	       a->numbers[NUMBER_PID] == b->numbers[NUMBER_PID] &&
	       (share_instant(a->numbers, b->numbers, NUMBER_TIME) ||
	        share_instant(a->numbers, b->numbers, NUMBER_OPENED)) &&
	       !facts_differ(a->numbers, b->numbers, NUMBER_LIKELY_RANK) &&
	       !texts_differ(a, b, TEXT_HOST);
}

/* Pids repeat across containers, so tellings from two places need more than a pid in common. */
static bool are_of_one_process(const struct fault *a, const struct fault *b, int64_t gap,
                               bool named)
{
	const bool timed = a->numbers[NUMBER_TIME] != UNKNOWN && b->numbers[NUMBER_TIME] != UNKNOWN;

	if (a->speaker == b->speaker || a->scope == b->scope || are_copies(a, b))
		return true;
	if (a->stamped == b->stamped || gap > SOON || texts_differ(a, b, TEXT_HOST) ||
	    facts_relate_serials(a->numbers, b->numbers) == TASKS_DIFFER)
		return false;
	if (a->numbers[NUMBER_PID] == UNKNOWN || b->numbers[NUMBER_PID] == UNKNOWN)
		return named && fault_has(a, TEXT_KERNEL) && fault_has(b, TEXT_KERNEL);
	return timed || named;
}

static bool is_blank_core_fault(const struct fault *fault)
{
	return facts_task(fault->numbers) == UNKNOWN && fault->numbers[NUMBER_SERIAL] == UNKNOWN;
}

static bool bits_differ(const struct fault *a, const struct fault *b)
{
	return a->bits.family > BITS_NONE_SET && b->bits.family > BITS_NONE_SET &&
	       memcmp(&a->bits.set, &b->bits.set, sizeof a->bits.set) != 0;
}

/* Two firm tellings of which neither a task nor a serial number says that they are one. */
static bool are_halves(const struct fault *a, const struct fault *b, int64_t gap)
{
	if (facts_relate_serials(a->numbers, b->numbers) == TASKS_DIFFER ||
	    texts_differ(a, b, TEXT_CODE))
		return false;
	if (!(a->nature.kinds & b->nature.kinds & KINDS_CORE))
		return gap <= SOON;
	if (is_blank_core_fault(a) || is_blank_core_fault(b))
		return gap <= SOON && !bits_differ(a, b);
	/* Core lines and a kernel line that the joiner met in the wrong order. */
	if (a->speaker != b->speaker)
		return a->stamped != b->stamped && gap <= AT_ONCE;
	if (a->stamped)
		return gap <= AT_ONCE && a->source != b->source && !a->closed;
	return a->block == b->block && a->closed && !b->closed;
}

/* Every later call on a dead device fails too, with the fault's code or with another. */
static enum kinship kinship_of_weak(const struct fault *weak, const struct fault *other,
                                    int64_t gap, bool weak_is_later)
{
	const bool agree = weak->nature.kinds & other->nature.kinds &&
	                   facts_relate(weak->numbers, other->numbers) != TASKS_DIFFER &&
	                   (other->numbers[NUMBER_RET_CODE] == RET_CODE_GRAPH ||
	                    !facts_differ(weak->numbers, other->numbers, NUMBER_RET_CODE));

	if (weak->nature.strength == STRENGTH_NONE || other->nature.strength == STRENGTH_NONE)
		return agree && gap <= AT_ONCE && (weak->stamped || weak->block == other->block)
		               ? KIN_SAME
		               : KIN_NONE;
	if (gap > SOON && (!weak_is_later || other->nature.kind == KIND_OOM))
		return KIN_NONE;
	if (agree)
		return gap <= SOON ? KIN_SAME : KIN_WAKE;
	if (other->nature.kind == KIND_OOM ||
	    (weak->nature.kind == KIND_OOM && !weak_is_later && gap))
		return KIN_NONE;
	return !kind_is_in(other->nature.kind, KINDS_VICTIM) || weak->nature.kind == KIND_OTHER ||
	                       kind_is_in(weak->nature.kind, KINDS_VICTIM | 1 << KIND_OOM)
	               ? KIN_WAKE
	               : KIN_NONE;
}

static bool figures_differ(const struct fault *a, const struct fault *b)
{
	const struct span x = fault_memory_figures(fault_text(a, TEXT_ERROR));
	const struct span y = fault_memory_figures(fault_text(b, TEXT_ERROR));

	return x.len && y.len && !span_equal(x, y);
}

static int64_t gap_between(const int64_t *a, const int64_t *b)
{
	const enum number name =
		a[NUMBER_TIME] != UNKNOWN && b[NUMBER_TIME] != UNKNOWN ? NUMBER_TIME : NUMBER_CLOCK;

	return time_between(a[name], b[name]);
}

/* `a` is the earlier. */
static enum kinship kinship_of(const struct fault *a, const struct fault *b)
{
	const bool firm = fault_is_firm(a) && fault_is_firm(b);

	if (facts_conflict(a->numbers, b->numbers,
	                   firm ? NUMBER_DECISIVE_COUNT : NUMBER_PROCESS_COUNT))
		return KIN_NONE;
	const enum relation tasks = facts_relate(a->numbers, b->numbers);

	if (firm && (tasks == TASKS_DIFFER || !(a->nature.kinds & b->nature.kinds)))
		return KIN_NONE;
	const enum relation serials = facts_relate_serials(a->numbers, b->numbers);
	const int64_t gap = gap_between(a->numbers, b->numbers);
	const bool named = tasks == TASKS_SAME || serials == TASKS_SAME;

	if (!are_of_one_process(a, b, gap, named))
		return KIN_NONE;
	if (!firm)
		return b->nature.strength <= a->nature.strength ? kinship_of_weak(b, a, gap, true)
		                                                : kinship_of_weak(a, b, gap, false);
	if (texts_differ(a, b, TEXT_KERNEL) || figures_differ(a, b))
		return KIN_NONE;
	if (!named)
		return are_halves(a, b, gap) ? KIN_SAME : KIN_NONE;
	/* A restarted container has the same pid, and a job that fails again the same task. */
	if (serials == TASKS_DIFFER)
		return gap <= AT_ONCE ? KIN_SAME : KIN_NONE;
	return gap <= (serials == TASKS_SAME ? SOON : LATE) ? KIN_SAME : KIN_NONE;
}

/* Whose file, line and first values stand: the firmer's, then a plog's, then the earlier's. */
static bool leads(const struct fault *earlier, const struct fault *later)
{
	if (earlier->nature.strength != later->nature.strength)
		return earlier->nature.strength > later->nature.strength;
	/* A copy may lie where its path names no host. */
	if (fault_has(earlier, TEXT_HOST) != fault_has(later, TEXT_HOST) &&
	    are_copies(earlier, later))
		return fault_has(earlier, TEXT_HOST);
	return earlier->stamped || !later->stamped;
}

static void merge(struct fault *fault, struct fault *other, enum kinship kinship)
{
	const int64_t time = fault->numbers[NUMBER_TIME];
	const bool both_closed = fault->closed && other->closed && fault_is_firm(other);

	if (are_copies(fault, other))
		fault->repeats = MAX(fault->repeats, other->repeats);
	else
		fault->repeats += other->repeats + (both_closed || (!other->stamped &&
		                                                    other->block != fault->block));
	fault->reported |= other->reported;
	fault->heard_ms = MAX(fault->heard_ms, other->heard_ms);
	fault->order = MIN(fault->order, other->order);
	if (kinship == KIN_SAME) {
		const bool closed = fault->closed;

		fault_merge(fault, other);
		if (!fault_is_firm(other))
			fault->closed = closed;
	} else {
		fault_add_log(fault, fault_text(other, TEXT_LOG), other->line, false);
	}
	/* A console's time is only near that of the fault. */
	if (time != UNKNOWN && !other->stamped && (fault->stamped || !fault_is_firm(other)) &&
	    !local_time_refines(fault->numbers[NUMBER_TIME], time))
		fault->numbers[NUMBER_TIME] = time;
	other->merged = true;
}

/* Holds each fault against the last few before it in its group that have not been merged away. */
static void merge_neighbours(struct fault *const *faults, struct seat *seats, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct seat seat = seats[i];
		size_t place = kept;

		for (size_t j = kept;
		     j-- && kept - j <= MOST_TRIED && seats[j].group == seat.group;) {
			struct fault *earlier = faults[seats[j].index], *later = faults[seat.index];
			const enum kinship kinship = kinship_of(earlier, later);

			if (kinship == KIN_NONE)
				continue;
			if (leads(earlier, later)) {
				merge(earlier, later, kinship);
				seat = seats[j];
			} else {
				merge(later, earlier, kinship);
			}
			memmove(&seats[j], &seats[j + 1], (--kept - j) * sizeof *seats);
			place = j;
			if (!fault_is_firm(faults[seat.index]))
				break;
		}
		memmove(&seats[place + 1], &seats[place], (kept++ - place) * sizeof *seats);
		seats[place] = seat;
	}
}

static int by_seat(const void *left, const void *right)
{
	const struct seat *a = left, *b = right;

	if (a->group != b->group)
		return a->group < b->group ? -1 : 1;
	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

enum order {
	BY_SPEAKER,
	BY_PID,
	BY_TASK, /* for a console that names no process */
	ORDER_COUNT
};

static bool take_seat(const struct fault *fault, enum order order, struct seat *seat)
{
	const int64_t *numbers = fault->numbers;

	seat->time = fault->stamped || order != BY_SPEAKER ? numbers[NUMBER_TIME] : 0;
	if (order == BY_SPEAKER) {
		seat->group = fault->speaker;
		return true;
	}
	if (order == BY_PID) {
		seat->group = (uint64_t)numbers[NUMBER_PID];
		return numbers[NUMBER_PID] != UNKNOWN;
	}
	seat->group = ((uint64_t)numbers[NUMBER_DEVICE] << 48) +
	              ((uint64_t)numbers[NUMBER_STREAM] << 24) + (uint64_t)numbers[NUMBER_TASK];
	return numbers[NUMBER_TASK] != UNKNOWN;
}

void twins_merge(struct fault *const *faults, size_t count)
{
	struct seat *seats = NEW(struct seat, count + 1);
	bool has_many_places = false, has_nameless = false;

	for (size_t i = 0; i < count; i++) {
		has_many_places |= !faults[i]->stamped || faults[i]->scope != faults[0]->scope;
		has_nameless |= faults[i]->numbers[NUMBER_PID] == UNKNOWN;
	}
	const bool wanted[ORDER_COUNT] = {true, has_many_places, has_nameless};

	for (enum order order = 0; order < ORDER_COUNT && wanted[order]; order++) {
		size_t seated = 0;

		for (uint32_t i = 0; i < count; i++) {
			seats[seated].index = i;
			seated += !faults[i]->merged && take_seat(faults[i], order, &seats[seated]);
		}
		qsort(seats, seated, sizeof *seats, by_seat);
		merge_neighbours(faults, seats, seated);
	}
	free(seats);
}
