#include "record/sink.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/message.h"
#include "record/batch.h"

enum {
	WRITE_BYTES = 128 * 1024 /* how much sink_put gathers for one write */
};

static bool check_tags(const struct sink *sink)
{
	for (size_t i = 0; i < sink->layout.tags.size; i++) {
		const struct span key = sink->layout.tags.at[i].key;
		const struct column *column = columns_find(sink->layout.columns, key);

		if (column && !(column->flags & COLUMN_TAG))
			return message_error(NOWHERE,
			                     "--tag: report '%s' has a key '%.*s' of its own; "
			                     "choose another name",
			                     sink->settings.page.report->name, SPAN_ARG(key));
	}
	return true;
}

static void free_sink(struct sink *sink)
{
	struct page *page = &sink->settings.page;

	batch_release(&sink->own);
	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		if (sink->batches[slot])
			batch_release(sink->batches[slot]);
		free(sink->batches[slot]);
	}
	for (size_t i = 0; i < page->notes.count; i++)
		free(page->notes.items[i]);
	free(page->notes.items);
	header_free(&page->header);
	map_free(&sink->layout.spread_keys);
	buf_free(&sink->jq_errors.first);
	free(sink);
}

struct sink *sink_open(const struct sink_settings *settings)
{
	const struct report *report = settings->page.report;
	struct sink *sink = NEW(struct sink, 1);

	sink->settings = *settings;
	sink->settings.page.chart = report->chart;
	sink->layout = (struct layout){
		.picked = settings->columns,
		.columns = report->columns,
		.tags = settings->tags,
	};
	sink->own.sink = sink;
	sink->only_writes = settings->format == &format_ndjson && !settings->jq &&
	                    !settings->columns && settings->tags.size == 0;
	if (settings->jq)
		sink->own.filter = jq_filter_new(settings->jq, settings->jq_args);
	sink->only_selects = !sink->own.filter || jq_filter_only_selects(sink->own.filter);
	if ((!settings->jq || sink->own.filter) && check_tags(sink) &&
	    (report->open || !sink->only_selects ||
	     layout_check(&sink->layout, (struct fields){0})))
		return sink;
	free_sink(sink);
	return NULL;
}

static bool open_writer(struct sink *sink, enum item_kind kind, struct fields first,
                        struct buf *out)
{
	struct page *page = &sink->settings.page;

	page->header.reshaped = kind == ITEM_RESHAPED;
	if (!page->header.reshaped && !layout_check(&sink->layout, first))
		return false;
	layout_build(&sink->layout, first, &page->header);
	sink->writer = sink->settings.format->open(page, out);
	return true;
}

static void render_held(struct sink *sink, struct batch *batch)
{
	const struct field *at = batch->held.fields.items;

	/* A row that does not fit the header ends this loop, by emptying the items. */
	for (size_t i = 0; i < batch->items.count && !sink->stopped; i++) {
		const struct item item = batch->items.items[i];
		const struct fields fields = {at, item.size};

		if (!sink->writer && item.kind != ITEM_LINE &&
		    !open_writer(sink, item.kind, fields, &batch->text))
			sink->stopped = true;
		else
			batch_render(batch, item.kind, fields);
		at = item.size ? at + item.size : at;
	}
	batch->items.count = 0;
	record_clear(&batch->held);
	if (sink->writer && sink->writer->parallel)
		atomic_store_explicit(&sink->parallel, true, memory_order_release);
}

/* Does all that a commit does, except the write. */
static void collect(struct sink *sink, struct batch *batch)
{
	if (sink->stopped)
		return;
	if (batch->items.count)
		render_held(sink, batch);
	if (batch->jq_errors.count && sink->jq_errors.count == 0)
		buf_add(&sink->jq_errors.first, buf_span(&batch->jq_errors.first));
	sink->jq_errors.count += batch->jq_errors.count;
	sink->count += batch->count;
	batch->jq_errors.count = batch->count = batch->jq_errors.first.len = 0;
	if (batch->stop_reason)
		message_error(NOWHERE, "%s", batch->stop_reason);
	sink->stopped |= batch->stopped;
}

