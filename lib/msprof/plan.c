#include "msprof/plan.h"

#include <stdlib.h>

#include "base/message.h"
#include "io/file.h"
#include "io/walk.h"
#include "msprof/form.h"

#define EXPORT_ADVICE "export it where CANN is installed, with: msprof --export=on --output=DIR"

/* The files that share a root. */
struct file_group {
	ARRAY(struct profile_input) files;
};

struct planner {
	struct profile_plan *plan;
	const struct profile_query *query;
	enum plan_need need;
	struct map roots, seen;
	ARRAY(struct file_group) groups;
	ARRAY(const struct file_group *) lacking;
	bool narrowed; /* --rank has left a profile out */
	struct place_finder finder;
};

static bool holds_tasks(enum profile_form form)
{
	return form == FORM_CSV || form == FORM_RECORDS || form == FORM_UNIFIED;
}

static void add_file(struct planner *planner, const char *path, bool named)
{
	struct arena *arena = &planner->plan->arena;
	struct profile_place place = place_finder_locate(&planner->finder, path);
	struct stat status;

	if (place.folder && stat(path, &status) == 0 && !file_is_new(&planner->seen, &status))
		return;
	/* People keep files of their own beside the profiler's. */
	if (profile_has_siblings(&place) && (named || place.part == PART_OP_CSV) &&
	    holds_tasks(profile_form_at(path)))
		place.part = PART_UNKNOWN;
	/* A file that is named, outside any profile, is taken as it is. */
	const bool alone =
		!place.folder || (named && !place.is_profile && !profile_has_siblings(&place));
	const size_t number = planner->groups.count;
	const size_t group =
		map_add(&planner->roots, alone ? MAP_KEY(number) : span_of(place.root));

	if (group == number)
		ARRAY_PUSH(planner->groups, (struct file_group){0});
	ARRAY_PUSH(planner->groups.items[group].files,
	           (struct profile_input){.path = arena_copy(arena, span_of(path)).ptr,
	                                  .place = place,
	                                  .named = named});
}

/* Slices, and the files of one profile, make one timeline. Any other file makes its own. */
static void choose(struct planner *planner, struct profile_input input)
{
	const struct profile_place *place = &input.place;
	const bool is_shared =
		place->part != PART_UNKNOWN && (place->is_profile || place->slice != TASK_UNKNOWN);

	input.profile =
		map_intern(&planner->plan->profiles, span_of(is_shared ? place->shown : input.path))
			.ptr;
	ARRAY_PUSH(planner->plan->inputs, input);
}

/* Chooses the first file of each folder, or of each device, since readers find the rest. */
static void choose_once(struct planner *planner, const struct profile_input *file)
{
	const struct profile_place *place = &file->place;
	const struct span key =
		arena_printf(&planner->plan->arena, "%s/%lld",
	                     place->part == PART_OP_CSV ? place->folder : place->prof,
	                     (long long)place->device_id);
	const size_t known = planner->seen.keys.count;

	if (map_add(&planner->seen, key) == known)
		choose(planner, *file);
}

static int compare_series(const struct profile_place *a, const struct profile_place *b)
{
	const int order = strcmp(a->folder, b->folder);

	return order ? order : strverscmp(a->stem.ptr, b->stem.ptr);
}

/* By name and slice, the newest export first. */
static int compare_exports(const void *first, const void *second)
{
	const struct profile_input *a = first, *b = second;
	int order = compare_series(&a->place, &b->place);

	order = order ? order
	              : (a->place.slice > b->place.slice) - (a->place.slice < b->place.slice);
	order = order ? order : span_compare(b->place.stamp, a->place.stamp);
	return order ? order : strcmp(a->path, b->path);
}

/* Of files that differ only in time and slice, the newest one, or the newest of each slice. */
static void choose_newest(struct planner *planner, const struct profile_input *files, size_t count)
{
	const struct profile_input *newest = files;

	for (size_t i = 1; i < count; i++)
		if (span_compare(files[i].place.stamp, newest->place.stamp) > 0)
			newest = &files[i];
	for (size_t i = 0; i < count; i++) {
		const struct profile_place *place = &files[i].place;

		if ((place->slice == TASK_UNKNOWN) == (newest->place.slice == TASK_UNKNOWN) &&
		    (i == 0 || place->slice != files[i - 1].place.slice))
			choose(planner, files[i]);
		else if (!place->is_profile && place->stamp.len)
			message_warn(IN_FILE(files[i].path),
			             "passed by as an earlier export; name it to have it read");
	}
}

static void choose_part(struct planner *planner, const struct file_group *group,
                        enum profile_part part)
{
	ARRAY(struct profile_input) files = {0};

