/*
 * The head of a line of trace text, in all its dialects:
 *
 *	[instance: ] COMM-PID [(TGID)] [CPU] [FLAGS] TIME: ...    ftrace and trace-cmd
 *	COMM-PID CPUFLAGS TIME: ...                                their latency forms
 *	COMM [PID/]TID [CPU] [TIME:] ...                           perf script
 *
 * A buffer that the kernel dumped to its log has the log's own time before each line.
 */
#ifndef DIAGPIPE_FTRACE_HEAD_H
#define DIAGPIPE_FTRACE_HEAD_H

#include "ftrace/classes.h"
#include "ftrace/event.h"

enum head_dialect {
	HEAD_NONE,
	HEAD_FTRACE,
	HEAD_PERF,
};

/*
 * Fills the event's time, CPU and task, and takes the head off the line, which needs slack after
 * it (see classes.h). With HEAD_NONE the line is as it was.
 */
enum head_dialect head_parse(struct span *line, struct event *event);
/* The same test for a line that lies anywhere. */
bool head_is_present(struct span line);
/* Reads `comm-pid`, with blanks around it. */
bool head_parse_task(struct span task, struct event *event);
/* Reads seconds with a point, or clock ticks without one. */
bool head_parse_time(struct span time, struct event *event);

/* The nanoseconds of 1 to 9 decimals. */
ALWAYS_INLINE int64_t head_fraction_ns(const char *digits, size_t count)
{
	if (count == EVENT_NS_DECIMALS)
		return (int64_t)class_digits_value(digits, 8) * 10 + (digits[8] - '0');
	return (int64_t)(class_digits_value(digits, count) *
	                 number_powers_of_ten[EVENT_NS_DECIMALS - count]);
}

#endif
