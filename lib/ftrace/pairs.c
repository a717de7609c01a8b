#include "ftrace/pairs.h"

#include "ftrace/classes.h"
#include "ftrace/event.h"

enum {
	MOST_FIELDS = 1024,
	SHORTEST_PADDED_HEX = 8, /* 00000030 is a mask; 003 is a CPU */
};

#define LETTERS(a, b, c, d) ((uint32_t)(a) | (b) << 8 | (c) << 16 | (uint32_t)(d) << 24)

/* A key that has been found, whose value has not ended yet. */
struct pair {
	struct span key;
	const char *opening; /* where the pair starts: its key, or its bracket */
	const char *value;
	bool bracketed;
};

struct parser {
	struct record *fields;
	size_t first_field;
	uint64_t key_sketch; /* a bit per key, which rules out most repeats without a search */
	bool whole;
};

ALWAYS_INLINE bool is_text_key(struct span key)
{
	if (key.len < 4)
		return span_is(key, "ptr") || span_is(key, "ip");
	switch (load_u32(span_end(key) - 4)) {
	case LETTERS('c', 'o', 'm', 'm'):
	case LETTERS('n', 'a', 'm', 'e'):
	case LETTERS('p', 'a', 't', 'h'):
	case LETTERS('m', 'a', 's', 'k'):
	case LETTERS('a', 'd', 'd', 'r'):
	case LETTERS('h', 'a', 's', 'h'):
	case LETTERS('_', 'p', 't', 'r'):
	case LETTERS('r', 'u', 'c', 't'):
		return true;
	case LETTERS('c', 'p', 'u', 's'):
	case LETTERS('f', 'u', 'n', 'c'):
	case LETTERS('w', 'o', 'r', 'k'):
		return key.len == 4;
	case LETTERS('r', 'e', 's', 's'):
		return span_ends(key, "address");
	case LETTERS('s', 'i', 't', 'e'):
		return span_is(key, "call_site");
	case LETTERS('t', 'i', 'o', 'n'):
		return span_is(key, "function");
	case LETTERS('i', 'm', 'e', 'r'):
		return span_is(key, "timer") || span_is(key, "hrtimer");
	case LETTERS('l', 'a', 'g', 's'):
		return span_is(key, "clone_flags") || span_is(key, "sa_flags");
	case LETTERS('d', 'l', 'e', 'r'):
		return span_is(key, "sa_handler");
	case LETTERS('z', 'o', 'n', 'e'):
		return span_is(key, "thermal_zone");
	case LETTERS('t', '_', 'i', 'p'):
		return span_is(key, "parent_ip");
	default:
		return false;
	}
}

bool pairs_is_text_key(struct span key)
{
	return is_text_key(key);
}

/* How many bytes at the front are a decimal number; 0 if none. */
static size_t number_length(struct span text)
{
	struct span rest = text;

	span_take(&rest, "-");
	if (span_take_while(&rest, is_digit).len == 0)
		return 0;
	if (rest.len > 1 && rest.ptr[0] == '.' && is_digit(rest.ptr[1])) {
		span_take(&rest, ".");
		span_take_while(&rest, is_digit);
	}
	return text.len - rest.len;
}

/* JSON allows no leading zero. */
static struct value number_value(struct span number)
{
	int64_t integer;

	if (number_is_json(number))
		return value_digits(number);
	if (number.len < SHORTEST_PADDED_HEX && number_parse_int(number, &integer))
		return value_int(integer);
	while (span_find_byte(number, '.') && span_starts(number, "0") && is_digit(number.ptr[1]))
		number = span_after(number, 1);
	return number_is_json(number) ? value_digits(number) : value_text(number);
}

static bool is_array_separator(char c)
{
	return c == ' ' || c == ',' || c == '{' || c == '}';
}

static bool is_array_item(char c)
{
	return !is_array_separator(c);
}

/* `24 19`, `23, 12` or `{0x18,0x13}`; with `bare_hex`, the bytes `0f, 00`. */
static bool add_array(struct record *fields, struct span key, struct span items, bool bare_hex)
{
	const size_t opened = record_open_key(fields, key, VALUE_ARRAY);
	uint64_t hex;

	for (;;) {
		span_take_while(&items, is_array_separator);
		const struct span item = span_take_while(&items, is_array_item);

		if (item.len == 0)
			break;
		if ((bare_hex || span_starts(item, "0x")) && number_parse_hex(item, &hex)) {
			record_push(fields, value_uint(hex));
		} else if (number_length(item) == item.len) {
			record_push(fields, number_value(item));
		} else {
			fields->fields.count = opened - 1;
			return false;
		}
	}
	record_close(fields, opened);
	return true;
}

/* trace-cmd -R shows a name that is not all printable ASCII as its bytes: `63, c3, a9, 00`. */
static struct span name_of_bytes(struct record *fields, struct span bytes)
{
	char *name = arena_bytes(&fields->arena, bytes.len + 1);
	struct span item;
	size_t length = 0;
	uint64_t byte;

