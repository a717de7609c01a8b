#include "fuzz_plog.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "io/file.h"
#include "plog/inquiry.h"

static const struct plog_report *const reports[] = {
	&plog_faults_report,
	&plog_verdict_report,
	&plog_files_report,
	&plog_lines_report,
};

struct memory_file {
	int fd;
	char *path;
};

static struct memory_file file_of(struct span bytes)
{
	const int fd = memfd_create("fuzz", 0);

	if (fd < 0 || !file_write(fd, bytes))
		abort();
	return (struct memory_file){fd, mem_printf("/proc/self/fd/%d", fd)};
}

static void discard(struct memory_file file)
{
	close(file.fd);
	free(file.path);
}

void fuzz_plog(struct span input, const struct span *state)
{
	const struct plog_report *report = reports[input.len % COUNT_OF(reports)];
	const struct memory_file log = file_of(input), seen = file_of(state ? *state : SPAN(""));
	const char *const operands[] = {log.path};
	struct inquiry inquiry = {
		.inputs = {operands, COUNT_OF(operands)},
		.since = UNKNOWN,
		.state = state ? state_open(seen.path, NULL, 1) : NULL,
		.threads = 1,
		.sink = fuzz_sink(&report->report),
	};

	report->run(&inquiry);
	sink_close(inquiry.sink);
	if (inquiry.state)
		state_save(inquiry.state);
	state_close(inquiry.state);
	inputs_free(&inquiry.inputs);
	discard(log);
	discard(seen);
}
