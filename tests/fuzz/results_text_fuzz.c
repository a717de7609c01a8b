/*
 * Test results as lines of text, through every report of regress-diff.
 * Seeds: regress/text
 */
#include "fuzz_regress.h"

void fuzz_one(struct span input)
{
	fuzz_regress(input, "dejagnu tap lit ispc-faildb ispc-log deqp gobench");
}
