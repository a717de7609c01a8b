#include "ftrace/mend.h"

#include <inttypes.h>

#include "base/buf.h"
#include "ftrace/pairs.h"

enum {
	WORD_BYTES = 4
};

ALWAYS_INLINE struct field *find(struct record *fields, const char *key)
{
	for (size_t i = 0; i < fields->fields.count; i++)
		if (span_is(fields->fields.items[i].key, key))
			return &fields->fields.items[i];
	return NULL;
}

ALWAYS_INLINE void rename_key(struct record *fields, const char *stored, const char *printed)
{
	struct field *field = find(fields, stored);

	if (field && !find(fields, printed))
		field->key = span_of(printed);
}

/* Removes `count` fields from `first` on. */
static void cut_out(struct record *fields, struct field *first, size_t count)
{
	const size_t after = fields->fields.count - (size_t)(first - fields->fields.items) - count;

	memmove(first, first + count, after * sizeof *first);
	fields->fields.count -= count;
}

static void drop(struct record *fields, const char *key)
{
	struct field *field = find(fields, key);

	if (field)
		cut_out(fields, field, field_alone(field).size);
}

/* trace-cmd shows a stored `unsigned long` in hexadecimal. */
static inline void read_hex(struct field *field)
{
	uint64_t number;

	if (field->value.type == VALUE_TEXT && span_starts(value_span(field->value), "0x") &&
	    !pairs_is_text_key(field->key) && number_parse_hex(value_span(field->value), &number))
		field->value = value_uint(number);
}

/* The other bits change their meaning between kernels, and the text does not say which it was. */
void mend_switch(struct record *fields)
{
	static const char *const letters[] = {"R", "S", "D"};
	struct field *state = find(fields, "prev_state");
	int64_t bits;

	if (!state)
		return;
	read_hex(state);
	if (!value_is_number(state->value) || !value_to_int(state->value, &bits))
		return;
	state->value =
		value_string(bits >= 0 && bits < (int64_t)COUNT_OF(letters) ? letters[bits] : NULL);
	if (!find(fields, "prev_state_raw"))
		record_put(fields, "prev_state_raw", value_int(bits));
}

void mend_fork(struct record *fields)
{
	rename_key(fields, "parent_comm", "comm");
	rename_key(fields, "parent_pid", "pid");
}

void mend_blocked_reason(struct record *fields)
{
	rename_key(fields, "io_wait", "iowait");
}

void mend_idle(struct record *fields)
{
	struct field *state = find(fields, "state");

	if (state && (span_is(value_span(state->value), "4294967295") ||
	              (state->value.type == VALUE_UINT && state->value.natural == UINT32_MAX)))
		state->value = value_int(-1);
}

void mend_idle_miss(struct record *fields)
{
	struct field *below = find(fields, "below");
	int64_t flag;

	if (below && !find(fields, "type") && value_to_int(below->value, &flag))
		*below = (struct field){SPAN("type"), value_string(flag ? "below" : "above")};
}

void mend_limits(struct record *fields)
{
	rename_key(fields, "min_freq", "min");
	rename_key(fields, "max_freq", "max");
}

/* The index-th 32-bit word of an array of bytes, which a little-endian machine stored. */
static uint32_t word_at(const struct field *array, size_t index)
{
	uint32_t word = 0;

	for (size_t byte = 0; byte < WORD_BYTES; byte++)
		word |= (uint32_t)(array[1 + index * WORD_BYTES + byte].value.natural & 0xff)
		        << 8 * byte;
	return word;
}

static void join_words(struct record *fields, const char *key)
{
	struct field *array = find(fields, key);
	const size_t bytes = field_members(array).size, words = bytes / WORD_BYTES;

	if (!array || words == 0)
		return;
	for (size_t i = 0; i < words; i++)
		array[1 + i].value = value_uint(word_at(array, i));
	array->value.len = (uint32_t)words;
	cut_out(fields, array + 1 + words, bytes - words);
}

static void print_mask(struct record *fields)
{
	struct field *mask = find(fields, "cpumask");
	const size_t bytes = field_members(mask).size;
	struct buf text = {0};

	if (!mask || bytes < WORD_BYTES)
		return;
	for (size_t i = bytes / WORD_BYTES; i-- > 0;)
		buf_printf(&text, "%08" PRIx32 "%s", word_at(mask, i), i ? "," : "");
	mask->value = value_text(arena_copy(&fields->arena, buf_span(&text)));
	cut_out(fields, mask + 1, bytes);
	buf_free(&text);
}

static void compute_load(struct record *fields)
{
	struct field *busy = find(fields, "busy_time");
	int64_t busy_time, total_time;

	if (!busy || find(fields, "load") || !value_to_int(busy->value, &busy_time) ||
	    !value_to_int(field_value(find(fields, "total_time")), &total_time) || busy_time < 0 ||
	    total_time < 0)
		return;
	*busy = (struct field){SPAN("load"),
	                       value_uint(total_time ? (uint64_t)((__uint128_t)busy_time * 100 /
	                                                          (uint64_t)total_time)
	                                             : 0)};
	drop(fields, "total_time");
}

void mend_power(struct record *fields)
{
	for (size_t i = 0; i < fields->fields.count; i++)
		read_hex(&fields->fields.items[i]);
	/* Only the stored form has the lengths of its arrays, and there the arrays are bytes. */
	if (find(fields, "load_len") || find(fields, "num_actors")) {
		join_words(fields, "load");
		join_words(fields, "req_power");
		join_words(fields, "granted_power");
		drop(fields, "load_len");
		drop(fields, "num_actors");
	}
	print_mask(fields);
	compute_load(fields);
	rename_key(fields, "cpumask", "cpus");
	rename_key(fields, "tz_id", "thermal_zone_id");
	rename_key(fields, "current_temp", "current_temperature");
	rename_key(fields, "delta_temp", "delta_temperature");
}

void mend_trip(struct record *fields)
{
	static const char *const types[] = {"ACTIVE", "PASSIVE", "HOT", "CRITICAL"};
	struct field *type = find(fields, "trip_type");
	int64_t number;

	if (type && value_to_int(type->value, &number) && number >= 0 &&
	    number < (int64_t)COUNT_OF(types))
		type->value = value_string(types[number]);
}

/* In text the times are hexadecimal, with or without 0x, and so may look decimal. */
static bool read_graph_time(struct field *field, uint64_t *time)
{
	if (!field)
		return false;
	if (field->value.type == VALUE_UINT)
		*time = field->value.natural;
	else if (!number_parse_hex(value_span(field->value), time))
		return false;
	field->value = value_uint(*time);
	return true;
}

void mend_graph_exit(struct record *fields)
{
	struct field *overrun = find(fields, "overrun");
	uint64_t called, returned;

	if (overrun)
		read_hex(overrun);
	if (read_graph_time(find(fields, "calltime"), &called) &&
	    read_graph_time(find(fields, "rettime"), &returned) && !find(fields, "duration_ns"))
		record_put(fields, "duration_ns", value_int((int64_t)(returned - called)));
}
