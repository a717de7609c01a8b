#include "io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>

#include "base/message.h"
#include "io/file.h"

enum {
	READ_BYTES = 128 * 1024,
};

struct bundle {
	struct source *source;
	struct archive *archive;
	struct buf chunk;
	bool started, ended;
	/* A plain file can be read from its end, where a zip has its index. */
	bool seekable;
	struct file_range range;
	uint64_t offset;
	/* In the C locale libarchive refuses names that are not ASCII. */
	locale_t utf8;
};

struct member {
	struct source source;
	struct bundle *bundle;
};

static la_ssize_t read_chunk(struct archive *archive, void *data, const void **bytes)
{
	struct bundle *bundle = data;
	struct buf *chunk = &bundle->chunk;
	bool failed;

	chunk->len = 0;
	if (bundle->seekable) {
		const size_t wanted = (size_t)MIN(READ_BYTES, bundle->range.end - bundle->offset);

		chunk->len = file_read_at(bundle->range.fd, buf_room(chunk, wanted), wanted,
		                          bundle->offset);
		bundle->offset += chunk->len;
		failed = chunk->len < wanted;
	} else {
		failed = source_read(bundle->source, chunk, READ_BYTES, NO_DEADLINE) == FLOW_FAILED;
	}
	*bytes = chunk->ptr;
	if (failed)
		archive_set_error(archive, EIO, "its bytes could not be read");
	return failed ? ARCHIVE_FATAL : (la_ssize_t)chunk->len;
}

static la_int64_t seek_to(struct archive *archive, void *data, la_int64_t offset, int whence)
{
	struct bundle *bundle = data;
	const struct file_range *range = &bundle->range;
	const uint64_t from = whence == SEEK_SET   ? range->start
	                      : whence == SEEK_END ? range->end
	                                           : bundle->offset;
	const uint64_t to = from + (uint64_t)offset;

	(void)archive;
	if (to < range->start || to > range->end)
		return ARCHIVE_FATAL;
	bundle->offset = to;
	return (la_int64_t)(to - range->start);
}

struct bundle *bundle_open(struct source *source)
{
	struct bundle *bundle = NEW(struct bundle, 1);

	bundle->source = source;
	bundle->seekable = source_file_range(source, &bundle->range);
	bundle->offset = bundle->range.start;
	bundle->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	bundle->archive = archive_read_new();
	if (!bundle->archive)
		mem_exhausted();
	archive_read_support_format_tar(bundle->archive);
	archive_read_support_format_zip(bundle->archive);
	archive_read_set_callback_data(bundle->archive, bundle);
	archive_read_set_read_callback(bundle->archive, read_chunk);
	if (bundle->seekable)
		archive_read_set_seek_callback(bundle->archive, seek_to);
	return bundle;
}

static struct span reason(const struct bundle *bundle)
{
	const char *text = archive_error_string(bundle->archive);

	return span_trim(span_of(text ? text : "no reason given"));
}

static enum flow read_member(struct source *source, struct buf *out, size_t wanted,
                             int64_t deadline_ms)
{
	struct bundle *bundle = CONTAINER_OF(source, struct member, source)->bundle;
	const la_ssize_t got = archive_read_data(bundle->archive, buf_room(out, wanted), wanted);

	(void)deadline_ms;
	if (got < 0) {
		bundle->ended = got == ARCHIVE_FATAL;
		if (source_failed(bundle->source))
			return FLOW_FAILED;
		return source_fail(source,
		                   "cannot unpack (%.*s): the archive is cut short, damaged or "
		                   "locked; get a whole copy, with no password",
		                   SPAN_ARG(reason(bundle)));
	}
	out->len += (size_t)got;
	return got ? FLOW_DATA : FLOW_END;
}

static void destroy_member(struct source *source)
{
	free(CONTAINER_OF(source, struct member, source));
}

static struct source *open_member(struct bundle *bundle, struct archive_entry *entry)
{
	static const struct source_type type = {read_member, destroy_member};
	struct member *member = NEW(struct member, 1);
	const char *stored = archive_entry_pathname(entry);
	struct span path = span_of(stored ? stored : "unnamed");

	while (span_take(&path, "./") || span_take(&path, "/"))
		continue;
	char *name = mem_printf("%s/%.*s", bundle->source->name, SPAN_ARG(path));

	source_init(&member->source, &type, NULL, name);
	member->bundle = bundle;
	free(name);
	return &member->source;
}

/* A checksum at the end of a compressed stream counts only if that end is read. */
static void finish(struct bundle *bundle, int status)
{
	bundle->ended = true;
	while (status == ARCHIVE_EOF && !bundle->seekable &&
	       source_read(bundle->source, &bundle->chunk, READ_BYTES, NO_DEADLINE) == FLOW_DATA)
		bundle->chunk.len = 0;
	if (!source_failed(bundle->source) && status != ARCHIVE_EOF)
		message_error(IN_FILE(bundle->source->name),
		              "the archive is cut short or damaged (%.*s); get a whole copy",
		              SPAN_ARG(reason(bundle)));
}

struct source *bundle_next(struct bundle *bundle)
{
	const locale_t before = uselocale(bundle->utf8);
	struct source *member = NULL;
	struct archive_entry *entry;

	if (!bundle->started && archive_read_open1(bundle->archive) != ARCHIVE_OK)
		finish(bundle, ARCHIVE_FATAL);
	bundle->started = true;
	while (!member && !bundle->ended) {
		const int status = archive_read_next_header(bundle->archive, &entry);

		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			finish(bundle, status);
		else if (archive_entry_filetype(entry) == AE_IFREG &&
		         !archive_entry_hardlink(entry))
			member = open_member(bundle, entry);
	}
	uselocale(before);
	return member;
}

void bundle_close(struct bundle *bundle)
{
	archive_read_free(bundle->archive);
	if (bundle->utf8)
		freelocale(bundle->utf8);
	source_close(bundle->source);
	buf_free(&bundle->chunk);
	free(bundle);
}
