/*
 * The headers of a trace.dat, version 6 or 7: the formats of its events, its names, and where each
 * CPU's pages lie. All offsets count from the start of the trace. Once it has been opened, any
 * thread may read it.
 */
#ifndef DIAGPIPE_FTRACE_DAT_FILE_H
#define DIAGPIPE_FTRACE_DAT_FILE_H

#include "base/map.h"
#include "ftrace/dat_clock.h"
#include "ftrace/dat_cursor.h"

#define DAT_MAGIC "\x17\x08\x44tracing"

enum {
	DAT_MOST_CPUS = 8192,
	DAT_LARGEST_PAGE = 16 * 1024 * 1024,
};

struct dat_format {
	struct span system, text;
};

/* The top buffer, or an instance. */
struct dat_buffer {
	struct span name, clock;
	uint32_t page_size;
	bool is_compressed;
};

/* One CPU's pages of one buffer. */
struct dat_run {
	size_t buffer;
	int32_t cpu;
	uint64_t offset, size;
};

struct dat_file {
	struct dat_bytes bytes;
	unsigned version, cpus;
	unsigned long_size; /* the kernel's */
	uint32_t page_size;
	struct dat_clock clock;

	ARRAY(struct dat_format) formats;
	struct span printk_formats, task_names;
	struct dat_place symbols; /* large, so read when they are needed */
	ARRAY(struct dat_buffer) buffers;
	ARRAY(struct dat_run) runs;
	/* The CPUs that had events, with how many, in the order of their pages. */
	ARRAY(struct dat_cpu_stat {
		int32_t cpu;
		uint64_t events;
	})
	stats;
	bool holds_text; /* a latency tracer's text in place of pages, as the only run */

	enum dat_damage damage;
	struct arena arena;
};

/*
 * Reads the headers. What cannot be read sets `damage`, and whatever was whole can still be used.
 * False, after an error, for a kind of file that is not supported. The range stays the caller's.
 */
bool dat_file_open(struct dat_file *file, const struct file_range *range, const char *name);
void dat_file_close(struct dat_file *file);

#endif
