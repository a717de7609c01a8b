#include "fuzz_profile.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/spool.h"
#include "msprof/query.h"

static const struct profile_report *const reports[] = {
	&profile_tasks, &profile_ops,      &profile_time,  &profile_gaps,
	&profile_ranks, &profile_findings, &profile_cores,
};

void fuzz_profile(struct span input, size_t choice)
{
	static const char *const files[] = {"-"};
	const struct profile_report *report = reports[choice % COUNT_OF(reports)];
	const size_t options = choice / COUNT_OF(reports);
	const int fd = memfd_create("profile", 0);
	const struct profile_query query = {
		.sink = fuzz_sink(&report->report),
		.files = files,
		.file_count = 1,
		.threads = 1,
		.by = options & 1 ? "rank,input_shapes,start_us,bound_ratio" : NULL,
		.collectives = options % 5 == 0,
		.cores = options & 2 ? 20 : 0,
	};

	if (!spool_write(fd, input) || lseek(fd, 0, SEEK_SET) != 0 || dup2(fd, STDIN_FILENO) < 0)
		abort();
	close(fd);
	report->make(&query);
	sink_close(query.sink);
}
