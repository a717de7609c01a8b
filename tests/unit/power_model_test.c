/*
 * Random traces, as text, against the naive model. They have equal times,
 * time going back, gaps, markers and windows, and some span many blocks.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/message.h"
#include "check.h"
#include "power/power.h"
#include "power_naive.h"

enum {
	ROUNDS = 1500
};

static int below(int limit)
{
	return (int)random_below((size_t)limit);
}

static void make_trial(struct trial *trial)
{
	static const enum kind kinds[] = {OTHER, OTHER, FREQUENCY, FREQUENCY, FREQUENCY, FREQUENCY,
	                                  IDLE,  IDLE,  IDLE,      IDLE,      IDLE,      IDLE,
	                                  IDLE,  IDLE,  READING,   GAP,       START,     STOP};
	int us = START_US;

	*trial = (struct trial){.count = 1 + below(MOST_EVENTS),
	                        .markers = below(3) == 0,
	                        .ordered = below(2),
	                        .padded = below(50) == 0};
	for (int i = 0; i < trial->count; i++) {
		struct line *line = &trial->lines[i];

		us += below(3) ? below(10) : 0;
		*line = (struct line){i ? kinds[random_below(COUNT_OF(kinds))] : OTHER, us,
		                      below(CPUS), below(CPUS), 1 + below(FREQUENCIES)};
		if (!trial->ordered && below(5) == 0)
			line->us -= below(30);
		if (line->kind == IDLE)
			*line = (struct line){IDLE, line->us, line->cpu, line->cpu,
			                      below(2) ? RUNNING : below(STATES)};
	}
	trial->groups[0] = 1 + (unsigned)below((1 << CPUS) - 1);
	do
		trial->groups[1] = 1 + (unsigned)below((1 << CPUS) - 1);
	while (trial->groups[1] == trial->groups[0]);
	trial->from = below(2) ? below(us + 20) : 0;
	trial->to = below(2) ? trial->from + below(us) : END_US;
}

static void write_line(struct buf *text, const struct line *line)
{
	if (line->kind == GAP) {
		buf_printf(text, "CPU:%d [LOST 7 EVENTS]\n", line->logger);
		return;
	}
	buf_printf(text, "  task-7 [%03d] 0.%06d: ", line->logger, line->us);
	if (line->kind == FREQUENCY || line->kind == READING)
		buf_printf(text, "%s: state=%d cpu_id=%d\n",
		           line->kind == READING ? "tracing_mark_write: cpu_frequency_devlib"
		                                 : "cpu_frequency",
		           line->value * KHZ_STEP, line->cpu);
	else if (line->kind == IDLE)
		buf_printf(text, "cpu_idle: state=%u cpu_id=%d\n", (unsigned)line->value,
		           line->cpu);
	else if (line->kind == OTHER)
		buf_add_string(text, "irq_handler_exit: irq=3 ret=handled\n");
	else
		buf_printf(text, "tracing_mark_write: TRACE_MARKER_%s\n",
		           line->kind == START ? "START" : "STOP");
}

/* Padding is lines at the time and on the CPU of the one before, which change nothing. */
static void write_trace(struct buf *text, const struct trial *trial)
{
	for (int i = 0; i < trial->count; i++) {
		struct line line = trial->lines[i];

		write_line(text, &line);
		if (!trial->padded || line.kind == GAP)
			continue;
		line.kind = OTHER;
		for (int more = below(1000); more > 0; more--)
			write_line(text, &line);
	}
}

static void run_report(struct buf *out, const struct trial *trial, struct span text,
                       const struct power_report *report, const char *columns)
{
	struct power_options options = {.markers = trial->markers, .per_cpu = true};
	char groups[GROUPS][32], from[32], to[32];
	struct capture capture;

	for (int i = 0; i < GROUPS; i++) {
		(void)snprintf(groups[i], sizeof groups[i], "group%d=0x%x", i, trial->groups[i]);
		CHECK(power_options_add_group(&options, groups[i]));
	}
	(void)snprintf(from, sizeof from, "%de-6", trial->from);
	(void)snprintf(to, sizeof to, "%de-6", trial->to);
	options.from = trial->from ? from : NULL;
	options.to = trial->to == END_US ? NULL : to;
	message_setup((struct message_settings){.tool = "test", .quiet = true});
	struct sink *sink = capture_open(
		&capture,
		(struct sink_settings){.format = &format_tsv,
	                               .page = {.report = &report->report, .no_header = true},
	                               .columns = columns});
	struct power_run *run = power_run_new(report, &options, sink);

	power_run_read(run, source_of_memory(text, "random"), 1 + (unsigned)below(4));
	power_run_end(run);
	out->len = 0;
	capture_close(&capture, out);
	power_options_free(&options);
}

