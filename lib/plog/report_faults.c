/* `faults`: a record per fault. */
#include "plog/inquiry.h"

#include "record/chart.h"

static const struct chart chart = {
	.kind = CHART_RANKED,
	.title = "Faults by kind and kernel",
	.series = "role",
	.series_order = "victim,cause",
	.x = {.key = "kind,kernel_base"},
	.y = {.label = "Faults"},
};

static bool hear(struct listener *listener, const struct finding *finding, bool is_new)
{
	if (!is_new)
		return true;
	fault_record_put(sink_record(listener->inquiry->sink), finding);
	return sink_put(listener->inquiry->sink);
}

static void run(struct inquiry *inquiry)
{
	inquiry_run(&(struct listener){inquiry, hear});
}

const struct plog_report plog_faults_report = {
	{"faults", "a record per fault, however many lines and echoes it left",
         COLUMNS(fault_columns), &chart, .open = true},
	run,
};
