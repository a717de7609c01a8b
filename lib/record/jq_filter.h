/* A --jq program, run by libjq on one record at a time. A filter serves one thread at a time. */
#ifndef DIAGPIPE_RECORD_JQ_FILTER_H
#define DIAGPIPE_RECORD_JQ_FILTER_H

#include "record/record.h"

enum jq_outcome {
	JQ_NO_MORE,
	JQ_UNCHANGED, /* the record itself, so its exact digits can be written */
	JQ_RESULT,
	JQ_ERROR,
	JQ_HALT,
	JQ_HALT_ERROR,
};

struct jq_filter;

/* `args` are the --arg variables. A program that does not compile is an error, and gives NULL. */
struct jq_filter *jq_filter_new(const char *program, struct fields args);
/* Whether the program is known to give nothing but unchanged records. */
bool jq_filter_only_selects(const struct jq_filter *filter);
void jq_filter_start(struct jq_filter *filter, struct fields record);
/* *result is the value of JQ_RESULT, or the message of an error, until the next call. */
enum jq_outcome jq_filter_next(struct jq_filter *filter, const struct field **result);
void jq_filter_free(struct jq_filter *filter);

#endif
