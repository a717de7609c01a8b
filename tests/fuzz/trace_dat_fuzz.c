/*
 * trace.dat, versions 6 and 7.
 * Seeds: ftrace/tiny
 */
#include "fuzz.h"
#include "fuzz_trace.h"

void fuzz_one(struct span input)
{
	fuzz_trace(input);
}
