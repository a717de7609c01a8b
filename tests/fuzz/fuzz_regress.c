#include "fuzz_regress.h"

#include <stdlib.h>

#include "regress/load.h"
#include "regress/regress.h"

static const struct regress_report *const reports[] = {
	&regress_changes_report, &regress_counts_report,  &regress_summary_report,
	&regress_results_report, &regress_history_report,
};

static char *format_at(const char *formats, size_t choice)
{
	struct span rest = span_of(formats), name = rest;

	for (choice %= span_count(rest, ' ') + 1; span_next(&rest, ' ', &name) && choice;)
		choice--;
	return mem_printf("%.*s", SPAN_ARG(name));
}

void fuzz_regress(struct span input, const char *formats)
{
	const struct regress_report *report = reports[input.len % COUNT_OF(reports)];
	const size_t choice = input.len / COUNT_OF(reports);
	struct regress_options options = REGRESS_DEFAULTS;
	struct sink *sink = fuzz_sink(&report->report);
	char *format = format_at(formats, choice / 3);
	struct history history;

	options.intake.threads = 1;
	options.intake.format = choice % 3 ? NULL : format;
	options.all = choice & 1;
	options.for_people = choice & 2;
	options.fdr = choice & 4;
	options.old = choice & 8 ? LAST_GOOD : NULL;
	options.statistic = choice & 16 ? STATISTIC_SUM : STATISTIC_MEDIAN;
	if (choice % 7 == 0) {
		regress_options_add_keys(&options, "name,shape");
		regress_options_add_metrics(&options, "duration_us");
	}
	if (choice % 11 == 0)
		regress_options_add_renaming(&options, "(.)[0-9]+=$1");
	if (choice % 13 == 0)
		regress_options_add_only(&options, "arch=x86");
	history_init(&history);
	for (size_t side = 0; side < 2; side++) {
		struct source *source = source_of_memory(
			span_first(input, input.len - side * (input.len / 8)), "fuzz");

		load_source(&history, source, side, &options.intake);
		source_close(source);
	}
	regress_review(report, &options, &history, 2, sink);
	sink_close(sink);
	history_free(&history);
	regress_options_free(&options);
	free(format);
}
