/*
 * The frames of a stack in trace text, innermost first. An ftrace frame becomes its symbol, or its
 * address if it has none; a perf frame is kept whole: address, symbol and module.
 */
#ifndef DIAGPIPE_FTRACE_FRAMES_H
#define DIAGPIPE_FTRACE_FRAMES_H

#include "record/record.h"

/* Whether the line is an ftrace frame: ` => vfs_read+0x9c/0x164`. */
bool frames_is_line(struct span line);
/* Whether it is one of perf's: indented, or `address symbol (module)`. */
bool frames_is_perf_line(struct span line);
/* Adds a frame per line. */
void frames_parse(struct record *stack, struct span lines);
/* Empties the body of a stack event if it is `<stack trace>`, or the first frames. */
void frames_take_opening(struct record *stack, struct span *text);
/* Moves the `address symbol (module)` that perf may put after a body to the stack. */
void frames_take_perf_address(struct record *stack, struct span *text);

#endif
