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
	double x, end; /* equal, unless it is a range */
	double sums[CHART_MAX_VALUES];
};

struct panel {
	ARRAY(struct bin) bins; /* ascending */
	double width;           /* 0 while each x has a bin of its own */
	bool ranged;            /* its bins lie along an axis, and not side by side */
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
	struct range xs, heights;
	bool upright_labels, tooltips;
	int label_pitch;
};

static void fit_bin(const struct panel *panel, struct bin *bin)
{
	if (panel->width > 0) {
		bin->x = floor(bin->x / panel->width + 1e-9) * panel->width;
		bin->end = bin->x + panel->width;
	}
}

static struct range xs_of(const struct panel *panel)
{
	const struct bin *bins = panel->bins.items;

	return panel->bins.count ? (struct range){bins[0].x, bins[panel->bins.count - 1].end}
	                         : RANGE_EMPTY;
}

/* With the empty ranges between the bins. */
static double slot_count(const struct panel *panel)
{
	const struct range xs = xs_of(panel);

	return panel->width > 0 ? round((xs.high - xs.low) / panel->width)
	                        : (double)panel->bins.count;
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
			fit_bin(panel, &bins[i]);
			if (kept && bins[kept - 1].x == bins[i].x)
				add_sums(&bins[kept - 1], &bins[i]);
			else
				bins[kept++] = bins[i];
		}
		panel->bins.count = kept;
		panel->ranged = true;
	}
}

