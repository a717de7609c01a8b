#include "fuzz_trace.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ftrace/query.h"
#include "fuzz.h"
#include "io/file.h"

void fuzz_trace(struct span input)
{
	const int fd = memfd_create("trace", 0);
	char *path = mem_printf("/proc/self/fd/%d", fd);
	const struct query query = {
		.options = {.printed = input.len % 5 == 1, .keep_text = input.len % 5 == 2},
		.relative = input.len % 3 == 1,
		.markers = input.len % 7 == 1,
		.keeps_gaps = input.len % 2,
		.files = (const char *[]){path},
		.file_count = 1,
		.threads = 1,
		.sink = fuzz_sink(&trace_events_report.report),
	};

	if (!file_write(fd, input))
		abort();
	trace_events_report.run(&query);
	sink_close(query.sink);
	close(fd);
	free(path);
}
