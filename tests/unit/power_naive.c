#include "power_naive.h"

#include <stdio.h>

static void mark_window(struct history *history, const struct trial *trial, int start, int end)
{
	start = MAX(start, trial->from);
	end = MIN(end, trial->to);
	history->has_window |= start <= end;
	for (int us = start; us < end; us++)
		history->in_window[us] = true;
}

static void find_window(struct history *history, const struct trial *trial)
{
	int earliest = END_US, latest = 0, opened = NEVER, floor = 0;
	bool by_markers = false;

	for (int i = 0; i < trial->count; i++)
		by_markers |= trial->markers && trial->lines[i].kind == START;
	for (int i = 0; i < trial->count; i++) {
		const struct line *line = &trial->lines[i];

		if (line->kind != GAP) {
			earliest = MIN(earliest, line->us);
			latest = MAX(latest, line->us);
		}
		if (by_markers && line->kind == START && opened == NEVER)
			opened = floor = latest;
		if (line->kind == STOP && opened != NEVER) {
			mark_window(history, trial, opened, floor = latest);
			opened = NEVER;
		}
		history->latest[i] = latest;
		history->floor[i] = floor;
		const int us = line->kind == GAP ? latest : line->us;

		history->counts[i] = us >= trial->from && us <= trial->to &&
		                     (!by_markers || (opened != NEVER && opened <= trial->to));
	}
	if (!by_markers || opened != NEVER)
		mark_window(history, trial, by_markers ? opened : earliest, latest);
}

static void find_states(struct history *history, const struct trial *trial)
{
	struct state state = {.idle = {NO_STATE, NO_STATE, NO_STATE, NO_STATE}};
	int last_seen[CPUS] = {0};

	for (int i = 0; i < trial->count; i++) {
		const struct line *line = &trial->lines[i];

		history->has_frequency |= line->kind == FREQUENCY || line->kind == READING;
		history->ignored[i] = line->kind == READING && state.frequency[line->cpu];
		if ((line->kind == FREQUENCY || line->kind == READING) && !history->ignored[i])
			state.frequency[line->cpu] = line->value;
		if (line->kind == IDLE)
			state.idle[line->cpu] = line->value;
		if (line->kind == GAP) {
			memset(state.frequency, 0, sizeof state.frequency);
			state.idle[line->logger] = NO_STATE;
			history->last_seen[i] = last_seen[line->logger];
		} else {
			last_seen[line->logger] = line->us;
		}
		history->after[i] = state;
	}
}

static int idle_of(const struct state *state, unsigned cpus)
{
	int shallowest = STATES;

	for (int cpu = 0; cpu < CPUS; cpu++)
		if (cpus >> cpu & 1 && state->idle[cpu] == RUNNING)
			return RUNNING;
	for (int cpu = 0; cpu < CPUS; cpu++)
		if (cpus >> cpu & 1)
			shallowest = MIN(shallowest, state->idle[cpu]);
	return shallowest;
}

static int leader_of(const struct trial *trial, unsigned cpus)
{
	int leader = NEVER;

	for (int i = 0; i < trial->count; i++) {
		const struct line *line = &trial->lines[i];

		if ((line->kind == FREQUENCY || line->kind == READING) && cpus >> line->cpu & 1 &&
		    (leader == NEVER || line->cpu < leader))
			leader = line->cpu;
	}
	return leader;
}

void naive_paint(int *future, int value, int *now, int us)
{
	*now = MAX(*now, us);
	for (int at = *now; at < END_US; at++)
		future[at] = value;
}

