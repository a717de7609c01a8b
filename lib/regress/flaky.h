/* The tests that are known to be flaky: a name, or a pattern for a whole name, on each line. */
#ifndef DIAGPIPE_REGRESS_FLAKY_H
#define DIAGPIPE_REGRESS_FLAKY_H

#include "base/span.h"

struct flaky_list;

/* Adds a file to *list, which is made if it is NULL. False after an error. */
bool flaky_list_read(struct flaky_list **list, const char *path);
/* Both take NULL for an empty list. */
bool flaky_list_has(const struct flaky_list *list, struct span test);
void flaky_list_free(struct flaky_list *list);

#endif
