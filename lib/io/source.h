/*
 * One input as a stream of bytes: a file, a pipe or stdin, behind whatever layers decode it.
 * source_open adds the layers that the content asks for (gzip, zstd, xz, UTF-16) and drops a
 * byte-order mark; a subject may wrap layers of its own around that. A source reports its own
 * failures as errors, after it has handed out every byte that was good.
 */
#ifndef DIAGPIPE_IO_SOURCE_H
#define DIAGPIPE_IO_SOURCE_H

#include <stdint.h>

#include "base/buf.h"

#define NO_DEADLINE INT64_MAX

enum {
	SOURCE_PAUSE_MS = 200,    /* the silence after which a live pipe counts as paused */
	SOURCE_CHUNK = 64 * 1024, /* a good amount for a layer to decode at once */
};

enum flow {
	FLOW_DATA,
	FLOW_PAUSED, /* the deadline came first */
	FLOW_END,
	FLOW_FAILED,
};

struct source;

/* A kind of source. Embed `struct source` in the layer's own struct, and use CONTAINER_OF. */
struct source_type {
	/* Adds at least one byte to `out`, about `wanted` at most, or says why not. */
	enum flow (*read)(struct source *source, struct buf *out, size_t wanted,
	                  int64_t deadline_ms);
	/* Frees the struct that embeds the source. */
	void (*destroy)(struct source *source);
};

struct source {
	const struct source_type *type;
	struct source *inner; /* what this layer decodes, or NULL */
	char *name;           /* for messages */
	struct buf ahead;     /* read, but not yet taken, from `taken` on */
	size_t taken;
	enum flow state;   /* FLOW_DATA until the end or a failure */
	int64_t active_ms; /* when bytes last arrived */
	char *failure;     /* not yet reported */
};

/* A stretch of a plain file, for pread. */
struct file_range {
	int fd;
	uint64_t start, end;
};

/* "-" is stdin. Reports an error and returns NULL if the path cannot be opened. */
struct source *source_open(const char *path);
/* The file's bytes as they are. Takes over the descriptor, and starts at its offset. */
struct source *source_of_fd(int fd, const char *name);
/* Bytes that outlive the source, as they are. */
struct source *source_of_memory(struct span bytes, const char *name);
/* Wraps the layers that the content asks for. The result owns the argument. */
struct source *source_decode(struct source *source);
/* Starts a source of a new kind. It owns `inner`, if there is one, and copies `name`. */
void source_init(struct source *source, const struct source_type *type, struct source *inner,
                 const char *name);
/* Also closes the inner layers. NULL is allowed. */
void source_close(struct source *source);

/*
 * What comes next, left in place: at least `wanted` bytes, unless the input ends, or pauses after
 * a whole line. The span lasts until the source is next used.
 */
struct span source_peek(struct source *source, size_t wanted);
/* Takes bytes that have been peeked. */
void source_skip(struct source *source, size_t count);
/* Adds some bytes to `out`, about `wanted` at most. */
enum flow source_read(struct source *source, struct buf *out, size_t wanted, int64_t deadline_ms);
/* Adds all that is left. False after a failure. */
bool source_read_all(struct source *source, struct buf *out);
/* Puts bytes back in front of what is left. */
void source_unread(struct source *source, struct span bytes);
/* Whether reading has failed. Reports the failure, the first time. */
bool source_failed(struct source *source);

/* For layers: the bytes held, and a way to hold more. */
struct span source_held(const struct source *source);
enum flow source_fill(struct source *source, size_t wanted, int64_t deadline_ms);
/* For layers: records why reading stops, and returns FLOW_FAILED. */
enum flow source_fail(struct source *source, const char *format, ...) PRINTF_LIKE(2, 3);

/* When a byte last reached the innermost layer. */
int64_t source_active_ms(const struct source *source);
/* What is left, if the source is a plain file with no layers. The source keeps the descriptor. */
bool source_file_range(struct source *source, struct file_range *range);
/* Goes on from an offset of such a file. */
void source_file_seek(struct source *source, uint64_t offset);
/* While a source waits for input, a closing of this pipe's far end raises SIGPIPE. */
void source_watch_output(int fd);

#endif
