/* What a tool says of itself, made from its tables. */
#ifndef DIAGPIPE_CLI_HELP_H
#define DIAGPIPE_CLI_HELP_H

#include "cli/tool.h"

void help_add_usage(struct buf *out, const struct tool *tool);
/* A line per column: name, type and meaning. */
void help_add_columns(struct buf *out, const struct report *report);

#endif
