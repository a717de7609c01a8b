#include "regress/lexicon.h"

#include <stdlib.h>

enum {
	LONGEST_MESSAGE = 1000
};

void lexicon_init(struct lexicon *lexicon)
{
	*lexicon = (struct lexicon){0};
	map_add(&lexicon->dim_sets, SPAN(""));
	map_add(&lexicon->messages, SPAN(""));
}

void lexicon_free(struct lexicon *lexicon)
{
	map_free(&lexicon->tests);
	map_free(&lexicon->dim_names);
	map_free(&lexicon->dim_values);
	map_free(&lexicon->dim_sets);
	map_free(&lexicon->metric_keys);
	map_free(&lexicon->words);
	map_free(&lexicon->messages);
	free(lexicon->traits.items);
	free(lexicon->metrics.items);
	free(lexicon->pending.items);
	buf_free(&lexicon->scratch);
}

/* Runs list their tests in much the same order, so the next name is usually the next number. */
uint32_t lexicon_test(struct lexicon *lexicon, struct span name)
{
	const uint32_t next = lexicon->last_test + 1;

	if (next < lexicon->tests.keys.count && span_equal(name_of(&lexicon->tests, next), name))
		return lexicon->last_test = next;
	return number_of(&lexicon->tests, name, &lexicon->last_test);
}

uint32_t lexicon_dim_name(struct lexicon *lexicon, struct span name, enum dim_kind kind)
{
	const size_t id = map_add(&lexicon->dim_names, name);

	if (id == lexicon->traits.count)
		ARRAY_PUSH(lexicon->traits, (struct dim_traits){0});
	lexicon->traits.items[id].kind = MAX(lexicon->traits.items[id].kind, kind);
	return (uint32_t)id;
}

uint32_t lexicon_message(struct lexicon *lexicon, struct span text)
{
	struct span rest;

	text = span_trim_left(text);
	span_cut(text, '\n', &text, &rest);
	if (text.len == 0)
		return NO_MESSAGE;
	size_t length = MIN(text.len, LONGEST_MESSAGE);

	while (length && length < text.len && (text.ptr[length] & 0xc0) == 0x80)
		length--;
	return (uint32_t)map_add(&lexicon->messages, span_trim_right(span_first(text, length)));
}

uint32_t lexicon_metric(struct lexicon *lexicon, struct span name, struct span unit)
{
	lexicon->scratch.len = 0;
	buf_add(&lexicon->scratch, name);
	buf_add_byte(&lexicon->scratch, '\0');
	buf_add(&lexicon->scratch, unit);
	const size_t id = map_add(&lexicon->metric_keys, buf_span(&lexicon->scratch));
	const struct span key = lexicon->metric_keys.keys.items[id];

	if (id == lexicon->metrics.count)
		ARRAY_PUSH(lexicon->metrics, (struct metric){span_first(key, name.len),
		                                             span_after(key, name.len + 1)});
	return (uint32_t)id;
}

void lexicon_add_dim(struct lexicon *lexicon, uint32_t name, struct span value)
{
	if (value.len)
		ARRAY_PUSH(lexicon->pending,
		           (struct dim){name, (uint32_t)map_add(&lexicon->dim_values, value)});
}

void lexicon_put_dim(struct lexicon *lexicon, const char *name, struct span value)
{
	lexicon_add_dim(lexicon, lexicon_dim_name(lexicon, span_of(name), DIM_FIRM), value);
}

static int by_name(const void *left, const void *right)
{
	const struct dim *a = left, *b = right;

	return a->name != b->name ? COMPARE(a->name, b->name) : COMPARE(a->value, b->value);
}

uint32_t lexicon_end_dims(struct lexicon *lexicon)
{
	struct dim *dims = lexicon->pending.items;
	const size_t count = lexicon->pending.count;
	size_t ordered = 1;

	if (count == 0)
		return NO_DIMS;
	while (ordered < count && dims[ordered - 1].name < dims[ordered].name)
		ordered++;
	if (ordered < count)
		qsort(dims, count, sizeof *dims, by_name);
	lexicon->pending.count = 0;
	return number_of(&lexicon->dim_sets,
	                 (struct span){(const char *)dims, count * sizeof *dims},
	                 &lexicon->last_set);
}

uint32_t lexicon_with_dim(struct lexicon *lexicon, uint32_t set, uint32_t name, struct span value)
{
	const struct dims dims = lexicon_dims(lexicon, set);

	for (size_t i = 0; i < dims.count; i++)
		ARRAY_PUSH(lexicon->pending, dims_at(dims, i));
	lexicon_add_dim(lexicon, name, value);
	return lexicon_end_dims(lexicon);
}

struct dims lexicon_dims(const struct lexicon *lexicon, uint32_t set)
{
	const struct span bytes = name_of(&lexicon->dim_sets, set);

	return (struct dims){bytes, bytes.len / sizeof(struct dim)};
}

uint32_t lexicon_dim_value(const struct lexicon *lexicon, uint32_t set, uint32_t name)
{
	const struct dims dims = lexicon_dims(lexicon, set);

	for (size_t low = 0, high = dims.count; low < high;) {
		const size_t middle = (low + high) / 2;
		const struct dim dim = dims_at(dims, middle);

		if (dim.name == name)
			return dim.value;
		if (dim.name < name)
			low = middle + 1;
		else
			high = middle;
	}
	return NO_ID;
}

struct value lexicon_show_dim(const struct lexicon *lexicon, struct dim dim)
{
	const struct span text = name_of(&lexicon->dim_values, dim.value);

	return lexicon->traits.items[dim.name].numeric && number_is_json(text) ? value_digits(text)
	                                                                       : value_text(text);
}

void lexicon_put_identity(const struct lexicon *lexicon, uint32_t test, uint32_t set,
                          struct record *record)
{
	const struct dims dims = lexicon_dims(lexicon, set);

	record_put(record, "test", value_text(name_of(&lexicon->tests, test)));
	const size_t opened = record_open(record, "dims", VALUE_OBJECT);

	for (size_t i = 0; i < dims.count; i++)
		record_add(record, name_of(&lexicon->dim_names, dims_at(dims, i).name),
		           lexicon_show_dim(lexicon, dims_at(dims, i)));
	record_close(record, opened);
}

int lexicon_compare_dims(const struct lexicon *lexicon, uint32_t a, uint32_t b)
{
	const struct dims left = lexicon_dims(lexicon, a), right = lexicon_dims(lexicon, b);

	for (size_t i = 0; i < left.count && i < right.count; i++) {
		const struct dim x = dims_at(left, i), y = dims_at(right, i);

		if (x.name != y.name)
			return span_compare(name_of(&lexicon->dim_names, x.name),
			                    name_of(&lexicon->dim_names, y.name));
		if (x.value != y.value)
			return span_compare(name_of(&lexicon->dim_values, x.value),
			                    name_of(&lexicon->dim_values, y.value));
	}
	return COMPARE(left.count, right.count);
}

const char *direction_name(enum direction direction)
{
	static const char *const names[] = {NULL, "lower", "higher", "same"};

	return names[direction];
}

enum direction direction_parse(struct span name)
{
	for (enum direction direction = DIRECTION_LOWER; direction <= DIRECTION_SAME; direction++)
		if (span_is(name, direction_name(direction)))
			return direction;
	return DIRECTION_UNKNOWN;
}
