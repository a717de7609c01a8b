/*
 * Rows of named cells as results and samples, whether they were CSV or JSON, anybody's or our own
 * stored form. A table serves one file, and takes its rows in order.
 */
#ifndef DIAGPIPE_REGRESS_TABLE_H
#define DIAGPIPE_REGRESS_TABLE_H

#include "regress/intake.h"

struct table;

struct table *table_open(struct intake *intake);
/* `line` is the row's text in the block, which may be NULL. False if reading must stop. */
bool table_row(struct table *table, struct fields row, struct block *block, struct span line);
/* Says that the input ends in the middle of a row. */
void table_cut(struct table *table);
/* Says what the table lacked, and frees it. */
void table_close(struct table *table);

#endif
