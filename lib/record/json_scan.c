#include "record/json_scan.h"

#include "base/simd.h"

enum {
	WINDOW = 4 * SIMD_WIDTH,
	DEEPEST = 16,
	LONGEST = 8192, /* room is made for as many fields as the text could hold */
};

/*
 * Without escapes, the quotes of a text open and close its strings in turn, so they are found a
 * window at a time. The text ends in `}`, at which every other token stops.
 */
struct scan {
	const char *at, *end;
	const char *window;
	uint64_t quotes; /* those of the window that have not been taken */
};

/* False if the window holds a backslash or a control character. */
ALWAYS_INLINE bool load_window(struct scan *scan)
{
	const size_t left = (size_t)(scan->end - scan->window);
	simd_bytes odd = {0};

	scan->quotes = 0;
#pragma GCC unroll 4
	for (size_t offset = 0; offset < WINDOW; offset += SIMD_WIDTH) {
		/* A load that would pass the end is moved back, and its extra bits are dropped. */
		const size_t back = offset + SIMD_WIDTH > left ? offset + SIMD_WIDTH - left : 0;
		const simd_bytes bytes = simd_load(scan->window + (ptrdiff_t)(offset - back));

		odd |= (bytes == '\\') | ((bytes & ~0x1f) == 0);
		scan->quotes |= (uint64_t)simd_bits(bytes == '"') >> back << offset;
	}
	return simd_bits(odd) == 0;
}

ALWAYS_INLINE const char *take_quote(struct scan *scan)
{
	while (UNLIKELY(scan->quotes == 0)) {
		if (scan->end - scan->window <= WINDOW)
			return NULL;
		scan->window += WINDOW;
		if (!load_window(scan))
			return NULL;
	}
	const char *quote = scan->window + first_bit(scan->quotes);

	scan->quotes &= scan->quotes - 1;
	return quote;
}

ALWAYS_INLINE bool take_string(struct scan *scan, struct span *string)
{
	const char *close = take_quote(scan) == scan->at ? take_quote(scan) : NULL;

	if (!close)
		return false;
	*string = span_between(scan->at + 1, close);
	scan->at = close + 1;
	return true;
}

ALWAYS_INLINE bool take_byte(struct scan *scan, char byte)
{
	if (*scan->at != byte)
		return false;
	scan->at++;
	return true;
}

ALWAYS_INLINE bool take_digits(struct scan *scan)
{
	if (!is_digit(*scan->at))
		return false;
	while (is_digit(*++scan->at))
		continue;
	return true;
}

ALWAYS_INLINE bool take_number(struct scan *scan, struct value *value)
{
	const char *start = scan->at;

	take_byte(scan, '-');
	if (!take_byte(scan, '0') && !take_digits(scan))
		return false;
	if (take_byte(scan, '.') && !take_digits(scan))
		return false;
	*value = value_digits(span_between(start, scan->at));
	return true;
}

ALWAYS_INLINE bool take_word(struct scan *scan, const char *word, struct value meaning,
                             struct value *value)
{
	if (!span_starts(span_between(scan->at, scan->end), word))
		return false;
	scan->at += strlen(word);
	*value = meaning;
	return true;
}

/* Of an array or an object it takes only the opening bracket. */
ALWAYS_INLINE bool take_value(struct scan *scan, struct value *value)
{
	struct span text;

	if (*scan->at == '"') {
		if (!take_string(scan, &text))
			return false;
		*value = value_text(text);
		return true;
	}
	if (*scan->at <= '9')
		return take_number(scan, value);
	if (take_byte(scan, '{') || take_byte(scan, '[')) {
		*value = (struct value){.type = scan->at[-1] == '{' ? VALUE_OBJECT : VALUE_ARRAY};
		return true;
	}
	return take_word(scan, "null", value_null(), value) ||
	       take_word(scan, "true", value_bool(true), value) ||
	       take_word(scan, "false", value_bool(false), value);
}

ALWAYS_INLINE bool take_member(struct scan *scan, bool has_key, struct field *field)
{
	take_byte(scan, ' ');
	if (!has_key) {
		field->key = SPAN("");
	} else {
		if (!take_string(scan, &field->key) || !take_byte(scan, ':'))
			return false;
		take_byte(scan, ' ');
	}
	return take_value(scan, &field->value);
}

static inline char closer_of(const struct field *container)
{
	return container->value.type == VALUE_OBJECT ? '}' : ']';
}

bool json_scan_object(struct span text, struct record *record)
{
	struct scan scan = {text.ptr, span_end(text), text.ptr};
	struct field *opened[DEEPEST];
	size_t depth = 0;
	char closer = '}';

	if (text.len < SIMD_WIDTH || text.len > LONGEST || scan.end[-1] != '}' ||
	    !take_byte(&scan, '{') || !load_window(&scan))
		return false;
	ARRAY_RESERVE(record->fields, text.len / 2 + DEEPEST);
	for (struct field *field = record->fields.items;; field++) {
		if (!take_member(&scan, closer == '}', field))
			return false;
		if (value_is_container(field->value)) {
			if (depth == DEEPEST)
				return false;
			opened[depth++] = field;
			closer = closer_of(field);
			if (*scan.at != closer)
				continue;
		}
		while (!take_byte(&scan, ',')) {
			if (!take_byte(&scan, closer) || (scan.at == scan.end) != (depth == 0))
				return false;
			if (depth-- == 0) {
				record->fields.count = (size_t)(field + 1 - record->fields.items);
				return true;
			}
			opened[depth]->value.len = (uint32_t)(field - opened[depth]);
			closer = (char)(depth ? closer_of(opened[depth - 1]) : '}');
		}
	}
}
