/*
 * Text in blocks of whole lines, parsed on worker threads and committed in order (see work.h).
 * Plain files are read by the workers themselves; pipes and compressed files by one at a time.
 * Where the blocks end is not repeatable, so results must not depend on it.
 */
#ifndef DIAGPIPE_IO_BLOCKS_H
#define DIAGPIPE_IO_BLOCKS_H

#include "base/message.h"
#include "io/source.h"
#include "io/work.h"

enum {
	BLOCK_BYTES = 256 * 1024,
	BLOCK_LONGEST_LINE = 16 * 1024 * 1024,
	/* A record of several lines stays in one block if it is shorter than this. */
	BLOCK_LONGEST_RECORD = 1024 * 1024,
};

struct block {
	/*
	 * Ends in LF unless it is empty, and BUF_SLACK zero bytes follow it. Colours and the CR of
	 * CRLF are gone. It lasts until the commit returns.
	 */
	struct span text;
	const char *name; /* of the source */
	size_t slot;
	size_t source_index; /* counts the sources of one run from 0 */
	uint64_t line;       /* the number of its first line; known in the commit only */
	uint64_t line_count;
	bool first, last;  /* of its source; every source has both, if only in an empty block */
	bool unended;      /* the last line had no LF of its own */
	bool paused;       /* the input is live: write what is held */
	int64_t silent_ms; /* how long a paused input has been silent */
	bool failed;       /* known in the commit only: the source ends here in a reported error */

	struct {
		uint64_t count;
		struct span first;
		const char *why;
	} skipped;
};

/* Embed this in the struct that holds the reader's state, and use CONTAINER_OF. */
struct blocks {
	/* Runs on any thread. May be NULL. */
	void (*parse)(struct blocks *blocks, struct block *block);
	/* Runs in order. False stops the run. */
	bool (*commit)(struct blocks *blocks, struct block *block);

	/* For records of several lines: whether this line, not yet cleaned, may open a block. */
	bool (*opens_record)(const struct blocks *blocks, struct span line);
	/* Or, where only reading from the start can tell: the length of the whole records. */
	size_t (*whole_records)(const struct blocks *blocks, struct span text);
	/* For many files without a wait between them: the next one, or NULL. The run closes it. */
	struct source *(*next_source)(struct blocks *blocks);

	bool raw;   /* leave colours and CRs in */
	bool ticks; /* while a live input is silent, commit an empty paused block now and then */
	size_t block_bytes;    /* 0 is BLOCK_BYTES */
	uint64_t lines_before; /* lines of the first source that were read by other means */
};

/*
 * Reads `source`, which may be NULL and stays the caller's, then those of next_source. False if a
 * commit stopped the run. A source that fails is reported, and ends after its last whole line.
 */
bool blocks_run(struct blocks *blocks, struct source *source, unsigned threads);

/* Counts a line of the block as unreadable, in parse or commit. `why` must be a lasting string. */
void block_skip(struct block *block, struct span line, const char *why);
/* Where a byte of the block is; in the commit only. It counts lines, so it is not for every line.
 */
struct place block_place(const struct block *block, const char *at);

#endif
