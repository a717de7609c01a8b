/*
 * Trace text in every dialect, and tc-parse's records read back.
 * Seeds: ftrace/cases
 */
#include "fuzz.h"
#include "fuzz_trace.h"

void fuzz_one(struct span input)
{
	fuzz_trace(input);
}
