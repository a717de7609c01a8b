/* The kernel of an `msprof op` run as one task, with its cores' counters put together. */
#include "base/message.h"
#include "msprof/op_profile.h"
#include "msprof/readers.h"

/* As in op_summary, cycles and amounts are those of all cores, and times and rates those of one. */
static bool adds_up(struct span key)
{
	return !span_ends(key, "_us") && !span_ends(key, "_ratio") && !span_ends(key, "_rate") &&
	       !span_ends(key, "_gb_s") && !span_ends(key, "_pct");
}

static void count_cores(const struct task_feed *feed, const struct op_profile *profile,
                        struct task_draft *draft)
{
	for (size_t index = 0; index < profile->counters.counters.count; index++) {
		const struct counter *counter = &profile->counters.counters.items[index];
		double sum = 0, count = 0;

		for (size_t i = 0; i < profile->cores.count; i++) {
			const double reading = op_core_reading(&profile->cores.items[i], index);

			sum += isnan(reading) ? 0 : reading;
			count += !isnan(reading);
		}
		if (count > 0)
			task_feed_count(feed, draft, counter,
			                adds_up(counter->key) ? sum : sum / count);
	}
}

void task_op_read(struct task_feed *feed, struct profile_file *file)
{
	struct op_profile profile = {0};

	op_profile_read(&profile, feed->input, file);
	if (profile.task.duration_ns == TASK_UNKNOWN) {
		message_error(
			IN_FILE(file->source ? file->source->name : feed->input->place.folder),
			"no OpBasicInfo.csv gives the kernel's duration; give the whole OPPROF "
			"folder, or use -r cores");
	} else if (task_feed_begin(feed, &profile.counters)) {
		struct task_draft *draft = task_feed_draft(feed, 0);

		draft->task = profile.task;
		draft->task.profile = feed->input->profile;
		feed->chip.mhz = profile.mhz;
		count_cores(feed, &profile, draft);
		task_feed_put(feed, 0);
		task_feed_commit(feed, 0, false);
	}
	op_profile_free(&profile);
}
