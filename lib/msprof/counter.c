#include "msprof/counter.h"

#include <stdlib.h>

enum {
	ALL_PIPES = (1U << PIPE_COUNT) - 1,
	TIME_DECIMALS = 3,
	OTHER_DECIMALS = 6,
	MOST_CYCLES_A_NS = 256, /* 128 cores at 2 GHz */
};

#define IDLE_RATIO 0.1

static const char *const pipe_names[PIPE_COUNT + 1] = {
	[PIPE_MAC] = "mac",       [PIPE_VEC] = "vec",   [PIPE_MTE2] = "mte2",
	[PIPE_MTE3] = "mte3",     [PIPE_MTE1] = "mte1", [PIPE_FIXPIPE] = "fixpipe",
	[PIPE_SCALAR] = "scalar",
};

const char *pipe_name(enum pipe pipe)
{
	return pipe_names[pipe];
}

void counter_add_snake_case(struct buf *out, struct span heading)
{
	const size_t start = out->len;
	bool apart = false;

	for (size_t i = 0; i < heading.len; i++) {
		struct span rest = span_after(heading, i);
		const char c = heading.ptr[i];

		/* The brackets of a Chinese keyboard. */
		if (span_take(&rest, "\xef\xbc\x88") || span_take(&rest, "\xef\xbc\x89")) {
			apart = out->len > start;
			i = heading.len - rest.len - 1;
			continue;
		}
		if (!is_letter(c) && !is_digit(c) && c != '%' && (unsigned char)c < 0x80) {
			apart = out->len > start;
			continue;
		}
		if (apart || (c == '%' && out->len > start))
			buf_add_byte(out, '_');
		if (c == '%')
			buf_add_string(out, "pct");
		else
			buf_add_byte(out, (char)(is_letter(c) ? c | 0x20 : c));
		apart = false;
	}
}

static struct span usual_name(struct span name)
{
	static const char *const renames[][2] = {
		{"total_time", "aicore_time"},     {"aic_total_time", "aicore_time"},
		{"aic_time", "aicore_time"},       {"aiv_total_time", "aiv_time"},
		{"aic_cube_time", "aic_mac_time"}, {"aic_cube_ratio", "aic_mac_ratio"},
	};

	span_chop(&name, "_extra");
	for (size_t i = 0; i < COUNT_OF(renames); i++)
		if (span_is(name, renames[i][0]))
			return span_of(renames[i][1]);
	return name;
}

/* The databases give a vector core the pipes of a cube core too, always 0. */
static bool is_filler(struct span name)
{
	return span_take(&name, "aiv_") &&
	       (span_take(&name, "mac_") || span_take(&name, "mte1_")) &&
	       (span_is(name, "time") || span_is(name, "ratio"));
}

/* Takes the unit off the name, sets the scale, and returns the unit of the key. */
static const char *take_unit(struct span *name, enum counter_units units, double *scale)
{
	static const char *const suffixes[] = {"_us", "_ms", "_ns"};
	static const double to_us[] = {1, 1e3, 1e-3};

	*scale = 1;
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		if (span_chop(name, suffixes[i])) {
			*scale = to_us[i];
			return "_us";
		}
	}
	if (span_ends(usual_name(*name), "_time")) {
		*scale = to_us[units];
		return "_us";
	}
	if (span_chop(name, "_gb_s"))
		return "_gb_s";
	if (span_ends(*name, "_bw") || span_find(*name, SPAN("_bw_"))) {
		*scale = units == COUNTERS_IN_NS ? 0x1p-30 : 1;
		return "_gb_s";
	}
	return span_ends(*name, "_datas") ? "_kb" : "";
}

size_t counter_set_add(struct counter_set *set, struct span name, enum counter_units units)
{
	struct buf snake = {0}, key = {0};
	struct counter counter;
	size_t index = MAP_NONE;

	counter_add_snake_case(&snake, name);
	name = buf_span(&snake);
	const char *unit = take_unit(&name, units, &counter.scale);

	name = usual_name(name);
	buf_add(&key, name);
	buf_add_string(&key, unit);
	if (key.len && !is_filler(name) && map_find(&set->keys, buf_span(&key)) == MAP_NONE) {
		index = set->counters.count;
		counter.key = map_intern(&set->keys, buf_span(&key));
		counter.decimals = strcmp(unit, "_us") == 0 ? TIME_DECIMALS : OTHER_DECIMALS;
		counter.role = counter_role_of(counter.key);
		ARRAY_PUSH(set->counters, counter);
	}
	buf_free(&snake);
	buf_free(&key);
	return index;
}

void counter_set_free(struct counter_set *set)
{
	free(set->counters.items);
	map_free(&set->keys);
	*set = (struct counter_set){0};
}

