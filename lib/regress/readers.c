#include "regress/readers.h"

#include "base/text.h"

enum {
	FIRST_LOOK = 64 * 1024,
	LAST_LOOK = 64 * 1024 * 1024, /* results may follow a long build log or boot log */
	LOOK_FACTOR = 4,
	NULS_OF_A_BINARY = 1000,
};

/* In the order in which they are asked: those with the surest signs first. */
static const struct reader *const readers[] = {
	&reader_junit,     &reader_gotest,        &reader_gbench,       &reader_lit_json,
	&reader_hyperfine, &reader_ndjson,        &reader_json,         &reader_csv,
	&reader_ispc_log,  &reader_ispc_faildb,   &reader_lit,          &reader_dejagnu,
	&reader_gobench,   &reader_deqp,          &reader_deqp_results, &reader_deqp_failures,
	&reader_tap,       &reader_ndjson_in_log,
};

const struct reader *reader_named(struct span name)
{
	for (size_t i = 0; i < COUNT_OF(readers); i++)
		if (span_is(name, readers[i]->name))
			return readers[i];
	return NULL;
}

static const struct reader *recognise(struct span head, const struct intake_options *options)
{
	for (size_t i = 0; i < COUNT_OF(readers); i++)
		if (readers[i]->recognise && readers[i]->recognise(head, options))
			return readers[i];
	return NULL;
}

const struct reader *reader_for(struct source *source, const struct intake_options *options)
{
	const struct reader *reader = NULL;
	struct buf head = {0};

	for (size_t wanted = FIRST_LOOK; !reader && wanted <= LAST_LOOK; wanted *= LOOK_FACTOR) {
		/* A run is judged as a whole, so a pipe that pauses is waited for. */
		while (source_held(source).len < wanted &&
		       source_fill(source, wanted, NO_DEADLINE) == FLOW_DATA)
			continue;
		const struct span bytes = span_first(source_held(source), wanted);

		head.len = 0;
		buf_add(&head, bytes);
		head.len = text_clean(buf_room(&head, 0) - head.len, head.len);
		reader = recognise(buf_span(&head), options);
		if (bytes.len < wanted ||
		    span_count(span_first(bytes, FIRST_LOOK), '\0') > NULS_OF_A_BINARY)
			break;
	}
	buf_free(&head);
	return reader;
}

void readers_align(struct history *history)
{
	for (size_t i = 0; i < COUNT_OF(readers); i++)
		for (size_t at = 0; readers[i]->align && at < history->revisions.count; at++)
			if (span_is(history->revisions.items[at]->format, readers[i]->name)) {
				readers[i]->align(history);
				break;
			}
}
