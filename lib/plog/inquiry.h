/* One run of plog-extract: what was asked, and the part that all reports on faults share. */
#ifndef DIAGPIPE_PLOG_INQUIRY_H
#define DIAGPIPE_PLOG_INQUIRY_H

#include "plog/catalog.h"
#include "plog/fault_record.h"
#include "plog/state.h"
#include "record/sink.h"

struct inquiry {
	struct inputs inputs;
	struct host_rule hosts;
	int64_t since;          /* or UNKNOWN */
	const char *collect_to; /* or NULL */
	struct state *state;    /* or NULL */
	bool saves_on_pause;    /* what the sink has flushed is delivered */
	unsigned threads;
	struct sink *sink;

	bool completed; /* no record was refused */
	bool needs_catalog;
	struct catalog catalog; /* filled before the first fault, if it is needed */
};

struct plog_report {
	struct report report;
	void (*run)(struct inquiry *inquiry);
};

extern const struct plog_report plog_faults_report, plog_verdict_report, plog_lines_report,
	plog_files_report;

/* Embed this in the struct that holds the report's state, and use CONTAINER_OF. */
struct listener {
	struct inquiry *inquiry;
	/* Gets each fault from --since on; `is_new` unless --state has it. False stops the run. */
	bool (*hear)(struct listener *listener, const struct finding *finding, bool is_new);
	bool waits_for_end; /* so a pause delivers nothing */
};

/* Reads the inputs, and does --collect. False if the listener stopped the run. */
bool inquiry_run(struct listener *listener);

#endif
