/*
 * The profiler's CSV files, and our own, through the reports. The input's length picks one.
 * Seeds: msprof/[a-zA-Z]*.csv
 */
#include "fuzz_profile.h"

void fuzz_one(struct span input)
{
	fuzz_profile(input, input.len);
}
