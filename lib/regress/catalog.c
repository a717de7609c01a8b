#include "regress/catalog.h"

#include <stdlib.h>

enum {
	LONGEST_MESSAGE = 1000
};

void catalog_init(struct catalog *catalog)
{
	*catalog = (struct catalog){0};
	map_add(&catalog->dim_sets, SPAN(""));
	map_add(&catalog->messages, SPAN(""));
}

void catalog_free(struct catalog *catalog)
{
	map_free(&catalog->tests);
	map_free(&catalog->dim_names);
	map_free(&catalog->dim_values);
	map_free(&catalog->dim_sets);
	map_free(&catalog->metric_keys);
	map_free(&catalog->words);
	map_free(&catalog->messages);
	free(catalog->traits.items);
	free(catalog->metrics.items);
	free(catalog->pending.items);
	buf_free(&catalog->scratch);
}

/* Runs list their tests in much the same order, so the next name is usually the next number. */
uint32_t catalog_test(struct catalog *catalog, struct span name)
{
	const uint32_t next = catalog->last_test + 1;

	if (next < catalog->tests.keys.count && span_equal(name_of(&catalog->tests, next), name))
		return catalog->last_test = next;
	return number_of(&catalog->tests, name, &catalog->last_test);
}

uint32_t catalog_dim_name(struct catalog *catalog, struct span name, enum dim_kind kind)
{
	const size_t id = map_add(&catalog->dim_names, name);

	if (id == catalog->traits.count)
		ARRAY_PUSH(catalog->traits, (struct dim_traits){0});
	catalog->traits.items[id].kind = MAX(catalog->traits.items[id].kind, kind);
	return (uint32_t)id;
}

uint32_t catalog_message(struct catalog *catalog, struct span text)
{
	struct span rest;

	text = span_trim_left(text);
	span_cut(text, '\n', &text, &rest);
	if (text.len == 0)
		return NO_MESSAGE;
	size_t length = MIN(text.len, LONGEST_MESSAGE);

	while (length && length < text.len && (text.ptr[length] & 0xc0) == 0x80)
		length--;
	return (uint32_t)map_add(&catalog->messages, span_trim_right(span_first(text, length)));
}

uint32_t catalog_metric(struct catalog *catalog, struct span name, struct span unit)
{
	catalog->scratch.len = 0;
	buf_add(&catalog->scratch, name);
	buf_add_byte(&catalog->scratch, '\0');
	buf_add(&catalog->scratch, unit);
	const size_t id = map_add(&catalog->metric_keys, buf_span(&catalog->scratch));
	const struct span key = catalog->metric_keys.keys.items[id];

	if (id == catalog->metrics.count)
		ARRAY_PUSH(catalog->metrics, (struct metric){span_first(key, name.len),
		                                             span_after(key, name.len + 1)});
	return (uint32_t)id;
}

void catalog_add_dim(struct catalog *catalog, uint32_t name, struct span value)
{
	if (value.len)
		ARRAY_PUSH(catalog->pending,
		           (struct dim){name, (uint32_t)map_add(&catalog->dim_values, value)});
}

void catalog_put_dim(struct catalog *catalog, const char *name, struct span value)
{
	catalog_add_dim(catalog, catalog_dim_name(catalog, span_of(name), DIM_FIRM), value);
}

static int by_name(const void *left, const void *right)
{
	const struct dim *a = left, *b = right;

	return a->name != b->name ? (a->name > b->name) - (a->name < b->name)
	                          : (a->value > b->value) - (a->value < b->value);
}

uint32_t catalog_end_dims(struct catalog *catalog)
{
	struct dim *dims = catalog->pending.items;
	const size_t count = catalog->pending.count;
	size_t ordered = 1;

	if (count == 0)
		return NO_DIMS;
	while (ordered < count && dims[ordered - 1].name < dims[ordered].name)
		ordered++;
	if (ordered < count)
		qsort(dims, count, sizeof *dims, by_name);
	catalog->pending.count = 0;
	return number_of(&catalog->dim_sets,
	                 (struct span){(const char *)dims, count * sizeof *dims},
	                 &catalog->last_set);
}

uint32_t catalog_with_dim(struct catalog *catalog, uint32_t set, uint32_t name, struct span value)
{
	const struct dims dims = catalog_dims(catalog, set);

	for (size_t i = 0; i < dims.count; i++)
		ARRAY_PUSH(catalog->pending, dims_at(dims, i));
	catalog_add_dim(catalog, name, value);
	return catalog_end_dims(catalog);
}

struct dims catalog_dims(const struct catalog *catalog, uint32_t set)
{
	const struct span bytes = name_of(&catalog->dim_sets, set);

	return (struct dims){bytes, bytes.len / sizeof(struct dim)};
}

uint32_t catalog_dim_value(const struct catalog *catalog, uint32_t set, uint32_t name)
{
	const struct dims dims = catalog_dims(catalog, set);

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

struct value catalog_show_dim(const struct catalog *catalog, struct dim dim)
{
	const struct span text = name_of(&catalog->dim_values, dim.value);

	return catalog->traits.items[dim.name].numeric && number_is_json(text) ? value_digits(text)
	                                                                       : value_text(text);
}

void catalog_put_identity(const struct catalog *catalog, uint32_t test, uint32_t set,
                          struct record *record)
{
	const struct dims dims = catalog_dims(catalog, set);

	record_put(record, "test", value_text(name_of(&catalog->tests, test)));
	const size_t opened = record_open(record, "dims", VALUE_OBJECT);

	for (size_t i = 0; i < dims.count; i++)
		record_add(record, name_of(&catalog->dim_names, dims_at(dims, i).name),
		           catalog_show_dim(catalog, dims_at(dims, i)));
	record_close(record, opened);
}

int catalog_compare_dims(const struct catalog *catalog, uint32_t a, uint32_t b)
{
	const struct dims left = catalog_dims(catalog, a), right = catalog_dims(catalog, b);

	for (size_t i = 0; i < left.count && i < right.count; i++) {
		const struct dim x = dims_at(left, i), y = dims_at(right, i);

		if (x.name != y.name)
			return span_compare(name_of(&catalog->dim_names, x.name),
			                    name_of(&catalog->dim_names, y.name));
		if (x.value != y.value)
			return span_compare(name_of(&catalog->dim_values, x.value),
			                    name_of(&catalog->dim_values, y.value));
	}
	return (left.count > right.count) - (left.count < right.count);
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
