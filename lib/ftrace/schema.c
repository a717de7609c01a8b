#include "ftrace/schema.h"

#include "ftrace/classes.h"
#include "ftrace/event.h"
#include "ftrace/mend.h"
#include "ftrace/spelling.h"

#define TASK "comm pid prio"
#define CLOCK "name state cpu_id"

static const struct schema schemas[] = {
	{"sched_switch", "prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio",
         spelling_switch, mend_switch},
	{"sched_wakeup", TASK " target_cpu", spelling_wakeup},
	{"sched_wakeup_new", TASK " target_cpu", spelling_wakeup},
	{"sched_waking", TASK " target_cpu", spelling_wakeup},
	{"sched_migrate_task", TASK " orig_cpu dest_cpu"},
	{"sched_process_fork", "comm pid child_comm child_pid", .mend = mend_fork},
	{"sched_process_exec", "filename pid old_pid"},
	{"sched_process_exit", TASK},
	{"sched_process_free", TASK},
	{"sched_process_wait", TASK},
	{"sched_process_hang", "comm pid"},
	{"sched_wait_task", TASK},
	{"sched_kthread_stop", "comm pid"},
	{"sched_pi_setprio", "comm pid oldprio newprio"},
	{"sched_stat_runtime", "comm pid runtime"},
	{"sched_stat_wait", "comm pid delay"},
	{"sched_stat_sleep", "comm pid delay"},
	{"sched_stat_iowait", "comm pid delay"},
	{"sched_stat_blocked", "comm pid delay"},
	{"sched_blocked_reason", "pid iowait caller", .mend = mend_blocked_reason},
	{"sched_wake_idle_without_ipi", "cpu"},
	{"sched_load_se", "cpu path comm pid"},
	{"sched_load_avg_task", "comm pid"},
	{"task_newtask", "pid comm clone_flags oom_score_adj", .comms = {{" clone_flags="}}},
	{"task_rename", "oldcomm newcomm oom_score_adj",
         .comms = {{" newcomm=", " oom_score_adj="}}},
	{"signal_generate", "sig errno code comm pid"},

	{"cpu_idle", "state cpu_id", .mend = mend_idle},
	{"cpu_idle_miss", "cpu_id state type", .mend = mend_idle_miss},
	{"cpu_frequency", "state cpu_id", .mend = mend_power},
	{"cpu_frequency_devlib", "state cpu_id"},
	{"cpu_frequency_limits", "min max cpu_id", .mend = mend_limits},
	{"gpu_frequency", .mend = mend_power},
	{"clock_enable", CLOCK, spelling_clock, mend_power},
	{"clock_disable", CLOCK, spelling_clock, mend_power},
	{"clock_set_rate", CLOCK, spelling_clock, mend_power},
	{"power_domain_target", CLOCK, spelling_clock, mend_power},
	{"clk_set_rate", "name rate", spelling_clk, mend_power},
	{"clk_set_rate_complete", "name rate", spelling_clk, mend_power},
	{"clk_enable", "name", spelling_clk},
	{"clk_disable", "name", spelling_clk},
	{"devfreq_frequency", "dev_name freq prev_freq load", .mend = mend_power},
	{"devfreq_monitor", "dev_name freq polling_ms load", .mend = mend_power},

	{"thermal_temperature", "thermal_zone id temp_prev temp", .mend = mend_power},
	{"thermal_zone_trip", "thermal_zone id trip trip_type", .mend = mend_trip},
	{"cdev_update", "type target", .mend = mend_power},
	{"thermal_power_cpu_get", "cpus freq", .mend = mend_power},
	{"thermal_power_cpu_get_power", "cpus freq load", .mend = mend_power},
	{"thermal_power_cpu_get_power_simple", "cpu power", .mend = mend_power},
	{"thermal_power_cpu_limit", "cpus freq cdev_state power", .mend = mend_power},
	{"thermal_power_devfreq_get_power", "type freq load", .mend = mend_power},
	{"thermal_power_devfreq_limit", "type freq cdev_state power", .mend = mend_power},
	{"thermal_power_allocator", "thermal_zone_id", .mend = mend_power},
	{"thermal_power_allocator_pid", "thermal_zone_id", .mend = mend_power},

	{"irq_handler_entry", "irq name"},
	{"irq_handler_exit", "irq ret"},
	{"softirq_raise", "vec"},
	{"softirq_entry", "vec"},
	{"softirq_exit", "vec"},
	{"sys_enter", "id args", spelling_raw_syscall},
	{"sys_exit", "id ret", spelling_raw_syscall},

	{"function", "ip parent_ip", spelling_function},
	{"funcgraph_entry", "func depth", spelling_graph, .role = ROLE_GRAPH},
	{"funcgraph_exit", "func depth", spelling_graph, mend_graph_exit, .role = ROLE_GRAPH},
	{"kernel_stack", .role = ROLE_STACK},
	{"user_stack", .role = ROLE_STACK},

	{EVENT_MARKER, .role = ROLE_PRINTK},
	{"bprint", .role = ROLE_PRINTK},
	{"bputs", .role = ROLE_PRINTK},
	{"bpf_trace_printk", .role = ROLE_MESSAGE},
	{EVENT_MARKER_ALIAS, .role = ROLE_MARKER},
	{"0", .role = ROLE_MARKER},
};

enum {
	INDEX_BITS = 10,
	INDEX_SLOTS = 1 << INDEX_BITS,
};

/* Every line of text asks for its schema, so the index is sparse: most misses touch one slot. */
static struct {
	uint8_t length;
	uint8_t row;
} index_slots[INDEX_SLOTS];

_Static_assert(COUNT_OF(schemas) <= UINT8_MAX, "a row must fit its index slot");

static size_t slot_of(struct span name)
{
	const uint32_t tail = name.len >= 4 ? load_u32(span_end(name) - 4) : 0;

	return (tail + (uint32_t)name.len * 97 + (uint8_t)name.ptr[0] * 7919U) * 0x9e3779b1U >>
	       (32 - INDEX_BITS);
}

__attribute__((constructor)) static void build_index(void)
{
	for (size_t row = 0; row < COUNT_OF(schemas); row++) {
		const struct span name = span_of(schemas[row].name);
		size_t slot = slot_of(name);

		while (index_slots[slot].length)
			slot = (slot + 1) % INDEX_SLOTS;
		index_slots[slot].length = (uint8_t)name.len;
		index_slots[slot].row = (uint8_t)row;
	}
}

const struct schema *schema_find(struct span name)
{
	if (name.len == 0)
		return NULL;
	for (size_t slot = slot_of(name); index_slots[slot].length;
	     slot = (slot + 1) % INDEX_SLOTS) {
		const struct schema *schema = &schemas[index_slots[slot].row];

		if (index_slots[slot].length == name.len &&
		    memcmp(schema->name, name.ptr, name.len) == 0)
			return schema;
	}
	return NULL;
}
