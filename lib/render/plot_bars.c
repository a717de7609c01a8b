/* Level bars: CHART_RANKED, CHART_STACKED and CHART_SIGNED. Each draws its longest bars. */
#include <inttypes.h>
#include <stdlib.h>

#include "render/cell.h"
#include "render/plot.h"

enum {
	MOST_PANELS = 16,
	MOST_SERIES = 64,
	MOST_HELD = 50000, /* bars; then only the longest are kept */
	KEPT = 256,        /* in each panel */
	MOST_STACKS = 128,
	MOST_RANKED = 30,
	MOST_RANKED_IN_PANEL = 12, /* if there are several */
	NAME_COLUMNS = 48,
	VALUE_ROOM = 72, /* for the number at the end of a bar */
	ROW = 20,
	THIN_ROW = 15,
};

/* Where the values of a signed bar are. */
enum {
	CHANGE,
	INTERVAL_LOW,
	INTERVAL_HIGH,
};

struct bar {
	size_t panel, series;
	uint64_t sequence;
	struct span name;
	uint64_t hash; /* of the whole name, which may have been cut */
	double values[CHART_MAX_VALUES];
	double length;
};

struct bars {
	struct plot plot;
	ARRAY(struct bar) bars;
	struct map names; /* panel, series and name of ranked bars, numbered as `bars` */
	struct arena arena;
	struct buf key;
	uint64_t made;
	uint64_t in_panel[MOST_PANELS];
	bool pruned;
};

/* What all panels are drawn with. */
struct scene {
	const struct plot *plot;
	struct canvas *canvas;
	struct axis axis;
	size_t name_columns;
	int left, width, row;
};

static int compare_sequence(const void *a, const void *b)
{
	const struct bar *first = a, *second = b;

	if (first->panel != second->panel)
		return first->panel < second->panel ? -1 : 1;
	return (first->sequence > second->sequence) - (first->sequence < second->sequence);
}

static int compare_length(const void *a, const void *b)
{
	const struct bar *first = a, *second = b;

	if (first->panel != second->panel || first->length == second->length)
		return compare_sequence(a, b);
	return first->length > second->length ? -1 : 1;
}

static void keep_longest(struct bars *bars, size_t most)
{
	size_t kept = 0, in_panel[MOST_PANELS] = {0};

	qsort(bars->bars.items, bars->bars.count, sizeof(struct bar), compare_length);
	for (size_t i = 0; i < bars->bars.count; i++)
		if (in_panel[bars->bars.items[i].panel]++ < most)
			bars->bars.items[kept++] = bars->bars.items[i];
	bars->bars.count = kept;
}

/* The number of the ranked bar with this name, or else of the next new one. */
static size_t number_of(struct bars *bars, const struct bar *bar)
{
	if (bars->plot.chart->kind != CHART_RANKED)
		return bars->bars.count;
	const uint64_t key[] = {bar->panel, bar->series, bar->hash};

	bars->key.len = 0;
	buf_add(&bars->key, MAP_KEY(key));
	buf_add(&bars->key, bar->name);
	return map_add(&bars->names, buf_span(&bars->key));
}

static void prune(struct bars *bars)
{
	struct arena old = bars->arena;

	keep_longest(bars, KEPT);
	bars->pruned = true;
	bars->arena = (struct arena){0};
	map_free(&bars->names);
	bars->names = (struct map){0};
	for (size_t i = 0; i < bars->bars.count; i++) {
		bars->bars.items[i].name = arena_copy(&bars->arena, bars->bars.items[i].name);
		number_of(bars, &bars->bars.items[i]);
	}
	arena_free(&old);
}

/* False if the record has nothing to draw. */
static bool read_values(const struct plot *plot, struct fields record, struct bar *bar)
{
	const bool stacked = plot->chart->kind == CHART_STACKED;
	bool any = false;

	bar->values[0] = 1;
	for (size_t i = 0; i < CHART_MAX_VALUES; i++) {
		if (i < plot->value_count)
			bar->values[i] = plot_number(record, plot->chart->values[i].key);
		else if (i)
			bar->values[i] = NAN;
		any |= !isnan(bar->values[i]);
		if (stacked)
			bar->length += bar->values[i] = fmax(bar->values[i], 0);
	}
	if (!stacked)
		bar->length = fabs(bar->values[0]);
	return any && !isnan(bar->length);
}

