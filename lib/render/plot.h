/*
 * One chart's data, gathered from records in bounded memory, and its drawing, of bounded size.
 * Each kind of chart embeds a plot in its own struct.
 */
#ifndef DIAGPIPE_RENDER_PLOT_H
#define DIAGPIPE_RENDER_PLOT_H

#include "base/map.h"
#include "record/format.h"
#include "render/canvas.h"

enum {
	PLOT_MOST_PANELS = 288,  /* two for each of 128 CPUs, and their groups and devices */
	PLOT_NAME_COLUMNS = 160, /* a longer name is known by its two ends */
};

struct plot {
	const struct chart *chart;
	void (*add)(struct plot *plot, struct fields record);
	/* Called only once something is `drawable`. */
	void (*draw)(struct plot *plot, struct canvas *canvas);
	/* Frees the struct around the plot. */
	void (*free)(struct plot *plot);

	const struct period *period; /* the page's */
	size_t value_count;
	struct map panels, series;
	bool drawable;
	uint64_t left_out; /* records of panels or series past the limits */
	struct buf name, scratch;
};

struct plot *histogram_new(void);
struct plot *steps_new(void);
struct plot *bars_new(void);

struct plot *plot_new(const struct chart *chart, const struct period *period);
void plot_free(struct plot *plot);

/* NAN unless the key has a number, of a size that sums and scales cannot overflow. */
double plot_number(struct fields record, const char *key);
/* The name that the keys give, cut if it is long. All of it is in `plot->name`. */
struct span plot_name(struct plot *plot, struct fields record, const char *keys);
/* The name's number in the map. MAP_NONE if it is new and the map has its `most`. */
size_t plot_number_name(struct map *names, struct span name, size_t most);
struct span plot_value_label(const struct plot *plot, size_t value);

#endif