	while (span_next(&bytes, ',', &item) && number_parse_hex(span_trim(item), &byte) && byte)
		name[length++] = (char)byte;
	return (struct span){name, length};
}

/* Adds `{24 19}` or `ARRAY[0f, 00]`. False if the value is neither. */
static bool add_bracketed(struct record *fields, struct span key, struct span value)
{
	if (span_starts(value, "{"))
		return span_ends(value, "}") && !is_text_key(key) &&
		       add_array(fields, key, value, false);
	if (!span_take(&value, "ARRAY[") || !span_chop(&value, "]"))
		return false;
	if (!span_ends(key, "comm") && !span_ends(key, "name") && !span_ends(key, "path"))
		return add_array(fields, key, value, true);
	record_add_word(fields, key, value_text(name_of_bytes(fields, value)));
	return true;
}

/* Returns whether the field holds all of the value. */
static bool add_uncommon(struct record *fields, struct span key, struct span value)
{
	const size_t length = number_length(value);
	const struct span after = span_after(value, length);
	struct span inside = value;

	if (length && !is_text_key(key) &&
	    (after.len == 0 || span_is(after, " [ns]") || span_starts(after, ", "))) {
		record_add_word(fields, key, number_value(span_first(value, length)));
		return !span_starts(after, ",");
	}
	if (value.len > 1 && span_take(&inside, "\"") && span_chop(&inside, "\"") &&
	    !span_ends(key, "comm"))
		record_add_word(fields, key, value_text(inside));
	else if (!add_bracketed(fields, key, value))
		record_add_word(fields, key, value_text(value));
	return true;
}

/* Plain numbers and plain words, which are nearly all values, are told by a glance. */
ALWAYS_INLINE bool add_value(struct record *fields, struct span key, struct span value)
{
	const size_t digits = class_run(value, class_digit);
	const char first = value.ptr[0];

	if (digits == value.len && digits && (first != '0' || digits == 1))
		record_add_word(fields, key,
		                is_text_key(key) ? value_text(value) : value_digits(value));
	else if (pairs_is_plain_text(value))
		record_add_word(fields, key, value_text(value));
	else
		return add_uncommon(fields, key, value);
	return true;
}

bool pairs_add(struct record *fields, struct span key, struct span value)
{
	return add_value(fields, key, value);
}

/* A key that comes again is numbered, `cpu_2`, since most JSON readers keep only one. */
static struct span distinct_key(struct parser *parser, struct span key)
{
	struct record *fields = parser->fields;
	const struct fields earlier = {fields->fields.items + parser->first_field,
	                               fields->fields.count - parser->first_field};
	size_t copies = 0;

	if (!fields_find(earlier, key))
		return key;
	for (size_t i = 0; i < earlier.size; i++)
		copies += span_equal(span_first(earlier.at[i].key, key.len), key) &&
		          (earlier.at[i].key.len == key.len ||
		           (earlier.at[i].key.ptr[key.len] == '_' &&
		            is_digit(span_end(earlier.at[i].key)[-1])));
	for (;; copies++) {
		const struct span numbered =
			arena_printf(&fields->arena, "%.*s_%zu", SPAN_ARG(key), copies + 1);

		if (!fields_find(earlier, numbered))
			return numbered;
	}
}

ALWAYS_INLINE struct span note_key(struct parser *parser, struct span key)
{
	const uint64_t bit =
		1ULL << (key.len * 7 + (uint8_t)key.ptr[0] * 3U + (uint8_t)key.ptr[key.len - 1]) %
				64;
	const bool may_repeat = parser->key_sketch & bit;

	parser->key_sketch |= bit;
	if (LIKELY(!may_repeat))
		return key;
	const struct span distinct = distinct_key(parser, key);

	/* A later key may be spelt as the numbered one is. */
	if (distinct.ptr != key.ptr)
		parser->key_sketch = UINT64_MAX;
	return distinct;
}

/* Takes the padding, separators and brackets off a value. */
static struct span trim_value(struct parser *parser, const struct pair *pair, struct span value,
                              bool is_last)
{
	struct span after;

	value = span_trim(value);
	if (!is_last && (span_chop(&value, " ==>") || span_chop(&value, ",")))
		value = span_trim_right(value);
	if (pair->bracketed && !span_chop(&value, "]") && span_cut(value, ']', &value, &after))
		parser->whole = false;
	return value;
}

ALWAYS_INLINE void end_pair(struct parser *parser, const struct pair *pair, const char *end,
                            bool is_last)
{
	struct span value = span_between(pair->value, MAX(end, pair->value));

	if (UNLIKELY(pair->bracketed || pairs_needs_trim(value)))
		value = trim_value(parser, pair, value, is_last);
	parser->whole &= add_value(parser->fields, note_key(parser, pair->key), value);
}