static void add_record(struct plot *plot, struct fields record)
{
	struct bars *bars = CONTAINER_OF(plot, struct bars, plot);
	const struct chart *chart = plot->chart;
	struct bar bar = {.sequence = bars->made};

	if (!read_values(plot, record, &bar))
		return;
	bar.panel =
		plot_number_name(&plot->panels, plot_name(plot, record, chart->panel), MOST_PANELS);
	bar.series = plot_number_name(&plot->series, plot_name(plot, record, chart->series),
	                              MOST_SERIES);
	if (bar.panel == MAP_NONE || bar.series == MAP_NONE) {
		plot->left_out++;
		return;
	}
	bar.name = plot_name(plot, record, chart->x.key);
	bar.hash = map_hash(buf_span(&plot->name));
	plot->drawable = true;
	const size_t number = number_of(bars, &bar);

	if (number < bars->bars.count) {
		struct bar *old = &bars->bars.items[number];

		old->values[0] += bar.values[0];
		old->length = fabs(old->values[0]);
		return;
	}
	bar.name = arena_copy(&bars->arena, bar.name);
	ARRAY_PUSH(bars->bars, bar);
	bars->in_panel[bar.panel]++;
	bars->made++;
	if (bars->bars.count == MOST_HELD)
		prune(bars);
}

static struct range extent_of(const struct plot *plot, const struct bar *bar)
{
	struct range range = {0, plot->chart->kind == CHART_STACKED ? bar->length : 0};

	range_add(&range, bar->values[0]);
	if (plot->chart->kind == CHART_SIGNED) {
		range_add(&range, bar->values[INTERVAL_LOW]);
		range_add(&range, bar->values[INTERVAL_HIGH]);
	}
	return range;
}

static int x_of(const struct scene *scene, double number)
{
	return scene->left + axis_place(&scene->axis, number, scene->width);
}

static void draw_stretch(const struct scene *scene, double from, double to, size_t colour)
{
	const int left = x_of(scene, fmin(from, to)), right = x_of(scene, fmax(from, to));

	if (from != to)
		buf_printf(&scene->canvas->svg,
		           "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>", left,
		           scene->canvas->y + scene->row / 6, MAX(right - left, 1),
		           scene->row - scene->row / 6 * 2, canvas_colour(colour));
}

static void draw_tooltip(const struct scene *scene, const struct bar *bar)
{
	const struct plot *plot = scene->plot;
	struct buf *text = &scene->canvas->text;

	buf_add(text, bar->name);
	for (size_t i = 0; i < plot->value_count && !isnan(bar->values[i]); i++) {
		buf_printf(text, "%s%.*s ", i ? ", " : ": ", SPAN_ARG(plot_value_label(plot, i)));
		quantity_add(text, bar->values[i], plot->chart->y.unit);
	}
	canvas_tooltip(scene->canvas);
}

static void draw_bar(const struct scene *scene, const struct bar *bar)
{
	const enum chart_kind kind = scene->plot->chart->kind;
	const struct range extent = extent_of(scene->plot, bar);
	const double total = kind == CHART_STACKED ? bar->length : bar->values[0];
	struct canvas *canvas = scene->canvas;
	const int middle = canvas->y + scene->row / 2;
	double from = 0;

	buf_add_string(&canvas->svg, "<g>");
	draw_tooltip(scene, bar);
	cell_add_cut(&canvas->text, bar->name.len ? bar->name : SPAN("unknown"),
	             scene->name_columns);
	canvas_text(canvas, CANVAS_MARGIN + canvas_width_of(scene->name_columns), middle + 4,
	            INK_END " font-family=\"monospace\"");
	for (size_t i = 0; i < (kind == CHART_STACKED ? scene->plot->value_count : 1); i++) {
		draw_stretch(scene, from, from + bar->values[i],
		             kind == CHART_STACKED ? i : bar->series);
		from += bar->values[i];
	}
	if (kind == CHART_SIGNED && !isnan(bar->values[INTERVAL_LOW] + bar->values[INTERVAL_HIGH]))
		buf_printf(&canvas->svg, "<path stroke=\"#1f2328\" d=\"M%d %dv8m0-4H%dm0-4v8\"/>",
		           x_of(scene, bar->values[INTERVAL_LOW]), middle - 4,
		           x_of(scene, bar->values[INTERVAL_HIGH]));
	buf_add_string(&canvas->text, kind == CHART_SIGNED && total > 0 ? "+" : "");
	quantity_add(&canvas->text, total, scene->plot->chart->y.unit);
	if (total < 0)
		canvas_text(canvas, x_of(scene, extent.low) - 6, middle + 4, INK_MUTED INK_END);
	else
		canvas_text(canvas, x_of(scene, extent.high) + 6, middle + 4, INK_MUTED);
	buf_add_string(&canvas->svg, "</g>\n");
	canvas->y += scene->row;
}

