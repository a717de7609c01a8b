#include "tracing.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/message.h"
#include "check.h"
#include "ftrace/query.h"
#include "io/file.h"

bool tracing_records(struct span trace, unsigned threads, struct buf *out)
{
	const int fd = memfd_create("trace", 0), terminal = dup(STDERR_FILENO);
	const int nowhere = open("/dev/null", O_WRONLY);
	char *path = mem_printf("/proc/self/fd/%d", fd);
	struct capture capture;
	const struct query query = {
		.keeps_gaps = true,
		.files = (const char *[]){path},
		.file_count = 1,
		.threads = threads,
		.sink = capture_open(&capture,
	                             (struct sink_settings){
					     .format = &format_ndjson,
					     .page.report = &trace_events_report.report,
				     }),
	};

	CHECK(file_write(fd, trace));
	message_setup((struct message_settings){.tool = "test"});
	dup2(nowhere, STDERR_FILENO);
	trace_events_report.run(&query);
	message_finish();
	dup2(terminal, STDERR_FILENO);
	out->len = 0;
	capture_close(&capture, out);
	close(nowhere);
	close(terminal);
	close(fd);
	free(path);
	return !message_had_error();
}

void tracing_add_fixture(struct buf *out, const char *name)
{
	char *path = mem_printf("tests/fixtures/ftrace/%s", name);
	struct source *source = source_open(path);

	CHECK(source && source_read_all(source, out));
	source_close(source);
	free(path);
}
