/* What the path of a log says of the processes that wrote it. */
#ifndef DIAGPIPE_PLOG_ORIGIN_H
#define DIAGPIPE_PLOG_ORIGIN_H

#include "base/map.h"
#include "base/regex.h"
#include "plog/local_time.h"

/* How a log's host is named: by the pattern's first group in its path, or else by the tag. */
struct host_rule {
	struct regex *pattern;
	struct span tag;
};

/* It borrows the path. */
struct origin {
	struct span path, host;
	int64_t rank; /* of a part such as rank_76, or UNKNOWN */
};

struct origin origin_of(struct span path, const struct host_rule *rule);
/* The folder above debug/plog and its like. Pids repeat across containers, but not within this. */
struct span origin_root(struct span path);
/* The path that a log had before it was rotated and packed: a.log for a.log.1.gz. */
struct span origin_unrotated(struct span path);

static inline struct span path_name(struct span path)
{
	const char *slash = span_find_last(path, '/');

	return slash ? span_between(slash + 1, span_end(path)) : path;
}

static inline bool path_has_log_ending(struct span path)
{
	return span_ends(path, ".log") || span_ends(path, ".txt") || span_ends(path, ".out") ||
	       span_ends(path, ".err");
}

/* Without its last slash; empty for a bare name. */
static inline struct span path_folder(struct span path)
{
	path.len -= path_name(path).len;
	span_chop(&path, "/");
	return path;
}

/* A hash of one more part of a key. */
static inline uint64_t key_with(uint64_t key, int64_t part)
{
	key = (key ^ (uint64_t)part) * UINT64_C(0x9e3779b97f4a7c15) + 1;
	return key ^ key >> 29;
}

static inline uint64_t key_with_text(uint64_t key, struct span text)
{
	return key_with(key, text.len ? (int64_t)map_hash(text) : 0);
}

#endif
