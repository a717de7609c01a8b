#include "power/rows.h"

#include "record/json_read.h"

enum {
	LONGEST_CHAIN = 2, /* of charts */
	PANEL_ROOM = 512,
};

static const struct tagged_trace *trace_of(const struct model *model)
{
	return CONTAINER_OF(model, const struct tagged_trace, model);
}

void rows_set_tags(struct tagged_trace *trace, const char *file, struct span json)
{
	struct json_reader *reader = json_reader_new();
	struct record *tags = &trace->tags, given = {0};
	const struct field *tag;

	if (file)
		record_put(tags, "file", value_string(file));
	json_read_object(reader, json, &given);
	for (struct fields rest = record_fields(&given); (tag = fields_next(&rest));) {
		const size_t at = tags->fields.count;

		record_add_all(tags, field_alone(tag));
		if (columns_find(trace->rows->report->columns, tag->key) ||
		    (file && span_is(tag->key, "file")))
			tags->fields.items[at].key =
				arena_printf(&tags->arena, "tag_%.*s", SPAN_ARG(tag->key));
	}
	record_own(tags, 0);
	record_free(&given);
	json_reader_free(reader);
}

/* Traces with different tags get panels of their own, and ticks are not called seconds. */
static void fit_chart(const struct tagged_trace *trace)
{
	/* The sink draws after the run has ended. */
	static struct chart charts[LONGEST_CHAIN];
	static char panels[LONGEST_CHAIN][PANEL_ROOM];
	const struct chart *chart = trace->rows->report->chart;
	struct buf keys = {0};

	for (size_t i = 0; chart && i < LONGEST_CHAIN; chart = chart->next, i++) {
		struct fields tags = record_fields(&trace->tags);
		const struct field *tag;

		keys.len = 0;
		while ((tag = fields_next(&tags)))
			if (keys.len + tag->key.len < PANEL_ROOM / 2)
				buf_printf(&keys, "%.*s,", SPAN_ARG(tag->key));
		buf_add_string(&keys, chart->panel ? chart->panel : "");
		keys.len -= !chart->panel && keys.len;
		memcpy(panels[i], buf_string(&keys), keys.len + 1);
		charts[i] = *chart;
		charts[i].panel = keys.len ? panels[i] : NULL;
		charts[i].next = chart->next && i + 1 < LONGEST_CHAIN ? &charts[i + 1] : NULL;
		if (chart->x.unit == UNIT_S && trace->model.window.clock == EVENT_TICKS)
			charts[i].x = (struct chart_x){chart->x.key, "Clock ticks", UNIT_NONE};
	}
	buf_free(&keys);
	sink_set_chart(trace->rows->sink, charts);
}

void rows_set_period(const struct tagged_trace *trace)
{
	const struct window *window = &trace->model.window;
	struct period period;

	if (window->first != UNKNOWN &&
	    value_to_real(window_ts(window, window->first), &period.from) &&
	    value_to_real(window_ts(window, window->last), &period.to))
		sink_set_period(trace->rows->sink, period);
}

struct record *rows_record(const struct model *model)
{
	const struct tagged_trace *trace = trace_of(model);

	if (UNLIKELY(trace->rows->count++ == 0))
		fit_chart(trace);
	return sink_record(trace->rows->sink);
}

void rows_put(const struct model *model, struct record *record)
{
	const struct tagged_trace *trace = trace_of(model);

	if (trace->tags.fields.count)
		record_add_all(record, record_fields(&trace->tags));
	trace->rows->stopped |= !sink_put(trace->rows->sink);
}

struct record *rows_track_record(const struct model *model, const struct track *track)
{
	struct record *record = rows_record(model);

	record_put(record, "actor", value_text(track->actor->name));
	record_put(record, "source", value_string(source_name(track->source)));
	return record;
}

void rows_each_track(const struct model *model,
                     void (*visit)(const struct model *model, const struct track *track))
{
	for (size_t i = 0; i < model->roster.actors.count; i++) {
		const struct actor *actor = model->roster.actors.items[i];

		for (size_t source = 0; source < SOURCE_KINDS; source++)
			if (actor_shows(actor, (enum source_kind)source))
				visit(model, actor->tracks[source]);
	}
}

void rows_put_time(const struct model *model, struct record *record, int64_t time)
{
	record_put(record, "time_ns", window_ns(&model->window, time));
	record_put(record, "pct", window_pct(&model->window, time));
}

void rows_put_active(const struct model *model, struct record *record, const struct actor *actor,
                     int64_t active)
{
	const bool known = actor->idle && actor->idle->observed;

	record_put(record, "active_ns", value_if(known, window_ns(&model->window, active)));
	record_put(record, "active_pct", value_if(known, window_pct(&model->window, active)));
}
