/* A report of tc-freqhist, and what the reports share to make their records. */
#ifndef DIAGPIPE_POWER_ROWS_H
#define DIAGPIPE_POWER_ROWS_H

#include "power/model.h"
#include "record/chart.h"
#include "record/sink.h"

struct power_report {
	struct report report;
	uint32_t needs; /* the kinds of sample that it has nothing to say without */
	uint32_t uses;  /* further kinds */
	bool whole;     /* no sample can be reported until all have been surveyed */

	/* Records as things happen, or at the end. */
	struct model_observer observer;
	void (*totals)(const struct model *model);

	/* What --bins turns it into, or NULL. */
	const struct power_report *binned;
};

extern const struct power_report freq_report, idle_report, summary_report, series_report,
	load_report, temp_report, cooling_report;

/* The output of a run. */
struct rows {
	struct sink *sink;
	const struct report *report;
	uint64_t count;
	bool stopped;
};

/* The events that carry one set of tags. Every model is part of one. */
struct tagged_trace {
	struct model model;
	struct record tags;
	struct rows *rows;

	/* How far the survey has come: the last input, and the times so far. */
	size_t input;
	int64_t earliest, latest;
};

/*
 * Gives the trace the tag `file`, unless that is NULL, and the tags of a JSON object. One whose
 * name is taken becomes tag_NAME.
 */
void rows_set_tags(struct tagged_trace *trace, const char *file, struct span json);

/* Lets a chart over time show all the window of a trace that has ended. */
void rows_set_period(const struct tagged_trace *trace);

/* An empty record; fill it, then call rows_put, which adds the tags. */
struct record *rows_record(const struct model *model);
void rows_put(const struct model *model, struct record *record);
/* The same with the keys `actor` and `source`. */
struct record *rows_track_record(const struct model *model, const struct track *track);
/* Calls `visit` for each actor and source of frequencies, in order. */
void rows_each_track(const struct model *model,
                     void (*visit)(const struct model *model, const struct track *track));
/* Adds `time_ns` and `pct`. */
void rows_put_time(const struct model *model, struct record *record, int64_t time);
/* Adds `active_ns` and `active_pct`, which are null if nothing told when the actor was active. */
void rows_put_active(const struct model *model, struct record *record, const struct actor *actor,
                     int64_t active);

/* Hz as kHz, or thousandths of a degree as degrees. */
static inline struct value rows_thousands(int64_t value)
{
	return value == UNKNOWN ? value_null() : value_decimal(value, 3);
}

/* clang-format off */
#define COLUMN_ACTOR {"actor", COLUMN_STRING, COLUMN_PLAIN, "a CPU, a group of CPUs, or a device"}
#define COLUMN_SOURCE {"source", COLUMN_STRING, COLUMN_PLAIN, "cpufreq, in, out, devfreq, gpu or clock"}
#define COLUMN_PCT {"pct", COLUMN_NUMBER, COLUMN_BAR, "that time as a share of the window"}
#define COLUMN_TS {"ts", COLUMN_NUMBER, COLUMN_PLAIN, "the time in seconds, or ticks"}
/* clang-format on */

#endif
