/*
 * Numbers as spreadsheets write them, with a decimal comma or grouped digits. Most spellings can
 * mean only one number; for `1,234` and `1.234`, the file's other cells decide.
 */
#ifndef DIAGPIPE_RECORD_CSV_NUMBER_H
#define DIAGPIPE_RECORD_CSV_NUMBER_H

#include "base/arena.h"

/* What the first rows of a file showed. */
struct csv_locale {
	bool semicolons;      /* between the cells, as where the comma is the decimal mark */
	bool decimal_points;  /* 1.5 */
	bool decimal_commas;  /* 1,5, which may also be a list */
	bool grouping_points; /* 1.234,5 */
	bool many_points;     /* 1.234.567, which may also be an address or a version */
	bool unclear_points;  /* 1.234 */
};

void csv_locale_learn(struct csv_locale *locale, struct span cell);
bool csv_locale_has_decimal_commas(const struct csv_locale *locale);
/* The cell with a decimal point and no grouping; unchanged if no number, empty if unclear. */
struct span csv_locale_respell(const struct csv_locale *locale, struct span cell,
                               struct arena *arena);

#endif
