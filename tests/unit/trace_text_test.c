#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "base/message.h"
#include "check.h"
#include "ftrace/head_memo.h"
#include "ftrace/pairs_memo.h"
#include "ftrace/schema.h"
#include "ftrace/trace.h"
#include "io/blocks.h"
#include "tracing.h"

static const char *const fixtures[] = {
	"kernel.txt",         "cases/heads.txt",       "cases/comms.txt",
	"cases/perf.txt",     "cases/other-lines.txt", "cases/sched.txt",
	"cases/messages.txt", "cases/calls.txt",       "cases/graph.txt",
	"cases/values.txt",
};

/* Runs of the fixtures' lines. With `damage`, random bytes stand in some of them. */
static void make_trace(struct buf *out, size_t size, bool damage)
{
	struct buf all = {0};

	for (size_t i = 0; i < COUNT_OF(fixtures); i++)
		tracing_add_fixture(&all, fixtures[i]);
	buf_add_string(out, "# tracer: nop\n");
	while (out->len < size) {
		struct span rest = span_after(buf_span(&all), random_below(all.len)), line;

		span_next(&rest, '\n', &line);
		for (size_t left = random_below(12); left && span_next(&rest, '\n', &line);
		     left--) {
			const size_t cut = random_below(line.len + 1);

			if (span_starts(line, "{"))
				continue;
			buf_add(out, span_first(line, cut));
			if (damage)
				random_text(out, 12);
			buf_add(out, span_after(line, cut));
			buf_add_byte(out, '\n');
		}
	}
	buf_free(&all);
}

/* yajl checks UTF-8 too. */
static bool is_json(struct span line)
{
	yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
	const bool valid =
		yajl_parse(parser, (const unsigned char *)line.ptr, line.len) == yajl_status_ok &&
		yajl_complete_parse(parser) == yajl_status_ok;

	yajl_free(parser);
	return valid;
}

static void test_any_bytes(void)
{
	struct buf trace = {0}, records = {0};
	struct span rest, line;
	size_t count = 0;

	make_trace(&trace, (size_t)4 * BLOCK_BYTES, true);
	CHECK(tracing_records(buf_span(&trace), 2, &records));
	for (rest = buf_span(&records); span_next(&rest, '\n', &line); count++)
		if (!is_json(line) && !CHECK_SAME(line, SPAN("valid JSON")))
			break;
	CHECK(count > 2000);
	buf_free(&trace);
	buf_free(&records);
}

static void test_threads(void)
{
	struct buf trace = {0}, alone = {0}, together = {0};

	make_trace(&trace, (size_t)9 * BLOCK_BYTES, true);
	CHECK(tracing_records(buf_span(&trace), 1, &alone) && alone.len > trace.len / 2);
	for (unsigned threads = 2; threads <= 8; threads *= 2) {
		CHECK(tracing_records(buf_span(&trace), threads, &together));
		CHECK_SAME(buf_span(&together), buf_span(&alone));
	}
	buf_free(&trace);
	buf_free(&alone);
	buf_free(&together);
}

/* A line of the fixtures, a few bytes of which are changed to such as mean something. */
static struct span vary(struct buf *copy, struct span line)
{
	static const char signs[] = " \t:=,.-[]{}\"0019Aax>";

	copy->len = 0;
	buf_add(copy, line);
	for (size_t left = line.len ? random_below(3) : 0; left; left--)
		copy->ptr[random_below(line.len)] = signs[random_below(strlen(signs))];
	memset(buf_room(copy, 0), '\n', BUF_SLACK);
	return buf_span(copy);
}

static void describe_head(struct buf *out, const struct event *event, struct span rest)
{
	buf_printf(out, "%lld %d %d %d %d %d %d [%.*s] [%.*s] [%.*s] [%.*s] [%.*s]",
	           (long long)event->time, event->clock, event->decimals, event->cpu, event->pid,
	           event->tgid, !event->comm.ptr, SPAN_ARG(event->comm), SPAN_ARG(event->flags),
	           SPAN_ARG(event->instance), SPAN_ARG(event->time_digits), SPAN_ARG(rest));
}

/* With no memos, by the plain functions. */
static void describe(struct buf *out, struct span line, struct head_memo *heads,
                     struct pairs_memo *pairs)
{
	struct record fields = {0};
	struct event event;
	struct span name;

	out->len = 0;
	if (!(heads ? head_memo_parse(heads, head_memo_find(heads, line), &line, &event)
	            : head_parse(&line, &event)))
		return;
	describe_head(out, &event, line);
	if (!span_cut(span_trim(line), ':', &name, &line) || name.len == 0)
		return;
	const struct schema *schema = schema_find(name);
	const struct comm_rule *rule = schema ? &schema->comms : NULL;

	line = span_trim(line);
	buf_printf(out, " %d ",
	           pairs ? pairs_memo_parse(pairs, name, &fields, line, rule)
	                 : pairs_parse(&fields, line, rule));
	json_write_object(out, record_fields(&fields));
	record_free(&fields);
}

