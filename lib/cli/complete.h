/* `TOOL --complete WORD...`, which the shells' completion scripts call: made from the tables. */
#ifndef DIAGPIPE_CLI_COMPLETE_H
#define DIAGPIPE_CLI_COMPLETE_H

#include "cli/tool.h"

/*
 * Adds a line for each way to finish the last word, with its help after a tab if it has any.
 * False if that word names a file, which the shell completes better.
 */
bool complete_add(struct buf *out, const struct tool *tool, char *const *words, size_t count);

#endif
