/* `events`: a record per event. */
#include "ftrace/query.h"
#include "ftrace/schema.h"

enum {
	MOST_KNOWN_KEYS = 16
};

static const struct column columns[] = {
	{"ts", COLUMN_NUMBER, COLUMN_PLAIN, "time in seconds, or in ticks of a counter clock"},
	{"cpu", COLUMN_INTEGER, COLUMN_PLAIN, "the CPU that recorded the event"},
	{"pid", COLUMN_INTEGER, COLUMN_PLAIN, "the running task"},
	{"comm", COLUMN_STRING, COLUMN_PLAIN, "its name"},
	{"event", COLUMN_STRING, COLUMN_PLAIN, "the event's name"},
	{"tgid", COLUMN_INTEGER, COLUMN_DETAIL, "the task's process, if the trace has it"},
	{"flags", COLUMN_STRING, COLUMN_DETAIL,
         "interrupt and preemption state, if the text has it"},
	{"instance", COLUMN_STRING, COLUMN_DETAIL, "the buffer, if it is not the top one"},
	{"inner", COLUMN_STRING, COLUMN_DETAIL, "an event nested in a marker or printk"},
	{"caller", COLUMN_STRING, COLUMN_DETAIL, "the kernel function that made a printk"},
	{"text", COLUMN_STRING, COLUMN_PLAIN, "the body, if the fields do not hold all of it"},
	{"stack", COLUMN_ARRAY, COLUMN_DETAIL, "call frames, innermost first"},
	{"fields", COLUMN_OBJECT, COLUMN_PLAIN, "the event's fields"},
};

enum regularity {
	NOT_SEEN,
	REGULAR,
	IRREGULAR,
};

struct events {
	struct tally tally;
	bool may_spread; /* until the first event says whether its fields can be columns */
	struct {
		_Alignas(64) struct batch *batch;
		enum regularity first;
	} slots[WORK_SLOTS];
};

ALWAYS_INLINE void put_id(struct record *record, const char *key, int32_t id)
{
	if (id == EVENT_UNKNOWN)
		record_put(record, key, value_null());
	else
		record_put(record, key, value_int(id));
}

ALWAYS_INLINE void put_optional(struct record *record, const char *key, struct span text)
{
	if (text.len)
		record_put(record, key, value_text(text));
}

ALWAYS_INLINE void put_members(struct record *record, const char *key, enum value_type type,
                               struct fields members)
{
	const size_t opened = record_open(record, key, type);

	record_add_all(record, members);
	record_close(record, opened);
}

static void add_event(struct tally *tally, size_t slot, struct event *event)
{
	struct events *events = CONTAINER_OF(tally, struct events, tally);
	const struct event_body *body = event_body(event);

	if (UNLIKELY(events->slots[slot].first == NOT_SEEN)) {
		events->slots[slot].batch = sink_batch(tally->query->sink, slot);
		events->slots[slot].first = event->is_regular ? REGULAR : IRREGULAR;
	}
	struct record *record = batch_record(events->slots[slot].batch);

	if (event->time_digits.len)
		record_put(record, "ts", value_digits(event->time_digits));
	else
		record_put(record, "ts",
		           event_time_value(event->time, event->clock, event->decimals));
	put_id(record, "cpu", event->cpu);
	put_id(record, "pid", event->pid);
	if (event->comm.ptr)
		record_put(record, "comm", value_text(event->comm));
	else
		record_put(record, "comm", value_null());
	record_put(record, "event", value_text(event->name));
	if (event->tgid != EVENT_UNKNOWN)
		put_id(record, "tgid", event->tgid);
	put_optional(record, "flags", event->flags);
	put_optional(record, "instance", event->instance);
	put_optional(record, "inner", body->inner);
	put_optional(record, "caller", body->caller);
	put_optional(record, "text", body->text);
	if (body->stack.size)
		put_members(record, "stack", VALUE_ARRAY, body->stack);
	put_members(record, "fields", VALUE_OBJECT, body->fields);
	if (event->tags.size)
		record_add_all(record, event->tags);
	batch_put(events->slots[slot].batch);
}

static bool commit(struct tally *tally, size_t slot, bool paused)
{
	struct events *events = CONTAINER_OF(tally, struct events, tally);
	struct sink *sink = tally->query->sink;

	if (events->may_spread && events->slots[slot].first != NOT_SEEN) {
		if (events->slots[slot].first == REGULAR)
			sink_spread(sink, "fields", NULL, 0);
		events->may_spread = false;
	}
	return sink_commit(sink, slot) && (!paused || sink_flush(sink));
}

/* The fields of a listed event are known even if the trace has none of it. */
static void spread_known(struct sink *sink, const struct schema *schema)
{
	struct span rest = span_of(schema->keys), keys[MOST_KNOWN_KEYS];
	size_t count = 0;

	while (count < COUNT_OF(keys) && span_next_word(&rest, &keys[count]))
		count++;
	sink_spread(sink, "fields", keys, count);
}

static void run(const struct query *query)
{
	const struct span name = query->selection.only_name;
	const struct schema *schema = schema_find(name);
	struct events events = {
		.tally = {query, add_event, commit},
		.may_spread = name.len && !query->keeps_gaps && query->options.rules.count == 0 &&
	                      (schema || query->file_count == 1),
	};

	if (events.may_spread && schema && schema->keys)
		spread_known(query->sink, schema);
	query_run(&events.tally);
}

const struct trace_report trace_events_report = {
	{"events", "a record per event", COLUMNS(columns), .open = true},
	run,
};
