/* Upright bars in panels: CHART_HISTOGRAM. */
#include <stdlib.h>

#include "render/cell.h"
#include "render/plot.h"

enum {
	MOST_BINS = 200,      /* in a panel */
	MOST_DRAWN = 8000,    /* bars and their parts, in all panels */
	MOST_TOOLTIPS = 1000, /* with more bars, they would be most of the file */
	WIDEST_BAR = 64,
	LABEL_PITCH = 13, /* of labels that stand upright */
	LABEL_COLUMNS = 12,
};

struct bin {
	double x; /* where its range starts, if the panel has a width */
	double sums[CHART_MAX_VALUES];
};

struct panel {
	ARRAY(struct bin) bins; /* ascending */
	double width;           /* 0 while each x has a bin of its own */
	struct bin unknown;
	bool has_unknown;
};

struct histogram {
	struct plot plot;
	ARRAY(struct panel) panels;
};

/* What all panels are drawn with. */
struct scene {
	const struct plot *plot;
	struct canvas *canvas;
	struct grid grid;
	struct range heights;
	bool upright_labels, tooltips;
	int label_pitch;
};

static double bin_start(const struct panel *panel, double x)
{
	return panel->width > 0 ? floor(x / panel->width + 1e-9) * panel->width : x;
}

/* Ranges are drawn with the empty ones between them, so that distances are true. */
static double slots_to(const struct panel *panel, size_t bin)
{
	const struct bin *bins = panel->bins.items;

	return panel->width > 0 ? round((bins[bin].x - bins[0].x) / panel->width) : (double)bin;
}

static double slot_count(const struct panel *panel)
{
	return panel->bins.count ? slots_to(panel, panel->bins.count - 1) + 1 : 0;
}

static void add_sums(struct bin *to, const struct bin *from)
{
	for (size_t i = 0; i < CHART_MAX_VALUES; i++)
		to->sums[i] += from->sums[i];
}

/* Widths go 1, 2, 10, 20, 100: round, and each a multiple of the last, so sums stay exact. */
static void widen(struct panel *panel, size_t most)
{
	struct bin *bins = panel->bins.items;

	while (slot_count(panel) > (double)most) {
		const double spread = bins[panel->bins.count - 1].x - bins[0].x;
		const double power = pow(
			10, floor(log10(panel->width > 0 ? panel->width * 1.1
		                                         : fmax(spread / (double)most, 1e-100))));
		size_t kept = 0;

		panel->width = power * (panel->width == 0            ? 1
		                        : panel->width < 1.5 * power ? 2
		                                                     : 10);
		for (size_t i = 0; i < panel->bins.count; i++) {
			bins[i].x = bin_start(panel, bins[i].x);
			if (kept && bins[kept - 1].x == bins[i].x)
				add_sums(&bins[kept - 1], &bins[i]);
			else
				bins[kept++] = bins[i];
		}
		panel->bins.count = kept;
	}
}

static void add_bin(struct panel *panel, struct bin bin)
{
	size_t low = 0, high = panel->bins.count;

	bin.x = bin_start(panel, bin.x);
	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (panel->bins.items[middle].x < bin.x)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < panel->bins.count && panel->bins.items[low].x == bin.x) {
		add_sums(&panel->bins.items[low], &bin);
		return;
	}
	ARRAY_PUSH(panel->bins, bin);
	memmove(panel->bins.items + low + 1, panel->bins.items + low,
	        (panel->bins.count - 1 - low) * sizeof bin);
	panel->bins.items[low] = bin;
	widen(panel, MOST_BINS);
}

static void add_record(struct plot *plot, struct fields record)
{
	struct histogram *histogram = CONTAINER_OF(plot, struct histogram, plot);
	const struct chart *chart = plot->chart;
	struct bin bin = {plot_number(record, chart->x.key)};

	if (!fields_find_path(record, span_of(chart->x.key)))
		return;
	for (size_t i = 0; i < plot->value_count; i++) {
		const double number = plot_number(record, chart->values[i].key);

		if (i == 0 && isnan(number))
			return;
		bin.sums[i] = fmax(number, 0);
	}
	const size_t index = plot_number_name(&plot->panels, plot_name(plot, record, chart->panel),
	                                      PLOT_MOST_PANELS);

	if (index == MAP_NONE) {
		plot->left_out++;
		return;
	}
	if (index == histogram->panels.count)
		ARRAY_PUSH(histogram->panels, (struct panel){0});
	struct panel *panel = &histogram->panels.items[index];

	plot->drawable = true;
	panel->has_unknown |= isnan(bin.x);
	if (isnan(bin.x))
		add_sums(&panel->unknown, &bin);
	else
		add_bin(panel, bin);
}

static struct range heights_of(const struct panel *panel)
{
	struct range range = {0, panel->unknown.sums[0]};

	for (size_t i = 0; i < panel->bins.count; i++)
		range_add(&range, panel->bins.items[i].sums[0]);
	return range;
}

