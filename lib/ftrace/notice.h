/* The lines of trace text that are no events: headers, comments and gaps. They may lie anywhere. */
#ifndef DIAGPIPE_FTRACE_NOTICE_H
#define DIAGPIPE_FTRACE_NOTICE_H

#include "ftrace/trace.h"

enum notice_kind {
	NOTICE_NONE,
	NOTICE_COMMENT,
	NOTICE_HEADER, /* shows that the text is a trace, even if no event follows */
	NOTICE_GAP,
};

/* What a header or a gap says; 0 or null where it says nothing. */
struct notice {
	unsigned version, cpus;
	uint64_t overwritten;
	struct span instance;
	int32_t cpu;
	struct value lost;
};

enum notice_kind notice_parse(struct span line, struct notice *notice);

#endif
