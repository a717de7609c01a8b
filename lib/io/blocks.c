#include "io/blocks.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "io/file.h"

enum {
	PROBE_BYTES = 2048
};

enum fault {
	FAULT_NONE,
	FAULT_SOURCE, /* the source knows why */
	FAULT_LONG_LINE,
	FAULT_READ,
};

struct job {
	struct block block;
	struct buf bytes;
	struct source *source;
	bool owns_source;
	struct file_range range; /* what the worker has to read, if anything */
	enum fault fault;
	int error; /* errno of FAULT_READ; 0 if the file shrank */
};

struct reading {
	struct work work;
	struct blocks *blocks;
	size_t block_bytes;

	struct source *source; /* being fetched from; NULL between sources */
	bool owns_source, started;
	size_t source_count;

	uint64_t next_line;
	bool abandoned; /* the source being committed has failed */
	struct job jobs[WORK_SLOTS];
};

static size_t whole_lines(struct span text)
{
	const char *last = span_find_last(text, '\n');

	return last ? (size_t)(last + 1 - text.ptr) : 0;
}

/* Where the last record that is known to be whole ends, or 0. The text opens with a line. */
static size_t whole_records(const struct blocks *blocks, struct span text)
{
	size_t end = whole_lines(text);

	if (blocks->whole_records)
		return blocks->whole_records(blocks, text);
	while (blocks->opens_record && end) {
		const size_t start = whole_lines(span_first(text, end - 1));

		if (blocks->opens_record(blocks, span_after(span_first(text, end - 1), start)))
			return start;
		end = start;
	}
	return end;
}

/* Finds the block's end by looking at a few bytes there, and leaves the reading to the worker. */
static bool plan_range(struct reading *reading, struct job *job)
{
	struct file_range range;
	char probe[PROBE_BYTES];

	if (reading->blocks->whole_records || !source_file_range(job->source, &range))
		return false;
	if (range.end - range.start > reading->block_bytes + sizeof probe) {
		const uint64_t offset = range.start + reading->block_bytes;
		struct span lines = {probe, file_read_at(range.fd, probe, sizeof probe, offset)};
		struct span partial;
		const size_t whole = span_cut(lines, '\n', &partial, &lines)
		                             ? whole_records(reading->blocks, lines)
		                             : 0;

		if (whole == 0)
			return false;
		range.end = offset + partial.len + 1 + whole;
	} else {
		job->block.last = true;
	}
	job->range = range;
	source_file_seek(job->source, range.end);
	return true;
}

static void end_in_fault(struct job *job, enum fault fault, size_t whole)
{
	job->bytes.len = whole;
	job->fault = fault;
	job->block.last = true;
}

/* Only the first line can be too long: a block that holds a whole line stops growing. */
static bool opens_with_long_line(struct span text)
{
	return text.len > BLOCK_LONGEST_LINE &&
	       !span_find_byte(span_first(text, BLOCK_LONGEST_LINE + 1), '\n');
}

/* How much of what has been read can go: after silence, a record is taken to be complete. */
static size_t ready_bytes(const struct blocks *blocks, struct span text, bool silent)
{
	const size_t whole = whole_records(blocks, text);

	if (blocks->opens_record && (silent || (!whole && text.len >= BLOCK_LONGEST_RECORD)))
		return whole_lines(text);
	return whole;
}

static void read_stream(struct reading *reading, struct job *job)
{
	const struct blocks *blocks = reading->blocks;
	struct buf *bytes = &job->bytes;
	size_t goal = reading->block_bytes, ready = 0;
	int64_t deadline_ms = clock_ms() + SOURCE_PAUSE_MS;

	while (!ready) {
		const enum flow flow =
			source_read(job->source, bytes, goal - bytes->len, deadline_ms);

		if (flow == FLOW_DATA && bytes->len < goal)
			continue;
		const struct span text = buf_span(bytes);

		if (opens_with_long_line(text)) {
			end_in_fault(job, FAULT_LONG_LINE, 0);
			return;
		}
		if (flow == FLOW_END || flow == FLOW_FAILED) {
			job->block.last = true;
			if (flow == FLOW_FAILED)
				end_in_fault(job, FAULT_SOURCE, ready_bytes(blocks, text, true));
			return;
		}
		job->block.paused = flow == FLOW_PAUSED;
		job->block.silent_ms =
			job->block.paused ? clock_ms() - source_active_ms(job->source) : 0;
		const bool silent = job->block.silent_ms >= SOURCE_PAUSE_MS;

		ready = ready_bytes(blocks, text, silent);
		if (!ready && text.len > BLOCK_LONGEST_LINE) {
			end_in_fault(job, FAULT_LONG_LINE, 0);
			return;
		}
		if (flow == FLOW_DATA)
			goal = MIN(2 * bytes->len, bytes->len + BLOCK_LONGEST_RECORD);
		else if (silent && blocks->ticks)
			break;
		else
			deadline_ms = (silent ? clock_ms() : source_active_ms(job->source)) +
			              SOURCE_PAUSE_MS;
	}
	source_unread(job->source, span_after(buf_span(bytes), ready));
	bytes->len = ready;
}

