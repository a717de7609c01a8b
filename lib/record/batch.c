#include "record/batch.h"

#include <stdlib.h>

#include "record/json_write.h"

void batch_drop_record(struct batch *batch)
{
	if (batch->record.json)
		batch->text.len = batch->record_start;
	batch->record.json = NULL;
}

struct record *batch_record(struct batch *batch)
{
	batch_drop_record(batch);
	record_clear(&batch->record);
	if (batch->sink->only_writes) {
		batch->record.json = &batch->text;
		batch->record.in_array = false;
		batch->record_start = batch->text.len;
		buf_add_byte(&batch->text, '{');
	}
	return &batch->record;
}

static void stop(struct batch *batch, char *reason)
{
	batch->stopped = true;
	batch->stop_reason = reason;
}

static void render_row(struct batch *batch, struct fields record)
{
	struct sink *sink = batch->sink;
	struct header *header = &sink->settings.page.header;

	if (header->picked || sink->settings.format->shape != FORMAT_RECORDS) {
		ARRAY_RESERVE(batch->cells, header->headings.count);
		if (!header_fill(header, record, batch->cells.items, &batch->scratch)) {
			free(batch->stop_reason);
			stop(batch, mem_printf("a record has the key '%s', which is not in the "
			                       "header; name the columns with -c, or use -f ndjson",
			                       buf_string(&batch->scratch)));
			batch->items.count = 0;
			return;
		}
	}
	sink->writer->row(sink->writer, &(struct row){record, batch->cells.items, &batch->scratch},
	                  &batch->text);
	batch->count++;
}

void batch_render(struct batch *batch, enum item_kind kind, struct fields fields)
{
	if (kind != ITEM_LINE) {
		render_row(batch, fields);
		return;
	}
	if (fields.at->value.type == VALUE_TEXT)
		buf_add(&batch->text, value_span(fields.at->value));
	else
		json_write_value(&batch->text, fields.at);
	buf_add_byte(&batch->text, '\n');
	batch->count++;
}

static void add_item(struct batch *batch, enum item_kind kind, struct fields fields)
{
	const size_t first = batch->held.fields.count;

	if (batch->items.count == 0 &&
	    (kind == ITEM_LINE ||
	     atomic_load_explicit(&batch->sink->parallel, memory_order_acquire))) {
		batch_render(batch, kind, fields);
		return;
	}
	record_add_all(&batch->held, fields);
	record_own(&batch->held, first);
	ARRAY_PUSH(batch->items, (struct item){kind, fields.size});
}

static void add_result(struct batch *batch, const struct field *result)
{
	const bool is_page = batch->sink->settings.format->shape >= FORMAT_PAGE;

	if (result->value.type == VALUE_OBJECT)
		add_item(batch, ITEM_RESHAPED, field_members(result));
	else
		add_item(batch, is_page ? ITEM_RESHAPED : ITEM_LINE, field_alone(result));
}

static void run_jq(struct batch *batch, struct fields record)
{
	const struct sink_settings *settings = &batch->sink->settings;
	const struct field *result;

	if (!batch->filter)
		batch->filter = jq_filter_new(settings->jq, settings->jq_args);
	if (!batch->filter) {
		stop(batch, NULL);
		return;
	}
	jq_filter_start(batch->filter, record);
	while (!batch->stopped) {
		switch (jq_filter_next(batch->filter, &result)) {
		case JQ_NO_MORE:
			return;
		case JQ_UNCHANGED:
			add_item(batch, ITEM_RECORD, record);
			break;
		case JQ_RESULT:
			add_result(batch, result);
			break;
		case JQ_ERROR:
			if (batch->jq_errors.count++ == 0)
				buf_add(&batch->jq_errors.first,
				        json_cell_text(result, &batch->scratch));
			return;
		case JQ_HALT:
			stop(batch, NULL);
			break;
		case JQ_HALT_ERROR: {
			const struct span text = span_trim(json_cell_text(result, &batch->scratch));

			stop(batch, mem_printf("--jq halted: %.*s", SPAN_ARG(text)));
			break;
		}
		}
	}
}

/* A tag replaces one that was read back, but of the report's own columns fills only a null. */
static void add_tag(const struct sink *sink, struct record *record, const struct field *tag)
{
	const struct field *old = fields_find(record_fields(record), tag->key);

	if (!old) {
		record_add(record, tag->key, tag->value);
	} else if (old->value.type == VALUE_NULL || !columns_find(sink->layout.columns, tag->key)) {
		struct field *field = record->fields.items + (old - record->fields.items);
		const size_t inside = field_members(old).size;
		const size_t after =
			record->fields.count - (size_t)(field + 1 - record->fields.items);

		memmove(field + 1, field + 1 + inside, (after - inside) * sizeof *field);
		record->fields.count -= inside;
		field->value = tag->value;
	}
}

void batch_put(struct batch *batch)
{
	const struct sink_settings *settings = &batch->sink->settings;

	if (batch->record.json) {
		json_write_closing(&batch->text, '}', '\n');
		batch->record.json = NULL;
		batch->count++;
		return;
	}
	if (batch->stopped)
		return;
	for (size_t i = 0; i < settings->tags.size; i++)
		add_tag(batch->sink, &batch->record, &settings->tags.at[i]);
	if (settings->jq)
		run_jq(batch, record_fields(&batch->record));
	else
		add_item(batch, ITEM_RECORD, record_fields(&batch->record));
}

void batch_release(struct batch *batch)
{
	jq_filter_free(batch->filter);
	record_free(&batch->record);
	record_free(&batch->held);
	buf_free(&batch->text);
	buf_free(&batch->scratch);
	buf_free(&batch->jq_errors.first);
	free(batch->items.items);
	free(batch->cells.items);
	free(batch->stop_reason);
}
