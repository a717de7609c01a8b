/*
 * Tables, stored histories and the JSON formats.
 * Seeds: regress/table regress/history-v1.*
 */
#include "fuzz_regress.h"

/* libjq 1.6 loses a string when its parser meets two values with nothing between them. */
const char *lsan_suppressions(void) __asm__("__lsan_default_suppressions");

const char *lsan_suppressions(void)
{
	return "leak:jv_mem_alloc\n";
}

void fuzz_one(struct span input)
{
	fuzz_regress(input, "csv ndjson json gotest gbench hyperfine lit-json");
}