struct counter_role counter_role_of(struct span key)
{
	struct counter_role role = {.core = CORE_WHOLE};

	if (span_take(&key, "aic_"))
		role.core = CORE_CUBE;
	else if (span_take(&key, "aiv_"))
		role.core = CORE_VECTOR;
	if (span_is(key, "total_cycles"))
		role.measure = ROLE_CYCLES;
	if (!span_chop(&key, "_exe_ratio") && !span_chop(&key, "_ratio"))
		return role;
	for (role.pipe = 0; role.pipe < PIPE_COUNT; role.pipe++) {
		if (span_is(key, pipe_names[role.pipe])) {
			role.measure = ROLE_RATIO;
			break;
		}
	}
	return role;
}

enum pipe pipe_busiest(const struct pipe_load *load)
{
	enum pipe busiest = PIPE_MAC;

	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		if (load->ratios[pipe] > load->ratios[busiest])
			busiest = pipe;
	return load->ratios[busiest] > 0 ? busiest : PIPE_COUNT;
}

static bool has_worked(const struct pipe_load *load)
{
	return load->cycles > 0 || pipe_busiest(load) != PIPE_COUNT;
}

/* A MIX kernel works on both kinds of core, and its name says which leads. */
static enum core_kind main_core(const struct core_usage *usage, struct span core)
{
	const bool vector_leads = span_is(core, "MIX_AIV") || span_is(core, "AI_VECTOR_CORE");

	if (has_worked(&usage->loads[CORE_VECTOR]) &&
	    (vector_leads || !has_worked(&usage->loads[CORE_CUBE])))
		return CORE_VECTOR;
	return usage->known[CORE_CUBE] ? CORE_CUBE : CORE_WHOLE;
}

static double cube_utilization(const struct core_usage *usage, struct npu_chip chip,
                               int64_t duration_ns)
{
	const enum core_kind core = usage->known[CORE_CUBE] ? CORE_CUBE : CORE_WHOLE;
	const double capacity = chip.mhz * chip.cores * (double)duration_ns / 1e3;

	if (!(usage->known[core] & 1U << PIPE_COUNT))
		return NAN;
	/* Where one core does both kinds of work, only mac shows that it was the cube's. */
	if (core == CORE_WHOLE && !(usage->known[core] & 1U << PIPE_MAC))
		return NAN;
	if (usage->loads[core].cycles == 0 ||
	    (core == CORE_WHOLE && usage->loads[core].ratios[PIPE_MAC] == 0))
		return 0;
	return capacity > 0 ? 100 * usage->loads[core].cycles / capacity : NAN;
}

/*
 * After an idle stretch, a task's cycles can include all of that stretch. Its ratios are then near
 * 0, and its weight would drown every other task of its group.
 */
static bool is_overcounted(const struct task *task)
{
	return task->load.cycles > (double)task->duration_ns * MOST_CYCLES_A_NS &&
	       !(task->bound_ratio >= IDLE_RATIO);
}

/* For one of our own records that has lost its metrics. */
static void load_from_bound(struct task *task)
{
	for (enum pipe pipe = 0; task->bound_ratio > 0 && pipe < PIPE_COUNT; pipe++) {
		if (span_is(task->bound, pipe_names[pipe])) {
			task->load.cycles = (double)task->duration_ns;
			task->load.ratios[pipe] = task->bound_ratio;
		}
	}
}

void core_usage_apply(const struct core_usage *usage, struct npu_chip chip, unsigned decimals,
                      struct task *task)
{
	const enum core_kind core = main_core(usage, task->core);
	const double scale = (double)number_powers_of_ten[decimals];
	struct pipe_load *load = &task->load;

	if (isnan(task->cube_utilization_pct))
		task->cube_utilization_pct = cube_utilization(usage, chip, task->duration_ns);
	if (!(usage->known[core] & ALL_PIPES)) {
		load_from_bound(task);
		return;
	}
	*load = usage->loads[core];
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		load->ratios[pipe] = rint(load->ratios[pipe] * scale) / scale;
	if (load->cycles <= 0 && pipe_busiest(load) != PIPE_COUNT)
		load->cycles = (double)task->duration_ns;
	const enum pipe busiest = pipe_busiest(load);
	const double computing = MAX(load->ratios[PIPE_MAC], load->ratios[PIPE_VEC]);

	if (task->bound.len == 0 && busiest != PIPE_COUNT) {
		task->bound = span_of(pipe_names[busiest]);
		task->bound_ratio = load->ratios[busiest];
	}
	if (isnan(task->memory_bound) && usage->known[core] & 1U << PIPE_MTE2)
		task->memory_bound = computing > 0 ? load->ratios[PIPE_MTE2] / computing : 0;
	if (is_overcounted(task))
		*load = (struct pipe_load){0};
}