static void add_bin(struct panel *panel, struct bin bin)
{
	size_t low = 0, high = panel->bins.count;

	fit_bin(panel, &bin);
	panel->ranged |= bin.end > bin.x;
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
	bin.end = chart->x.end_key ? fmax(bin.x, plot_number(record, chart->x.end_key)) : bin.x;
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

/* A panel has the unknown bar, which is as wide as its label, and from `left` on the others. */
struct row_of_bars {
	const struct panel *panel;
	struct axis x, y; /* x only if the panel is ranged */
	int left, width;
};

/* The pixels that a bin has to itself. */
struct slot {
	int left, width;
};

static struct slot slot_of(const struct row_of_bars *row, const struct bin *bin)
{
	const struct panel *panel = row->panel;

	if (bin == &panel->unknown)
		return (struct slot){0, row->left};
	const int index = (int)(bin - panel->bins.items), count = (int)panel->bins.count;
	const int from = panel->ranged ? axis_place(&row->x, bin->x, row->width)
	                               : index * row->width / count;
	const int to = panel->ranged ? axis_place(&row->x, bin->end, row->width)
	                             : (index + 1) * row->width / count;

	return (struct slot){row->left + from, MAX(to - from, 1)};
}

static void add_rectangle(const struct scene *scene, const struct row_of_bars *row,
                          const struct bin *bin, size_t value)
{
	const struct slot slot = slot_of(row, bin);
	const int height = MAX(axis_place(&row->y, bin->sums[value], scene->grid.area.height), 1);
	const int width = row->panel->ranged && bin != &row->panel->unknown
	                          ? slot.width - (slot.width > 4)
	                          : MAX(MIN(slot.width * 4 / 5, WIDEST_BAR), 1);

	if (bin->sums[value] > 0)
		buf_printf(&scene->canvas->svg, "M%d %dv-%dh%dv%dz",
		           slot.left + (slot.width - width) / 2, scene->grid.area.height, height,
		           width, height);
}

static void add_tooltip(const struct scene *scene, const struct row_of_bars *row,
                        const struct bin *bin)
{
	const struct slot slot = slot_of(row, bin);
	struct canvas *canvas = scene->canvas;

	buf_printf(&canvas->svg, "<path fill-opacity=\"0\" d=\"M%d 0h%dv%dh-%dz\">", slot.left,
	           slot.width, scene->grid.area.height, slot.width);
	if (bin == &row->panel->unknown) {
		buf_add_string(&canvas->text, "unknown");
	} else {
		buf_add_string(&canvas->text, row->panel->ranged ? "from " : "");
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

static void put_label(const struct scene *scene, struct slot slot)
{
	const int x = slot.left + slot.width / 2;

	if (scene->upright_labels)
		canvas_text(scene->canvas, -scene->grid.area.height - 5, x + 4, "");
	else
		canvas_text(scene->canvas, x, scene->grid.area.height + 17, "");
}

static void draw_labels(const struct scene *scene, const struct row_of_bars *row)
{
	const struct panel *panel = row->panel;
	const size_t count = panel->ranged ? 0 : panel->bins.count;
	const size_t stride = (size_t)ceil((double)count * scene->label_pitch / row->width);
	struct canvas *canvas = scene->canvas;

	buf_printf(&canvas->svg, "<g font-size=\"11\"" INK_MUTED "%s>",
	           scene->upright_labels ? INK_END " transform=\"rotate(-90)\"" : INK_MIDDLE);
	if (panel->has_unknown) {
		buf_add_string(&canvas->text, "unknown");
		put_label(scene, slot_of(row, &panel->unknown));
	}
	for (size_t i = 0; i < count; i += stride) {
		add_bin_name(&canvas->text, scene, panel->bins.items[i].x);
		put_label(scene, slot_of(row, &panel->bins.items[i]));
	}
	buf_add_string(&canvas->svg, "</g>");
	if (panel->ranged)
		grid_draw_x_axis(canvas, &scene->grid, &row->x, row->left);
}

static struct row_of_bars lay_out(const struct scene *scene, const struct panel *panel)
{
	const int width = scene->grid.area.width;
	const int label = scene->upright_labels ? LABEL_PITCH : canvas_width_of(strlen("unknown"));
	const struct range own = xs_of(panel), all = scene->xs;
	struct row_of_bars row = {panel};

	if (panel->has_unknown)
		row.left = panel->ranged ? label + LABEL_PITCH
		                         : MAX(width / ((int)panel->bins.count + 1), label);
	row.width = MAX(width - row.left, 1);
	row.y = grid_y_axis(&scene->grid, heights_of(panel), scene->heights,
	                    scene->plot->chart->y.unit);
	if (panel->ranged)
		row.x = grid_x_axis(2 * (own.high - own.low) < all.high - all.low ? own : all,
		                    row.width, scene->grid.x_multiple);
	return row;
}

static void draw_panel(const struct scene *scene, const struct row_of_bars *row)
{
	const struct panel *panel = row->panel;
	struct buf *svg = &scene->canvas->svg;

	for (size_t value = 0; value < scene->plot->value_count; value++) {
		buf_printf(svg, "<path fill=\"%s\" d=\"", colour_of(scene->plot, value, false));
		for (size_t i = 0; i < panel->bins.count; i++)
			add_rectangle(scene, row, &panel->bins.items[i], value);
		buf_add_string(svg, "\"/>");
		if (panel->unknown.sums[value] > 0) {
			buf_printf(svg, "<path fill=\"%s\" d=\"",
			           colour_of(scene->plot, value, true));
			add_rectangle(scene, row, &panel->unknown, value);
			buf_add_string(svg, "\"/>");
		}
	}
	draw_labels(scene, row);
	if (scene->tooltips && panel->has_unknown)
		add_tooltip(scene, row, &panel->unknown);
	for (size_t i = 0; scene->tooltips && i < panel->bins.count; i++)
		add_tooltip(scene, row, &panel->bins.items[i]);
}

/* Panels that have much the same x get empty bins for the rest, so that their bars line up. */
static void align_panels(struct histogram *histogram)
{
	struct panel *panels = histogram->panels.items, all = {0};
	size_t most = 0;

	for (size_t i = 0; i < histogram->panels.count; i++) {
		most = MAX(most, panels[i].bins.count);
		all.ranged |= panels[i].ranged;
		all.has_unknown |= panels[i].has_unknown;
		for (size_t n = 0; !all.ranged && n < panels[i].bins.count; n++)
			add_bin(&all,
			        (struct bin){panels[i].bins.items[n].x, panels[i].bins.items[n].x});
	}
	for (size_t i = 0;
	     !all.ranged && 2 * all.bins.count <= 3 * most && i < histogram->panels.count; i++) {
		panels[i].has_unknown = all.has_unknown;
		for (size_t n = 0; n < all.bins.count; n++)
			add_bin(&panels[i], all.bins.items[n]);
	}
	free(all.bins.items);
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
		for (size_t n = 0; !panel->ranged && n < panel->bins.count; n++, name.len = 0) {
			add_bin_name(&name, scene, panel->bins.items[n].x);
			widest = MAX(widest, MIN(name.len, LABEL_COLUMNS));
			most = fmax(most, slot_count(panel));
		}
	}
	buf_free(&name);
	const int width = canvas_width_of(widest);

	scene->upright_labels = (scene->grid.area.width - unknown) / most < width + 4 ||
	                        unknown > scene->grid.area.width / 4;
	scene->grid.below = scene->upright_labels ? MAX(width, unknown) + 8 : CANVAS_LINE + 4;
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
	struct scene scene = {&histogram->plot, canvas, .xs = RANGE_EMPTY};
	size_t bars = 0;

	align_panels(histogram);
	for (size_t i = 0; i < count; i++)
		bars += histogram->panels.items[i].bins.count;
	for (size_t i = 0; i < count; i++) {
		struct panel *panel = &histogram->panels.items[i];

		widen(panel,
		      bars > share * count ? MIN(share, (size_t)width / 3) : (size_t)width / 3);
		range_add(&scene.heights, heights_of(panel).high);
		scene.xs.low = fmin(scene.xs.low, xs_of(panel).low);
		scene.xs.high = fmax(scene.xs.high, xs_of(panel).high);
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
		.x_multiple = multiple_for(chart->x.unit, scene.xs),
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
		const struct row_of_bars row = lay_out(&scene, &histogram->panels.items[i]);

		grid_open_panel(canvas, &scene.grid, i, plot->panels.keys.items[i], &row.y);
		draw_panel(&scene, &row);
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
