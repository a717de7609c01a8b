/*
 * Shares out a terminal's width among a sheet's columns. As room runs short, names wrap, bars
 * shrink, prose moves under its row, the widest texts are cut, and the last columns go. Numbers
 * always keep their room.
 */
#ifndef DIAGPIPE_RENDER_FIT_H
#define DIAGPIPE_RENDER_FIT_H

#include "render/sheet.h"

enum {
	FIT_GAP = 2
};

enum fit_place {
	FIT_IN_LINE,
	FIT_BELOW, /* wrapped, on lines of its own under the row */
	FIT_LEFT_OUT,
};

struct fit {
	const struct sheet_column *column;
	enum fit_place place;
	size_t start, width;
	size_t bar;      /* the width of its bar, which follows after a blank; or 0 */
	size_t fraction; /* the room for a number's point and decimals */
};

/* One for each column, which the caller frees. A width of 0 is no limit. */
struct fit *fit_columns(const struct sheet *sheet, size_t width);

#endif
