/* trace.dat: the CPUs' records are merged by time in the fetch, and decoded by the workers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"
#include "ftrace/dat_decoder.h"
#include "ftrace/dat_stream.h"
#include "ftrace/reader.h"
#include "io/spool.h"

enum {
	JOB_BYTES = 96 * 1024,
	READ_AHEAD_IN_ALL = 8 * 1024 * 1024,
};

/* A record of a job, or a gap. */
struct entry {
	int64_t time; /* for a gap: the events lost */
	const struct dat_run *run;
	uint32_t size;
	bool is_gap;
};

struct job {
	ARRAY(struct entry) entries;
	struct buf records;
	uint64_t bytes_read, unknown;
	bool is_decoded;
	struct dat_decoder decoder;
};

struct dat_reader {
	struct work work;
	struct trace_consumer *consumer;
	struct dat_catalog catalog;
	struct dat_reading reading;
	enum event_clock *clocks; /* by buffer */
	struct dat_stream *streams;
	struct dat_stream **heap; /* those that have a record at hand, the earliest first */
	size_t heap_size;
	uint64_t unknown; /* records of a type that has no format */
	struct job *jobs[WORK_SLOTS];
};

/* At equal times the top buffer and the lowest CPU go first, as in the kernel's own text. */
static inline bool is_before(const struct dat_stream *a, const struct dat_stream *b)
{
	return a->time < b->time || (a->time == b->time && a < b);
}

static inline void sift_down(struct dat_stream **heap, size_t size, size_t at)
{
	struct dat_stream *sinking = heap[at];

	for (size_t child; (child = 2 * at + 1) < size; at = child) {
		child += child + 1 < size && is_before(heap[child + 1], heap[child]);
		if (!is_before(heap[child], sinking))
			break;
		heap[at] = heap[child];
	}
	heap[at] = sinking;
}

static struct job *start_job(struct dat_reader *reader, size_t slot)
{
	struct job *job = reader->jobs[slot];

	if (!job) {
		job = reader->jobs[slot] = NEW(struct job, 1);
		dat_decoder_open(&job->decoder, &reader->catalog, &reader->consumer->options);
	}
	job->entries.count = job->records.len = 0;
	job->unknown = 0;
	job->is_decoded = false;
	return job;
}

static bool fetch(struct work *work, size_t slot)
{
	struct dat_reader *reader = CONTAINER_OF(work, struct dat_reader, work);

	if (reader->heap_size == 0)
		return false;
	struct job *job = start_job(reader, slot);

	while (reader->heap_size && job->records.len < JOB_BYTES &&
	       job->entries.count < JOB_BYTES / 8) {
		struct dat_stream *first = reader->heap[0];

		if (UNLIKELY(first->lost))
			ARRAY_PUSH(job->entries, (struct entry){first->lost, first->run, 0, true});
		first->lost = 0;
		ARRAY_PUSH(job->entries,
		           (struct entry){first->time, first->run, (uint32_t)first->record.len});
		buf_add(&job->records, first->record);
		if (!dat_stream_next(first))
			reader->heap[0] = reader->heap[--reader->heap_size];
		sift_down(reader->heap, reader->heap_size, 0);
	}
	memset(buf_room(&job->records, 0), 0, BUF_SLACK);
	job->bytes_read = reader->reading.bytes_read;
	reader->reading.bytes_read = 0;
	return true;
}

static void decode_job(const struct dat_reader *reader, struct job *job, size_t slot)
{
	const struct dat_buffer *buffers = reader->catalog.file->buffers.items;
	struct event *event = &job->decoder.event;
	const char *record = job->records.ptr;
	struct field count;

	for (size_t i = 0; i < job->entries.count; record += job->entries.items[i++].size) {
		const struct entry *entry = &job->entries.items[i];

		if (UNLIKELY(entry->is_gap)) {
			event_make_gap(event, entry->run->cpu, &count,
			               value_if(entry->time != DAT_LOST_UNCOUNTED,
			                        value_int(entry->time)));
		} else if (dat_decode(&job->decoder, (struct span){record, entry->size})) {
			event->time = entry->time;
			event->clock = reader->clocks[entry->run->buffer];
			event->decimals = EVENT_NS_DECIMALS;
			event->cpu = entry->run->cpu;
		} else {
			job->unknown++;
			continue;
		}
		event->instance = buffers[entry->run->buffer].name;
		reader->consumer->event(reader->consumer, slot, event);
	}
	job->is_decoded = true;
}

static void process(struct work *work, size_t slot)
{
	const struct dat_reader *reader = CONTAINER_OF(work, struct dat_reader, work);

	if (!reader->consumer->in_order)
		decode_job(reader, reader->jobs[slot], slot);
}

static bool commit(struct work *work, size_t slot)
{
	struct dat_reader *reader = CONTAINER_OF(work, struct dat_reader, work);
	struct job *job = reader->jobs[slot];

	if (!job->is_decoded)
		decode_job(reader, job, slot);
	reader->unknown += job->unknown;
	message_progress(job->bytes_read);
	return reader->consumer->commit(reader->consumer, slot, false);
}

