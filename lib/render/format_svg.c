/* The report's charts alone. */
#include <stdlib.h>

#include "base/message.h"
#include "render/figure.h"
#include "render/formats.h"

struct svg {
	struct writer writer;
	struct figure figure;
	bool had_row;
};

static void take_row(struct writer *writer, const struct row *row, struct buf *out)
{
	struct svg *svg = CONTAINER_OF(writer, struct svg, writer);

	(void)out;
	svg->had_row = true;
	figure_add(&svg->figure, row->record);
}

static void close_svg(struct writer *writer, struct buf *out)
{
	struct svg *svg = CONTAINER_OF(writer, struct svg, writer);

	if (svg->had_row && figure_is_empty(&svg->figure))
		message_warn(NOWHERE,
		             "no record has the numbers that the chart draws; try -f html");
	figure_draw(&svg->figure, true, out);
	figure_free(&svg->figure);
	free(svg);
}

static struct writer *open_svg(const struct page *page, struct buf *out)
{
	struct svg *svg = NEW(struct svg, 1);

	(void)out;
	svg->writer = (struct writer){.page = page, .row = take_row, .close = close_svg};
	figure_open(&svg->figure, page);
	return &svg->writer;
}

const struct format format_svg = {"svg", "svg", FORMAT_CHART, open_svg};
