/*
 * JUnit XML, and its scrubbing.
 * Seeds: regress/xml
 */
#include "fuzz_regress.h"

void fuzz_one(struct span input)
{
	fuzz_regress(input, "junit");
}
