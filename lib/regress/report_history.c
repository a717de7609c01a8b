/* `history`: since when each failing test fails, and whether it is broken or only flaky. */
#include <stdlib.h>

#include "record/chart.h"
#include "record/rows.h"
#include "regress/flaky.h"
#include "regress/present.h"
#include "regress/track.h"

enum {
	SHORTEST_BREAK = 3 /* failures in a row, for a test that has been flaky */
};

static const struct column columns[] = {
	{"verdict", COLUMN_STRING, COLUMN_PLAIN, "broken, flaky, or with --all also fixed or gone"},
	{"test", COLUMN_STRING, COLUMN_PLAIN, "the test's name"},
	{"dims", COLUMN_OBJECT, COLUMN_PLAIN, "the rest of its identity: arch, opt, target..."},
	{"status", COLUMN_STRING, COLUMN_PLAIN,
         "its status in the last revision; null if it has none"},
	{"first_bad", COLUMN_STRING, COLUMN_PLAIN,
         "where its last failures began; if flaky, its first"},
	{"last_good", COLUMN_STRING, COLUMN_PLAIN, "its last pass before that; null if flaky"},
	{"flips", COLUMN_INTEGER, COLUMN_PLAIN,
         "how often it went from passing to failing, or back"},
	{"failures", COLUMN_INTEGER, COLUMN_PLAIN, "in how many revisions it failed"},
	{"runs", COLUMN_INTEGER, COLUMN_PLAIN, "in how many it passed or failed"},
	{"recent", COLUMN_STRING, COLUMN_PLAIN,
         "the last 40: . pass, F fail, f flaky, s skip, - absent"},
	{"message", COLUMN_STRING, COLUMN_PROSE, "the first line of what its last failure said"},
};

static const struct chart chart = {
	.kind = CHART_RANKED,
	.title = "Tests that began to fail in each revision",
	.series = "verdict",
	.series_order = "fixed,broken,gone,flaky",
	.x = {.key = "first_bad"},
	.y = {.label = "Tests"},
};

enum verdict {
	VERDICT_BROKEN,
	VERDICT_FLAKY,
	VERDICT_GONE, /* it failed, and was then skipped or taken out */
	VERDICT_FIXED,
};

struct judged {
	const struct track *track;
	enum verdict verdict;
};

struct chronicle {
	struct report_rows rows;
	const struct review *review;
	struct tracks tracks;
	ARRAY(struct judged) lines;
};

static bool is_present(const struct tracks *tracks, const struct track *track)
{
	return track->latest_at + 1 == tracks->revisions.count;
}

/* A flaky test can break too: then it fails for longer than in all its flakes together. */
static enum verdict verdict_of(const struct review *review, const struct tracks *tracks,
                               const struct track *track)
{
	const bool stuck = track->failing && track->streak >= SHORTEST_BREAK &&
	                   track->streak * 2 > track->failures;

	if (!is_present(tracks, track) || track->latest.outcome == OUTCOME_SKIP)
		return track->failing ? VERDICT_GONE : VERDICT_FIXED;
	if (!stuck && ((track->blipped && (track->streaks > 1 || track->retried)) ||
	               flaky_list_has(review->options->flaky,
	                              name_of(&review->history->lexicon.tests, track->id.test))))
		return VERDICT_FLAKY;
	return track->failing ? VERDICT_BROKEN : VERDICT_FIXED;
}

static struct value label_of(const struct tracks *tracks, uint32_t at)
{
	return at == NO_ID ? value_null() : value_text(tracks->revisions.items[at]->label);
}

static void put_line(const struct report_rows *rows, size_t index, struct record *record)
{
	static const char *const verdicts[] = {"broken", "flaky", "gone", "fixed"};
	const struct chronicle *chronicle = CONTAINER_OF(rows, const struct chronicle, rows);
	const struct lexicon *lexicon = &chronicle->review->history->lexicon;
	const struct tracks *tracks = &chronicle->tracks;
	const struct track *track = chronicle->lines.items[index].track;
	const bool flaky =
		chronicle->lines.items[index].verdict == VERDICT_FLAKY || track->streaks == 0;

	record_put(record, "verdict",
	           value_string(verdicts[chronicle->lines.items[index].verdict]));
	lexicon_put_identity(lexicon, track->id.test, track->id.dims, record);
	record_put(record, "status",
	           value_string(is_present(tracks, track) ? outcome_name(track->latest.outcome)
	                                                  : NULL));
	record_put(record, "first_bad",
	           label_of(tracks, flaky ? track->first_failure : track->streak_start));
	record_put(record, "last_good", label_of(tracks, flaky ? NO_ID : track->last_good));
	record_put(record, "flips", value_uint(track->flips));
	record_put(record, "failures", value_uint(track->failures));
	record_put(record, "runs", value_uint(track->runs));
	record_put(record, "recent",
	           value_text((struct span){track->recent,
	                                    MIN(tracks->revisions.count, TRACK_RECENT)}));
	record_put(record, "message",
	           value_text_or_null(name_of(&lexicon->messages, track->message)));
}

/* The latest breaks first, and the flakiest. */
static int worst_first(const void *left, const void *right, void *context)
{
	const struct judged *a = left, *b = right;
	const uint32_t x = a->verdict == VERDICT_FLAKY ? a->track->flips : a->track->streak_start;
	const uint32_t y = b->verdict == VERDICT_FLAKY ? b->track->flips : b->track->streak_start;
	const struct chronicle *chronicle = context;

	if (a->verdict != b->verdict)
		return a->verdict < b->verdict ? -1 : 1;
	return x != y ? COMPARE(y, x)
	              : present_order(&chronicle->review->history->lexicon, a->track->id,
	                              b->track->id);
}

static void write_history(const struct review *review)
{
	struct chronicle chronicle = {{put_line}, review};
	struct tracks *tracks = &chronicle.tracks;

	tracks_follow(tracks, review->history, review->comparison ? review->comparison->new : NULL);
	for (size_t i = 0; i < tracks->tracks.count; i++) {
		const struct judged line = {&tracks->tracks.items[i],
		                            verdict_of(review, tracks, &tracks->tracks.items[i])};

		if (line.verdict <= VERDICT_FLAKY || review->options->all)
			ARRAY_PUSH(chronicle.lines, line);
	}
	if (chronicle.lines.count)
		qsort_r(chronicle.lines.items, chronicle.lines.count, sizeof(struct judged),
		        worst_first, &chronicle);
	present_verdict(review);
	if (tracks->revisions.count)
		sink_note(review->sink, "%zu complete revisions, from %.*s to %.*s.",
		          tracks->revisions.count, SPAN_ARG(tracks->revisions.items[0]->label),
		          SPAN_ARG(tracks->revisions.items[tracks->revisions.count - 1]->label));
	report_rows_put(&chronicle.rows, chronicle.lines.count, review->sink,
	                review->options->intake.threads);
	free(chronicle.lines.items);
	tracks_free(tracks);
}

const struct regress_report regress_history_report = {
	{"history", "each failing test's first bad revision, and whether it is flaky",
         COLUMNS(columns), &chart},
	NEED_REVISIONS,
	write_history,
};
