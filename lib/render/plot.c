#include "render/plot.h"

#include "base/text.h"
#include "render/cell.h"

struct plot *plot_new(const struct chart *chart, const struct period *period)
{
	struct plot *plot = chart->kind == CHART_HISTOGRAM ? histogram_new()
	                    : chart->kind == CHART_STEPS   ? steps_new()
	                                                   : bars_new();
	struct span order = span_of(chart->series_order ? chart->series_order : ""), name;

	plot->chart = chart;
	plot->period = period;
	while (plot->value_count < CHART_MAX_VALUES && chart->values[plot->value_count].key)
		plot->value_count++;
	while (span_next(&order, ',', &name))
		map_add(&plot->series, name);
	return plot;
}

void plot_free(struct plot *plot)
{
	map_free(&plot->panels);
	map_free(&plot->series);
	buf_free(&plot->name);
	buf_free(&plot->scratch);
	plot->free(plot);
}

double plot_number(struct fields record, const char *key)
{
	double number;

	return value_to_real(field_value(fields_find_path(record, span_of(key))), &number) &&
	                       fabs(number) < 1e100
	               ? number
	               : NAN;
}

struct span plot_name(struct plot *plot, struct fields record, const char *keys)
{
	plot->name.len = 0;
	cell_add_name(&plot->name, record, keys);
	if (plot->name.len <= PLOT_NAME_COLUMNS)
		return buf_span(&plot->name);
	plot->scratch.len = 0;
	cell_add_cut(&plot->scratch, buf_span(&plot->name), PLOT_NAME_COLUMNS);
	/* Accents take no columns, so the bytes need a bound of their own. */
	struct span rest = buf_span(&plot->scratch);

	while (rest.len && plot->scratch.len - rest.len < 4 * (size_t)PLOT_NAME_COLUMNS)
		text_next(&rest);
	return span_first(buf_span(&plot->scratch), plot->scratch.len - rest.len);
}

size_t plot_number_name(struct map *names, struct span name, size_t most)
{
	return names->keys.count < most ? map_add(names, name) : map_find(names, name);
}

struct span plot_value_label(const struct plot *plot, size_t value)
{
	const struct chart_value *declared = &plot->chart->values[value];

	return span_of(declared->label ? declared->label : declared->key);
}
