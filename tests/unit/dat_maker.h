/*
 * Makes a small trace.dat of version 6, as a kernel of any byte order and word size would have it.
 * Its one kind of event is `tick`, whose fields follow from its number.
 */
#ifndef DIAGPIPE_TESTS_DAT_MAKER_H
#define DIAGPIPE_TESTS_DAT_MAKER_H

#include <stdint.h>

#include "base/buf.h"

enum {
	MADE_CPUS = 3,
	MADE_PID = 7,
};

struct made_shape {
	bool is_big_endian;
	unsigned long_size, page_size;
	int64_t offset_ns; /* as --ts-offset records it */
	int64_t date_us;   /* as --date does */
	unsigned event_count;
};

struct made_dat {
	struct buf bytes;
	ARRAY(struct made_event {
		struct buf record; /* the NDJSON that it must give, after any gap's before it */
		size_t end;        /* of its bytes in the file */
	})
	events;
};

/* The events are in the order of their times, which are random. */
struct made_dat dat_make(struct made_shape shape);
void made_dat_free(struct made_dat *made);

#endif