	for (size_t i = 0; i < group->files.count; i++) {
		const struct profile_input *file = &group->files.items[i];

		if (file->place.part != part || file->place.is_empty)
			continue;
		if (part >= PART_STAGE_TASKS)
			choose_once(planner, file);
		else
			ARRAY_PUSH(files, *file);
	}
	if (files.count)
		qsort(files.items, files.count, sizeof *files.items, compare_exports);
	for (size_t first = 0, end = 0; first < files.count; first = end) {
		while (end < files.count &&
		       compare_series(&files.items[first].place, &files.items[end].place) == 0)
			end++;
		choose_newest(planner, files.items + first, end - first);
	}
	free(files.items);
}

static const struct profile_input *find_part(const struct file_group *group, enum profile_part part,
                                             bool empty)
{
	for (size_t i = 0; i < group->files.count; i++)
		if (group->files.items[i].place.part == part &&
		    group->files.items[i].place.is_empty == empty)
			return &group->files.items[i];
	return NULL;
}

/* The copy of the tasks to read, or PART_UNKNOWN. */
static enum profile_part best_part(const struct planner *planner, const struct file_group *group)
{
	static const char *const sources[] = {"csv", "db", "csv", "db", "stage"};
	/* PyTorch's own files come first, since only they know the steps. */
	static const enum profile_part orders[][COUNT_OF(sources)] = {
		[NEED_TASKS] = {PART_KERNEL_DETAILS, PART_TORCH_DB, PART_OP_SUMMARY, PART_MSPROF_DB,
	                        PART_STAGE_TASKS},
		[NEED_LAUNCHES] = {PART_TORCH_DB, PART_KERNEL_DETAILS, PART_MSPROF_DB,
	                           PART_OP_SUMMARY, PART_STAGE_TASKS},
	};
	const char *wanted = planner->query->source;
	const struct profile_input *best = NULL;

	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		const enum profile_part part = orders[planner->need][i];
		const struct profile_input *file = find_part(group, part, false);

		if (!file || (wanted && strcmp(wanted, sources[part]) != 0))
			continue;
		/* A database may hold only the host's side, and then gives way to the next copy. */
		if (best && (strcmp(sources[best->place.part], "db") != 0 ||
		             profile_form_at(best->path) == FORM_UNIFIED))
			break;
		best = file;
	}
	return best ? best->place.part : PART_UNKNOWN;
}

static bool is_needed(const struct planner *planner, enum profile_form form)
{
	if (planner->need == NEED_OP || planner->need == NEED_STAGE)
		return form == (planner->need == NEED_OP ? FORM_OP : FORM_STAGE);
	return holds_tasks(form);
}

/* Files under other names are known by their content. */
static void choose_others(struct planner *planner, const struct file_group *group, bool has_tasks)
{
	for (size_t i = 0; i < group->files.count; i++) {
		const struct profile_input *file = &group->files.items[i];
		const bool is_beside = has_tasks && file->place.is_profile;

		if (file->place.part != PART_UNKNOWN ||
		    ((is_beside || !file->named) &&
		     !is_needed(planner, profile_form_at(file->path))))
			continue;
		if (is_beside)
			message_warn(
				IN_FILE(file->path),
				"passed by, so that the profile's tasks are not counted twice");
		else
			choose(planner, *file);
	}
}

/* The host's tables serve every device; they stand alone only where there is no device folder. */
static void choose_stage(struct planner *planner, const struct file_group *group)
{
	const size_t before = planner->plan->inputs.count;

	for (int hosts = 0; hosts <= 1 && planner->plan->inputs.count == before; hosts++) {
		for (size_t i = 0; i < group->files.count; i++) {
			const struct profile_input *file = &group->files.items[i];

			if ((file->place.part == PART_STAGE_TASKS ||
			     file->place.part == PART_STAGE_OTHER) &&
			    (hosts ||
			     (file->place.device_id != TASK_UNKNOWN &&
			      profile_allows(&planner->query->devices, file->place.device_id))))
				choose_once(planner, file);
		}
	}
}

static bool is_of_other_rank(const struct planner *planner, const struct file_group *group)
{
	for (size_t i = 0; i < group->files.count; i++) {
		const int64_t rank = group->files.items[i].place.rank;

		if (rank == TASK_UNKNOWN || profile_allows(&planner->query->ranks, rank))
			return false;
	}
	return true;
}

static void plan_group(struct planner *planner, const struct file_group *group)
{
	const struct profile_input *first = group->files.items;
	const size_t before = planner->plan->inputs.count;

	if (is_of_other_rank(planner, group)) {
		planner->narrowed = true;
		return;
	}
	const enum profile_part best =
		planner->need <= NEED_LAUNCHES ? best_part(planner, group) : PART_UNKNOWN;

	if (best != PART_UNKNOWN)
		choose_part(planner, group, best);
	if (planner->need == NEED_STAGE)
		choose_stage(planner, group);
	else
		choose_part(planner, group, PART_OP_CSV);
	choose_others(planner, group, planner->plan->inputs.count > before);
	if (planner->plan->inputs.count == before && (first->place.is_profile || first->named))
		ARRAY_PUSH(planner->lacking, group);
}

