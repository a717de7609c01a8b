/* The parts that versions 6 and 7 of trace.dat share, for the two files that put them together. */
#ifndef DIAGPIPE_FTRACE_DAT_PARTS_H
#define DIAGPIPE_FTRACE_DAT_PARTS_H

#include "ftrace/dat_file.h"

/* The number of an option, and of the section that it points to. */
enum dat_id {
	DAT_DONE = 0, /* as a section: options */
	DAT_DATE = 1,
	DAT_CPU_STAT = 2,
	DAT_BUFFER = 3,
	DAT_TRACE_CLOCK = 4,
	DAT_OFFSET = 7,
	DAT_CPU_COUNT = 8,
	DAT_TIME_SHIFT = 12,
	DAT_TSC_TO_NS = 14,
	DAT_STRINGS = 15,
	DAT_HEADER_INFO = 16,
	DAT_FTRACE_EVENTS = 17,
	DAT_EVENT_FORMATS = 18,
	DAT_SYMBOLS = 19,
	DAT_PRINTK = 20,
	DAT_TASK_NAMES = 21,
	DAT_BUFFER_TEXT = 22,
};

/* Reads one of the parts from DAT_HEADER_INFO to DAT_TASK_NAMES, but for the symbols. */
void dat_read_part(struct dat_file *file, enum dat_id id, struct dat_cursor *cursor);
/* Reads an option about clocks or CPUs. Others are passed by, and so is one of the wrong size. */
void dat_read_option(struct dat_file *file, uint64_t id, struct span data);
/* The clock in use, from the kernel's list of them: `local [global] counter`. */
struct span dat_chosen_clock(struct dat_file *file, struct span clocks);
void dat_add_run(struct dat_file *file, struct dat_run run);

/* Each reads what follows the page size. */
void dat_read_v6(struct dat_file *file, struct dat_cursor *cursor);
void dat_read_v7(struct dat_file *file, struct dat_cursor *cursor);

#endif
