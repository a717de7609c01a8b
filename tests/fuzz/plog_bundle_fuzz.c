/*
 * Tar and zip bundles of logs.
 * Seeds: plog/logs.tar plog/logs.zip
 */
#include "fuzz.h"
#include "fuzz_plog.h"

void fuzz_one(struct span input)
{
	fuzz_plog(input, NULL);
}