static bool fetch(struct work *work, size_t slot)
{
	struct reading *reading = CONTAINER_OF(work, struct reading, work);
	struct job *job = &reading->jobs[slot];

	if (!reading->source && reading->blocks->next_source) {
		reading->source = reading->blocks->next_source(reading->blocks);
		reading->owns_source = true;
	}
	if (!reading->source)
		return false;
	*job = (struct job){
		.block = {.name = reading->source->name,
	                  .slot = slot,
	                  .source_index = reading->source_count,
	                  .first = !reading->started},
		.bytes = {.ptr = job->bytes.ptr, .capacity = job->bytes.capacity},
		.source = reading->source,
	};
	if (!plan_range(reading, job))
		read_stream(reading, job);
	reading->started = !job->block.last;
	if (job->block.last) {
		job->owns_source = reading->owns_source;
		reading->source = NULL;
		reading->source_count++;
	}
	return true;
}

static void read_range(struct job *job)
{
	const size_t size = (size_t)(job->range.end - job->range.start);

	job->bytes.len =
		file_read_at(job->range.fd, buf_room(&job->bytes, size), size, job->range.start);
	if (job->bytes.len < size) {
		job->error = errno;
		job->fault = FAULT_READ;
		job->bytes.len = whole_lines(buf_span(&job->bytes));
	}
}

/* For an input that has no LF at all. */
static void end_lines_at_returns(struct buf *bytes)
{
	for (size_t i = 0; i < bytes->len; i++)
		if (bytes->ptr[i] == '\r')
			bytes->ptr[i] = '\n';
}

static void process(struct work *work, size_t slot)
{
	struct reading *reading = CONTAINER_OF(work, struct reading, work);
	struct job *job = &reading->jobs[slot];
	struct buf *bytes = &job->bytes;

	if (job->range.end > job->range.start)
		read_range(job);
	if (job->block.first && !reading->blocks->raw && !span_find_byte(buf_span(bytes), '\n'))
		end_lines_at_returns(bytes);
	job->block.unended = bytes->len && bytes->ptr[bytes->len - 1] != '\n';
	if (job->block.unended)
		buf_add_byte(bytes, '\n');
	job->block.line_count = span_count(buf_span(bytes), '\n');
	if (!reading->blocks->raw)
		bytes->len = text_clean(bytes->ptr, bytes->len);
	memset(buf_room(bytes, 0), 0, BUF_SLACK);
	job->block.text = buf_span(bytes);
	if (reading->blocks->parse)
		reading->blocks->parse(reading->blocks, &job->block);
}

static void report_fault(const struct job *job)
{
	const struct block *block = &job->block;

	if (job->fault == FAULT_SOURCE)
		source_failed(job->source);
	else if (job->fault == FAULT_LONG_LINE)
		message_error((struct place){block->name, block->line},
		              "a line or record is longer than the limit of %d MiB; is this the "
		              "right file?",
		              BLOCK_LONGEST_LINE >> 20);
	else if (job->fault == FAULT_READ && job->error)
		message_error(IN_FILE(block->name), "cannot read: %s", strerror(job->error));
	else if (job->fault == FAULT_READ)
		message_error(IN_FILE(block->name), FILE_SHRANK);
}

static void release_source(struct job *job)
{
	if (job->owns_source)
		source_close(job->source);
	job->owns_source = false;
}

static bool commit(struct work *work, size_t slot)
{
	struct reading *reading = CONTAINER_OF(work, struct reading, work);
	struct job *job = &reading->jobs[slot];
	struct block *block = &job->block;

	if (block->first) {
		reading->next_line = 1 + (block->source_index ? 0 : reading->blocks->lines_before);
		reading->abandoned = false;
	}
	block->line = reading->next_line;
	reading->next_line += block->line_count;
	if (!reading->abandoned)
		report_fault(job);
	reading->abandoned |= job->fault != FAULT_NONE;
	block->failed = reading->abandoned;

	const bool going = reading->blocks->commit(reading->blocks, block);

	if (block->skipped.count)
		message_skip(block_place(block, block->skipped.first.ptr), block->skipped.why,
		             block->skipped.first, block->skipped.count);
	message_progress(block->text.len);
	release_source(job);
	return going;
}

bool blocks_run(struct blocks *blocks, struct source *source, unsigned threads)
{
	struct reading *reading = NEW(struct reading, 1);

	reading->work = (struct work){fetch, process, commit};
	reading->blocks = blocks;
	reading->block_bytes = blocks->block_bytes ? blocks->block_bytes : BLOCK_BYTES;
	reading->source = source;
	const bool completed = work_run(&reading->work, threads);

	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		release_source(&reading->jobs[slot]);
		buf_free(&reading->jobs[slot].bytes);
	}
	if (reading->owns_source)
		source_close(reading->source);
	free(reading);
	return completed;
}

void block_skip(struct block *block, struct span line, const char *why)
{
	if (block->skipped.count++ == 0 || line.ptr < block->skipped.first.ptr) {
		block->skipped.first = line;
		block->skipped.why = why;
	}
}

struct place block_place(const struct block *block, const char *at)
{
	return (struct place){block->name,
	                      block->line + span_count(span_between(block->text.ptr, at), '\n')};
}
