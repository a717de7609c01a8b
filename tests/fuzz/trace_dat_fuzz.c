/*
 * trace.dat, versions 6 and 7.
 * Seeds: ftrace/tiny
 */
#include "fuzz.h"
#include "fuzz_trace.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the sanitizer's name */
const char *__lsan_default_suppressions(void);

/* The library does not free all of a format that it gives up on. */
const char *__lsan_default_suppressions(void)
{
	return "leak:libtraceevent\n";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void fuzz_one(struct span input)
{
	fuzz_trace(input);
}
