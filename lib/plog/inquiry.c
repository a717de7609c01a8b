#include "plog/inquiry.h"

#include "plog/collection.h"
#include "plog/scan.h"

struct hearing {
	struct finding_taker taker;
	struct listener *listener;
	struct collection *collection;
};

static bool take(struct finding_taker *taker, const struct finding *finding)
{
	struct hearing *hearing = CONTAINER_OF(taker, struct hearing, taker);
	const struct inquiry *inquiry = hearing->listener->inquiry;

	if (finding->time != UNKNOWN && finding->time < inquiry->since)
		return true;
	const bool is_new = !inquiry->state || state_admit(inquiry->state, finding);

	if (is_new && hearing->collection)
		collection_add(hearing->collection, finding);
	return hearing->listener->hear(hearing->listener, finding, is_new);
}

static bool deliver(struct finding_taker *taker)
{
	const struct listener *listener = CONTAINER_OF(taker, struct hearing, taker)->listener;
	const struct inquiry *inquiry = listener->inquiry;

	if (listener->waits_for_end)
		return true;
	return sink_flush(inquiry->sink) &&
	       (!inquiry->state || !inquiry->saves_on_pause || state_save(inquiry->state));
}

bool inquiry_run(struct listener *listener)
{
	struct inquiry *inquiry = listener->inquiry;
	struct hearing hearing = {{take, deliver}, listener};
	bool going = true;

	if (inquiry->collect_to) {
		hearing.collection = collection_open(inquiry->collect_to, &inquiry->catalog);
		if (!hearing.collection)
			return false;
		inquiry->inputs.own_folder = collection_folder(hearing.collection);
	}
	if (inquiry->collect_to || inquiry->needs_catalog) {
		going = inputs_keep(&inquiry->inputs);
		if (going)
			catalog_fill(&inquiry->catalog, &inquiry->inputs, &inquiry->hosts);
	}
	going = going &&
	        scan_run(&inquiry->inputs, &inquiry->hosts, inquiry->threads, &hearing.taker);
	if (going && hearing.collection)
		collection_copy(hearing.collection, &inquiry->inputs);
	collection_close(hearing.collection);
	inquiry->inputs.own_folder = NULL;
	catalog_free(&inquiry->catalog);
	return inquiry->completed = going;
}
