/* `files`: a record per file that belongs to a fault, found or missing. */
#include "plog/inquiry.h"

#include "plog/evidence.h"

static const struct column columns[] = {
	{"type", COLUMN_STRING, COLUMN_PLAIN, "plog, compile, graph or dump"},
	{"status", COLUMN_STRING, COLUMN_PLAIN, "found or missing"},
	{"name", COLUMN_STRING, COLUMN_PLAIN, "the file's name, with * for what is not known"},
	{"path", COLUMN_STRING, COLUMN_PLAIN, "where it is in the inputs"},
	{"kind", COLUMN_STRING, COLUMN_DETAIL, "of the fault that it belongs to"},
	{"time", COLUMN_STRING, COLUMN_DETAIL, "of that fault"},
	{"host", COLUMN_STRING, COLUMN_TAG, "its host"},
	{"pid", COLUMN_INTEGER, COLUMN_PLAIN, "its process"},
	{"rank", COLUMN_INTEGER, COLUMN_PLAIN, "its rank"},
	{"device_id", COLUMN_INTEGER, COLUMN_DETAIL, "its logical device"},
	{"kernel_name", COLUMN_STRING, COLUMN_DETAIL, "its kernel"},
};

struct files {
	struct listener listener;
	struct evidence evidence;
};

static bool hear(struct listener *listener, const struct finding *finding, bool is_new)
{
	struct evidence *evidence = &CONTAINER_OF(listener, struct files, listener)->evidence;
	struct inquiry *inquiry = listener->inquiry;

	if (!is_new)
		return true;
	evidence_find(evidence, &inquiry->catalog, finding);
	for (size_t i = 0; i < evidence->list.count; i++) {
		struct record *record = sink_record(inquiry->sink);

		exhibit_put(record, &evidence->list.items[i], &inquiry->catalog);
		exhibit_put_fault(record, finding);
		if (!sink_put(inquiry->sink))
			return false;
	}
	return true;
}

static void run(struct inquiry *inquiry)
{
	struct files files = {{inquiry, hear}};

	inquiry->needs_catalog = true;
	inquiry_run(&files.listener);
	evidence_free(&files.evidence);
}

const struct plog_report plog_files_report = {
	{"files", "the files that belong to each fault, and those that are missing",
         COLUMNS(columns)},
	run,
};