static void add_bin_name(struct buf *out, const struct scene *scene, double x)
{
	const char *(*name)(double) = scene->plot->chart->x.name;
	const char *word = name ? name(x) : NULL;

	if (word)
		buf_add_string(out, word);
	else
		buf_printf(out, "%.9g", x / scene->grid.x_multiple.size);
}

/* Parts are darker than what they are part of. */
static const char *colour_of(const struct plot *plot, size_t value, bool unknown)
{
	if (plot->value_count == 1)
		return unknown ? CANVAS_GREY : canvas_colour(0);
	if (value == 0)
		return unknown ? "#ccd2d8" : "#9ccdec";
	return unknown ? CANVAS_RULE : canvas_colour(value - 1);
}

/* The slots of a panel: first the unknown bar's, which is as wide as its label. */
struct slots {
	double start, pitch;
};

static int slot_middle(struct slots slots, double slot)
{
	return (int)lround(slots.start + (slot + 0.5) * slots.pitch);
}

static void add_rectangle(const struct scene *scene, const struct axis *y, struct slots slots,
                          double slot, double sum)
{
	const int width = (int)fmax(1, fmin(slots.pitch * 0.8, WIDEST_BAR));
	const int height = axis_place(y, sum, scene->grid.area.height);

	if (sum > 0)
		buf_printf(&scene->canvas->svg, "M%d %dv-%dh%dv%dz",
		           slot_middle(slots, slot) - width / 2, scene->grid.area.height,
		           MAX(height, 1), width, MAX(height, 1));
}

static void add_tooltip(const struct scene *scene, const struct panel *panel, struct slots slots,
                        double slot, const struct bin *bin)
{
	struct canvas *canvas = scene->canvas;

	buf_printf(&canvas->svg, "<path fill-opacity=\"0\" d=\"M%d 0h%dv%dh-%dz\">",
	           slot_middle(slots, slot - 0.5), (int)ceil(slots.pitch), scene->grid.area.height,
	           (int)ceil(slots.pitch));
	if (bin == &panel->unknown) {
		buf_add_string(&canvas->text, "unknown");
	} else {
		buf_add_string(&canvas->text, panel->width > 0 ? "from " : "");
		add_bin_name(&canvas->text, scene, bin->x);
		if (*scene->grid.x_multiple.symbol)
			buf_printf(&canvas->text, " %s", scene->grid.x_multiple.symbol);
	}
	for (size_t i = 0; i < scene->plot->value_count; i++) {
		buf_add_string(&canvas->text, i ? ", " : ": ");
		quantity_add(&canvas->text, bin->sums[i], scene->plot->chart->y.unit);
		if (i)
			buf_printf(&canvas->text, " %.*s",
			           SPAN_ARG(plot_value_label(scene->plot, i)));
	}
	canvas_tooltip(canvas);
	buf_add_string(&canvas->svg, "</path>");
}

static void put_label(const struct scene *scene, int x)
{
	if (scene->upright_labels)
		canvas_text(scene->canvas, -scene->grid.area.height - 5, x + 4, "");
	else
		canvas_text(scene->canvas, x, scene->grid.area.height + 15, "");
}

static void draw_labels(const struct scene *scene, const struct panel *panel, struct slots slots,
                        struct slots unknown)
{
	const size_t count = (size_t)slot_count(panel);
	struct canvas *canvas = scene->canvas;

	buf_printf(&canvas->svg, "<g font-size=\"11\"" INK_MUTED "%s>",
	           scene->upright_labels ? INK_END " transform=\"rotate(-90)\"" : INK_MIDDLE);
	if (panel->has_unknown) {
		buf_add_string(&canvas->text, "unknown");
		put_label(scene, slot_middle(unknown, 0));
	}
	if (panel->width > 0) {
		const double low = panel->bins.items[0].x, length = (double)count * slots.pitch;
		const struct axis x =
			axis_over((struct range){low, low + (double)count * panel->width},
		                  (int)fmax(2, length / 60), scene->grid.x_multiple);

		for (int tick = 0; tick < x.ticks; tick++) {
			axis_add_label(&canvas->text, &x, tick);
			put_label(scene, (int)slots.start +
			                         axis_place(&x, axis_tick(&x, tick), (int)length));
		}
	} else {
		for (size_t i = 0; i < count; i += (size_t)ceil(scene->label_pitch / slots.pitch)) {
			add_bin_name(&canvas->text, scene, panel->bins.items[i].x);
			put_label(scene, slot_middle(slots, (double)i));
		}
	}
	buf_add_string(&canvas->svg, "</g>");
}

