/*
 * Bodies that are not `key=value` pairs. Each function adds the fields if the whole text has its
 * form; otherwise it returns false, and the caller drops what it added.
 */
#ifndef DIAGPIPE_FTRACE_SPELLING_H
#define DIAGPIPE_FTRACE_SPELLING_H

#include "record/record.h"

/* sh:7 [120] S ==> swapper/3:0 [120] */
bool spelling_switch(struct record *fields, struct span text);
/* sh:4768 [120] success=1 CPU:000 */
bool spelling_wakeup(struct record *fields, struct span text);
/* perfcl_clk state=300000000 cpu_id=7 */
bool spelling_clock(struct record *fields, struct span text);
/* gpu_clk 200000000 */
bool spelling_clk(struct record *fields, struct span text);
/* do_timer <-tick_do_update */
bool spelling_function(struct record *fields, struct span text);
/* --> vfs_read (0), and <-- vfs_read (0) (start: 24e6  end: 24f0) over: 0 */
bool spelling_graph(struct record *fields, struct span text);
/* NR 172 (29, c350, 0), and NR 172 = 0 */
bool spelling_raw_syscall(struct record *fields, struct span text);
/* dfd: ffffff9c, flags: 0x00080000 */
bool spelling_syscall_entry(struct record *fields, struct span text);
/* 0xfffffffffffffffe */
bool spelling_syscall_exit(struct record *fields, struct span text);

/* An address as records have it: "0x1f". The text is kept in the record. */
struct value spelling_address(struct record *fields, uint64_t address);

#endif
