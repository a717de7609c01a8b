#include "ftrace/trace.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"
#include "ftrace/reader.h"
#include "io/archive.h"
#include "io/file.h"

enum {
	RECOGNITION_BYTES = 64 * 1024
};

/* Records and JSON can quote trace text, so they are asked first. */
static const struct trace_format *const formats[] = {
	&trace_dat, &trace_ndjson, &trace_chrome, &trace_text, &trace_atrace, &trace_systrace,
};

struct source *trace_open(const char *path)
{
	static const char *const names[] = {"trace.dat", "trace.txt", "trace.html", "trace"};
	static const char *const endings[] = {"", ".zst", ".gz", ".xz"};

	if (!file_is_folder(path))
		return source_open(path);
	for (size_t i = 0; i < COUNT_OF(names) * COUNT_OF(endings); i++) {
		char *inside =
			mem_printf("%s%s%s%s", path, span_ends(span_of(path), "/") ? "" : "/",
		                   names[i / COUNT_OF(endings)], endings[i % COUNT_OF(endings)]);
		const bool is_there = access(inside, F_OK) == 0 && !file_is_folder(inside);
		struct source *source = is_there ? source_open(inside) : NULL;

		free(inside);
		if (is_there)
			return source;
	}
	message_error(IN_FILE(path), "this folder has no trace.dat or trace.txt; name the file");
	return NULL;
}

/* Waits for the first line that some format knows, so the answer does not depend on timing. */
static const struct trace_format *recognise(struct source *source)
{
	size_t seen = 0;

	for (bool ended = false;;) {
		const struct span held = span_first(source_held(source), RECOGNITION_BYTES);
		struct span rest = span_after(held, seen), line;

		ended |= held.len == RECOGNITION_BYTES;
		while ((ended || span_find_byte(rest, '\n')) && span_next(&rest, '\n', &line))
			for (size_t i = 0; i < COUNT_OF(formats); i++)
				if (formats[i]->knows(line))
					return formats[i];
		if (ended)
			return &trace_text;
		seen = held.len - rest.len;
		ended = source_fill(source, SOURCE_CHUNK, NO_DEADLINE) != FLOW_DATA;
	}
}

/* For files that hold a trace in a form that is not read, and that might half pass for text. */
static const char *why_unreadable(struct span head)
{
	if (archive_recognise(head))
		return "this is a tar or zip archive; unpack it, and give the trace in it";
	if (span_starts(head, "PERFILE2"))
		return "this is perf's own recording; give the output of `perf script`";
	return NULL;
}

bool trace_read(struct source *source, struct trace_consumer *consumer, unsigned threads,
                struct trace_info *info)
{
	const struct trace_format *format = recognise(source);
	const char *why_not = why_unreadable(source_held(source));
	struct trace_info unwanted;
	struct reading reading = {source, consumer, info ? info : &unwanted, threads};

	*reading.info = (struct trace_info){.format = why_not ? NULL : format->name};
	if (why_not)
		message_error(IN_FILE(source->name), "%s", why_not);
	const bool completed = why_not || format->read(&reading);

	source_close(reading.source);
	return completed;
}
