/* Android's trace markers, such as `B|pid|name` and `C|pid|name|value`. */
#ifndef DIAGPIPE_FTRACE_ANDROID_H
#define DIAGPIPE_FTRACE_ANDROID_H

#include "record/record.h"

enum android_match {
	ANDROID_NONE, /* no field was added */
	ANDROID_PART, /* the text has more than the fields hold */
	ANDROID_WHOLE,
};

/* Adds `phase`, `pid`, and those of `track`, `name`, `value` and `cookie` that the phase has. */
enum android_match android_parse(struct record *fields, struct span text);

#endif
