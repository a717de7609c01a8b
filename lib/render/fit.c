#include "render/fit.h"

#include "render/cell.h"

enum {
	LEAST_TEXT = 12,
	FAIR_TEXT = 36,   /* prose stays in line only if all texts can have this much */
	MOST_PADDED = 80, /* without a limit, one long cell must not pad every other row */
	MOST_DIGITS = 24, /* nor one long number, on either side of the point */
	LEAST_BAR = 8,
	USUAL_BAR = 20,
	MOST_BAR = 32,
};

struct line {
	struct fit *fits;
	size_t count, width;
};

/* The longest part of a name that is wrapped after each `_` and `.`. */
static size_t narrowest_name(struct span name)
{
	size_t longest = 0, start = 0;

	for (size_t i = 0; i < name.len; i++) {
		if (name.ptr[i] != '_' && name.ptr[i] != '.' && i + 1 < name.len)
			continue;
		const size_t part = cell_width(span_between(name.ptr + start, name.ptr + i + 1));

		longest = MAX(longest, part);
		start = i + 1;
	}
	return MIN(longest, 2 * (size_t)LEAST_TEXT);
}

/* The width of a column whose texts get at most `most`. */
static size_t width_for(const struct fit *fit, size_t most)
{
	const struct sheet_column *column = fit->column;
	const size_t numbers = MIN(column->whole, MOST_DIGITS) + fit->fraction;
	const size_t text = MIN(column->text_width, most), name = narrowest_name(column->name);

	return MAX(MAX(numbers, text), MAX(name, 1));
}

static size_t length_of(const struct line *line)
{
	size_t length = 0;

	for (size_t i = 0; i < line->count; i++) {
		const struct fit *fit = &line->fits[i];

		if (fit->place == FIT_IN_LINE)
			length +=
				(length ? FIT_GAP : 0) + fit->width + (fit->bar ? 1 + fit->bar : 0);
	}
	return length;
}

static size_t room_in(const struct line *line)
{
	const size_t length = length_of(line);

	return line->width > length ? line->width - length : 0;
}

/* Both return whether the line then fits. */
static bool set_texts(const struct line *line, size_t most)
{
	for (size_t i = 0; i < line->count; i++)
		line->fits[i].width = width_for(&line->fits[i], most);
	return length_of(line) <= line->width;
}

static bool set_bars(const struct line *line, size_t width)
{
	for (size_t i = 0; i < line->count; i++)
		line->fits[i].bar = line->fits[i].column->full_bar > 0 ? width : 0;
	return length_of(line) <= line->width;
}

/* Raises a setting from `least` for as long as the line fits. */
static void raise_to(const struct line *line, bool (*set)(const struct line *, size_t),
                     size_t least, size_t most)
{
	while (least < most) {
		const size_t middle = most - (most - least) / 2;

		if (set(line, middle))
			least = middle;
		else
			most = middle - 1;
	}
	set(line, least);
}

static void unwrap_names(const struct line *line)
{
	size_t room = room_in(line);

	for (size_t i = 0; i < line->count; i++) {
		struct fit *fit = &line->fits[i];
		const size_t name = cell_width(fit->column->name);

		if (fit->place == FIT_IN_LINE && name > fit->width && name - fit->width <= room &&
		    name <= MOST_PADDED) {
			room -= name - fit->width;
			fit->width = name;
		}
	}
}

/* A row can wrap one cell in its place, and no more. */
static void place_prose(const struct line *line, bool complete)
{
	size_t prose = 0;

	for (size_t i = 0; i < line->count; i++)
		prose += line->fits[i].column->prose;
	if ((complete && set_texts(line, SIZE_MAX)) ||
	    (prose == 1 && (line->count == 1 || set_texts(line, FAIR_TEXT))))
		return;
	for (size_t i = 0; i < line->count; i++)
		if (line->fits[i].column->prose)
			line->fits[i].place = FIT_BELOW;
}

/* The first column stays, whatever it needs. */
static void shed_columns(const struct line *line, enum fit_place place)
{
	size_t length = 0;

	for (size_t i = 0; i < line->count; i++) {
		const struct line alone = {&line->fits[i], 1};
		const bool first = length == 0;

		if (alone.fits->place != FIT_IN_LINE)
			continue;
		length += (first ? 0 : FIT_GAP) + length_of(&alone);
		if (!first && length > line->width)
			alone.fits->place = place;
	}
}

static void squeeze(const struct line *line, const struct sheet *sheet)
{
	const struct header *header = &sheet->writer.page->header;
	const bool chosen = header->picked || header->reshaped;
	size_t bar = LEAST_BAR;

	set_bars(line, bar);
	place_prose(line, sheet->complete);
	if (!set_texts(line, LEAST_TEXT)) {
		/* Columns that were asked for by name outrank the bars, and are never left out. */
		if (chosen)
			set_bars(line, bar = 0);
		shed_columns(line, chosen ? FIT_BELOW : FIT_LEFT_OUT);
	}
	raise_to(line, set_texts, line->width < LEAST_TEXT ? 1 : LEAST_TEXT, line->width);
	if (bar)
		raise_to(line, set_bars, bar, (LEAST_BAR + USUAL_BAR) / 2);
	unwrap_names(line);
	if (bar)
		raise_to(line, set_bars, bar, MOST_BAR);
}

struct fit *fit_columns(const struct sheet *sheet, size_t width)
{
	const size_t count = sheet->columns.count;
	const struct line line = {NEW(struct fit, count + 1), count, width ? width : SIZE_MAX};
	size_t start = 0;

	for (size_t i = 0; i < count; i++) {
		line.fits[i].column = &sheet->columns.items[i];
		line.fits[i].fraction = MIN(sheet->columns.items[i].fraction, MOST_DIGITS);
	}
	if (width) {
		squeeze(&line, sheet);
	} else {
		set_texts(&line, MOST_PADDED);
		set_bars(&line, USUAL_BAR);
		unwrap_names(&line);
	}
	for (size_t i = 0; i < count; i++) {
		line.fits[i].start = start;
		if (line.fits[i].place == FIT_IN_LINE)
			start += length_of(&(struct line){&line.fits[i], 1}) + FIT_GAP;
	}
	return line.fits;
}
