#include "msprof/finding.h"

#include <stdlib.h>

enum {
	LEAST_PCT = 1 /* of a lane's time */
};

void case_file_add(struct case_file *file, const struct task *task)
{
	const size_t lane = timeline_add(&file->timeline, task);

	if (task_is_communication(task) || task_drives_collective(task))
		return;
	const size_t group = task_groups_add(&file->groups, task, lane);

	if (group == file->uses.count)
		ARRAY_PUSH(file->uses, (struct core_use){0});
	struct core_use *use = &file->uses.items[group];

	if (task->load.cycles > 0)
		use->counted_ns += (double)task->duration_ns;
	if (task->cube_utilization_pct > 0 && task->load.ratios[PIPE_MAC] > 0) {
		use->cube_ns += (double)task->duration_ns;
		use->unused_ns += (double)task->duration_ns *
		                  (1 - MIN(task->cube_utilization_pct, 100) / 100);
	}
}

static void measure_lanes(struct case_file *file)
{
	const struct track *tracks = file->timeline.tracks.items;
	struct task shared;
	struct gap gap;

	file->whole_ns = NEW(int64_t, file->timeline.tracks.count + 1);
	for (size_t i = 0; i < file->groups.groups.count; i++) {
		const size_t lane = task_groups_key(&file->groups, i, &shared);

		if (tracks[lane].intervals.count == 0)
			task_add_ns(&file->whole_ns[lane], file->groups.groups.items[i].total_ns);
	}
	for (size_t lane = 0; lane < file->timeline.tracks.count; lane++) {
		const struct track_time time = track_total(&tracks[lane]);

		task_add_ns(&file->whole_ns[lane], time.compute_ns);
		task_add_ns(&file->whole_ns[lane], time.exposed_ns);
		for (struct gap_walk walk = {&tracks[lane]}; gap_next(&walk, &gap);)
			task_add_ns(&file->whole_ns[lane], gap_ns(gap));
	}
}

static int compare_findings(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;
	const int order = a->at_stake_ns != b->at_stake_ns ? COMPARE(b->at_stake_ns, a->at_stake_ns)
	                                                   : strcmp(a->kind, b->kind);

	return order ? order : span_compare(a->subject, b->subject);
}

void case_file_judge(struct case_file *file)
{
	timeline_finish(&file->timeline);
	measure_lanes(file);
	findings_about_devices(file);
	findings_about_operators(file);
	if (file->findings.count)
		qsort(file->findings.items, file->findings.count, sizeof *file->findings.items,
		      compare_findings);
}

void case_file_free(struct case_file *file)
{
	timeline_free(&file->timeline);
	task_groups_free(&file->groups);
	free(file->uses.items);
	free(file->whole_ns);
	free(file->findings.items);
	map_free(&file->keys);
	arena_free(&file->arena);
}

bool finding_matters(const struct case_file *file, size_t lane, int64_t at_stake_ns)
{
	return at_stake_ns > 0 && at_stake_ns >= file->whole_ns[lane] / 100 * LEAST_PCT;
}

void finding_add(struct case_file *file, struct finding finding)
{
	const struct span key =
		arena_printf(&file->arena, "%s %.*s", finding.kind, SPAN_ARG(finding.subject));
	const size_t number = map_add(&file->keys, key);

	finding.whole_ns = file->whole_ns[finding.lane];
	if (number == file->findings.count)
		ARRAY_PUSH(file->findings, (struct finding){0});
	struct finding *kept = &file->findings.items[number];

	finding.lanes = kept->lanes;
	if (finding.at_stake_ns > kept->at_stake_ns)
		*kept = finding;
	kept->lanes++;
}

const char *finding_time(struct case_file *file, double ns)
{
	if (ns < 1e6)
		return arena_printf(&file->arena, "%.1f us", ns / 1e3).ptr;
	return ns < 1e10 ? arena_printf(&file->arena, "%.1f ms", ns / 1e6).ptr
	                 : arena_printf(&file->arena, "%.1f s", ns / 1e9).ptr;
}
