#include "ftrace/pairs_memo.h"

#include <stdlib.h>

#include "ftrace/classes.h"

enum {
	PATTERN_BITS = 8,
	MOST_PAIRS = 15,
	LONGEST_JOINT = 2 * SIMD_WIDTH,
};

/* What stands before a value, such as ` ==> next_comm=`, or after the last. */
struct joint {
	char text[LONGEST_JOINT];
	uint32_t bits; /* one for each byte of the text */
	uint8_t length, key_length;
	uint8_t first_sign; /* where its first `=` is; its length if it has none */
	bool opens_number;
};

struct pattern {
	size_t count; /* of values; 0 if there is no pattern yet */
	struct joint joints[MOST_PAIRS + 1];
};

static inline simd_bytes class_not_equals(simd_bytes bytes)
{
	return bytes != '=';
}

ALWAYS_INLINE bool is_at(const struct joint *joint, const char *at)
{
	const uint32_t same =
		simd_bits(simd_load(at) == simd_load(joint->text)) |
		simd_bits(simd_load(at + SIMD_WIDTH) == simd_load(joint->text + SIMD_WIDTH)) << 16;

	return (same & joint->bits) == joint->bits;
}

/* False for a value whose reading could depend on what stands around it. */
ALWAYS_INLINE bool add_value(struct record *fields, const struct joint *joint, struct span value)
{
	const struct span key = {value.ptr - 1 - joint->key_length, joint->key_length};
	const char first = value.ptr[0];

	if (joint->opens_number) {
		const size_t sign = first == '-';
		const struct span digits = {value.ptr + sign, value.len - sign};

		if (digits.len == 0 || class_run(digits, class_digit) < digits.len)
			return false;
		if (digits.ptr[0] == '0' && digits.len > 1)
			return digits.len <= 3 && pairs_add(fields, key, value);
		record_add_word(fields, key, value_digits(value));
		return true;
	}
	if (pairs_needs_trim(value))
		return false;
	if (!pairs_is_plain_text(value))
		return first != '"' && first != 'A' && pairs_add(fields, key, value);
	record_add_word(fields, key, value_text(value));
	return true;
}

/* No value holds a `=`, so the next one tells where the next joint has to be. */
ALWAYS_INLINE bool follow(const struct pattern *pattern, struct record *fields, struct span text)
{
	const struct joint *joint = pattern->joints, *last = joint + pattern->count;
	const char *end = text.ptr + text.len, *at = text.ptr + joint->length;

	if (joint == last || at > end || !is_at(joint, text.ptr))
		return false;
	for (; joint < last; joint++) {
		const size_t run = class_run(span_between(at, end), class_not_equals);
		const struct span value = {at, run - joint[1].first_sign};

		if (run <= joint[1].first_sign || !is_at(joint + 1, at + value.len))
			return false;
		at += value.len + joint[1].length;
		if (at > end || !add_value(fields, joint, value))
			return false;
	}
	return at == end;
}

static bool set_joint(struct joint *joint, struct span text)
{
	const char *sign = span_find_byte(text, '=');

	if (text.len > LONGEST_JOINT)
		return false;
	memcpy(joint->text, text.ptr, text.len);
	joint->bits = (uint32_t)class_first(text.len);
	joint->length = (uint8_t)text.len;
	joint->first_sign = (uint8_t)(sign ? (size_t)(sign - text.ptr) : text.len);
	return true;
}

/*
 * Takes what ends the value of this field, if that cannot be part of another value in its place.
 * A unit would be part of text, and anything but a blank of a task's name.
 */
static bool take_ending(struct span *text, const struct field *field, bool is_bracketed)
{
	if (span_ends(field->key, "comm"))
		return !is_bracketed && text->len <= 1;
	if (is_bracketed)
		return span_take(text, "]");
	if (field->value.type != VALUE_TEXT && span_take(text, " [ns]"))
		return true;
	if (span_is(*text, " ==> ") || span_is(*text, ", "))
		*text = span_after(*text, text->len - 1);
	return true;
}

/* The text of a field's value, if it stands as it is right after `key=`; else a NULL pointer. */
static struct span find_value(const struct field *field, struct span text)
{
	if ((uintptr_t)field->key.ptr - (uintptr_t)text.ptr >= text.len)
		return (struct span){0};
	struct span rest = span_between(span_end(field->key), span_end(text));

	if (!span_take(&rest, "="))
		return (struct span){0};
	if (field->value.type == VALUE_INT)
		return span_take_while(&rest, is_digit);
	const struct span value = value_span(field->value);

	return value.ptr == rest.ptr && !span_find_byte(value, '=') ? value : (struct span){0};
}

static bool learn(struct pattern *pattern, struct fields fields, struct span text)
{
	const char *at = text.ptr;
	bool is_bracketed = false;

	if (fields.size == 0 || fields.size > MOST_PAIRS)
		return false;
	for (size_t i = 0; i < fields.size; i++) {
		const struct field *field = &fields.at[i];
		const struct span value = find_value(field, text);
		struct joint *joint = &pattern->joints[i];

		if (value.len == 0 || !set_joint(joint, span_between(at, value.ptr)))
			return false;
		struct span gap = span_between(at, field->key.ptr);

		if (i && (!take_ending(&gap, field - 1, is_bracketed) || !span_take(&gap, " ")))
			return false;
		is_bracketed = i && span_take(&gap, "[");
		if (gap.len)
			return false;
		joint->key_length = (uint8_t)field->key.len;
		joint->opens_number = field->value.type != VALUE_TEXT;
		at = span_end(value);
	}
	struct span ending = span_between(at, span_end(text));

	pattern->count = fields.size;
	return set_joint(&pattern->joints[fields.size], ending) &&
	       take_ending(&ending, &fields.at[fields.size - 1], is_bracketed) && ending.len == 0;
}

static __attribute__((noinline)) bool parse_anew(struct pattern *pattern, struct record *fields,
                                                 struct span text, const struct comm_rule *rule)
{
	struct pattern learnt = {0};

	fields->fields.count = 0;
	if (!pairs_parse(fields, text, rule))
		return false;
	if (learn(&learnt, record_fields(fields), text))
		*pattern = learnt;
	return true;
}

bool pairs_memo_parse(struct pairs_memo *memo, struct span name, struct record *fields,
                      struct span text, const struct comm_rule *rule)
{
	const uint64_t ends =
		name.len < 8 ? 0 : load_u64(name.ptr) * 31 + load_u64(span_end(name) - 8);

	if (UNLIKELY(!memo->patterns))
		memo->patterns = NEW(struct pattern, 1 << PATTERN_BITS);
	struct pattern *pattern =
		&memo->patterns[(ends + name.len * 257 + (uint8_t)name.ptr[name.len / 2]) *
	                                0x9e3779b97f4a7c15 >>
	                        (64 - PATTERN_BITS)];

	return follow(pattern, fields, text) || parse_anew(pattern, fields, text, rule);
}

void pairs_memo_free(struct pairs_memo *memo)
{
	free(memo->patterns);
}
