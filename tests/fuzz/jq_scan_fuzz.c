/* The scan of a jq program's words. */
#include "fuzz.h"
#include "record/jq_scan.h"

void fuzz_one(struct span input)
{
	struct map keys = {0};

	jq_scan_reads_input(input);
	jq_scan_keys(input, &keys);
	map_free(&keys);
}
