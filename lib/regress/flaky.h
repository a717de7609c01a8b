/* The tests that are known to be flaky: a name, or a pattern for a whole name, on each line. */
#ifndef DIAGPIPE_REGRESS_FLAKY_H
#define DIAGPIPE_REGRESS_FLAKY_H

#include "base/map.h"

struct flaky_list;

/* Adds a file to *list, which is made if it is NULL. False after an error. */
bool flaky_list_read(struct flaky_list **list, const char *path);
/* All three take NULL for an empty list. A line that names one of the tests is no pattern. */
void flaky_list_settle(struct flaky_list *list, const struct map *tests);
bool flaky_list_has(const struct flaky_list *list, struct span test);
void flaky_list_free(struct flaky_list *list);

#endif
