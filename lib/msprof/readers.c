#include "msprof/readers.h"

#include "base/message.h"

/* What narrowing, tidying and the derived keys rest on. */
#define ALWAYS_READ                                                                                \
	(TASK_RANGE(TASK_RANK, TASK_STEP) | TASK_BIT(TASK_NAME) | TASK_BIT(TASK_CORE) |            \
	 TASK_BIT(TASK_DURATION))

enum {
	EXPORT_DECIMALS = 3 /* of the ratios in the profiler's CSV */
};

static void (*const readers[])(struct task_feed *, struct profile_file *) = {
	[FORM_CSV] = task_csv_read,         [FORM_RECORDS] = task_records_read,
	[FORM_UNIFIED] = task_unified_read, [FORM_STAGE] = task_stage_read,
	[FORM_OP] = task_op_read,
};

static void read_input(struct task_feed *feed, const struct profile_input *input)
{
	struct profile_file file;

	feed->input = input;
	feed->ratio_decimals = EXPORT_DECIMALS;
	feed->chip = feed->wants & TASK_BIT(TASK_CUBE_UTILIZATION) ? profile_chip(&input->place)
	                                                           : (struct npu_chip){0};
	if (feed->query->cores)
		feed->chip.cores = (double)feed->query->cores;
	if (profile_file_open(&file, input))
		(feed->consumer->read ? feed->consumer->read : readers[file.form])(feed, &file);
	profile_file_close(&file);
}

static bool read_plan(const struct profile_query *query, const struct profile_plan *plan,
                      struct task_consumer *consumer)
{
	struct task_feed feed = {
		.query = query, .consumer = consumer, .wants = consumer->wants | ALWAYS_READ};

	for (size_t i = 0; i < plan->inputs.count && !feed.stopped; i++)
		read_input(&feed, &plan->inputs.items[i]);
	task_feed_free(&feed);
	if (feed.kept || consumer->is_survey || message_had_error())
		return feed.kept > 0;
	if (feed.read)
		return message_error(NOWHERE,
		                     "no task is of the --device, --rank and --step given; "
		                     "-r time lists those that there are");
	return message_error(IN_FILE(profile_query_name(query)),
	                     "there is no task in it; profile a run that uses the NPU");
}

bool tasks_read(const struct profile_query *query, struct task_consumer *consumer)
{
	struct profile_plan plan = {0};

	profile_plan_make(&plan, query, consumer->need);
	const bool any = read_plan(query, &plan, consumer);

	profile_plan_free(&plan);
	return any;
}

struct task_writer {
	struct task_consumer consumer;
	struct sink *sink;
	struct map keys; /* of the counters of every input so far */
	bool varied;     /* some input cannot tell its counters */
};

static void gather_counters(struct task_consumer *consumer, const struct counter_set *set)
{
	struct task_writer *writer = CONTAINER_OF(consumer, struct task_writer, consumer);

	writer->varied |= !set;
	for (size_t i = 0; set && i < set->counters.count; i++)
		map_add(&writer->keys, set->counters.items[i].key);
}

static void spread_counters(struct task_consumer *consumer, const struct counter_set *set)
{
	struct task_writer *writer = CONTAINER_OF(consumer, struct task_writer, consumer);

	gather_counters(consumer, set);
	if (!writer->varied)
		sink_spread(writer->sink, "metrics", writer->keys.keys.items,
		            writer->keys.keys.count);
	consumer->counters = NULL;
}

/* Looks at each input once beforehand, which a pipe does not allow. */
static void survey(const struct profile_query *query, const struct profile_plan *plan,
                   struct task_writer *writer)
{
	for (size_t i = 0; i < plan->inputs.count; i++)
		writer->varied |= !plan->inputs.items[i].place.folder;
	writer->varied |= !query->has_header;
	if (writer->varied)
		return;
	writer->consumer.is_survey = true;
	writer->consumer.counters = gather_counters;
	message_mute(true);
	read_plan(query, plan, &writer->consumer);
	message_mute(false);
	writer->consumer.is_survey = false;
}

void tasks_write(const struct profile_query *query, struct task_consumer consumer)
{
	struct task_writer writer = {.consumer = consumer, .sink = query->sink};
	struct profile_plan plan = {0};

	profile_plan_make(&plan, query, consumer.need);
	writer.consumer.tags_profiles =
		consumer.write == task_write && profile_plan_has_twins(&plan);
	if (plan.inputs.count > 1)
		survey(query, &plan, &writer);
	writer.consumer.counters = spread_counters;
	read_plan(query, &plan, &writer.consumer);
	map_free(&writer.keys);
	profile_plan_free(&plan);
}
