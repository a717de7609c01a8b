/* What the words in a table's cells mean: a status, ISPC's `runfailed` and `compfailed`, a flag. */
#ifndef DIAGPIPE_REGRESS_TABLE_STATUS_H
#define DIAGPIPE_REGRESS_TABLE_STATUS_H

#include "regress/intake.h"

/* The words that a table has used. {0} is an empty one. */
struct vocabulary {
	struct map words;
	ARRAY(enum outcome) outcomes; /* as words; OUTCOME_COUNT for one that is not known */
	uint32_t last;
};

/* These are false for what is not understood. An empty cell is a test that has no result. */
bool status_of_word(struct vocabulary *vocabulary, const struct intake_options *options,
                    struct span word, struct finding *finding);
bool status_of_flags(struct span runfailed, struct span compfailed, struct finding *finding);
/* 1, true or yes, in any case. */
bool flag_is_set(struct span cell);
/* Empty, n/a, NaN and their like, in place of a number. */
bool says_unknown(struct span text);
void vocabulary_free(struct vocabulary *vocabulary);

#endif
