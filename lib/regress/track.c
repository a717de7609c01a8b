#include "regress/track.h"

#include <stdlib.h>

enum {
	LONGEST_BLIP = 2
};

/*
 * A test that a revision does not name passed in it, if that is a failure list or if the test is of
 * the kind that is only named when it fails. With these sums, no track has to visit such revisions.
 */
struct silent_passes {
	uint32_t count, last; /* among the revisions before this one */
};

struct following {
	struct tracks *tracks;
	struct map ids; /* as the tracks */
	bool *tracked;  /* for each test, whether any track has it */
	struct silent_passes *lists;
};

static void mark(const struct following *following, struct track *track, uint32_t at, char sign)
{
	const size_t count = following->tracks->revisions.count,
		     first = count - MIN(count, TRACK_RECENT);

	if (at >= first)
		track->recent[at - first] = sign;
}

static void add_passes(struct track *track, uint32_t count, uint32_t last)
{
	if (track->failing) {
		track->flips++;
		track->blipped |= track->streak <= LONGEST_BLIP;
	}
	track->failing = false;
	track->runs += count;
	track->last_pass = last;
}

static void add_failure(struct track *track, uint32_t at)
{
	if (!track->failing) {
		track->flips += track->runs > 0;
		track->streaks++;
		track->streak = 0;
		track->streak_start = at;
		track->last_good = track->last_pass;
	}
	track->first_failure = MIN(track->first_failure, at);
	track->failing = true;
	track->runs++;
	track->failures++;
	track->streak++;
}

/* Takes in the revisions before `end` that did not name the test. */
static void catch_up(const struct following *following, struct track *track, uint32_t end)
{
	struct revision *const *revisions = following->tracks->revisions.items;
	const size_t count = following->tracks->revisions.count;
	const bool always = track->latest.unlisted_is_pass;
	const uint32_t start = track->known_to;
	const uint32_t passes =
		always ? end - start : following->lists[end].count - following->lists[start].count;

	if (passes) {
		track->latest_at = always ? end - 1 : following->lists[end].last;
		track->latest.outcome = OUTCOME_PASS;
		add_passes(track, passes, track->latest_at);
	}
	for (uint32_t at = (uint32_t)MAX(start, count - MIN(count, TRACK_RECENT)); at < end; at++)
		mark(following, track, at,
		     always || revision_is_failure_list(revisions[at]) ? '.' : '-');
}

static void add_result(const struct following *following, struct track *track, uint32_t at,
                       struct result result)
{
	catch_up(following, track, at);
	track->known_to = at + 1;
	track->latest = result;
	track->latest_at = at;
	if (result.outcome == OUTCOME_SKIP) {
		mark(following, track, at, 's');
	} else if (outcome_is_failure(result.outcome)) {
		track->message = result.message;
		add_failure(track, at);
		mark(following, track, at, 'F');
	} else {
		add_passes(track, 1, at);
		if (result.outcome == OUTCOME_FLAKY) {
			track->retried = track->blipped = true;
			track->first_failure = MIN(track->first_failure, at);
		}
		mark(following, track, at, result.outcome == OUTCOME_FLAKY ? 'f' : '.');
	}
}

static void start_tracks(struct following *following, const struct revision *revision)
{
	for (size_t i = 0; i < revision->results.count; i++) {
		const struct identity id = revision->result_ids.items[i];
		const struct result result = revision->results.items[i];

		if ((!outcome_is_failure(result.outcome) && result.outcome != OUTCOME_FLAKY) ||
		    map_add(&following->ids, MAP_KEY(id)) < following->tracks->tracks.count)
			continue;
		following->tracked[id.test] = true;
		ARRAY_PUSH(following->tracks->tracks,
		           (struct track){id, result, .first_failure = NO_ID, .streak_start = NO_ID,
		                          .last_good = NO_ID, .last_pass = NO_ID});
	}
}

/* Among the results that share a name, a failure stands for all. */
static struct result worst_of(const struct revision *revision, size_t start, size_t end)
{
	const uint32_t *order = revision->result_ids.order;
	struct result worst = revision->results.items[order[start]];

	while (++start < end) {
		const struct result result = revision->results.items[order[start]];

		if (outcome_rank(result.outcome) > outcome_rank(worst.outcome) ||
		    (result.outcome == OUTCOME_FLAKY && worst.outcome == OUTCOME_PASS))
			worst = result;
	}
	return worst;
}

static void follow(const struct following *following, const struct lexicon *lexicon, uint32_t at)
{
	struct revision *revision = following->tracks->revisions.items[at];
	const struct identities *ids = &revision->result_ids;

	identities_order(&revision->result_ids, lexicon->tests.keys.count);
	for (size_t start = 0, end; start < ids->count; start = end) {
		const struct identity id = identities_at(ids, start);
		const size_t index = following->tracked[id.test]
		                             ? map_find(&following->ids, MAP_KEY(id))
		                             : MAP_NONE;

		end = identities_group_end(ids, start);
		if (index != MAP_NONE)
			add_result(following, &following->tracks->tracks.items[index], at,
			           worst_of(revision, start, end));
	}
}

void tracks_follow(struct tracks *tracks, const struct history *history,
                   const struct revision *last)
{
	struct following following = {
		tracks, .tracked = NEW(bool, history->lexicon.tests.keys.count + 1),
		.lists = NEW(struct silent_passes, history->revisions.count + 1)};

	for (size_t i = 0;
	     i < history->revisions.count && (i == 0 || history->revisions.items[i - 1] != last);
	     i++) {
		struct revision *revision = history->revisions.items[i];
		const uint32_t at = (uint32_t)tracks->revisions.count;

		if (revision->problem)
			continue;
		ARRAY_PUSH(tracks->revisions, revision);
		following.lists[at + 1] =
			revision_is_failure_list(revision)
				? (struct silent_passes){following.lists[at].count + 1, at}
				: following.lists[at];
		start_tracks(&following, revision);
	}
	for (uint32_t at = 0; at < tracks->revisions.count; at++)
		follow(&following, &history->lexicon, at);
	for (size_t i = 0; i < tracks->tracks.count; i++)
		catch_up(&following, &tracks->tracks.items[i], (uint32_t)tracks->revisions.count);
	map_free(&following.ids);
	free(following.tracked);
	free(following.lists);
}

void tracks_free(struct tracks *tracks)
{
	free(tracks->revisions.items);
	free(tracks->tracks.items);
}
