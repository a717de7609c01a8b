/*
 * A revision is one run of a test suite: its results and samples in the order read, and what is
 * known of the run as a whole. A history is all the revisions of the input, and their lexicon.
 */
#ifndef DIAGPIPE_REGRESS_REVISION_H
#define DIAGPIPE_REGRESS_REVISION_H

#include "regress/lexicon.h"
#include "regress/outcome.h"

/* What a result or a sample is of. */
struct identity {
	uint32_t test, dims;
};

struct result {
	uint32_t message;
	uint16_t word; /* the format's own for the outcome */
	enum outcome outcome;
	bool unlisted_is_pass : 1; /* a run that lacks this result passed it */
	bool failing_child : 1;    /* one of its subtests failed */
};

struct sample {
	double value;
	uint32_t metric;
};

struct identities {
	struct identity *items;
	size_t count, capacity;
	uint32_t *order; /* see identities_order */
};

/* Facts about a run that are not identity: host, compiler, tags. */
struct context {
	struct map keys;
	ARRAY(struct context_value {
		struct span text;
		bool is_tag; /* it stands on the records, and not in the format's own header */
	})
	values;
};

struct revision {
	struct span label; /* its `rev`, or else the operand's name */
	bool has_rev;
	size_t operand;
	struct span format; /* of its first file; it lasts as the history */

	struct identities result_ids, sample_ids;
	ARRAY(struct result) results; /* as result_ids */
	ARRAY(struct sample) samples; /* as sample_ids */
	struct series_list *series;   /* see series.h */
	struct context context;

	bool has_full_listing, has_failure_list; /* neither, if nothing could be read */
	uint64_t unnamed_passes;                 /* that a failure list only counts */
	char *problem;                           /* why it is not complete, or NULL */
	bool problem_told;
	bool damaged;            /* a line of it could not be read */
	uint64_t harness_errors; /* DejaGnu's ERROR lines */
	uint64_t not_numbers;    /* samples that were NaN or infinite, and are left out */
	char *replaced;    /* the tags of a run that a run with other tags replaced, or NULL */
	bool replaced_job; /* that run was a job of a matrix, by all appearances */

	/* For stored runs. */
	bool stored;         /* it has a record in the stored form */
	bool opened, closed; /* by its `run` and its `end` record */
	bool problem_stored; /* its `run` record says that it is not complete */
	struct revision
		*before; /* the run of the same label before this one, until they are merged */
};

struct history {
	struct lexicon lexicon;
	ARRAY(struct revision *) revisions;
	struct map labels; /* operand and label, as revisions */
};

void history_init(struct history *history);
void history_free(struct history *history);
/* The operand's revision of that label, which is made if it is new. */
struct revision *history_revision(struct history *history, size_t operand, struct span label,
                                  bool has_rev);

/* An empty revision that takes the place of this one, which becomes its `before`. */
struct revision *history_rerun(struct history *history, struct revision *revision);

/* Also frees the runs before it. */
void revision_free(struct revision *revision);
/* Gives each result and sample the test, or the set of dimensions, that a table has for its own. */
void revision_map_tests(struct revision *revision, const uint32_t *tests);
void revision_map_dims(struct revision *revision, const uint32_t *sets);
/* Keeps the first problem. */
void revision_spoil(struct revision *revision, const char *format, ...) PRINTF_LIKE(2, 3);
/* Whether the first result of a test is a failure or a skip, which voids its numbers. */
bool revision_says_failed(const struct lexicon *lexicon, struct revision *revision,
                          struct identity id);
/* full, failures or mixed; NULL if nothing could be read. */
const char *revision_listing(const struct revision *revision);

/* The first value of a key stands. An empty one is none. */
void context_set(struct context *context, struct span key, struct span value, bool is_tag);
void context_forget(struct context *context, struct span key);
/* Empty if it has none. */
struct span context_get(const struct context *context, struct span key);

/*
 * The indexes of the items, by test and then dims, and equal ones in the order read. It is made at
 * the first call.
 */
const uint32_t *identities_order(struct identities *identities, size_t test_count);

/* Call it after changing the items. */
void identities_changed(struct identities *identities);

/* The identity at a place in that order. */
static inline struct identity identities_at(const struct identities *identities, size_t place)
{
	return identities->items[identities->order[place]];
}

static inline uint64_t identity_number(struct identity identity)
{
	return (uint64_t)identity.test << 32 | identity.dims;
}

/* The first place after this one that has another identity. */
static inline size_t identities_group_end(const struct identities *identities, size_t place)
{
	const uint64_t number = identity_number(identities_at(identities, place));

	while (++place < identities->count &&
	       identity_number(identities_at(identities, place)) == number)
		continue;
	return place;
}

static inline size_t revision_size(const struct revision *revision)
{
	return revision->results.count + revision->samples.count;
}

static inline bool revision_is_failure_list(const struct revision *revision)
{
	return revision->has_failure_list && !revision->has_full_listing;
}

#endif
