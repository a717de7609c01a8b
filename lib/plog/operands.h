/* A kernel's tensors and arguments, from the lines of exception dumps (L1), as record keys. */
#ifndef DIAGPIPE_PLOG_OPERANDS_H
#define DIAGPIPE_PLOG_OPERANDS_H

#include "plog/fault.h"
#include "record/record.h"

/* Puts `tensors`, `args_changed` and `changed_args`. The record borrows from the fault. */
void operands_put(struct record *record, const struct fault *fault);

#endif