static void follow_actor(struct naive *actor, const struct trial *trial,
                         const struct history *history, unsigned cpus, bool is_group)
{
	const int leader = leader_of(trial, cpus);
	int now = 0;

	naive_paint(actor->idle, NO_STATE, &now, 0);
	for (int i = 1; i < trial->count; i++) {
		const struct line *line = &trial->lines[i];
		const struct state *before = &history->after[i - 1], *after = &history->after[i];
		const bool counts = history->counts[i];
		const int idle = idle_of(after, cpus);

		now = MAX(now, history->floor[i]);
		if (line->kind == IDLE && cpus >> line->cpu & 1) {
			actor->has_idle = true;
			naive_paint(actor->idle, idle, &now, line->us);
			if (counts && idle != NO_STATE &&
			    (!is_group || idle != idle_of(before, cpus)))
				actor->entries[idle + 1]++;
		} else if ((line->kind == FREQUENCY || line->kind == READING) &&
		           line->cpu == leader && !(is_group && history->ignored[i])) {
			actor->has_frequency = true;
			naive_paint(actor->frequency, after->frequency[leader], &now, line->us);
			actor->samples[line->value] += counts && !history->ignored[i];
			actor->transitions += counts && before->frequency[leader] &&
			                      before->frequency[leader] != after->frequency[leader];
		} else if (line->kind == GAP) {
			if (cpus >> line->logger & 1 && before->idle[line->logger] != NO_STATE)
				naive_paint(actor->idle, idle, &now, history->last_seen[i]);
			if (leader != NEVER && before->frequency[leader])
				naive_paint(actor->frequency, 0, &now, history->latest[i]);
		}
	}
}

int naive_ns_at(const struct naive *actor, const struct history *history, const int *frequency,
                const int *idle)
{
	int ns = 0;

	for (int us = 0; us < END_US; us++)
		if (history->in_window[us] && (!frequency || actor->frequency[us] == *frequency) &&
		    (!idle || actor->idle[us] == *idle))
			ns += 1000;
	return ns;
}

/* Adds a tab and a number, or for null only the tab. */
static void add_cell(struct buf *out, bool known, int value)
{
	buf_add_byte(out, '\t');
	if (known)
		buf_printf(out, "%d", value);
}

static void expect_freq(struct buf *out, const struct naive *actor, const struct history *history)
{
	for (int frequency = 0; frequency <= FREQUENCIES; frequency++) {
		const int ns = naive_ns_at(actor, history, &frequency, NULL);

		if (ns == 0 && actor->samples[frequency] == 0)
			continue;
		buf_add_string(out, actor->name);
		add_cell(out, frequency, frequency * KHZ_STEP);
		add_cell(out, true, actor->samples[frequency]);
		add_cell(out, true, ns);
		add_cell(out, actor->has_idle,
		         naive_ns_at(actor, history, &frequency, &(int){RUNNING}));
		add_cell(out, true, naive_ns_at(actor, history, &frequency, &(int){NO_STATE}));
		buf_add_byte(out, '\n');
	}
}

static void expect_idle(struct buf *out, const struct naive *actor, const struct history *history)
{
	for (int state = NO_STATE; actor->has_idle && state < STATES; state++) {
		const int ns = naive_ns_at(actor, history, NULL, &state);
		const int entries = state == NO_STATE ? 0 : actor->entries[state + 1];

		if (ns == 0 && entries == 0)
			continue;
		buf_add_string(out, actor->name);
		add_cell(out, state != NO_STATE, state);
		add_cell(out, true, entries);
		add_cell(out, true, ns);
		buf_add_byte(out, '\n');
	}
}

static void expect_summary(struct buf *out, const struct naive *actor,
                           const struct history *history)
{
	buf_add_string(out, actor->name);
	add_cell(out, true, naive_ns_at(actor, history, NULL, NULL));
	add_cell(out, true, naive_ns_at(actor, history, &(int){0}, NULL));
	add_cell(out, true, actor->transitions);
	add_cell(out, actor->has_idle, naive_ns_at(actor, history, NULL, &(int){RUNNING}));
	buf_add_byte(out, '\n');
}

void naive_work_out(struct expected *expected, const struct trial *trial)
{
	const struct history *history = &expected->history;

	find_window(&expected->history, trial);
	find_states(&expected->history, trial);
	for (int i = 0; i < GROUPS + CPUS && history->has_window; i++) {
		struct naive *actor = &expected->actors[i];
		const bool is_group = i < GROUPS;

		(void)snprintf(actor->name, sizeof actor->name, is_group ? "group%d" : "cpu%d",
		               is_group ? i : i - GROUPS);
		follow_actor(actor, trial, history,
		             is_group ? trial->groups[i] : 1U << (i - GROUPS), is_group);
		expect_idle(&expected->idle, actor, history);
		if (actor->has_frequency || (actor->has_idle && history->has_frequency)) {
			expect_freq(&expected->freq, actor, history);
			expect_summary(&expected->summary, actor, history);
		}
	}
}
