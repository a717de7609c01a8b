/*
 * The grammar of a plog line, which may stand behind a launcher's prefix:
 *
 *	[ERROR] RUNTIME(4100,python3):2025-03-01-10:00:00.123.456 [stream.cc:1190]4177 GetError:...
 */
#ifndef DIAGPIPE_PLOG_LINE_H
#define DIAGPIPE_PLOG_LINE_H

#include "plog/local_time.h"

struct plog_line {
	const char *start; /* what is before it is the launcher's */
	struct span level, module;
	int64_t pid, time;
	int64_t tid;        /* or UNKNOWN */
	struct span source; /* file:line, or empty */
	struct span message;
};

/* False if the text holds no such line. */
bool plog_line_parse(struct span text, struct plog_line *line);

#endif
