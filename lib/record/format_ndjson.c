/* One JSON object a line. */
#include "record/format.h"
#include "record/json_write.h"

static void write_record(struct writer *writer, const struct row *row, struct buf *out)
{
	(void)writer;
	json_write_object(out, row->record);
	buf_add_byte(out, '\n');
}

static void write_picked(struct writer *writer, const struct row *row, struct buf *out)
{
	const struct header *header = &writer->page->header;

	buf_add_byte(out, '{');
	for (size_t i = 0; i < header->headings.count; i++) {
		if (i)
			buf_add_byte(out, ',');
		json_write_string(out, header->headings.items[i].name);
		buf_add_byte(out, ':');
		json_write_value(out, row->cells[i]);
	}
	buf_add_string(out, "}\n");
}

static struct writer *open_ndjson(const struct page *page, struct buf *out)
{
	(void)out;
	return writer_of_lines(page, page->header.picked ? write_picked : write_record);
}

const struct format format_ndjson = {"ndjson", "ndjson jsonl json", FORMAT_RECORDS, open_ndjson};
