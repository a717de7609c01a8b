/* Which events speak of power, and their fields and units. */
#ifndef DIAGPIPE_POWER_SAMPLE_READ_H
#define DIAGPIPE_POWER_SAMPLE_READ_H

#include "power/sample.h"

enum sample_verdict {
	SAMPLE_TAKEN,
	SAMPLE_PASSED, /* the event is sound, but says nothing of use */
	SAMPLE_BAD,    /* a field is missing or out of range */
};

/* Fills the sample's value, detail and CPU, or gives its name, which may point into `room`. */
struct sample_reading {
	struct sample *sample;
	struct span name;
	char room[NUMBER_ROOM + 8];
};

struct sample_event {
	struct span name;
	enum sample_kind kind;
	enum sample_verdict (*read)(struct event *event, struct sample_reading *reading);
};

/* NULL for an event that says nothing of power. It reads the body of a marker, and no other. */
const struct sample_event *sample_event_of(struct event *event);

#endif
