/*
 * What keeps tasks apart in a total. A lane is one device in one run: its tasks share a clock.
 * Tags that were read back keep lanes and groups apart too, and are written with them. Other keys
 * that somebody added to a record, which are not strings, do neither.
 */
#ifndef DIAGPIPE_MSPROF_LANE_H
#define DIAGPIPE_MSPROF_LANE_H

#include "base/map.h"
#include "msprof/task.h"

/* The different sets of tags, numbered from 1; 0 is none. {0} is empty. */
struct tag_sets {
	struct map texts;
	struct record all;    /* the tags of every set, end to end */
	ARRAY(size_t) starts; /* of each set in `all` */
	struct record strings;
	struct buf text;
};

size_t tag_sets_add(struct tag_sets *sets, struct fields tags);
/* Adds the set's tags to the record, but for those that are among its columns. */
void tag_sets_write(const struct tag_sets *sets, size_t number, struct columns columns,
                    struct record *record);
void tag_sets_free(struct tag_sets *sets);

/* No padding, so that it can be a map's key. */
struct lane {
	int64_t rank, device_id;
	size_t tags;
	size_t profile; /* in `paths` */
};

/* {0} is empty. */
struct lanes {
	ARRAY(struct lane) lanes;
	struct tag_sets tags;
	struct map keys, paths;
	struct map twins; /* the lanes without their profiles */
	const char *last_path;
	size_t last;
};

/* The task's lane. A new one gets the next number. */
size_t lanes_add(struct lanes *lanes, const struct task *task);
/* The lanes' numbers by rank and device. The caller frees them. */
size_t *lanes_in_order(const struct lanes *lanes);
/* Adds `rank` and `device_id`. */
void lane_write_ids(const struct lanes *lanes, size_t number, struct record *record);
/* Adds `profile`, if nothing else tells some two lanes apart, and the tags. */
void lane_write_rest(const struct lanes *lanes, size_t number, struct columns columns,
                     struct record *record);
/* `rank 3`, `device 0` or the profile's path, for a sentence. It lasts as long as the arena. */
struct span lane_name(const struct lanes *lanes, size_t number, struct arena *arena);
void lanes_free(struct lanes *lanes);

#define LANE_COLUMNS                                                                               \
	{"rank", COLUMN_INTEGER, COLUMN_PLAIN, "the process's rank in a distributed job"},         \
	{                                                                                          \
		"device_id", COLUMN_INTEGER, COLUMN_PLAIN, "the NPU's number on its host"          \
	}

#endif
