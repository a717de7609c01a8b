/* `info`: what each trace is, and how much it holds. */
#include "base/message.h"
#include "ftrace/query.h"

static const struct column columns[] = {
	{"format", COLUMN_STRING, COLUMN_PLAIN,
         "trace.dat, ftrace, perf, atrace, systrace, chrome or ndjson"},
	{"version", COLUMN_INTEGER, COLUMN_PLAIN, "of trace.dat, also where its text names it"},
	{"cpus", COLUMN_INTEGER, COLUMN_PLAIN, "how many CPUs the trace says there were"},
	{"events", COLUMN_INTEGER, COLUMN_PLAIN, "how many events there are, gaps left out"},
	{"lost", COLUMN_INTEGER, COLUMN_PLAIN, "events lost, in the gaps that have a count"},
	{"first_ts", COLUMN_NUMBER, COLUMN_PLAIN, "the earliest time"},
	{"last_ts", COLUMN_NUMBER, COLUMN_PLAIN, "the latest time"},
	{"duration_s", COLUMN_NUMBER, COLUMN_PLAIN, "from the one to the other; null for ticks"},
	{"ts_unit", COLUMN_STRING, COLUMN_PLAIN, "s, or ticks on a counter clock"},
	{"clock", COLUMN_STRING, COLUMN_PLAIN, "the clock's name, if the trace has it"},
	{"gaps", COLUMN_INTEGER, COLUMN_PLAIN, "places where events were lost"},
	{"overwritten", COLUMN_INTEGER, COLUMN_PLAIN,
         "events lost before the first, if the kernel's text says so"},
	{"file", COLUMN_STRING, COLUMN_PLAIN, "the trace"},
};

struct extent {
	_Alignas(64) uint64_t events, gaps, lost;
	int64_t first, last;
	enum event_clock clock;
	uint8_t decimals;
};

struct survey {
	struct tally tally;
	struct extent all, slots[WORK_SLOTS];
};

static void merge(struct extent *all, const struct extent *more)
{
	all->events += more->events;
	all->gaps += more->gaps;
	all->lost += more->lost;
	if (more->clock == EVENT_UNTIMED)
		return;
	all->first = all->clock == EVENT_UNTIMED ? more->first : MIN(all->first, more->first);
	all->last = all->clock == EVENT_UNTIMED ? more->last : MAX(all->last, more->last);
	all->clock = MAX(all->clock, more->clock);
	all->decimals = MAX(all->decimals, more->decimals);
}

static void add_event(struct tally *tally, size_t slot, struct event *event)
{
	int64_t lost = 0;

	if (event->is_gap)
		value_to_int(event_field(event, "count"), &lost);
	merge(&CONTAINER_OF(tally, struct survey, tally)->slots[slot],
	      &(struct extent){!event->is_gap, event->is_gap, (uint64_t)lost, event->time,
	                       event->time, event->clock, event->decimals});
}

static bool commit(struct tally *tally, size_t slot, bool paused)
{
	struct survey *survey = CONTAINER_OF(tally, struct survey, tally);

	(void)paused;
	merge(&survey->all, &survey->slots[slot]);
	survey->slots[slot] = (struct extent){0};
	return true;
}

static bool end_trace(struct tally *tally, const char *name, const struct trace_info *info)
{
	static const char *const units[] = {[EVENT_NANOSECONDS] = "s", [EVENT_TICKS] = "ticks"};
	struct survey *survey = CONTAINER_OF(tally, struct survey, tally);
	const struct extent all = survey->all;
	const int64_t duration = (int64_t)((uint64_t)all.last - (uint64_t)all.first);
	struct record *record = sink_record(tally->query->sink);

	survey->all = (struct extent){0};
	if (!info->format)
		return true;
	record_put(record, "format", value_string(info->format));
	record_put(record, "version", value_if(info->version, value_uint(info->version)));
	record_put(record, "cpus", value_if(info->cpus, value_uint(info->cpus)));
	record_put(record, "events", value_uint(all.events));
	record_put(record, "lost", value_if(all.lost || !all.gaps, value_uint(all.lost)));
	record_put(record, "first_ts", event_time_value(all.first, all.clock, all.decimals));
	record_put(record, "last_ts", event_time_value(all.last, all.clock, all.decimals));
	record_put(record, "duration_s",
	           value_if(all.clock == EVENT_NANOSECONDS,
	                    event_time_value(duration, all.clock, all.decimals)));
	record_put(record, "ts_unit", value_string(units[all.clock]));
	record_put(record, "clock", value_text_or_null(span_of(info->clock)));
	record_put(record, "gaps", value_uint(all.gaps));
	record_put(record, "overwritten",
	           value_if(info->overwritten, value_uint(info->overwritten)));
	record_put(record, "file", value_string(name));
	return sink_put(tally->query->sink);
}

/* Gaps are counted apart here, whatever the options. */
static void run(const struct query *query)
{
	struct query with_gaps = *query;
	struct survey survey = {.tally = {&with_gaps, add_event, commit, end_trace}};

	with_gaps.keeps_gaps = true;
	query_run(&survey.tally);
}

const struct trace_report trace_info_report = {
	{"info", "each trace's format, size and time span", COLUMNS(columns), .cards = true},
	run,
};
