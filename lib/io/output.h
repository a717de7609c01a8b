/*
 * Where a run writes: stdout, or a file that is replaced in one step when the run has completed.
 * Until then the new contents have no name, so a run that fails or is killed leaves the old file
 * and nothing else. Devices and pipes are written directly. Failures are reported here, once.
 */
#ifndef DIAGPIPE_IO_OUTPUT_H
#define DIAGPIPE_IO_OUTPUT_H

#include "base/span.h"

enum output_kind {
	OUTPUT_DIRECT,
	OUTPUT_UNNAMED, /* an O_TMPFILE in the target's folder */
	OUTPUT_SPOOLED, /* in TMPDIR, for file systems without O_TMPFILE, such as NFS */
};

struct output {
	int fd;
	enum output_kind kind;
	const char *name; /* for messages */
	char *target;     /* the file to replace, links followed */
	bool failed;
};

/* NULL or "-" is stdout. The path must outlive the output. */
bool output_open(struct output *output, const char *path);
bool output_write(struct output *output, struct span bytes);
/* With `keep`, puts the file in place; without, leaves the old one. False if a write failed. */
bool output_close(struct output *output, bool keep);

#endif
