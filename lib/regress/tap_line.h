/* The grammar of one line of TAP, behind a kernel's timestamp, indentation and kselftest's `# `. */
#ifndef DIAGPIPE_REGRESS_TAP_LINE_H
#define DIAGPIPE_REGRESS_TAP_LINE_H

#include "regress/intake.h"

enum tap_kind {
	TAP_OTHER,
	TAP_RESULT,
	TAP_PLAN,
	TAP_VERSION,
	TAP_BAIL_OUT,
};

struct tap_line {
	enum tap_kind kind;
	size_t depth;     /* grows with nesting, by no fixed step */
	bool quoted;      /* it is behind a `#` */
	struct span text; /* for a result, what follows its number */
	struct span number;
	bool ok;
	uint64_t planned;
};

struct tap_line tap_parse_line(struct span text);
/*
 * A result's name, which may be in `room` and is empty only if the line has no number either, and
 * its outcome. In `kernel` TAP, any `#` after a blank ends the name.
 */
struct finding tap_parse_result(const struct tap_line *line, bool kernel, struct buf *room);

#endif
