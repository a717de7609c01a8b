/*
 * Step lines in panels: CHART_STEPS. Each line is a row of slices of time, which start as single
 * instants and double in length when there are too many. A slice keeps its lowest, highest and
 * last value, so no peak is lost.
 */
#include <stdlib.h>

#include "render/cell.h"
#include "render/plot.h"

enum {
	MOST_LINES = 768,
	MOST_SLICES = 32768, /* in all lines */
	MOST_LINE_SLICES = 4096,
	MEAN_PIXELS = 3,
};

struct slice {
	double start, end; /* of its first and last sample */
	double last;       /* NAN for a break */
	struct range values;
	double known, area; /* between those samples: the time with a value, and value times time */
};

struct line {
	size_t panel, series, value;
	ARRAY(struct slice) slices; /* ascending */
	struct range values;
	uint64_t samples;
};

struct steps {
	struct plot plot;
	struct map line_numbers;
	ARRAY(struct line) lines;
	double slice_length; /* a power of two, so that slices nest; 0 for instants */
	size_t slice_count;
	struct range times;
};

static double slice_of(const struct steps *steps, double time)
{
	return steps->slice_length > 0 ? floor(time / steps->slice_length) : time;
}

static void merge(struct slice *into, const struct slice *other)
{
	const double between = other->start - into->end;

	if (between > 0 && !isnan(into->last)) {
		into->known += between;
		into->area += between * into->last;
	}
	into->known += other->known;
	into->area += other->area;
	into->start = MIN(into->start, other->start);
	if (other->end >= into->end) {
		into->end = other->end;
		into->last = other->last;
	}
	into->values.low = MIN(into->values.low, other->values.low);
	into->values.high = MAX(into->values.high, other->values.high);
}

/* Returns the most slices that a line is left with. */
static size_t lengthen_slices(struct steps *steps)
{
	const double finest = fmax((steps->times.high - steps->times.low) / MOST_SLICES, 1e-100);
	size_t longest = 0;

	steps->slice_length = fmax(2 * steps->slice_length, exp2(floor(log2(finest))));
	steps->slice_count = 0;
	for (size_t n = 0; n < steps->lines.count; n++) {
		struct line *line = &steps->lines.items[n];
		struct slice *slices = line->slices.items;
		size_t kept = 0;

		for (size_t i = 0; i < line->slices.count; i++) {
			if (kept && slice_of(steps, slices[kept - 1].start) ==
			                    slice_of(steps, slices[i].start))
				merge(&slices[kept - 1], &slices[i]);
			else
				slices[kept++] = slices[i];
		}
		line->slices.count = kept;
		line->slices.capacity = MAX(kept, 1);
		line->slices.items = mem_resize(slices, line->slices.capacity, sizeof *slices);
		steps->slice_count += kept;
		longest = MAX(longest, kept);
	}
	return longest;
}

