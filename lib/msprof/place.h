/*
 * What a file's name and place in a profile say: which profile it belongs to, which copy of the
 * tasks it is, its rank and device, and where the files beside it are.
 *
 *	NAME_ascend_pt/   profiler_info_RANK.json  ASCEND_PROFILER_OUTPUT/  PROF_...
 *	PROF_.../         msprof_TIME.db  mindstudio_profiler_output/  host/sqlite/
 *	                  device_N/{info.json.N,start_info.N,sqlite/,summary/,data/}
 */
#ifndef DIAGPIPE_MSPROF_PLACE_H
#define DIAGPIPE_MSPROF_PLACE_H

#include <glob.h>

#include "msprof/counter.h"

/* The copies of a profile's tasks, best first, and then the other files. */
enum profile_part {
	PART_KERNEL_DETAILS,
	PART_TORCH_DB,
	PART_OP_SUMMARY,
	PART_MSPROF_DB,
	PART_STAGE_TASKS,
	PART_STAGE_OTHER, /* anything else under device_N/ or host/ */
	PART_RAW,
	PART_OP_CSV, /* in a folder of `msprof op` */
	PART_UNKNOWN,
};

/* Its strings are in the arena of the finder that it came from. */
struct profile_place {
	const char *folder; /* that holds the file; NULL for a pipe, and then all is unknown */
	const char *prof;   /* that holds device_N/ and the like; or else the file's folder */
	const char *root;   /* of the whole profile: `prof`, or PyTorch's folder around it */
	const char *shown;  /* the root for messages: from the current folder, if it is below */
	bool is_profile;    /* the root is laid out by the profiler, and not just any folder */
	int64_t rank, device_id;
	enum profile_part folder_part; /* what a file here is, unless its name says more */

	enum profile_part part;
	bool is_empty;
	struct span stem;  /* the name without time, slice and extensions; ends in a NUL */
	struct span stamp; /* the export's time, or empty */
	int64_t slice;     /* or TASK_UNKNOWN */
};

/* Whether the file only stands for its folder or device, whose files the reader finds by name. */
static inline bool profile_has_siblings(const struct profile_place *place)
{
	return place->part == PART_STAGE_TASKS || place->part == PART_STAGE_OTHER ||
	       place->part == PART_OP_CSV;
}

/* Remembers folders, so that one of thousands of entries is not listed for each. Set `arena`. */
struct place_finder {
	struct arena *arena;
	struct map folders;
	ARRAY(struct profile_place) places; /* numbered as the folders */
	struct map not_of_torch;            /* folders that are no root of PyTorch's */
};

struct profile_place place_finder_locate(struct place_finder *finder, const char *path);
void place_finder_free(struct place_finder *finder);

/* The clock and cores that an info.json of the profile states. */
struct npu_chip profile_chip(const struct profile_place *place);
/* What to add to a device's own times to get ns since 1970; 0 if it is not stated. */
int64_t profile_epoch_offset(const struct profile_place *place);
/* Lists what matches a pattern below a folder, whose own name is taken as it is. Use globfree. */
glob_t profile_glob(const char *folder, const char *pattern);
/* The path, or that of a compressed copy, if there is such a file with something in it. Free it. */
char *profile_existing(const char *folder, const char *name);

#endif
