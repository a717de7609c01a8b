#include "plog/incidents.h"

#include <stdlib.h>

#include "plog/origin.h"

#define MOMENT (10 * SECOND)
/* How far the clocks of two hosts may differ, and one fault take to bring on the next. */
#define SKEW (2 * MINUTE)
/* HCCL's default time limit, and how long after its cause a wait with no stated limit may end. */
#define USUAL_WAIT (1836 * SECOND)
#define LONGEST_WAIT (45 * MINUTE)

enum {
	MOST_TRIED = 256
};

/* The causes, or the victims with one time limit, of a few seconds or of a log with no times. */
struct moment {
	struct witness first;
	struct span lost_peer;
	uint64_t count;
	int64_t last_time, timeout;
	size_t order;
	ARRAY(int32_t) ranks;
};

static struct span tags_of(struct incidents *incidents, struct fields fields)
{
	const struct columns known = COLUMNS(fault_columns);
	const struct field *field;

	record_clear(&incidents->tags);
	for (size_t i = 0; (field = fields_next(&fields)); i++)
		if (!(i < known.count && span_is(field->key, known.at[i].name)) &&
		    !columns_find(known, field->key))
			record_add_all(&incidents->tags, field_alone(field));
	incidents->json.len = 0;
	if (incidents->tags.fields.count)
		json_write_object(&incidents->json, record_fields(&incidents->tags));
	return buf_span(&incidents->json);
}

static struct span keep(struct incidents *incidents, struct span text)
{
	return text.len ? map_intern(&incidents->texts, text) : SPAN("");
}

static struct witness witness_of(struct incidents *incidents, const struct finding *finding,
                                 bool is_new)
{
	return (struct witness){
		.kind = finding->kind,
		.is_new = is_new,
		.hardware_suspect = finding->hardware_suspect,
		.time = finding->time,
		.pid = finding->pid,
		.rank = finding->rank,
		.device = finding->device,
		.line = finding->line,
		.host = keep(incidents, finding->host),
		.kernel = keep(incidents, finding->kernel),
		.meaning = keep(incidents, finding->meaning),
		.file = keep(incidents, finding->file),
		.tags = keep(incidents, tags_of(incidents, finding->stored)),
	};
}

void incidents_add(struct incidents *incidents, const struct finding *finding, bool is_new)
{
	const bool is_victim = finding_is_victim(finding);
	const int64_t key[] = {
		finding->time == UNKNOWN
			? -1 - (int64_t)(key_with_text(key_with_text(0, finding->host),
	                                               finding->file) /
	                                 2)
			: finding->time / MOMENT,
		is_victim ? finding->timeout : INT64_MIN,
	};
	const size_t number = map_add(&incidents->keys, MAP_KEY(key));

	if (number == incidents->moments.count)
		ARRAY_PUSH(incidents->moments, (struct moment){.timeout = finding->timeout,
		                                               .last_time = UNKNOWN,
		                                               .order = number});
	struct moment *moment = &incidents->moments.items[number];

	if (moment->count++ == 0 || local_time_precedes(finding->time, moment->first.time))
		moment->first = witness_of(incidents, finding, is_new);
	if (!moment->lost_peer.len)
		moment->lost_peer = keep(incidents, finding->peer);
	moment->last_time = MAX(moment->last_time, finding->time);
	if (finding->rank != UNKNOWN && finding->rank <= INT32_MAX &&
	    !(moment->ranks.count && moment->ranks.items[moment->ranks.count - 1] == finding->rank))
		ARRAY_PUSH(moment->ranks, (int32_t)finding->rank);
}

static bool is_victim(const struct moment *moment)
{
	return kind_is_in(moment->first.kind, KINDS_VICTIM);
}

static int compare_times(int64_t a, int64_t b)
{
	return local_time_precedes(a, b) ? -1 : a != b;
}

static int by_time(const void *left, const void *right)
{
	const struct moment *a = left, *b = right;
	const int order = compare_times(a->first.time, b->first.time);

	return order ? order : a->order < b->order ? -1 : 1;
}

static void add_moment(struct incident *incident, const struct moment *moment)
{
	if (is_victim(moment)) {
		incident->victim = incident->victim ? incident->victim : &moment->first;
		incident->victims += moment->count;
	} else {
		incident->cause = incident->cause ? incident->cause : &moment->first;
		incident->causes += moment->count;
		incident->last_cause = moment->last_time;
	}
	if (compare_times(moment->first.time, incident->started) < 0)
		incident->started = moment->first.time;
	incident->ended = MAX(incident->ended, moment->last_time);
	if (!incident->lost_peer.len)
		incident->lost_peer = moment->lost_peer;
	for (size_t i = 0; i < moment->ranks.count; i++)
		ARRAY_PUSH(incident->ranks, moment->ranks.items[i]);
}

static struct incident *begin_incident(struct incidents *incidents)
{
	ARRAY_PUSH(incidents->list, (struct incident){.started = UNKNOWN, .ended = UNKNOWN});
	return &incidents->list.items[incidents->list.count - 1];
}

/* Another process on the same device is the job's next attempt. */
static bool is_restart(const struct witness *a, const struct witness *b)
{
	return a->device != UNKNOWN && a->device == b->device && a->pid != UNKNOWN &&
	       b->pid != UNKNOWN && a->pid != b->pid && a->rank == b->rank &&
	       span_equal(a->host, b->host) &&
	       span_equal(origin_root(a->file), origin_root(b->file));
}