static bool write_text(struct sink *sink, struct batch *batch)
{
	batch_drop_record(batch);
	if (batch->text.len && !output_write(sink->settings.output, buf_span(&batch->text)))
		sink->stopped = true;
	batch->text.len = 0;
	return !sink->stopped;
}

struct record *sink_record(struct sink *sink)
{
	return batch_record(&sink->own);
}

bool sink_put(struct sink *sink)
{
	if (sink->stopped)
		return false;
	batch_put(&sink->own);
	collect(sink, &sink->own);
	return sink->own.text.len < WRITE_BYTES ? !sink->stopped : write_text(sink, &sink->own);
}

bool sink_flush(struct sink *sink)
{
	if (sink->writer && sink->writer->pause)
		sink->writer->pause(sink->writer, &sink->own.text);
	return write_text(sink, &sink->own);
}

struct batch *sink_batch(struct sink *sink, size_t slot)
{
	if (!sink->batches[slot]) {
		sink->batches[slot] = NEW(struct batch, 1);
		sink->batches[slot]->sink = sink;
	}
	return sink->batches[slot];
}

bool sink_commit(struct sink *sink, size_t slot)
{
	struct batch *batch = sink_batch(sink, slot);

	if (!write_text(sink, &sink->own))
		return false;
	collect(sink, batch);
	return write_text(sink, batch);
}

static void report_jq_errors(struct sink *sink)
{
	if (sink->jq_errors.count == 1)
		message_error(NOWHERE, "--jq failed on 1 record: %s",
		              buf_string(&sink->jq_errors.first));
	else if (sink->jq_errors.count)
		message_error(NOWHERE, "--jq failed on %" PRIu64 " records, first with: %s",
		              sink->jq_errors.count, buf_string(&sink->jq_errors.first));
}

/* A name that could have been a nested key, but never was, is most likely mistyped. */
static void warn_of_unseen(const struct sink *sink)
{
	const struct header *header = &sink->settings.page.header;

	for (size_t i = 0; header->picked && sink->count && i < header->headings.count; i++) {
		const struct heading *heading = &header->headings.items[i];

		if (!heading->seen && !heading->column)
			message_warn(NOWHERE, "--columns: no record had '%.*s'; check its spelling",
			             SPAN_ARG(heading->name));
	}
}

uint64_t sink_close(struct sink *sink)
{
	const uint64_t count = sink->count;

	report_jq_errors(sink);
	/* A run that found nothing still has a header. One that failed first writes nothing. */
	if (!sink->writer && count == 0 && !message_had_error())
		open_writer(sink, sink->only_selects ? ITEM_RECORD : ITEM_RESHAPED,
		            (struct fields){0}, &sink->own.text);
	if (sink->writer)
		sink->writer->close(sink->writer, &sink->own.text);
	write_text(sink, &sink->own);
	warn_of_unseen(sink);
	free_sink(sink);
	return count;
}

const struct field *sink_tag(const struct sink *sink, const char *key)
{
	return fields_find(sink->settings.tags, span_of(key));
}

void sink_note(struct sink *sink, const char *format, ...)
{
	struct buf note = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&note, format, args);
	va_end(args);
	ARRAY_PUSH(sink->settings.page.notes, buf_string(&note));
}

void sink_set_columns(struct sink *sink, struct columns columns)
{
	sink->layout.columns = columns;
	sink->stopped |= !check_tags(sink);
}

/* What --jq lets through may speak for less. */
void sink_set_period(struct sink *sink, struct period period)
{
	if (!sink->settings.jq)
		sink->settings.page.period = period;
}

void sink_set_chart(struct sink *sink, const struct chart *chart)
{
	sink->settings.page.chart = chart;
}

void sink_set_row_limit(struct sink *sink, size_t rows)
{
	sink->settings.page.row_limit = rows;
}

void sink_spread(struct sink *sink, const char *column, const struct span *keys, size_t count)
{
	sink->layout.spread = columns_find(sink->layout.columns, span_of(column));
	for (size_t i = 0; i < count; i++)
		map_add(&sink->layout.spread_keys, keys[i]);
}