/* `dev = (7,0), ino = 121`: a key with blanks around its sign opens the text or follows a comma. */
static bool find_spaced_key(struct span text, const char *equals, struct pair *pair)
{
	struct span before = span_between(text.ptr, equals);
	size_t length = 0;

	if (!span_chop(&before, " ") || equals[1] != ' ')
		return false;
	while (length < before.len && is_word(before.ptr[before.len - 1 - length]))
		length++;
	before.len -= length;
	*pair = (struct pair){{span_end(before), length}, span_end(before), equals + 1, false};
	return length && !is_digit(pair->key.ptr[0]) &&
	       (before.len == 0 || span_ends(before, ", "));
}

/* Whether the word that ends at this `=` is a key. */
ALWAYS_INLINE bool find_key(struct span text, const char *word, const char *equals,
                            struct pair *pair)
{
	if (UNLIKELY(word == equals))
		return find_spaced_key(text, equals, pair);
	*pair = (struct pair){span_between(word, equals), word, equals + 1, false};
	if (is_digit(*word))
		return false;
	if (LIKELY(word == text.ptr || is_space(word[-1])))
		return true;
	pair->opening--;
	pair->bracketed = true;
	return word[-1] == '[' && (word - 1 == text.ptr || is_blank(word[-2]));
}

/* The last place within a task name's length where its next key stands, or NULL. */
static const char *find_comm_end(const struct pair *pair, const char *end, const char *next_key)
{
	const struct span prefix = {pair->key.ptr, pair->key.len - strlen("comm")};
	uint32_t blanks =
		simd_bits(simd_load(pair->value) == ' ') &
		(uint32_t)class_first(MIN((size_t)(end - pair->value), EVENT_LONGEST_COMM + 1));

	while (blanks) {
		const unsigned last = 31 - (unsigned)__builtin_clz(blanks);
		const struct span rest = span_between(pair->value + last, end);

		if (next_key ? span_starts(rest, next_key)
		             : span_starts(span_after(rest, 1 + prefix.len), "pid=") &&
		                       span_equal((struct span){rest.ptr + 1, prefix.len}, prefix))
			return rest.ptr;
		blanks &= ~(1U << last);
	}
	return NULL;
}

/* The quote that closes a value such as "a b=c", or NULL. */
static const char *find_closing_quote(const struct pair *pair, const char *end)
{
	const char *quote = span_find_byte(span_between(pair->value + 1, end), '"');

	return quote && (quote + 1 == end || is_blank(quote[1]) || quote[1] == ',') ? quote : NULL;
}

bool pairs_parse(struct record *fields, struct span text, const struct comm_rule *rule)
{
	struct parser parser = {fields, fields->fields.count, 0, true};
	const char *const end = text.ptr + text.len;
	const char *word = text.ptr;    /* where the word starts that runs into this window */
	const char *literal = text.ptr; /* a sign before this is part of a value */
	struct pair open = {0}, next;
	size_t comms = 0, keys = 0;

	for (const char *window = text.ptr; window < end; window += CLASS_WINDOW) {
		const uint64_t breaks = ~class_bits(window, class_word);
		uint64_t signs =
			class_bits(window, class_equals) & class_first((size_t)(end - window));

		for (; signs; signs &= signs - 1) {
			const char *equals = window + first_bit(signs);
			const uint64_t before = breaks & (signs - 1) & ~signs;

			if (equals < literal ||
			    !find_key(text, before ? window + 64 - __builtin_clzll(before) : word,
			              equals, &next))
				continue;
			if (open.value)
				end_pair(&parser, &open, next.opening - 1, false);
			else if (keys == 0 && next.opening > text.ptr)
				parser.whole = false;
			if (++keys > MOST_FIELDS)
				return false;
			open = next;

			const char *close;

			if (rule && comms < COUNT_OF(rule->next_keys) &&
			    span_ends(open.key, "comm") &&
			    (close = find_comm_end(&open, end, rule->next_keys[comms++]))) {
				record_add_word(fields, note_key(&parser, open.key),
				                value_text(span_between(open.value, close)));
				open.value = NULL;
				literal = close;
			} else if (UNLIKELY(*open.value == '"') && open.value < end &&
			           (close = find_closing_quote(&open, end))) {
				literal = close;
			}
		}
		if (breaks)
			word = window + 64 - __builtin_clzll(breaks);
	}
	if (open.value)
		end_pair(&parser, &open, end, true);
	return keys ? parser.whole : text.len == 0;
}

bool pairs_parse_colons(struct record *fields, struct span text)
{
	struct parser parser = {fields, fields->fields.count, 0, true};
	struct span value;

	for (size_t keys = 0; text.len && keys < MOST_FIELDS; keys++) {
		const struct span key = span_first(text, class_run(text, class_word));

		text = span_after(text, key.len);
		if (key.len == 0 || is_digit(key.ptr[0]) || !span_take(&text, ": ") ||
		    !span_next_word(&text, &value) || span_find_byte(value, '='))
			break;
		span_chop(&value, ",");
		add_value(fields, note_key(&parser, key), value);
		text = span_trim_left(text);
		if (text.len == 0)
			return true;
	}
	fields->fields.count = parser.first_field;
	return false;
}