/* An export that was saved beside the profiles would count their tasks twice. */
static void drop_exports(struct profile_plan *plan)
{
	bool has_originals = false;
	size_t kept = 0;

	for (size_t i = 0; i < plan->inputs.count; i++)
		has_originals |= !plan->inputs.items[i].named &&
		                 plan->inputs.items[i].place.part != PART_UNKNOWN;
	for (size_t i = 0; i < plan->inputs.count; i++) {
		const struct profile_input input = plan->inputs.items[i];

		if (has_originals && !input.named && input.place.part == PART_UNKNOWN &&
		    profile_is_export(input.path))
			message_warn(IN_FILE(input.path), "passed by as a copy of the profiles' "
			                                  "tasks; name it to have it read");
		else
			plan->inputs.items[kept++] = input;
	}
	plan->inputs.count = kept;
}

static const char *lack_of(const struct planner *planner, const struct file_group *group)
{
	if (planner->need == NEED_OP)
		return PLAN_NO_OP;
	if (group && find_part(group, PART_RAW, false) &&
	    !find_part(group, PART_STAGE_TASKS, false))
		return "this profile is raw; " EXPORT_ADVICE;
	if (planner->need == NEED_STAGE)
		return PLAN_NO_STAGE;
	if (planner->query->source)
		return "no task data of the kind that --source names; leave that option out";
	for (enum profile_part part = 0; group && part <= PART_STAGE_TASKS; part++)
		if (find_part(group, part, true))
			return "the file that should hold the tasks is empty; " EXPORT_ADVICE;
	if (group && find_part(group, PART_STAGE_OTHER, false))
		return "no task data; -r scheduler and -r aic may still work, or " EXPORT_ADVICE;
	return "no task data; give a folder with op_summary or kernel_details CSV, or a profiler "
	       "database";
}

static void report_lacking(const struct planner *planner)
{
	const bool any_input = planner->plan->inputs.count > 0;

	for (size_t i = 0; i < planner->lacking.count; i++) {
		const struct file_group *group = planner->lacking.items[i];
		const struct profile_input *first = group->files.items;

		if (any_input && !first->named)
			message_pass_by(IN_FILE(first->place.shown), "skipped: %s",
			                lack_of(planner, group));
		else
			message_error(IN_FILE(first->named ? first->path : first->place.shown),
			              "%s", lack_of(planner, group));
	}
}

static void add_argument(struct planner *planner, const char *argument)
{
	struct walk *walk = walk_open(argument, WALK_FOLLOW_LINKS,
	                              "@(op_summary*|kernel_details*|*.db|*info*.json*)");
	const bool named = !file_is_folder(argument);

	for (const char *path; (path = walk_next(walk));)
		add_file(planner, path, named);
	walk_close(walk);
}

void profile_plan_make(struct profile_plan *plan, const struct profile_query *query,
                       enum plan_need need)
{
	struct planner planner = {
		.plan = plan, .query = query, .need = need, .finder = {&plan->arena}};

	for (size_t i = 0; i < query->file_count; i++)
		add_argument(&planner, query->files[i]);
	for (size_t i = 0; i < planner.groups.count; i++)
		plan_group(&planner, &planner.groups.items[i]);
	drop_exports(plan);
	report_lacking(&planner);
	if (plan->inputs.count == 0 && planner.lacking.count == 0)
		message_error(IN_FILE(profile_query_name(query)), "%s",
		              planner.narrowed ? "no profile is of a rank that --rank names"
		                               : lack_of(&planner, NULL));
	for (size_t i = 0; i < planner.groups.count; i++)
		free(planner.groups.items[i].files.items);
	free(planner.groups.items);
	free(planner.lacking.items);
	map_free(&planner.roots);
	map_free(&planner.seen);
	place_finder_free(&planner.finder);
}

bool profile_plan_has_twins(const struct profile_plan *plan)
{
	struct map places = {0};
	const char **profiles = NEW(const char *, plan->inputs.count + 1); /* of each place */
	bool found = false;

	for (size_t i = 0; i < plan->inputs.count && !found; i++) {
		const struct profile_input *input = &plan->inputs.items[i];
		const int64_t ids[] = {input->place.rank, input->place.device_id};
		const size_t place = map_add(&places, MAP_KEY(ids));

		found = profiles[place] && profiles[place] != input->profile;
		profiles[place] = input->profile;
	}
	map_free(&places);
	free(profiles);
	return found;
}

void profile_plan_free(struct profile_plan *plan)
{
	free(plan->inputs.items);
	map_free(&plan->profiles);
	arena_free(&plan->arena);
}
