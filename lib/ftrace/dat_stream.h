/* The records of one CPU of one buffer, in order, from its ring-buffer pages. */
#ifndef DIAGPIPE_FTRACE_DAT_STREAM_H
#define DIAGPIPE_FTRACE_DAT_STREAM_H

#include <traceevent/kbuffer.h>

#include "ftrace/dat_file.h"

enum {
	DAT_SMALLEST_PAGE = 64,
	DAT_LOST_UNCOUNTED = -1,
};

/* What the streams of one thread share. Set the first two members, and leave the rest clear. */
struct dat_reading {
	const struct dat_file *file;
	size_t read_ahead; /* bytes for each stream */
	enum dat_damage damage;
	uint64_t bytes_read;
	struct kbuffer *decoder;
	struct unpacker *unpacker;
	struct buf packed;
};

struct dat_stream {
	/* The record at hand, which lasts until the stream moves on. */
	int64_t time;
	struct span record;
	int64_t lost; /* events before it: 0, a count, or DAT_LOST_UNCOUNTED; the reader clears it
	               */

	const struct dat_run *run;
	struct dat_reading *reading;
	uint64_t offset; /* of what has not been read from the file */
	uint64_t left;   /* bytes, or chunks if compressed */
	struct buf pages;
	size_t next_page;
	char *page;
	const char *page_end; /* of its records */
	bool is_page_cut;
	struct kbuffer_raw_info step;
	uint64_t stamp;
};

void dat_stream_open(struct dat_stream *stream, struct dat_reading *reading,
                     const struct dat_run *run);
/* Moves to the next record, or to the first. False at the end. Damage is noted and passed by. */
bool dat_stream_next(struct dat_stream *stream);
/* Replaces `pages` with the run's next bytes, whatever they hold. False at the end. */
bool dat_stream_fill(struct dat_stream *stream);
void dat_stream_close(struct dat_stream *stream);
void dat_reading_end(struct dat_reading *reading);

#endif
