/*
 * A fast path for pairs_parse. The bodies of one event nearly always have the same text around
 * their values, so that text is remembered, and a body that fits it is only cut up. {0} is an empty
 * memo, which serves one thread.
 */
#ifndef DIAGPIPE_FTRACE_PAIRS_MEMO_H
#define DIAGPIPE_FTRACE_PAIRS_MEMO_H

#include "ftrace/pairs.h"

struct pairs_memo {
	struct pattern *patterns;
};

/* As pairs_parse, into a record that is empty. The event's name only says where to look. */
bool pairs_memo_parse(struct pairs_memo *memo, struct span name, struct record *fields,
                      struct span text, const struct comm_rule *rule);
void pairs_memo_free(struct pairs_memo *memo);

#endif
