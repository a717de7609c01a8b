/*
 * Stored `tasks` records through the reports. The input's length picks one.
 * Seeds: msprof/tasks-v1.ndjson
 */
#include "fuzz_profile.h"

void fuzz_one(struct span input)
{
	fuzz_profile(input, input.len);
}
