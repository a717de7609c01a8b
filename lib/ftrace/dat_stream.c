/*
 * libtraceevent decodes each entry of a page. The loop over them is here, because the library's
 * own trusts the lengths that it reads, and a corrupt one sends it outside the page or in circles.
 */
#include "ftrace/dat_stream.h"

#include "io/file.h"

enum {
	STAMP_BYTES = 8,
	COMMIT_SIZE = (1 << 27) - 1,
	COMMIT_HAS_COUNT = 1 << 30,
	ABSOLUTE_STAMP_BITS = 59,
};

#define COMMIT_LOST_EVENTS (1U << 31)

static const struct dat_buffer *buffer_of(const struct dat_stream *stream)
{
	return &stream->reading->file->buffers.items[stream->run->buffer];
}

static bool note_damage(const struct dat_stream *stream, enum dat_damage damage)
{
	stream->reading->damage = MAX(stream->reading->damage, damage);
	return false;
}

/* A cursor at the stream's offset, which borrows the memory that all streams share. */
static struct dat_cursor open_cursor(const struct dat_stream *stream)
{
	struct dat_cursor cursor =
		dat_cursor_at(&stream->reading->file->bytes, (struct dat_place){stream->offset});

	cursor.room = stream->reading->packed;
	return cursor;
}

static void close_cursor(struct dat_stream *stream, const struct dat_cursor *cursor)
{
	stream->reading->packed = cursor->room;
	stream->reading->bytes_read += cursor->at - stream->offset;
	stream->offset = cursor->at;
	if (cursor->damage)
		stream->left = note_damage(stream, cursor->damage);
}

void dat_stream_open(struct dat_stream *stream, struct dat_reading *reading,
                     const struct dat_run *run)
{
	const struct dat_file *file = reading->file;

	*stream = (struct dat_stream){
		.run = run, .reading = reading, .offset = run->offset, .left = run->size};
	if (!reading->decoder)
		reading->decoder = kbuffer_alloc(
			file->long_size == 8 ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
			file->bytes.is_big_endian ? KBUFFER_ENDIAN_BIG : KBUFFER_ENDIAN_LITTLE);
	if (!reading->decoder)
		mem_exhausted();
	if (!reading->unpacker && file->bytes.codec)
		reading->unpacker = unpacker_new(file->bytes.codec);
	if (!file->holds_text && (buffer_of(stream)->page_size < DAT_SMALLEST_PAGE ||
	                          buffer_of(stream)->page_size > DAT_LARGEST_PAGE)) {
		stream->left = note_damage(stream, DAT_CORRUPT);
	} else if (buffer_of(stream)->is_compressed) {
		struct dat_cursor cursor = open_cursor(stream);

		stream->left = dat_take_number(&cursor, 4);
		close_cursor(stream, &cursor);
	}
}

static void read_plain(struct dat_stream *stream)
{
	const struct dat_bytes *bytes = &stream->reading->file->bytes;
	const size_t page_size = MAX(buffer_of(stream)->page_size, 1);
	const size_t wanted =
		MIN(stream->left, MAX(stream->reading->read_ahead / page_size, 1) * page_size);
	const uint64_t offset = MIN(stream->offset, dat_size(bytes));
	const size_t present = MIN(wanted, dat_size(bytes) - offset);

	stream->pages.len = file_read_at(bytes->range.fd, buf_room(&stream->pages, present),
	                                 present, bytes->range.start + offset);
	stream->reading->bytes_read += stream->pages.len;
	stream->offset += wanted;
	stream->left =
		stream->pages.len == wanted ? stream->left - wanted : note_damage(stream, DAT_CUT);
}

bool dat_stream_fill(struct dat_stream *stream)
{
	stream->pages.len = stream->next_page = 0;
	while (stream->left && stream->pages.len == 0) {
		if (buffer_of(stream)->is_compressed) {
			struct dat_cursor cursor = open_cursor(stream);

			stream->left--;
			dat_take_packed(&cursor, stream->reading->unpacker, &stream->pages);
			close_cursor(stream, &cursor);
		} else {
			read_plain(stream);
		}
	}
	return stream->pages.len > 0;
}

static void add_lost(struct dat_stream *stream, uint64_t count)
{
	stream->lost = stream->lost < 0 || count == 0 || count > INT64_MAX / 2 ||
	                               stream->lost > INT64_MAX / 2
	                       ? DAT_LOST_UNCOUNTED
	                       : stream->lost + (int64_t)count;
}

/* A page is a time stamp, a commit word with the size of its records and two flags, then those. */
static bool next_page(struct dat_stream *stream)
{
	const struct dat_file *file = stream->reading->file;
	const bool is_big_endian = file->bytes.is_big_endian;
	const size_t page_size = buffer_of(stream)->page_size, head = STAMP_BYTES + file->long_size;

	if (stream->next_page >= stream->pages.len && !dat_stream_fill(stream))
		return false;
	const size_t present = MIN(page_size, stream->pages.len - stream->next_page);

	stream->page = stream->pages.ptr + stream->next_page;
	stream->next_page += page_size;
	stream->page_end = stream->step.next = stream->page;
	if (present < head)
		return true;
	const uint64_t commit =
		dat_number(stream->page + STAMP_BYTES, file->long_size, is_big_endian);
	const size_t end = head + (commit & COMMIT_SIZE);

	if (end > page_size)
		return !note_damage(stream, DAT_CORRUPT);
	if (commit & COMMIT_LOST_EVENTS)
		add_lost(stream,
		         commit & COMMIT_HAS_COUNT && end + file->long_size <= present
		                 ? dat_number(stream->page + end, file->long_size, is_big_endian)
		                 : 0);
	stream->stamp = dat_number(stream->page, STAMP_BYTES, is_big_endian);
	stream->is_page_cut = end > present;
	stream->page_end = stream->page + MIN(end, present);
	stream->step.next = stream->page + head;
	return true;
}

bool dat_stream_next(struct dat_stream *stream)
{
	struct kbuffer_raw_info *step = &stream->step;

	for (;;) {
		const char *entry = step->next;

		if (UNLIKELY(entry == stream->page_end)) {
			if (!next_page(stream))
				return false;
			continue;
		}
		const bool is_read = kbuffer_raw_get(stream->reading->decoder, stream->page, step);
		const bool is_padding = step->type == KBUFFER_TYPE_PADDING;

		if (UNLIKELY(!is_read || step->length < 0 ||
		             (const char *)step->next > stream->page_end)) {
			/* Padding with no time in it stands for the rest of the page. */
			if (!is_padding || stream->is_page_cut)
				note_damage(stream, stream->is_page_cut ? DAT_CUT : DAT_CORRUPT);
			stream->page_end = step->next = stream->page;
		} else if (step->type == KBUFFER_TYPE_TIME_STAMP) {
			stream->stamp = stream->stamp >> ABSOLUTE_STAMP_BITS
			                                         << ABSOLUTE_STAMP_BITS |
			                step->delta;
		} else {
			stream->stamp += step->delta;
			if (step->type < KBUFFER_TYPE_PADDING)
				break;
		}
	}
	stream->record =
		(struct span){(const char *)step->next - step->length, (size_t)step->length};
	stream->time =
		dat_clock_time(&stream->reading->file->clock, stream->stamp, stream->run->cpu);
	return true;
}

void dat_stream_close(struct dat_stream *stream)
{
	buf_free(&stream->pages);
}

void dat_reading_end(struct dat_reading *reading)
{
	if (reading->decoder)
		kbuffer_free(reading->decoder);
	unpacker_free(reading->unpacker);
	buf_free(&reading->packed);
}
