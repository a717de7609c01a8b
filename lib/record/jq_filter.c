#include "record/jq_filter.h"

#include <jq.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/message.h"
#include "record/jq_scan.h"
#include "record/jq_value.h"

#define NO_INPUTS "each record stands alone, so `input` and `inputs` do not work; pipe into jq"

struct jq_filter {
	jq_state *state;
	enum jq_needs needs;
	struct map needed_keys;
	struct jq_keys keys;
	jv input;
	struct record result;
	struct buf complaint; /* the first that the compiler made */
};

static void on_complaint(void *context, jv message)
{
	struct jq_filter *filter = context;

	message = jq_format_error(message);
	if (filter->complaint.len == 0 && jv_get_kind(message) == JV_KIND_STRING) {
		struct span text = span_of(jv_string_value(message)), line = {0};

		span_take(&text, "jq: error: ");
		span_next(&text, '\n', &line);
		span_chop(&line, ":");
		buf_add(&filter->complaint, line);
	}
	jv_free(message);
}

static jv on_input(jq_state *state, void *context)
{
	(void)state;
	(void)context;
	return jv_invalid_with_msg(jv_string(NO_INPUTS));
}

static void on_debug(void *context, jv value)
{
	const jv text = jv_dump_string(JV_ARRAY(jv_string("DEBUG:"), value), 0);

	(void)context;
	(void)fprintf(stderr, "%s\n", jv_string_value(text));
	jv_free(text);
}

static void on_no_memory(void *context)
{
	(void)context;
	mem_exhausted();
}

static bool compile(struct jq_filter *filter, const char *program, struct fields args)
{
	const jv named = jq_value_of_record(args, NULL, &filter->keys);
	const jv all =
		JV_OBJECT(jv_string("positional"), jv_array(), jv_string("named"), jv_copy(named));

	filter->state = jq_init();
	if (!filter->state)
		mem_exhausted();
	jq_set_error_cb(filter->state, on_complaint, filter);
	jq_set_input_cb(filter->state, on_input, NULL);
	jq_set_debug_cb(filter->state, on_debug, NULL);
	jq_set_nomem_handler(filter->state, on_no_memory, NULL);
	/* Without these, an `import` fails an assertion in libjq 1.6. */
	jq_set_attr(filter->state, jv_string("JQ_LIBRARY_PATH"), JV_ARRAY(jv_string("~/.jq")));
	jq_set_attr(filter->state, jv_string("JQ_ORIGIN"), jv_string("."));
	jq_set_attr(filter->state, jv_string("PROGRAM_ORIGIN"), jv_string("."));
	return jq_compile_args(filter->state, program,
	                       jv_object_set(named, jv_string("ARGS"), all));
}

struct jq_filter *jq_filter_new(const char *program, struct fields args)
{
	static pthread_mutex_t compiling = PTHREAD_MUTEX_INITIALIZER;

	if (jq_scan_reads_input(span_of(program))) {
		message_error(NOWHERE, "--jq: " NO_INPUTS);
		return NULL;
	}
	struct jq_filter *filter = NEW(struct jq_filter, 1);

	filter->input = jv_null();
	filter->needs = jq_scan_keys(span_of(program), &filter->needed_keys);
	pthread_mutex_lock(&compiling);
	const bool compiled = compile(filter, program, args);
	pthread_mutex_unlock(&compiling);
	if (compiled)
		return filter;
	message_error(NOWHERE, "--jq: %s", buf_string(&filter->complaint));
	jq_filter_free(filter);
	return NULL;
}

bool jq_filter_only_selects(const struct jq_filter *filter)
{
	return filter->needs == JQ_SELECTS;
}

void jq_filter_start(struct jq_filter *filter, struct fields record)
{
	jv_free(filter->input);
	filter->input = jq_value_of_record(
		record, filter->needs == JQ_NEEDS_ALL ? NULL : &filter->needed_keys, &filter->keys);
	jq_start(filter->state, jv_copy(filter->input), 0);
}

/* Tells why no value came, and swaps *value for the message if there is one. */
static enum jq_outcome read_ending(const struct jq_filter *filter, jv *value)
{
	if (jq_halted(filter->state)) {
		const jv code = jq_get_exit_code(filter->state);
		const bool failed =
			jv_get_kind(code) == JV_KIND_NUMBER && jv_number_value(code) != 0;

		jv_free(code);
		jv_free(*value);
		*value = jq_get_error_message(filter->state);
		return failed ? JQ_HALT_ERROR : JQ_HALT;
	}
	if (!jv_invalid_has_msg(jv_copy(*value)))
		return JQ_NO_MORE;
	*value = jv_invalid_get_msg(*value);
	return JQ_ERROR;
}

enum jq_outcome jq_filter_next(struct jq_filter *filter, const struct field **result)
{
	jv value = jq_next(filter->state);
	enum jq_outcome outcome = JQ_RESULT;

	if (!jv_is_valid(value))
		outcome = read_ending(filter, &value);
	else if (jv_identical(jv_copy(value), jv_copy(filter->input)))
		outcome = JQ_UNCHANGED;
	if (outcome == JQ_NO_MORE || outcome == JQ_UNCHANGED) {
		jv_free(value);
		return outcome;
	}
	record_clear(&filter->result);
	if (!jq_value_add(&filter->result, SPAN("value"), value)) {
		record_clear(&filter->result);
		record_put(&filter->result, "value",
		           value_string("a result is nested deeper than the limit of 256"));
		outcome = JQ_ERROR;
	}
	*result = filter->result.fields.items;
	return outcome;
}

void jq_filter_free(struct jq_filter *filter)
{
	if (!filter)
		return;
	jv_free(filter->input);
	jq_teardown(&filter->state);
	jq_keys_free(&filter->keys);
	map_free(&filter->needed_keys);
	record_free(&filter->result);
	buf_free(&filter->complaint);
	free(filter);
}
