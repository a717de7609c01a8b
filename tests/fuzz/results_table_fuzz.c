/*
 * Tables, stored histories and the JSON formats.
 * Seeds: regress/table regress/history-v1.*
 */
#include "fuzz_regress.h"

void fuzz_one(struct span input)
{
	fuzz_regress(input, "csv ndjson json gotest gbench hyperfine lit-json");
}