/* Steps through the rows `ts actor freq_khz`, which must give the actor's every microsecond. */
static bool series_agrees(struct span rows, const struct naive *actor,
                          const struct history *history)
{
	int frequency[END_US] = {0}, now = 0;
	struct span row, ts = {0}, name = {0};

	while (span_next(&rows, '\n', &row)) {
		int64_t us = 0, khz = 0;

		span_cut(row, '\t', &ts, &row);
		span_cut(row, '\t', &name, &row);
		if (!span_is(name, actor->name))
			continue;
		number_parse_fixed(ts, 6, &us);
		if (row.len)
			number_parse_int(row, &khz);
		if (!CHECK(us >= now && frequency[us] != khz / KHZ_STEP))
			return false;
		naive_paint(frequency, (int)khz / KHZ_STEP, &now, (int)us);
	}
	for (int us = 0; us < END_US; us++)
		if (history->in_window[us] && !CHECK(frequency[us] == actor->frequency[us]))
			return false;
	return true;
}

/* A report that is rightly empty would only print its error, so it is not run. */
static bool report_agrees(const struct trial *trial, struct span text,
                          const struct power_report *report, const char *columns,
                          const struct buf *expected)
{
	struct buf actual = {0};

	if (expected->len)
		run_report(&actual, trial, text, report, columns);
	const bool same = CHECK_SAME(buf_span(&actual), buf_span(expected));

	buf_free(&actual);
	return same;
}

static bool has_known_time(const struct expected *expected)
{
	const struct history *history = &expected->history;

	for (int i = 0; i < GROUPS + CPUS; i++)
		if (naive_ns_at(&expected->actors[i], history, &(int){0}, NULL) <
		    naive_ns_at(&expected->actors[i], history, NULL, NULL))
			return true;
	return false;
}

static bool check_trial(const struct trial *trial, struct span text, int *with_rows)
{
	struct expected *expected = NEW(struct expected, 1);
	struct buf series = {0};

	naive_work_out(expected, trial);
	*with_rows += expected->freq.len > 0;
	bool good = report_agrees(trial, text, &freq_report,
	                          "actor,freq_khz,samples,time_ns,active_ns,activity_unknown_ns",
	                          &expected->freq) &&
	            report_agrees(trial, text, &idle_report, "actor,state,entries,time_ns",
	                          &expected->idle) &&
	            report_agrees(trial, text, &summary_report,
	                          "actor,window_ns,unknown_ns,transitions,active_ns",
	                          &expected->summary);

	if (good && trial->ordered && has_known_time(expected)) {
		run_report(&series, trial, text, &series_report, "ts,actor,freq_khz");
		for (int i = 0; good && i < GROUPS + CPUS; i++)
			good = series_agrees(buf_span(&series), &expected->actors[i],
			                     &expected->history);
	}
	buf_free(&series);
	buf_free(&expected->freq);
	buf_free(&expected->idle);
	buf_free(&expected->summary);
	free(expected);
	return good;
}

static void test_against_naive_model(void)
{
	struct buf text = {0};
	struct trial trial;
	int with_rows = 0;

	for (int round = 0; round < ROUNDS; round++) {
		text.len = 0;
		make_trial(&trial);
		write_trace(&text, &trial);
		if (check_trial(&trial, buf_span(&text), &with_rows))
			continue;
		printf("# round %d: groups 0x%x 0x%x, from %d to %d us, markers %d\n%s", round,
		       trial.groups[0], trial.groups[1], trial.from, trial.to, trial.markers,
		       trial.padded ? "" : buf_string(&text));
		break;
	}
	CHECK(with_rows > ROUNDS / 2);
	buf_free(&text);
}

int main(void)
{
	check_run("residency, idle states and series match a naive model",
	          test_against_naive_model);
	return check_status();
}