/* The first slice that is not before this one. Samples mostly come in order. */
static size_t find_slice(const struct steps *steps, const struct line *line, double slice)
{
	size_t low = 0, high = line->slices.count;

	if (high > 1 && slice_of(steps, line->slices.items[high - 2].start) < slice)
		low = high - 1;
	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (slice_of(steps, line->slices.items[middle].start) < slice)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void add_sample(struct steps *steps, struct line *line, double time, double value)
{
	const double number = slice_of(steps, time);
	const size_t at = find_slice(steps, line, number);
	struct slice slice = {time, time, value, RANGE_EMPTY};

	line->samples++;
	range_add(&slice.values, value);
	range_add(&line->values, value);
	range_add(&steps->times, time);
	if (at < line->slices.count && slice_of(steps, line->slices.items[at].start) == number) {
		merge(&line->slices.items[at], &slice);
		return;
	}
	ARRAY_PUSH(line->slices, slice);
	memmove(line->slices.items + at + 1, line->slices.items + at,
	        (line->slices.count - 1 - at) * sizeof slice);
	line->slices.items[at] = slice;
	if (++steps->slice_count <= MOST_SLICES && line->slices.count <= MOST_LINE_SLICES)
		return;
	while (lengthen_slices(steps) > MOST_LINE_SLICES * 3 / 4 ||
	       steps->slice_count > MOST_SLICES * 3 / 4)
		continue;
}

static void add_record(struct plot *plot, struct fields record)
{
	struct steps *steps = CONTAINER_OF(plot, struct steps, plot);
	const struct chart *chart = plot->chart;
	const double time = plot_number(record, chart->x.key);

	if (isnan(time))
		return;
	const size_t panel = plot_number_name(&plot->panels, plot_name(plot, record, chart->panel),
	                                      PLOT_MOST_PANELS);
	const size_t series =
		plot_number_name(&plot->series, plot_name(plot, record, chart->series),
	                         CANVAS_STROKES / plot->value_count);
	const size_t key[] = {panel, series};
	const size_t number = panel == MAP_NONE || series == MAP_NONE
	                              ? MAP_NONE
	                              : plot_number_name(&steps->line_numbers, MAP_KEY(key),
	                                                 MOST_LINES / plot->value_count);

	if (number == MAP_NONE) {
		plot->left_out++;
		return;
	}
	for (size_t i = 0; i < plot->value_count; i++) {
		const size_t index = number * plot->value_count + i;
		const double value = plot_number(record, chart->values[i].key);

		if (index == steps->lines.count)
			ARRAY_PUSH(steps->lines,
			           (struct line){panel, series, i, .values = RANGE_EMPTY});
		plot->drawable |= !isnan(value);
		add_sample(steps, &steps->lines.items[index], time, value);
	}
}

static bool has_values(const struct line *line)
{
	return line->values.low <= line->values.high;
}

static size_t stroke_of(const struct plot *plot, const struct line *line)
{
	return line->series * plot->value_count + line->value;
}

/* Where a path has got to. It writes no move that would not show. */
struct path {
	struct buf *svg;
	bool down;
	int x, y;
};

static void go_across(struct path *path, int x)
{
	if (path->down && x != path->x)
		buf_printf(path->svg, "H%d", x);
	path->x = x;
}

static void go_to(struct path *path, int x, int y)
{
	if (path->down && y == path->y)
		return;
	go_across(path, x);
	if (path->down)
		buf_printf(path->svg, "V%d", y);
	else
		buf_printf(path->svg, "M%d %dh0", x, y); /* a lone sample is a dot */
	path->down = true;
	path->y = y;
}

/* Where a panel's lines go. */
struct frame {
	struct box area;
	struct axis x, y;
	double end; /* the time to which the last values hold */
};

static int x_of(const struct frame *frame, double time)
{
	return axis_place(&frame->x, time, frame->area.width);
}

static int y_of(const struct frame *frame, double value)
{
	return frame->area.height - axis_place(&frame->y, value, frame->area.height);
}

/* Takes the slices that start in one column of so many pixels, as one. */
static struct slice take_column(const struct frame *frame, const struct line *line, size_t *next,
                                int pixels)
{
	const struct slice *slices = line->slices.items;
	struct slice slice = slices[*next];
	const int column = x_of(frame, slice.start) / pixels;

	while (++*next < line->slices.count && x_of(frame, slices[*next].start) / pixels == column)
		merge(&slice, &slices[*next]);
	return slice;
}

static void leave_slice(struct path *path, const struct frame *frame, const struct slice *slice,
                        int at)
{
	if (isnan(slice->last)) {
		go_across(path, x_of(frame, slice->end));
		path->down = false;
	} else {
		go_to(path, at, y_of(frame, slice->last));
	}
}

static void add_steps(struct path *path, const struct frame *frame, const struct line *line)
{
	for (size_t next = 0; next < line->slices.count;) {
		const struct slice slice = take_column(frame, line, &next, 1);
		const int at = x_of(frame, slice.start);

		if (slice.values.low < slice.values.high ||
		    (isnan(slice.last) && slice.values.low == slice.values.high)) {
			go_to(path, at, y_of(frame, slice.values.low));
			go_to(path, at, y_of(frame, slice.values.high));
		}
		leave_slice(path, frame, &slice, at);
	}
}

/* Where samples are few, this too is the steps. */
static void add_means(struct path *path, const struct frame *frame, const struct line *line)
{
	for (size_t next = 0; next < line->slices.count;) {
		const struct slice slice = take_column(frame, line, &next, MEAN_PIXELS);
		const double until =
			next < line->slices.count ? line->slices.items[next].start : frame->end;
		const int end = x_of(frame, slice.end);

		if (slice.known > 0)
			go_to(path, x_of(frame, slice.start),
			      y_of(frame, slice.area / slice.known));
		if (slice.known <= 0 || isnan(slice.last) || x_of(frame, until) > end + MEAN_PIXELS)
			leave_slice(path, frame, &slice, end);
	}
}

static void draw_path(struct canvas *canvas, const struct frame *frame, const struct line *line,
                      size_t stroke, const char *ink,
                      void (*add)(struct path *, const struct frame *, const struct line *))
{
	struct path path = {&canvas->svg};

	buf_printf(path.svg, "<path%s", ink);
	canvas_add_stroke(path.svg, stroke);
	buf_add_string(path.svg, " d=\"");
	add(&path, frame, line);
	go_across(&path, x_of(frame, frame->end));
	buf_add_string(path.svg, "\"/>");
}

static bool is_dense(const struct line *line, int width)
{
	return has_values(line) && line->samples > (uint64_t)width;
}

static void draw_legend(const struct steps *steps, struct canvas *canvas)
{
	const struct plot *plot = &steps->plot;
	bool used[CANVAS_STROKES] = {0};
	struct buf name = {0};

	for (size_t i = 0; i < steps->lines.count; i++)
		used[stroke_of(plot, &steps->lines.items[i])] |= has_values(&steps->lines.items[i]);
	for (size_t stroke = 0; stroke < CANVAS_STROKES; stroke++, name.len = 0) {
		if (!used[stroke])
			continue;
		buf_add(&name, plot->series.keys.items[stroke / plot->value_count]);
		if (plot->value_count > 1) {
			buf_add_string(&name, name.len ? " " : "");
			buf_add(&name, plot_value_label(plot, stroke % plot->value_count));
		}
		if (name.len)
			canvas_legend_stroke(canvas, buf_span(&name), stroke);
	}
	canvas_legend_end(canvas);
	buf_free(&name);
}

/* Of one panel, or for MAP_NONE of all. Zero is no natural floor for a temperature. */
static struct range values_of(const struct steps *steps, size_t panel)
{
	struct range range = RANGE_EMPTY;

	for (size_t i = 0; i < steps->lines.count; i++) {
		const struct line *line = &steps->lines.items[i];

		if (has_values(line) && (panel == MAP_NONE || line->panel == panel)) {
			range_add(&range, line->values.low);
			range_add(&range, line->values.high);
			range_add(&range, steps->plot.chart->y.unit == UNIT_CELSIUS ? NAN : 0);
		}
	}
	return range;
}

static void draw_lines(const struct steps *steps, struct canvas *canvas, size_t panel,
                       const struct frame *frame)
{
	size_t count = 0, drawn = 0;

	for (size_t i = 0; i < steps->lines.count; i++)
		count += steps->lines.items[i].panel == panel && has_values(&steps->lines.items[i]);
	buf_add_string(&canvas->svg,
	               "<g fill=\"none\" stroke-linecap=\"round\" stroke-width=\"1.5\">");
	for (size_t i = 0; i < steps->lines.count; i++) {
		const struct line *line = &steps->lines.items[i];
		const size_t stroke = stroke_of(&steps->plot, line);

		if (line->panel != panel || !has_values(line))
			continue;
		const bool dense = is_dense(line, frame->area.width);
		/* The lowest line is broad, so that two show where they agree. */
		const char *ink = count == 1 ? ""
		                  : drawn++  ? " opacity=\".85\""
		                             : " stroke-width=\"3\" opacity=\".7\"";

		draw_path(canvas, frame, line, stroke, dense ? " opacity=\".3\"" : ink, add_steps);
		if (dense)
			draw_path(canvas, frame, line, stroke, "", add_means);
	}
	buf_add_string(&canvas->svg, "</g>");
}

static void explain_dense(const struct steps *steps, struct canvas *canvas, int width)
{
	for (size_t i = 0; i < steps->lines.count && canvas->text.len == 0; i++)
		if (is_dense(&steps->lines.items[i], width))
			buf_add_string(&canvas->text,
			               "Where samples are denser than pixels, the pale "
			               "band is their range and the line their mean.");
	canvas_paragraph(canvas, INK_MUTED);
}

static struct range times_of(const struct steps *steps)
{
	const struct period period = *steps->plot.period;
	struct range times = steps->times;

	if (period.from < period.to) {
		range_add(&times, period.from);
		range_add(&times, period.to);
	}
	return times;
}

struct named_panel {
	struct span name;
	size_t number;
};

/* Records come in order of time, but cpu2 belongs before cpu10. */
static int compare_panels(const void *a, const void *b)
{
	const struct named_panel *first = a, *second = b;

	return strverscmp(first->name.ptr, second->name.ptr);
}

static void draw(struct plot *plot, struct canvas *canvas)
{
	const struct steps *steps = CONTAINER_OF(plot, struct steps, plot);
	struct named_panel panels[PLOT_MOST_PANELS];
	size_t count = 0;

	for (size_t i = 0; i < plot->panels.keys.count; i++)
		if (isfinite(values_of(steps, i).low))
			panels[count++] = (struct named_panel){plot->panels.keys.items[i], i};
	qsort(panels, count, sizeof *panels, compare_panels);
	const int columns = count <= 8 ? 1 : count <= 24 ? 2 : count <= 64 ? 3 : 4;
	const struct range times = times_of(steps), all = values_of(steps, MAP_NONE);
	const struct axis x = grid_x_axis(times, grid_area_width(columns),
	                                  multiple_for(plot->chart->x.unit, times));
	const struct grid grid = {
		.count = count,
		.columns = columns,
		.area = {grid_area_width(columns), count == 1   ? 260
	                                           : count <= 4 ? 150
	                                                        : 100},
		.below = CANVAS_LINE + 4,
		.x_label = plot->chart->x.label,
		.y_label = plot->chart->y.label,
		.x_multiple = x.multiple,
	};

	explain_dense(steps, canvas, grid.area.width);
	draw_legend(steps, canvas);
	for (size_t i = 0; i < count; i++) {
		const struct axis y = grid_y_axis(&grid, values_of(steps, panels[i].number), all,
		                                  plot->chart->y.unit);

		grid_open_panel(canvas, &grid, i, panels[i].name, &y);
		grid_draw_x_axis(canvas, &grid, &x, 0);
		draw_lines(steps, canvas, panels[i].number,
		           &(struct frame){grid.area, x, y, times.high});
		grid_close_panel(canvas, &grid, i);
	}
}

static void free_steps(struct plot *plot)
{
	struct steps *steps = CONTAINER_OF(plot, struct steps, plot);

	for (size_t i = 0; i < steps->lines.count; i++)
		free(steps->lines.items[i].slices.items);
	free(steps->lines.items);
	map_free(&steps->line_numbers);
	free(steps);
}

struct plot *steps_new(void)
{
	struct steps *steps = NEW(struct steps, 1);

	steps->plot = (struct plot){.add = add_record, .draw = draw, .free = free_steps};
	steps->times = RANGE_EMPTY;
	return &steps->plot;
}
