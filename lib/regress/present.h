/* What the reports share in turning their findings into records. */
#ifndef DIAGPIPE_REGRESS_PRESENT_H
#define DIAGPIPE_REGRESS_PRESENT_H

#include "regress/regress.h"

/* To so many significant digits, but with all of its whole part. The record may hold its text. */
struct value present_number(struct record *record, double number, int digits);
/* A number that was read, or is worked out from those, without the noise of binary fractions. */
struct value present_value(const struct review *review, struct record *record, double number);
/* A ratio as a change in percent. */
struct value present_change(const struct review *review, double ratio);
/* Notes for people: what was compared, the totals, and what the gate says. */
void present_verdict(const struct review *review);
/* By name and then dimensions, so that output does not depend on the order of the input. */
int present_order(const struct lexicon *lexicon, struct identity a, struct identity b);

#endif
