/* `verdict`: a record per incident, which names its first cause. */
#include "plog/inquiry.h"

#include <inttypes.h>

#include "plog/incidents.h"
#include "record/json_read.h"

enum {
	MOST_SILENT_RANKS = 16
};

static const struct column columns[] = {
	{"kind", COLUMN_STRING, COLUMN_DETAIL,
         "of the first cause; null if only victims are in view"},
	{"time", COLUMN_STRING, COLUMN_DETAIL, "of that cause"},
	{"host", COLUMN_STRING, COLUMN_DETAIL | COLUMN_TAG, "its host"},
	{"rank", COLUMN_INTEGER, COLUMN_DETAIL, "its rank"},
	{"device_id", COLUMN_INTEGER, COLUMN_DETAIL, "its logical device"},
	{"kernel_name", COLUMN_STRING, COLUMN_DETAIL, "its kernel"},
	{"summary", COLUMN_STRING, COLUMN_PROSE, "the incident in a few sentences"},
	{"meaning", COLUMN_STRING, COLUMN_PROSE, "what went wrong in that cause"},
	{"victims", COLUMN_INTEGER, COLUMN_DETAIL, "how many waits timed out because of it"},
	{"advice", COLUMN_STRING, COLUMN_PROSE, "what to check next"},
	{"causes", COLUMN_INTEGER, COLUMN_DETAIL, "how many causes it has, the first included"},
	{"ranks", COLUMN_INTEGER, COLUMN_DETAIL, "how many known ranks have a fault in it"},
	{"silent_ranks", COLUMN_ARRAY, COLUMN_DETAIL, "the few ranks among those that have none"},
	{"lost_peer", COLUMN_STRING, COLUMN_DETAIL, "ADDRESS/DEVICE of a peer that HCCL blames"},
	{"hardware_suspect", COLUMN_BOOLEAN, COLUMN_DETAIL,
         "whether the cause points to the hardware"},
	{"started", COLUMN_STRING, COLUMN_DETAIL, "the time of its first fault"},
	{"ended", COLUMN_STRING, COLUMN_DETAIL, "the time of its last"},
	{"pid", COLUMN_INTEGER, COLUMN_DETAIL, "the process of the first cause"},
	{"file", COLUMN_STRING, COLUMN_PLAIN,
         "the log of the first cause, or else of the first victim"},
	{"line", COLUMN_INTEGER, COLUMN_PLAIN, "its line there"},
};

static const struct witness nobody = {
	.time = UNKNOWN,
	.pid = UNKNOWN,
	.rank = UNKNOWN,
	.device = UNKNOWN,
	.line = UNKNOWN,
};

struct verdict {
	struct listener listener;
	struct incidents incidents;
	struct buf summary, advice;
	int32_t silent[MOST_SILENT_RANKS];
	size_t silent_count;
	struct json_reader *reader;
	struct record tags;
};

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

/* A gap in the ranks means something only if most of them are there. */
static void find_silent(struct verdict *verdict, const struct incident *incident)
{
	const size_t count = incident->ranks.count;
	const size_t gaps = count ? (size_t)incident->ranks.items[count - 1] + 1 - count : 0;

	verdict->silent_count = 0;
	if (gaps > MOST_SILENT_RANKS || gaps >= count)
		return;
	for (int32_t rank = 0, *seen = incident->ranks.items; verdict->silent_count < gaps;
	     rank++) {
		if (*seen == rank)
			seen++;
		else
			verdict->silent[verdict->silent_count++] = rank;
	}
}

static void add_whereabouts(struct buf *out, const struct witness *witness)
{
	char time[LOCAL_TIME_LENGTH];
	const char *before = " on";

	if (witness->host.len) {
		buf_printf(out, "%s host %.*s", before, SPAN_ARG(witness->host));
		before = ",";
	}
	if (witness->rank != UNKNOWN) {
		buf_printf(out, "%s rank %" PRId64, before, witness->rank);
		before = ",";
	}
	if (witness->device != UNKNOWN)
		buf_printf(out, "%s device %" PRId64, before, witness->device);
	if (witness->time != UNKNOWN)
		buf_printf(out, " at %.10s %.8s", local_time_print(time, witness->time).ptr,
		           time + sizeof "2025-01-31");
	buf_add_byte(out, '.');
}

static void add_delay(struct buf *out, int64_t from, int64_t to)
{
	const int64_t delay = to - from;

	if (from == UNKNOWN || delay < SECOND)
		return;
	if (delay < 2 * MINUTE)
		buf_printf(out, ", from %" PRId64 " s later", delay / SECOND);
	else
		buf_printf(out, ", from %" PRId64 " min later", (delay + MINUTE / 2) / MINUTE);
}

static void summarise(struct buf *out, const struct incident *incident)
{
	const struct witness *cause = incident->cause;

	out->len = 0;
	if (!cause) {
		buf_printf(out, "Only victims are in view: %" PRIu64 " wait%s timed out%s",
		           incident->victims, plural(incident->victims),
		           incident->victims > 1 ? ", the first" : "");
		add_whereabouts(out, incident->victim);
		return;
	}
	if (cause->kernel.len)
		buf_printf(out, "Kernel %.*s %s", SPAN_ARG(cause->kernel),
		           cause->kind == KIND_AICORE_TIMEOUT ? "timed out" : "failed");
	else
		buf_add_string(out, kind_rows[cause->kind].headline);
	add_whereabouts(out, cause);
	if (incident->causes > 1)
		buf_printf(out, " %" PRIu64 " more fault%s followed.", incident->causes - 1,
		           plural(incident->causes - 1));
	if (incident->victim) {
		buf_printf(out, " In its wake %" PRIu64 " wait%s timed out", incident->victims,
		           plural(incident->victims));
		add_delay(out, cause->time, incident->victim->time);
		buf_add_byte(out, '.');
	}
}

