/*
 * The wrappers of trace text, and the layers that unpack and decode an input.
 * Seeds: ftrace/wrapped
 */
#include "fuzz.h"
#include "fuzz_trace.h"

void fuzz_one(struct span input)
{
	fuzz_trace(input);
}