static void open_streams(struct dat_reader *reader, const struct dat_file *file)
{
	reader->reading = (struct dat_reading){
		file, MIN(READ_AHEAD_IN_ALL / MAX(file->runs.count, 1), SOURCE_CHUNK)};
	reader->clocks = NEW(enum event_clock, file->buffers.count);
	for (size_t i = 0; i < file->buffers.count; i++)
		reader->clocks[i] = dat_clock_ticks(&file->clock, file->buffers.items[i].clock)
		                            ? EVENT_TICKS
		                            : EVENT_NANOSECONDS;
	reader->streams = NEW(struct dat_stream, file->runs.count);
	reader->heap = NEW(struct dat_stream *, file->runs.count);
	for (size_t i = 0; i < file->runs.count; i++) {
		dat_stream_open(&reader->streams[i], &reader->reading, &file->runs.items[i]);
		if (dat_stream_next(&reader->streams[i]))
			reader->heap[reader->heap_size++] = &reader->streams[i];
	}
	for (size_t at = reader->heap_size / 2; at-- > 0;)
		sift_down(reader->heap, reader->heap_size, at);
}

static void close_reader(struct dat_reader *reader, struct dat_file *file)
{
	file->damage = MAX(file->damage, MAX(reader->reading.damage, reader->catalog.damage));
	if (reader->catalog.has_bad_format)
		file->damage = MAX(file->damage, DAT_CORRUPT);
	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		struct job *job = reader->jobs[slot];

		if (job) {
			dat_decoder_close(&job->decoder);
			buf_free(&job->records);
			free(job->entries.items);
		}
		free(job);
	}
	for (size_t i = 0; i < file->runs.count; i++)
		dat_stream_close(&reader->streams[i]);
	dat_reading_end(&reader->reading);
	dat_catalog_close(&reader->catalog);
	free(reader->clocks);
	free(reader->streams);
	free(reader->heap);
}

static bool read_pages(const struct reading *reading, struct dat_file *file)
{
	struct dat_reader reader = {.work = {fetch, process, commit},
	                            .consumer = reading->consumer};

	dat_catalog_open(&reader.catalog, file);
	open_streams(&reader, file);
	const bool completed = work_run(&reader.work, reading->threads);

	close_reader(&reader, file);
	if (reader.unknown)
		message_pass_by(IN_FILE(reading->source->name),
		                "skipped %" PRIu64 " events whose format is not in the file",
		                reader.unknown);
	return completed;
}

/* The latency tracers are saved as the kernel's own text. */
static bool read_saved_text(const struct reading *reading, struct dat_file *file)
{
	struct dat_reading shared = {file, SOURCE_CHUNK};
	struct reading text = *reading;
	struct dat_stream stream;
	const int fd = spool_create();
	bool completed = true;

	if (fd < 0)
		return true;
	dat_stream_open(&stream, &shared, &file->runs.items[0]);
	while (dat_stream_fill(&stream) && spool_write(fd, buf_span(&stream.pages)))
		continue;
	dat_stream_close(&stream);
	dat_reading_end(&shared);
	file->damage = MAX(file->damage, shared.damage);
	text.source = spool_replay(&(struct file_range){.fd = fd}, reading->source->name);
	completed = trace_text.read(&text);
	source_close(text.source);
	close(fd);
	return completed;
}

static bool read_file(const struct reading *reading, struct dat_file *file)
{
	struct trace_info *info = reading->info;

	info->version = file->version;
	info->cpus = file->cpus;
	if (file->buffers.count)
		(void)snprintf(info->clock, sizeof info->clock, "%.*s",
		               SPAN_ARG(file->buffers.items[0].clock));
	const bool completed = file->holds_text && file->runs.count ? read_saved_text(reading, file)
	                                                            : read_pages(reading, file);

	if (file->damage && completed)
		message_error(
			IN_FILE(reading->source->name),
			"this trace.dat is %s, so only its whole events were read; get it again",
			file->damage == DAT_CUT ? "cut short" : "corrupt");
	return completed;
}

static bool read_dat(struct reading *reading)
{
	struct file_range range;
	struct dat_file file;
	bool completed = true;

	if (!spool_source(reading->source, &range))
		return true;
	if (dat_file_open(&file, &range, reading->source->name))
		completed = read_file(reading, &file);
	dat_file_close(&file);
	close(range.fd);
	return completed;
}

/* Its first three bytes are enough, so a file that was cut in its magic number is named as that. */
static bool knows(struct span line)
{
	return line.len >= 3 && span_equal(span_first(line, strlen(DAT_MAGIC)),
	                                   span_first(SPAN(DAT_MAGIC), line.len));
}

const struct trace_format trace_dat = {"trace.dat", knows, read_dat};