static void advise(struct verdict *verdict, const struct incident *incident)
{
	struct buf *out = &verdict->advice;

	out->len = 0;
	if (incident->cause && incident->cause->hardware_suspect) {
		buf_add_string(out, "Suspect the hardware: check this device with npu-smi info -t "
		                    "health, and run the job on another one.");
		return;
	}
	if (!incident->cause)
		buf_add_string(out, "Only victims are in view, so the cause is in a rank whose log "
		                    "is missing or shows no fault. ");
	if (!incident->cause && incident->lost_peer.len)
		buf_printf(out, "HCCL blames the peer %.*s. ", SPAN_ARG(incident->lost_peer));
	if (!incident->cause && verdict->silent_count) {
		buf_printf(out, "Nothing was heard from rank%s", plural(verdict->silent_count));
		for (size_t i = 0; i < verdict->silent_count; i++)
			buf_printf(out, " %" PRId32 "%s", verdict->silent[i],
			           i + 1 < verdict->silent_count ? "," : ": start there. ");
	}
	buf_add_string(
		out,
		kind_rows[(incident->cause ? incident->cause : incident->victim)->kind].advice);
}

static void put_tags(struct verdict *verdict, struct record *record, struct span json)
{
	if (!json.len || json_read_object(verdict->reader, json, &verdict->tags) != JSON_OK)
		return;
	struct fields rest = record_fields(&verdict->tags);
	const struct field *tag;

	while ((tag = fields_next(&rest)))
		if (!columns_find((struct columns)COLUMNS(columns), tag->key))
			record_add_all(record, field_alone(tag));
}

static void put_incident(struct verdict *verdict, struct record *record,
                         const struct incident *incident)
{
	const struct witness *cause = incident->cause ? incident->cause : &nobody;
	const struct witness *first = incident->cause ? incident->cause : incident->victim;

	find_silent(verdict, incident);
	summarise(&verdict->summary, incident);
	advise(verdict, incident);
	record_put(record, "kind",
	           value_string(incident->cause ? kind_rows[cause->kind].name : NULL));
	record_put_time(record, "time", cause->time);
	record_put(record, "host", value_text_or_null(cause->host));
	record_put_known(record, "rank", cause->rank);
	record_put_known(record, "device_id", cause->device);
	record_put(record, "kernel_name", value_text_or_null(cause->kernel));
	record_put(record, "summary", value_text(buf_span(&verdict->summary)));
	record_put(record, "meaning", value_text_or_null(cause->meaning));
	record_put(record, "victims", value_uint(incident->victims));
	record_put(record, "advice", value_text(buf_span(&verdict->advice)));
	record_put(record, "causes", value_uint(incident->causes));
	record_put(record, "ranks", value_uint(incident->ranks.count));
	const size_t opened = record_open(record, "silent_ranks", VALUE_ARRAY);

	for (size_t i = 0; i < verdict->silent_count; i++)
		record_push(record, value_int(verdict->silent[i]));
	record_close(record, opened);
	record_put(record, "lost_peer", value_text_or_null(incident->lost_peer));
	record_put(record, "hardware_suspect",
	           value_if(incident->cause, value_bool(cause->hardware_suspect)));
	record_put_time(record, "started", incident->started);
	record_put_time(record, "ended", incident->ended);
	record_put_known(record, "pid", cause->pid);
	record_put(record, "file", value_text_or_null(first->file));
	record_put_known(record, "line", first->line);
	put_tags(verdict, record, first->tags);
}

static bool hear(struct listener *listener, const struct finding *finding, bool is_new)
{
	incidents_add(&CONTAINER_OF(listener, struct verdict, listener)->incidents, finding,
	              is_new);
	return true;
}

static void run(struct inquiry *inquiry)
{
	struct verdict verdict = {{inquiry, hear, .waits_for_end = true},
	                          .reader = json_reader_new()};
	bool going = inquiry_run(&verdict.listener);

	incidents_sort(&verdict.incidents);
	for (size_t i = 0; going && i < verdict.incidents.list.count; i++) {
		const struct incident *incident = &verdict.incidents.list.items[i];

		if (!(incident->cause ? incident->cause : incident->victim)->is_new)
			continue;
		put_incident(&verdict, sink_record(inquiry->sink), incident);
		going = sink_put(inquiry->sink);
	}
	inquiry->completed = going;
	incidents_free(&verdict.incidents);
	buf_free(&verdict.summary);
	buf_free(&verdict.advice);
	json_reader_free(verdict.reader);
	record_free(&verdict.tags);
}

const struct plog_report plog_verdict_report = {
	{"verdict", "a record per incident: its first cause across all ranks and hosts",
         COLUMNS(columns), .open = true, .cards = true},
	run,
};
