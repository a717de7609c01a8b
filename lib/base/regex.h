/*
 * Perl-style regular expressions, on PCRE2 with its JIT. Patterns are UTF-8; subjects may hold any
 * bytes. A compiled expression may be matched from several threads at once.
 */
#ifndef DIAGPIPE_BASE_REGEX_H
#define DIAGPIPE_BASE_REGEX_H

#include "base/buf.h"

enum {
	REGEX_MAX_GROUPS = 32 /* the whole match included */
};

enum regex_extent {
	REGEX_ANYWHERE,
	REGEX_WHOLE,
};

struct regex;

/* groups[0] is the whole match. A group that took no part has a NULL pointer. */
struct regex_match {
	struct span groups[REGEX_MAX_GROUPS];
};

/* On a bad pattern: an error that names `option`, and NULL. */
struct regex *regex_compile(struct span pattern, enum regex_extent extent, const char *option);
/* `match` may be NULL. */
bool regex_match(const struct regex *regex, struct span subject, struct regex_match *match);
/* Adds the subject with every match replaced; $1 and ${name} are groups. False after an error. */
bool regex_replace(const struct regex *regex, struct span subject, struct span replacement,
                   struct buf *out);
/* The number of groups, the whole match included. */
size_t regex_group_count(const struct regex *regex);
/* Empty for a group without a name. */
struct span regex_group_name(const struct regex *regex, size_t group);
void regex_free(struct regex *regex);

#endif
