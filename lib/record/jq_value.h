/*
 * Records to libjq's values and back. libjq 1.7 and later keep a number's digits; 1.6 rounds it
 * to a double.
 */
#ifndef DIAGPIPE_RECORD_JQ_VALUE_H
#define DIAGPIPE_RECORD_JQ_VALUE_H

#include <jv.h>

#include "base/map.h"
#include "record/record.h"

/* Keys that were already made into libjq strings. {0} is empty. One thread at a time. */
struct jq_keys {
	struct map names;
	ARRAY(jv) strings;
};

/* An object of the members, or of those that `only` holds if it is not NULL. */
jv jq_value_of_record(struct fields record, const struct map *only, struct jq_keys *keys);
/*
 * Adds a value to the record under a key, with its text copied, and frees it. False if it is
 * nested deeper than RECORD_MAX_DEPTH.
 */
bool jq_value_add(struct record *record, struct span key, jv value);
void jq_keys_free(struct jq_keys *keys);

#endif