static void draw_panel(const struct scene *scene, const struct bar *bars, size_t count)
{
	const struct axis *axis = &scene->axis;
	const int height = (int)count * scene->row;
	struct canvas *canvas = scene->canvas;

	canvas->y += 6;
	buf_add(&canvas->text, scene->plot->panels.keys.items[bars->panel]);
	canvas_paragraph(canvas, INK_STRONG);
	canvas->y += 8;
	for (int tick = 0; tick < axis->ticks; tick++) {
		const int x = x_of(scene, axis_tick(axis, tick));

		buf_printf(&canvas->svg, "<path stroke=\"%s\" d=\"M%d.5 %dv%d\"/>",
		           axis_tick(axis, tick) == 0 ? CANVAS_RULE : CANVAS_GRID, x, canvas->y,
		           height + 4);
		axis_add_label(&canvas->text, axis, tick);
		canvas_text(canvas, x, canvas->y + height + 17,
		            " font-size=\"11\"" INK_MUTED INK_MIDDLE);
	}
	for (size_t i = 0; i < count; i++)
		draw_bar(scene, &bars[i]);
	canvas->y += 2 * CANVAS_LINE;
	multiple_add_title(&canvas->text, scene->plot->chart->y.label, axis->multiple);
	canvas_text(canvas, scene->left + scene->width / 2, canvas->y, INK_MUTED INK_MIDDLE);
}

static void draw_legend(const struct bars *bars, struct canvas *canvas)
{
	const struct plot *plot = &bars->plot;
	const bool has_parts = plot->chart->kind == CHART_STACKED && plot->value_count > 1;
	bool used[MOST_SERIES] = {0};

	for (size_t i = 0; i < bars->bars.count; i++)
		used[bars->bars.items[i].series] = true;
	for (size_t i = 0; i < plot->series.keys.count; i++)
		if (used[i] && plot->series.keys.items[i].len)
			canvas_legend_fill(canvas, plot->series.keys.items[i], canvas_colour(i));
	for (size_t i = 0; has_parts && i < plot->value_count; i++)
		canvas_legend_fill(canvas, plot_value_label(plot, i), canvas_colour(i));
	canvas_legend_end(canvas);
}

static struct scene set_scene(const struct bars *bars, struct canvas *canvas)
{
	struct scene scene = {&bars->plot, canvas, .name_columns = strlen("unknown")};
	struct range range = {0, 0};
	bool whole = bars->plot.chart->y.unit == UNIT_NONE;

	for (size_t i = 0; i < bars->bars.count; i++) {
		const struct bar *bar = &bars->bars.items[i];
		const struct range extent = extent_of(&bars->plot, bar);
		const size_t columns = cell_width(bar->name);

		range_add(&range, extent.low);
		range_add(&range, extent.high);
		whole &= bar->length == floor(bar->length);
		scene.name_columns = MAX(scene.name_columns, MIN(columns, NAME_COLUMNS));
	}
	/* Counts get no ticks between whole numbers. */
	scene.axis = axis_over(range, whole ? (int)fmax(1, fmin(8, range.high - range.low)) : 8,
	                       multiple_for(bars->plot.chart->y.unit, range));
	scene.left = CANVAS_MARGIN + canvas_width_of(scene.name_columns) +
	             (range.low < 0 ? VALUE_ROOM : 10);
	scene.width = CANVAS_WIDTH - CANVAS_MARGIN - VALUE_ROOM - scene.left;
	scene.row = bars->bars.count > 2 * (size_t)MOST_RANKED ? THIN_ROW : ROW;
	return scene;
}

static void draw(struct plot *plot, struct canvas *canvas)
{
	struct bars *bars = CONTAINER_OF(plot, struct bars, plot);
	const size_t panels = plot->panels.keys.count;
	const bool recounted = bars->pruned && plot->chart->kind == CHART_RANKED;

	if (plot->chart->kind == CHART_STACKED) {
		keep_longest(bars, MOST_STACKS / panels);
		qsort(bars->bars.items, bars->bars.count, sizeof(struct bar), compare_sequence);
	} else {
		keep_longest(bars, panels > 1 ? MOST_RANKED_IN_PANEL : MOST_RANKED);
	}
	const struct scene scene = set_scene(bars, canvas);
	const struct bar *end = bars->bars.items + bars->bars.count;

	draw_legend(bars, canvas);
	for (const struct bar *first = bars->bars.items, *next = first; first < end; first = next) {
		while (next < end && next->panel == first->panel)
			next++;
		draw_panel(&scene, first, (size_t)(next - first));
		if (bars->in_panel[first->panel] > (uint64_t)(next - first))
			buf_printf(&canvas->text, "The %td longest bars of %s%" PRIu64 ".",
			           next - first, recounted ? "at most " : "",
			           bars->in_panel[first->panel]);
		canvas_paragraph(canvas, INK_MUTED);
	}
	if (recounted)
		buf_printf(&canvas->text,
		           "Past %d names the shortest bars were forgotten, so one whose name came "
		           "back "
		           "later is too short.",
		           MOST_HELD);
	canvas_paragraph(canvas, INK_MUTED);
}

static void free_bars(struct plot *plot)
{
	struct bars *bars = CONTAINER_OF(plot, struct bars, plot);

	free(bars->bars.items);
	map_free(&bars->names);
	arena_free(&bars->arena);
	buf_free(&bars->key);
	free(bars);
}

struct plot *bars_new(void)
{
	struct bars *bars = NEW(struct bars, 1);

	bars->plot = (struct plot){.add = add_record, .draw = draw, .free = free_bars};
	return &bars->plot;
}