static bool follows_from(const struct incident *incident, const struct witness *cause)
{
	if (is_restart(incident->cause, cause))
		return false;
	/* A kernel that talks to a dead rank waits for it as a collective does. */
	if (cause->kind == KIND_AICORE_TIMEOUT && incident->cause->kind != KIND_AICORE_TIMEOUT)
		return cause->time - incident->cause->time <= LONGEST_WAIT;
	return cause->time - incident->last_cause <= SKEW;
}

/* `end` counts the incidents whose cause is not later than the victims. */
static struct incident *cause_of(struct incidents *incidents, size_t end,
                                 const struct moment *victims)
{
	const bool stated = victims->timeout != UNKNOWN;
	const int64_t wait = stated ? victims->timeout * SECOND : USUAL_WAIT;
	const int64_t began = victims->first.time - wait;
	struct incident *latest = NULL, *best = NULL;

	for (size_t i = end; i-- && end - i <= MOST_TRIED;) {
		struct incident *incident = &incidents->list.items[i];

		if (began - incident->last_cause > LONGEST_WAIT - USUAL_WAIT)
			break;
		if (!latest || latest->cause->time > victims->first.time)
			latest = incident;
		if (!best ||
		    llabs(incident->cause->time - began) < llabs(best->cause->time - began))
			best = incident;
	}
	return best && (stated || llabs(best->cause->time - began) <= SKEW) ? best : latest;
}

static void sort_timed(struct incidents *incidents, const struct moment *moments, size_t count)
{
	struct incident *incident = NULL;
	size_t end = 0;

	for (const struct moment *moment = moments; moment < moments + count; moment++) {
		if (is_victim(moment))
			continue;
		if (!incident || !follows_from(incident, &moment->first))
			incident = begin_incident(incidents);
		add_moment(incident, moment);
	}
	const size_t with_cause = incidents->list.count;

	for (const struct moment *moment = moments; moment < moments + count; moment++) {
		if (!is_victim(moment))
			continue;
		while (end < with_cause &&
		       incidents->list.items[end].cause->time <= moment->first.time + SKEW)
			end++;
		incident = cause_of(incidents, end, moment);
		/* Waits that end with no cause in view began together, whatever their limits. */
		if (!incident && incidents->list.count > with_cause) {
			incident = &incidents->list.items[incidents->list.count - 1];
			if (moment->first.time - incident->ended > LONGEST_WAIT - USUAL_WAIT)
				incident = NULL;
		}
		add_moment(incident ? incident : begin_incident(incidents), moment);
	}
}

/* With no time to go by, a fault joins an incident only if there is no other that it could. */
static void sort_untimed(struct incidents *incidents, const struct moment *moments, size_t count)
{
	for (const struct moment *moment = moments; moment < moments + count; moment++) {
		if (is_victim(moment))
			continue;
		const bool lacks_cause =
			incidents->list.count == 1 && !incidents->list.items[0].cause;

		add_moment(lacks_cause ? incidents->list.items : begin_incident(incidents), moment);
	}
	const size_t known = incidents->list.count;

	for (const struct moment *moment = moments; moment < moments + count; moment++) {
		if (!is_victim(moment))
			continue;
		if (known != 1 && incidents->list.count == known)
			begin_incident(incidents);
		add_moment(&incidents->list.items[incidents->list.count - 1], moment);
	}
}

static int by_start(const void *left, const void *right)
{
	const struct incident *a = left, *b = right;
	const struct witness *x = a->cause ? a->cause : a->victim,
			     *y = b->cause ? b->cause : b->victim;
	const int order = compare_times(a->started, b->started);

	return order ? order : x < y ? -1 : 1;
}

static int by_rank(const void *left, const void *right)
{
	return *(const int32_t *)left - *(const int32_t *)right;
}

static void sort_ranks(struct incident *incident)
{
	int32_t *ranks = incident->ranks.items;
	size_t kept = 0;

	if (incident->ranks.count)
		qsort(ranks, incident->ranks.count, sizeof *ranks, by_rank);
	for (size_t i = 0; i < incident->ranks.count; i++)
		if (!kept || ranks[kept - 1] != ranks[i])
			ranks[kept++] = ranks[i];
	incident->ranks.count = kept;
}

void incidents_sort(struct incidents *incidents)
{
	struct moment *moments = incidents->moments.items;
	size_t timed = 0;

	if (incidents->moments.count == 0)
		return;
	qsort(moments, incidents->moments.count, sizeof *moments, by_time);
	while (timed < incidents->moments.count && moments[timed].first.time != UNKNOWN)
		timed++;
	sort_timed(incidents, moments, timed);
	sort_untimed(incidents, moments + timed, incidents->moments.count - timed);
	qsort(incidents->list.items, incidents->list.count, sizeof(struct incident), by_start);
	for (size_t i = 0; i < incidents->list.count; i++)
		sort_ranks(&incidents->list.items[i]);
}

void incidents_free(struct incidents *incidents)
{
	for (size_t i = 0; i < incidents->list.count; i++)
		free(incidents->list.items[i].ranks.items);
	for (size_t i = 0; i < incidents->moments.count; i++)
		free(incidents->moments.items[i].ranks.items);
	free(incidents->list.items);
	free(incidents->moments.items);
	map_free(&incidents->keys);
	map_free(&incidents->texts);
	buf_free(&incidents->json);
	record_free(&incidents->tags);
}
