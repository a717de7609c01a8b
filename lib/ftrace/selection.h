/* Which events the user asked for. {0} takes all. Any thread may ask, with a cache of its own. */
#ifndef DIAGPIPE_FTRACE_SELECTION_H
#define DIAGPIPE_FTRACE_SELECTION_H

#include "base/id_set.h"
#include "base/map.h"
#include "base/regex.h"
#include "ftrace/event.h"

#define SELECTION_SCOPES "sched power thermal"

struct selection {
	ARRAY(struct regex *) names, comms;
	struct span only_name; /* set if one plain name is all that was asked for */
	struct arena patterns;
	bool names_gaps;
	struct id_set cpus, pids;
	struct selection_bound {
		bool is_set;
		int64_t ns, ticks;
	} first, last;
};

/* What the patterns said of the strings seen so far. {0} is empty. */
struct selection_cache {
	struct verdicts {
		struct map strings;
		ARRAY(bool) matches;
	} names, comms;
};

/* These take an option's value. A bad one is reported, and gives false. */
bool selection_add_event(struct selection *selection, const char *pattern);
bool selection_add_scope(struct selection *selection, const char *scope);
bool selection_add_comm(struct selection *selection, const char *pattern);
bool selection_add_ids(struct id_set *set, const char *option, const char *list);
bool selection_set_bound(struct selection_bound *bound, const char *option, const char *time);

static inline bool selection_takes_all(const struct selection *selection)
{
	return !selection->names.count && !selection->comms.count &&
	       !selection->cpus.ranges.count && !selection->pids.ranges.count &&
	       !selection->first.is_set && !selection->last.is_set;
}

/* Not for gaps, which have no name, task or time to go by. */
bool selection_takes(const struct selection *selection, struct selection_cache *cache,
                     struct event *event);
void selection_cache_free(struct selection_cache *cache);

#endif
