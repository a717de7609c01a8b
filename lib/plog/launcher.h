/*
 * What launchers put before a process's lines, which tells the processes of one console apart:
 *
 *	worker-1: [rank9]: ...
 *	(EngineCore_DP0 pid=61) (RayWorkerWrapper pid=838, ip=192.0.2.7) ERROR 12-03 06:21:44 ...
 */
#ifndef DIAGPIPE_PLOG_LAUNCHER_H
#define DIAGPIPE_PLOG_LAUNCHER_H

#include "plog/local_time.h"

struct launcher {
	int64_t pid, rank; /* the innermost, or UNKNOWN */
	int64_t task;  /* srun's or mpirun's number, which is the rank unless another is named */
	int64_t clock; /* vLLM's `12-03 06:21:44`, in a year that is always the same */
	struct span label; /* a machine, container or task; it may hold several processes */
	struct span host;  /* the label, if it is a machine's name */
};

#define NO_LAUNCHER ((struct launcher){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN})

/* `prefix` is the start of a line, in a block. */
struct launcher launcher_read(struct span prefix);

#endif
