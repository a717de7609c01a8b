/*
 * Any names and numbers through the formats for people and each kind of chart. No control
 * character may come out, and HTML and SVG must be well-formed. The input's length picks the
 * format, chart and width. A line is `name,panel,series,x,end,a,b,c`, and then perhaps how many
 * records to make of it and by how much x grows in each.
 * Seeds: render
 */
#include <expat.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "record/chart.h"
#include "render/formats.h"

enum {
	TEXTS = 3,
	NUMBERS = 5,
	MOST_RECORDS = 6000,
	MOST_WIDTH = 130,
};

static const struct column columns[TEXTS + NUMBERS] = {
	{"name", COLUMN_STRING, COLUMN_PROSE},   {"panel", COLUMN_STRING, COLUMN_PLAIN},
	{"series", COLUMN_STRING, COLUMN_PLAIN}, {"x", COLUMN_NUMBER, COLUMN_PLAIN},
	{"end", COLUMN_NUMBER, COLUMN_PLAIN},    {"a", COLUMN_NUMBER, COLUMN_BAR},
	{"b", COLUMN_NUMBER, COLUMN_PLAIN},      {"c", COLUMN_NUMBER, COLUMN_PLAIN},
};

static struct span take_cell(struct span *line)
{
	struct span cell;

	return span_next(line, ',', &cell) ? cell : SPAN("");
}

static double take_number(struct span *line)
{
	const struct span cell = take_cell(line);
	char text[32] = {0};

	memcpy(text, cell.ptr, MIN(cell.len, sizeof text - 1));
	return cell.len ? strtod(text, NULL) : NAN;
}

/* Returns how many records it put. */
static size_t put_line(struct sink *sink, struct span line, size_t most)
{
	struct span texts[TEXTS];
	double numbers[NUMBERS];

	for (size_t i = 0; i < TEXTS; i++)
		texts[i] = take_cell(&line);
	for (size_t i = 0; i < NUMBERS; i++)
		numbers[i] = take_number(&line);
	const size_t count = (size_t)fmin(fmax(take_number(&line), 1), (double)most);
	const double step = take_number(&line);

	for (size_t n = 0; n < count; n++) {
		struct record *record = sink_record(sink);

		for (size_t i = 0; i < TEXTS; i++)
			record_put(record, columns[i].name, value_text_or_null(texts[i]));
		for (size_t i = 0; i < NUMBERS; i++)
			record_put(record, columns[TEXTS + i].name, value_real(numbers[i]));
		sink_put(sink);
		numbers[0] += step;
	}
	return count;
}

static void check(int fd, bool is_markup)
{
	const size_t size = (size_t)lseek(fd, 0, SEEK_END);
	char *text = NEW(char, size + 1);
	XML_Parser parser = XML_ParserCreate("UTF-8");

	if (pread(fd, text, size, 0) != (ssize_t)size ||
	    (is_markup && XML_Parse(parser, text, (int)size, XML_TRUE) != XML_STATUS_OK))
		abort();
	for (size_t i = 0; i < size; i++)
		if ((uint8_t)text[i] < ' ' && text[i] != '\n')
			abort();
	XML_ParserFree(parser);
	free(text);
}

static size_t choose(size_t *choices, size_t count)
{
	const size_t choice = *choices % count;

	*choices /= count;
	return choice;
}

void fuzz_one(struct span input)
{
	static const struct format *const formats[] = {&format_svg, &format_html, &format_table,
	                                               &format_markdown};
	size_t choices = input.len, records = 0;
	const struct format *format = formats[choose(&choices, COUNT_OF(formats))];
	const enum chart_kind kind = (enum chart_kind)choose(&choices, CHART_SIGNED + 1);
	const enum chart_unit unit = (enum chart_unit)choose(&choices, UNIT_S + 1);
	const struct chart chart = {
		.kind = kind,
		.panel = "panel",
		.series = "series",
		.x = {.key = kind <= CHART_STEPS ? "x" : "name,x", .unit = unit, .end_key = "end"},
		.y = {.unit = unit},
		.values = {{"a"}, {kind == CHART_RANKED ? NULL : "b"}, {"c"}},
	};
	const struct report report = {"fuzz", "", COLUMNS(columns), &chart,
	                              .cards = input.len % 7 == 0};
	struct output output = {memfd_create("page", 0), OUTPUT_DIRECT, "page"};
	struct sink *sink = sink_open(&(struct sink_settings){
		.output = &output,
		.format = format,
		.page = {.tool = "fuzz", .report = &report, .width = input.len % MOST_WIDTH},
	});

	for (struct span line; records < MOST_RECORDS && span_next(&input, '\n', &line);)
		records += put_line(sink, line, MOST_RECORDS - records);
	sink_close(sink);
	check(output.fd, format == &format_svg || format == &format_html);
	close(output.fd);
}
