/*
 * Every text that the inputs hold, once, under a number: tests, dimensions, metrics, status words
 * and messages. All revisions share one lexicon, so comparing them compares numbers.
 */
#ifndef DIAGPIPE_REGRESS_LEXICON_H
#define DIAGPIPE_REGRESS_LEXICON_H

#include "base/buf.h"
#include "base/map.h"
#include "record/record.h"

#define NO_ID UINT32_MAX

enum {
	NO_DIMS = 0,    /* the empty set of dimensions */
	NO_MESSAGE = 0, /* the empty message */
};

/* One dimension of a result, such as arch=x86. */
struct dim {
	uint32_t name, value;
};

/* In order of `name`. A view into the lexicon: read it with dims_at. */
struct dims {
	struct span bytes;
	size_t count;
};

/* How sure it is that a dimension is part of an identity. See dimensions.h for those in doubt. */
enum dim_kind {
	DIM_ORIGIN,  /* the file that a result is from */
	DIM_SETTING, /* from a format's own header */
	DIM_HINT,    /* a column whose name speaks against it */
	DIM_COLUMN,  /* of a table, or a tag */
	DIM_FIRM,
};

struct dim_traits {
	enum dim_kind kind;
	bool numeric; /* it came as a JSON number */
};

enum direction {
	DIRECTION_UNKNOWN,
	DIRECTION_LOWER, /* is better */
	DIRECTION_HIGHER,
	DIRECTION_SAME, /* any change is for the worse */
};

struct metric {
	struct span name, unit;
	enum direction better;
	bool exact; /* it has no noise, so it needs no test */
};

struct lexicon {
	struct map tests, dim_names, dim_values, dim_sets, metric_keys, words, messages;
	ARRAY(struct dim_traits) traits; /* as dim_names */
	ARRAY(struct metric) metrics;    /* as metric_keys */

	uint32_t last_test, last_set;
	ARRAY(struct dim) pending;
	struct buf scratch;
};

void lexicon_init(struct lexicon *lexicon);
void lexicon_free(struct lexicon *lexicon);

uint32_t lexicon_test(struct lexicon *lexicon, struct span name);
uint32_t lexicon_dim_name(struct lexicon *lexicon, struct span name, enum dim_kind kind);
/* Of a text's first line that is not blank. */
uint32_t lexicon_message(struct lexicon *lexicon, struct span text);
uint32_t lexicon_metric(struct lexicon *lexicon, struct span name, struct span unit);

/* Gathers a set of dimensions, in any order. An empty value is no dimension. */
void lexicon_add_dim(struct lexicon *lexicon, uint32_t name, struct span value);
/* The same, for a name that is always identity. */
void lexicon_put_dim(struct lexicon *lexicon, const char *name, struct span value);
/* The number of what was gathered. The next set starts empty. */
uint32_t lexicon_end_dims(struct lexicon *lexicon);

/* The same set with one more dimension. */
uint32_t lexicon_with_dim(struct lexicon *lexicon, uint32_t set, uint32_t name, struct span value);

struct dims lexicon_dims(const struct lexicon *lexicon, uint32_t set);
/* The number of the set's value for a name, or NO_ID. */
uint32_t lexicon_dim_value(const struct lexicon *lexicon, uint32_t set, uint32_t name);
/* A dimension's value, as a number if that is how it came. */
struct value lexicon_show_dim(const struct lexicon *lexicon, struct dim dim);
/* Adds the keys `test` and `dims` to a record. */
void lexicon_put_identity(const struct lexicon *lexicon, uint32_t test, uint32_t set,
                          struct record *record);
/* Orders by text, so that output does not depend on the order of the input. */
int lexicon_compare_dims(const struct lexicon *lexicon, uint32_t a, uint32_t b);

/* NULL for an unknown direction; the others are lower, higher and same. */
const char *direction_name(enum direction direction);
enum direction direction_parse(struct span name);

/* As map_add, for a text that is often the same as the last one. */
static inline uint32_t number_of(struct map *map, struct span text, uint32_t *last)
{
	if (*last >= map->keys.count || !span_equal(map->keys.items[*last], text))
		*last = (uint32_t)map_add(map, text);
	return *last;
}

static inline struct span name_of(const struct map *map, uint32_t id)
{
	return map->keys.items[id];
}

static inline struct dim dims_at(struct dims dims, size_t index)
{
	struct dim dim;

	memcpy(&dim, dims.bytes.ptr + index * sizeof dim, sizeof dim);
	return dim;
}

#endif
