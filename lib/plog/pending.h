/*
 * The faults that may still gain facts or echoes, in order of appearance. They are held until the
 * input ends, falls silent, or has so many that the older half must go.
 */
#ifndef DIAGPIPE_PLOG_PENDING_H
#define DIAGPIPE_PLOG_PENDING_H

#include "plog/speakers.h"

enum {
	PENDING_MOST_BYTES = 20 * 1024 * 1024,
	PENDING_SILENCE_MS = 5000,
};

/* Embed this in the struct that takes the faults, and use CONTAINER_OF. False stops the run. */
struct fault_taker {
	bool (*take)(struct fault_taker *taker, const struct fault *fault);
};

/* {0} is ready for use. */
struct pending {
	ARRAY(struct fault *) faults, spare;
	size_t bytes; /* whoever grows a fault adds to this */
	uint64_t added;
};

enum release {
	RELEASE_SILENT, /* those with no line for PENDING_SILENCE_MS; they are still kept */
	RELEASE_OLDER,
	RELEASE_ALL,
};

/* A new, empty fault. The caller links it to its speaker. */
struct fault *pending_add(struct pending *pending);
/* Merges twins and hands over faults, each once. False if the taker stopped the run. */
bool pending_release(struct pending *pending, const struct speakers *speakers, enum release release,
                     struct fault_taker *taker);
void pending_free(struct pending *pending);

#endif
