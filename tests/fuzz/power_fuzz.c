/*
 * Traces and event records through tc-freqhist. The input's length picks the report and options,
 * and the rows of each actor must add up to the window.
 * Seeds: power
 */
#include <stdlib.h>

#include "fuzz.h"
#include "power/power.h"

static const struct power_report *const reports[] = {
	&freq_report, &idle_report, &summary_report, &series_report,
	&load_report, &temp_report, &cooling_report,
};

static void check_track(const struct model *model, const struct track *track)
{
	struct tallies tallies = ledger_read(&model->ledger, track);
	struct meter sum = track->unknown;

	for (struct tally tally; tallies_next(&tallies, &tally);) {
		if (tally.spent.active < 0 ||
		    tally.spent.active + tally.spent.doubt > tally.spent.time)
			abort();
		meter_add(&sum, tally.spent, 1);
	}
	if (track->unknown.time < 0 || sum.time != model->window.length)
		abort();
}

static void check_totals(const struct model *model)
{
	rows_each_track(model, check_track);
	freq_report.totals(model);
}

void fuzz_one(struct span input)
{
	const size_t choice = input.len / COUNT_OF(reports);
	struct power_report report = *reports[input.len % COUNT_OF(reports)];
	struct power_options options = {
		.from = choice & 1 ? "0.5" : NULL,
		.to = choice & 2 ? "15" : NULL,
		.relative = choice & 4,
		.markers = choice & 8,
		.by_switch = choice % 5 == 0,
		.per_file = choice % 9 == 0,
		.bins = report.binned && choice % 3 == 0 ? 7 : 0,
		.clocks = regex_compile(SPAN("c"), REGEX_ANYWHERE, "--clock"),
	};
	struct sink *sink = fuzz_sink(&report.report);

	if (report.totals == freq_report.totals)
		report.totals = check_totals;
	if (choice & 16)
		power_options_add_group(&options, "little=0-1");
	struct power_run *run = power_run_new(&report, &options, sink);

	for (size_t inputs = choice % 11 ? 1 : 2; inputs; inputs--)
		power_run_read(run, source_of_memory(input, "fuzz"), 1);
	power_run_end(run);
	sink_close(sink);
	power_options_free(&options);
}
