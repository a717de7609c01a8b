/* How each test that ever failed fared over the complete revisions of a history. */
#ifndef DIAGPIPE_REGRESS_TRACK_H
#define DIAGPIPE_REGRESS_TRACK_H

#include "regress/revision.h"

enum {
	TRACK_RECENT = 40
};

/* Revisions are told by their index in `tracks.revisions`, or NO_ID. */
struct track {
	struct identity id;
	struct result latest; /* of its worst results in each revision; a pass if it was unlisted */
	uint32_t latest_at;   /* the revision of that */
	uint32_t message;     /* of its last failure */
	uint32_t first_failure;
	uint32_t streak_start,
		last_good; /* of its last streak of failures, and the pass before that */
	uint32_t runs, failures, flips; /* in which it passed or failed */
	uint32_t streak, streaks;
	bool failing;
	bool blipped; /* a streak of one or two ended, or it passed only on a retry */
	bool retried;
	uint32_t last_pass, known_to; /* for track.c */
	char recent[TRACK_RECENT];    /* a mark for each of the last revisions: . F f s or - */
};

struct tracks {
	ARRAY(struct revision *) revisions;
	ARRAY(struct track) tracks;
};

/* Follows the revisions up to `last`. */
void tracks_follow(struct tracks *tracks, const struct history *history,
                   const struct revision *last);
void tracks_free(struct tracks *tracks);

#endif
