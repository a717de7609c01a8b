/* The mark that keeps a spreadsheet from running a text cell. The CSV reader takes it off again. */
#ifndef DIAGPIPE_RECORD_CSV_GUARD_H
#define DIAGPIPE_RECORD_CSV_GUARD_H

#include "base/span.h"

#define CSV_GUARD '\''

static inline bool csv_needs_guard(char first)
{
	return first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' ||
	       first == '\r' || first == CSV_GUARD;
}

/* An apostrophe before other text is that text's own. */
static inline struct span csv_unguard(struct span cell)
{
	return cell.len > 1 && cell.ptr[0] == CSV_GUARD && csv_needs_guard(cell.ptr[1])
	               ? span_after(cell, 1)
	               : cell;
}

#endif
