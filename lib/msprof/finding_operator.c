/* The rules about one kind of operator. Each kind gets the verdict that has the most at stake. */
#include <inttypes.h>

#include "msprof/finding.h"

#define BUSY_RATIO 0.8   /* from which the vendor's advisor calls a pipe the bound */
#define LONG_TASK_NS 2e4 /* below which it takes a task's time for start-up */
#define LOW_USE 0.3      /* of the cube cores left unused */

struct operator_group {
	struct task shared;
	double total_ns, mean_ns;
	struct pipe_load load;
	enum pipe busiest;
	double top, computing; /* the ratios of that pipe, and of the busier of mac and vec */
	struct core_use use;
};

static double stake_ai_cpu(const struct operator_group *group)
{
	return span_is(group->shared.core, "AI_CPU") ? group->total_ns : 0;
}

static double stake_conversion(const struct operator_group *group)
{
	const struct span type = group->shared.type;

	return span_is(type, "TransData") || span_is(type, "Transpose") || span_is(type, "Cast")
	               ? group->total_ns
	               : 0;
}

/* What would be won if the pipe that computes were the busiest. */
static double beyond_computing(const struct operator_group *group)
{
	return group->top >= BUSY_RATIO
	               ? group->use.counted_ns * (1 - group->computing / group->top)
	               : 0;
}

static double stake_memory(const struct operator_group *group)
{
	return group->busiest != PIPE_SCALAR ? beyond_computing(group) : 0;
}

static double stake_scalar(const struct operator_group *group)
{
	return group->busiest == PIPE_SCALAR ? beyond_computing(group) : 0;
}

static double stake_unbound(const struct operator_group *group)
{
	return group->top > 0 && group->top < BUSY_RATIO && group->mean_ns >= LONG_TASK_NS
	               ? group->use.counted_ns * (1 - group->top)
	               : 0;
}

static double stake_few_cores(const struct operator_group *group)
{
	return group->use.unused_ns >= LOW_USE * group->use.cube_ns ? group->use.unused_ns : 0;
}

static const struct rule {
	const char *kind;
	double (*stake_ns)(const struct operator_group *group);
	const char *advice;
} rules[] = {
	{"ai_cpu", stake_ai_cpu,
         "It runs on the slow AI CPU, often because of a data type such as int64 or double. Change "
         "the type, or use another operator."},
	{"conversion", stake_conversion,
         "It only changes a layout or a type. Keep tensors in the form that the next operator "
         "takes."},
	{"memory_bound", stake_memory,
         "Moving data takes longer than computing. Fuse it with its neighbours, use a narrower "
         "type, or align its inner sizes to 512 bytes."},
	{"scalar_bound", stake_scalar,
         "Control work takes longer than computing. Use larger tiles or shapes, and move index "
         "arithmetic out of the loops."},
	{"no_bound", stake_unbound,
         "No pipe is kept busy, so they wait for each other. Try other shapes, or in your own "
         "kernel double buffering."},
	{"unused_cores", stake_few_cores,
         "Its work does not fill the cube cores. Use larger shapes, or a block count that is a "
         "multiple of the cores."},
};

static struct span evidence_of(struct case_file *file, const struct operator_group *group,
                               uint64_t count)
{
	struct buf text = {0};

	buf_printf(&text, "%" PRIu64 " call%s %s", count, count == 1 ? " takes" : "s take",
	           finding_time(file, group->total_ns));
	if (group->shared.core.len)
		buf_printf(&text, " on %.*s", SPAN_ARG(group->shared.core));
	if (group->busiest != PIPE_COUNT)
		buf_printf(&text, "; the busiest pipe is %s at %.2f", pipe_name(group->busiest),
		           group->top);
	if (group->computing < group->top)
		buf_printf(&text, ", and %s is at %.2f",
		           pipe_name(group->load.ratios[PIPE_MAC] > group->load.ratios[PIPE_VEC]
		                             ? PIPE_MAC
		                             : PIPE_VEC),
		           group->computing);
	if (stake_few_cores(group) > 0)
		buf_printf(&text, "; the cube cores are %.0f%% occupied",
		           100 * (1 - group->use.unused_ns / group->use.cube_ns));
	buf_add_byte(&text, '.');
	const struct span evidence = arena_copy(&file->arena, buf_span(&text));

	buf_free(&text);
	return evidence;
}

static void judge_group(struct case_file *file, size_t number)
{
	const struct task_group *totals = &file->groups.groups.items[number];
	struct operator_group group = {
		.total_ns = (double)totals->total_ns,
		.mean_ns = (double)totals->total_ns / (double)totals->count,
		.load = task_group_load(totals),
		.use = file->uses.items[number],
	};
	const size_t lane = task_groups_key(&file->groups, number, &group.shared);
	const struct rule *best = rules;

	group.busiest = pipe_busiest(&group.load);
	group.top = group.busiest == PIPE_COUNT ? 0 : group.load.ratios[group.busiest];
	group.computing = MAX(group.load.ratios[PIPE_MAC], group.load.ratios[PIPE_VEC]);
	for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
		if (rule->stake_ns(&group) > best->stake_ns(&group))
			best = rule;
	/* Tasks on several streams can add up to more than the whole. */
	const double stake_ns = fmin(fmax(best->stake_ns(&group), 0),
	                             (double)MIN(file->whole_ns[lane], TASK_LATEST_NS));

	if (finding_matters(file, lane, llround(stake_ns)))
		finding_add(file, (struct finding){best->kind,
		                                   group.shared.type.len ? group.shared.type
		                                                         : group.shared.name,
		                                   llround(stake_ns),
		                                   evidence_of(file, &group, totals->count),
		                                   best->advice, lane});
}

void findings_about_operators(struct case_file *file)
{
	for (size_t i = 0; i < file->groups.groups.count; i++)
		judge_group(file, i);
}