static void test_memos(void)
{
	struct buf trace = {0}, copy = {0}, fast = {0}, plain = {0};
	struct head_memo *heads = NEW(struct head_memo, 1);
	struct pairs_memo pairs = {0};
	struct span rest, line;
	bool same = true;

	make_trace(&trace, BLOCK_BYTES, false);
	for (rest = buf_span(&trace); same && span_next(&rest, '\n', &line);) {
		for (int round = 0; same && round < 40; round++) {
			describe(&fast, vary(&copy, line), heads, &pairs);
			describe(&plain, buf_span(&copy), NULL, NULL);
			same = CHECK_SAME(buf_span(&fast), buf_span(&plain));
		}
	}
	pairs_memo_free(&pairs);
	free(heads);
	buf_free(&trace);
	buf_free(&copy);
	buf_free(&fast);
	buf_free(&plain);
}

/* A pipe whose reads end anywhere, and which is often found empty, though never for long. */
struct trickle {
	struct source source;
	struct span rest;
	size_t most;
};

static enum flow read_trickle(struct source *source, struct buf *out, size_t wanted,
                              int64_t deadline_ms)
{
	struct trickle *trickle = CONTAINER_OF(source, struct trickle, source);
	const struct span piece =
		span_first(trickle->rest, MIN(wanted, 1 + random_below(trickle->most)));

	if (piece.len == 0)
		return FLOW_END;
	/* However slow the machine is, the silence must not count as the end of a record. */
	source->active_ms = deadline_ms == NO_DEADLINE ? source->active_ms : INT64_MAX / 2;
	if (deadline_ms != NO_DEADLINE && random_below(3) == 0)
		return FLOW_PAUSED;
	buf_add(out, piece);
	trickle->rest = span_after(trickle->rest, piece.len);
	return FLOW_DATA;
}

static void destroy_trickle(struct source *source)
{
	free(CONTAINER_OF(source, struct trickle, source));
}

struct listing {
	struct trace_consumer consumer;
	struct buf all, slots[WORK_SLOTS];
};

static void list_event(struct trace_consumer *consumer, size_t slot, struct event *event)
{
	struct buf *out = &CONTAINER_OF(consumer, struct listing, consumer)->slots[slot];
	const struct event_body *body = event_body(event);

	buf_printf(out, "\n%d %d %lld %.*s ", event->cpu, event->pid, (long long)event->time,
	           SPAN_ARG(event->name));
	json_write_string(out, body->text);
	json_write_object(out, body->stack);
	json_write_object(out, body->fields);
}

static bool commit_events(struct trace_consumer *consumer, size_t slot, bool paused)
{
	struct listing *listing = CONTAINER_OF(consumer, struct listing, consumer);

	(void)paused;
	buf_add(&listing->all, buf_span(&listing->slots[slot]));
	buf_free(&listing->slots[slot]);
	return true;
}

static struct buf list_events(struct source *source)
{
	struct listing listing = {.consumer = {list_event, commit_events}};

	message_setup((struct message_settings){.tool = "test", .quiet = true});
	CHECK(trace_read(source, &listing.consumer, 2, NULL));
	return listing.all;
}

static void check_splits(struct span trace)
{
	static const struct source_type type = {read_trickle, destroy_trickle};
	struct buf whole = list_events(source_of_memory(trace, "whole"));

	CHECK(whole.len > 0);
	for (size_t most = 1; most < 10000; most *= 9) {
		struct trickle *trickle = NEW(struct trickle, 1);

		source_init(&trickle->source, &type, NULL, "trickle");
		trickle->rest = trace;
		trickle->most = most;
		struct buf split = list_events(&trickle->source);

		CHECK_SAME(buf_span(&split), buf_span(&whole));
		buf_free(&split);
	}
	buf_free(&whole);
}

static void test_splits(void)
{
	static const char *const wrapped[] = {"wrapped/page.html", "wrapped/old-page.html",
	                                      "wrapped/chrome.json", "wrapped/atrace-z.bin"};
	struct buf trace = {0};

	for (int damage = 0; damage < 2; damage++, trace.len = 0) {
		make_trace(&trace, 60000, damage);
		check_splits(buf_span(&trace));
	}
	for (size_t i = 0; i < COUNT_OF(wrapped); i++, trace.len = 0) {
		tracing_add_fixture(&trace, wrapped[i]);
		check_splits(buf_span(&trace));
	}
	buf_free(&trace);
}

int main(void)
{
	check_run("any bytes in a trace give valid JSON and UTF-8", test_any_bytes);
	check_run("a trace's records do not depend on the number of threads", test_threads);
	check_run("a trace's events do not depend on where reads split it", test_splits);
	check_run("the memos of heads and pairs read a line as the plain parsers do", test_memos);
	return check_status();
}