static void draw_panel(const struct scene *scene, const struct panel *panel, const struct axis *y)
{
	const double width = scene->grid.area.width, count = slot_count(panel);
	const double least =
		scene->upright_labels ? LABEL_PITCH : canvas_width_of(strlen("unknown"));
	const struct slots unknown = {0, panel->has_unknown ? fmax(width / (count + 1), least) : 0};
	const struct slots slots = {unknown.pitch, (width - unknown.pitch) / fmax(count, 1)};
	struct buf *svg = &scene->canvas->svg;

	for (size_t value = 0; value < scene->plot->value_count; value++) {
		buf_printf(svg, "<path fill=\"%s\" d=\"", colour_of(scene->plot, value, false));
		for (size_t i = 0; i < panel->bins.count; i++)
			add_rectangle(scene, y, slots, slots_to(panel, i),
			              panel->bins.items[i].sums[value]);
		buf_add_string(svg, "\"/>");
		if (panel->unknown.sums[value] > 0) {
			buf_printf(svg, "<path fill=\"%s\" d=\"",
			           colour_of(scene->plot, value, true));
			add_rectangle(scene, y, unknown, 0, panel->unknown.sums[value]);
			buf_add_string(svg, "\"/>");
		}
	}
	draw_labels(scene, panel, slots, unknown);
	if (scene->tooltips && panel->has_unknown)
		add_tooltip(scene, panel, unknown, 0, &panel->unknown);
	for (size_t i = 0; scene->tooltips && i < panel->bins.count; i++)
		add_tooltip(scene, panel, slots, slots_to(panel, i), &panel->bins.items[i]);
}

static void choose_labels(struct scene *scene, const struct histogram *histogram)
{
	struct buf name = {0};
	size_t widest = 1;
	double most = 1;
	int unknown = 0;

	for (size_t i = 0; i < histogram->panels.count; i++) {
		const struct panel *panel = &histogram->panels.items[i];

		unknown = panel->has_unknown ? canvas_width_of(strlen("unknown")) : unknown;
		for (size_t n = 0; panel->width == 0 && n < panel->bins.count; n++, name.len = 0) {
			add_bin_name(&name, scene, panel->bins.items[n].x);
			widest = MAX(widest, MIN(name.len, LABEL_COLUMNS));
			most = fmax(most, slot_count(panel));
		}
	}
	buf_free(&name);
	const int width = canvas_width_of(widest);

	scene->upright_labels = (scene->grid.area.width - unknown) / most < width + 4;
	scene->grid.below = scene->upright_labels ? MAX(width, unknown) + 8 : CANVAS_LINE + 2;
	/* Small panels get fewer labels, which would otherwise be most of the file. */
	scene->label_pitch = histogram->panels.count > 64 ? 2 * LABEL_PITCH : LABEL_PITCH;
}

static struct scene set_scene(struct histogram *histogram, struct canvas *canvas)
{
	const struct chart *chart = histogram->plot.chart;
	const size_t count = histogram->panels.count;
	const int columns = count == 1 ? 1 : count <= 8 ? 2 : count <= 24 ? 3 : 4;
	const int width = grid_area_width(columns);
	const size_t share = MOST_DRAWN / count / MAX(histogram->plot.value_count, 1);
	struct scene scene = {&histogram->plot, canvas};
	struct range xs = RANGE_EMPTY;
	size_t bars = 0;

	for (size_t i = 0; i < count; i++)
		bars += histogram->panels.items[i].bins.count;
	for (size_t i = 0; i < count; i++) {
		struct panel *panel = &histogram->panels.items[i];

		widen(panel,
		      bars > share * count ? MIN(share, (size_t)width / 3) : (size_t)width / 3);
		range_add(&scene.heights, heights_of(panel).high);
		for (size_t n = 0; n < panel->bins.count; n++)
			range_add(&xs, panel->bins.items[n].x);
	}
	scene.tooltips = bars <= MOST_TOOLTIPS;
	scene.grid = (struct grid){
		.count = count,
		.columns = columns,
		.area = {width, columns == 1   ? 260
	                        : columns == 2 ? 150
	                                       : 100},
		.x_label = chart->x.label,
		.y_label = chart->y.label,
		.x_multiple = multiple_for(chart->x.unit, xs),
	};
	choose_labels(&scene, histogram);
	return scene;
}

static void draw(struct plot *plot, struct canvas *canvas)
{
	struct histogram *histogram = CONTAINER_OF(plot, struct histogram, plot);
	const struct scene scene = set_scene(histogram, canvas);

	for (size_t i = 0; plot->value_count > 1 && i < plot->value_count; i++)
		canvas_legend_fill(canvas, plot_value_label(plot, i), colour_of(plot, i, false));
	canvas_legend_end(canvas);
	for (size_t i = 0; i < histogram->panels.count; i++) {
		const struct panel *panel = &histogram->panels.items[i];
		const struct axis y = grid_y_axis(&scene.grid, heights_of(panel), scene.heights,
		                                  plot->chart->y.unit);

		grid_open_panel(canvas, &scene.grid, i, plot->panels.keys.items[i], &y);
		draw_panel(&scene, panel, &y);
		grid_close_panel(canvas, &scene.grid, i);
	}
}

static void free_histogram(struct plot *plot)
{
	struct histogram *histogram = CONTAINER_OF(plot, struct histogram, plot);

	for (size_t i = 0; i < histogram->panels.count; i++)
		free(histogram->panels.items[i].bins.items);
	free(histogram->panels.items);
	free(histogram);
}

struct plot *histogram_new(void)
{
	struct histogram *histogram = NEW(struct histogram, 1);

	histogram->plot = (struct plot){.add = add_record, .draw = draw, .free = free_histogram};
	return &histogram->plot;
}
