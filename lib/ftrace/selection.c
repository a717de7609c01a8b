#include "ftrace/selection.h"

#include <stdlib.h>

#include "base/message.h"

enum {
	MOST_VERDICTS = 4096
};

static const struct {
	const char *name, *pattern;
} scopes[] = {
	{"sched", "sched_.*"},
	{"power", "cpu_idle.*|cpu_frequency.*|gpu_frequency|devfreq_.*|pstate_sample|clock_.*|"
                  "clk_.*|power_.*|suspend_resume|device_pm_.*|(dev_)?pm_qos_.*|wakeup_source_.*"},
	{"thermal", "thermal_.*|cdev_update"},
};

static bool add_name(struct selection *selection, const char *pattern)
{
	struct regex *regex = regex_compile(span_of(pattern), REGEX_WHOLE, "--event");
	struct span rest = span_of(pattern);

	if (!regex)
		return false;
	const struct span word = span_take_while(&rest, is_word);

	selection->only_name = selection->names.count == 0 && rest.len == 0 ? word : SPAN("");
	ARRAY_PUSH(selection->names, regex);
	return true;
}

static bool is_in_name_list(char c)
{
	return is_word(c) || c == ',' || c == ':' || c == '*';
}

/* `sched:sched_wak*,cpu_idle`, as trace-cmd and perf take it. As an expression it finds nothing. */
static bool add_name_list(struct selection *selection, struct span list)
{
	struct span name, system;

	while (span_next(&list, ',', &name)) {
		if (span_cut(name, ':', &system, &name) && span_is(name, "*"))
			return message_error(NOWHERE,
			                     "--event: records do not have the system '%.*s'; name "
			                     "its events, or use --scope",
			                     SPAN_ARG(system));
		char *const pattern = ARENA_NEW(&selection->patterns, char, 2 * name.len + 1);

		for (size_t from = 0, to = 0; from < name.len; from++) {
			if (name.ptr[from] == '*')
				pattern[to++] = '.';
			pattern[to++] = name.ptr[from];
		}
		if (!add_name(selection, pattern))
			return false;
	}
	return true;
}

bool selection_add_event(struct selection *selection, const char *pattern)
{
	struct span rest = span_of(pattern);

	selection->names_gaps |= strstr(pattern, EVENT_GAP) != NULL;
	if (span_take_while(&rest, is_in_name_list).len && rest.len == 0)
		return add_name_list(selection, span_of(pattern));
	return add_name(selection, pattern);
}

bool selection_add_scope(struct selection *selection, const char *scope)
{
	for (size_t i = 0; i < COUNT_OF(scopes); i++)
		if (strcmp(scopes[i].name, scope) == 0)
			return add_name(selection, scopes[i].pattern);
	return false;
}

bool selection_add_comm(struct selection *selection, const char *pattern)
{
	struct regex *regex = regex_compile(span_of(pattern), REGEX_ANYWHERE, "--comm");

	if (regex)
		ARRAY_PUSH(selection->comms, regex);
	return regex != NULL;
}

bool selection_add_ids(struct id_set *set, const char *option, const char *list)
{
	return (id_set_parse(set, span_of(list)) && set->ranges.count) ||
	       message_error(NOWHERE, "%s: '%s' is not a list such as 0,3-5", option, list);
}

bool selection_set_bound(struct selection_bound *bound, const char *option, const char *time)
{
	bound->is_set = true;
	if (!number_parse_fixed(span_of(time), 0, &bound->ticks))
		return message_error(NOWHERE, "%s: '%s' is not a time in seconds", option, time);
	if (!number_parse_fixed(span_of(time), EVENT_NS_DECIMALS, &bound->ns))
		bound->ns = bound->ticks < 0 ? INT64_MIN : INT64_MAX;
	return true;
}

static void forget(struct verdicts *verdicts)
{
	map_free(&verdicts->strings);
	free(verdicts->matches.items);
	*verdicts = (struct verdicts){0};
}

static bool any_matches(struct regex *const *patterns, size_t count, struct verdicts *verdicts,
                        struct span string)
{
	if (verdicts->matches.count == MOST_VERDICTS)
		forget(verdicts);
	const size_t number = map_add(&verdicts->strings, string);

	if (number == verdicts->matches.count) {
		bool matches = false;

		for (size_t i = 0; i < count && !matches; i++)
			matches = regex_match(patterns[i], string, NULL);
		ARRAY_PUSH(verdicts->matches, matches);
	}
	return verdicts->matches.items[number];
}

static bool takes_name(const struct selection *selection, struct selection_cache *cache,
                       struct span name)
{
	if (selection->only_name.len)
		return span_equal(name, selection->only_name);
	return any_matches(selection->names.items, selection->names.count, &cache->names, name);
}

static bool takes_names(const struct selection *selection, struct selection_cache *cache,
                        struct event *event)
{
	if (takes_name(selection, cache, event->name))
		return true;
	if (!event->is_message)
		return false;
	return (span_is(event->name, EVENT_MARKER) &&
	        takes_name(selection, cache, SPAN(EVENT_MARKER_ALIAS))) ||
	       (event_body(event)->inner.len && takes_name(selection, cache, event->body.inner));
}

static bool has_id(const struct id_set *set, struct event *event, const char *key)
{
	int64_t id;

	return value_to_int(event_field(event, key), &id) && id_set_has(set, id);
}

static bool takes_cpu(const struct id_set *cpus, struct event *event)
{
	return value_is_number(event_field(event, "cpu_id")) ? has_id(cpus, event, "cpu_id")
	                                                     : id_set_has(cpus, event->cpu);
}

static bool takes_pid(const struct id_set *pids, struct event *event)
{
	return id_set_has(pids, event->pid) || has_id(pids, event, "pid") ||
	       has_id(pids, event, "prev_pid") || has_id(pids, event, "next_pid");
}

static int64_t bound_for(const struct selection_bound *bound, const struct event *event)
{
	return event->clock == EVENT_TICKS ? bound->ticks : bound->ns;
}

static bool takes_time(const struct selection *selection, const struct event *event)
{
	if (event->clock == EVENT_UNTIMED)
		return !selection->first.is_set && !selection->last.is_set;
	return (!selection->first.is_set || event->time >= bound_for(&selection->first, event)) &&
	       (!selection->last.is_set || event->time <= bound_for(&selection->last, event));
}

bool selection_takes(const struct selection *selection, struct selection_cache *cache,
                     struct event *event)
{
	return (!selection->names.count || takes_names(selection, cache, event)) &&
	       takes_time(selection, event) &&
	       (!selection->comms.count ||
	        (event->comm.ptr && any_matches(selection->comms.items, selection->comms.count,
	                                        &cache->comms, event->comm))) &&
	       (!selection->cpus.ranges.count || takes_cpu(&selection->cpus, event)) &&
	       (!selection->pids.ranges.count || takes_pid(&selection->pids, event));
}

void selection_cache_free(struct selection_cache *cache)
{
	forget(&cache->names);
	forget(&cache->comms);
}
