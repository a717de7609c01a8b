/*
 * The `run` and `end` records, which stand before and after the results of a stored run:
 *
 *	{"run":{"version":1,"format":"tap","listing":"full","complete":true,...},"rev":"r1"}
 *	{"test":"a","dims":{},"status":"pass","raw_status":"ok","rev":"r1"}
 *	{"end":1,"rev":"r1"}
 *
 * Users keep these for years. Keys may be added; a change of meaning takes a new version, and every
 * earlier one must still be read, as tests/fixtures/regress/history-v1.* hold.
 */
#ifndef DIAGPIPE_REGRESS_STORED_H
#define DIAGPIPE_REGRESS_STORED_H

#include "regress/intake.h"

enum {
	STORED_VERSION = 1
};

/* Whether a key of the context is written on every record, and not inside `run`. */
typedef bool stored_tag_test(const struct context *context, size_t index);

void stored_put_run(const struct revision *revision, stored_tag_test *is_tag,
                    struct record *record);

/* False, after an error, for a version that is not known. */
bool stored_open_run(struct intake *intake, struct fields run, struct place place);
/* `count` is that of the results and samples that were written. */
void stored_close_run(struct intake *intake, struct value count);
/* Call it when the file ends, or another run opens. */
void stored_check_closed(const struct intake *intake, struct revision *revision);

#endif
