/*
 * `faults` records, as input and as the file of --state, which has the first half of them.
 * Seeds: plog/faults-v1.ndjson
 */
#include "fuzz.h"
#include "fuzz_plog.h"

void fuzz_one(struct span input)
{
	const char *end = span_find_byte(span_after(input, input.len / 2), '\n');
	const struct span state = end ? span_between(input.ptr, end) : input;

	fuzz_plog(input, &state);
}
