#include "msprof/chunk.h"

#include <stdlib.h>

#include "base/message.h"

struct chunk_job {
	struct task_chunk chunk;
	ARRAY(struct reading) sorted;
	uint32_t ends[CHUNK_TASKS + 1]; /* of each task's readings in `sorted` */
	ARRAY(uint16_t) counted;        /* for each counter, the last task that had it, plus one */
};

struct chunk_work {
	struct work work;
	struct chunk_reader *reader;
	struct chunk_job *jobs[WORK_SLOTS];
};

struct task *chunk_add_task(const struct chunk_reader *reader, struct task_chunk *chunk)
{
	ARRAY_RESERVE(chunk->tasks, chunk->tasks.count + 1);
	task_feed_blank(reader->feed, &chunk->tasks.items[chunk->tasks.count]);
	return &chunk->tasks.items[chunk->tasks.count++];
}

void chunk_set_times(struct task *task, int64_t start_ns, int64_t end_ns,
                     const struct database *database)
{
	if (start_ns >= 0 && start_ns <= TASK_LATEST_NS && end_ns >= start_ns &&
	    end_ns - start_ns <= TASK_LONGEST_NS) {
		task->start_ns = start_ns;
		task->duration_ns = end_ns - start_ns;
	} else {
		message_skip(IN_FILE(database->name),
		             "a task's start or end is missing or impossible", task->name, 1);
	}
}

static bool fetch_chunk(struct work *work, size_t slot)
{
	struct chunk_work *own = CONTAINER_OF(work, struct chunk_work, work);

	if (!own->jobs[slot])
		own->jobs[slot] = NEW(struct chunk_job, 1);
	struct task_chunk *chunk = &own->jobs[slot]->chunk;

	chunk->tasks.count = chunk->readings.count = 0;
	arena_reset(&chunk->arena);
	own->reader->fill(own->reader, chunk);
	return chunk->tasks.count > 0;
}

static void sort_readings(struct chunk_job *job)
{
	const struct reading *readings = job->chunk.readings.items;
	const size_t count = job->chunk.readings.count;

	memset(job->ends, 0, sizeof job->ends);
	ARRAY_RESERVE(job->sorted, count);
	for (size_t i = 0; i < count; i++)
		job->ends[readings[i].task + 1]++;
	for (size_t task = 1; task < CHUNK_TASKS; task++)
		job->ends[task] += job->ends[task - 1];
	for (size_t i = 0; i < count; i++)
		job->sorted.items[job->ends[readings[i].task]++] = readings[i];
}

static void count_readings(const struct chunk_reader *reader, struct chunk_job *job, size_t task,
                           struct task_draft *draft)
{
	for (size_t i = task ? job->ends[task - 1] : 0; i < job->ends[task]; i++) {
		const struct reading reading = job->sorted.items[i];

		if (job->counted.items[reading.counter] != task + 1 && isfinite(reading.value))
			task_feed_count(reader->feed, draft,
			                &reader->counters.counters.items[reading.counter],
			                reading.value);
		job->counted.items[reading.counter] = (uint16_t)(task + 1);
	}
}

static void process_chunk(struct work *work, size_t slot)
{
	const struct chunk_work *own = CONTAINER_OF(work, struct chunk_work, work);
	const struct chunk_reader *reader = own->reader;
	const bool needs_times = reader->feed->consumer->need != NEED_STAGE;
	struct chunk_job *job = own->jobs[slot];

	sort_readings(job);
	ARRAY_RESERVE(job->counted, reader->counters.counters.count + 1);
	memset(job->counted.items, 0, job->counted.capacity * sizeof *job->counted.items);
	for (size_t i = 0; i < job->chunk.tasks.count; i++) {
		const struct task *task = &job->chunk.tasks.items[i];

		if ((needs_times && task->duration_ns == TASK_UNKNOWN) || task_is_internal(task))
			continue;
		struct task_draft *draft = task_feed_draft(reader->feed, slot);

		draft->task = *task;
		count_readings(reader, job, i, draft);
		task_feed_put(reader->feed, slot);
	}
}

static bool commit_chunk(struct work *work, size_t slot)
{
	return task_feed_commit(CONTAINER_OF(work, struct chunk_work, work)->reader->feed, slot,
	                        false);
}

void chunk_reader_run(struct chunk_reader *reader)
{
	struct chunk_work own = {.work = {fetch_chunk, process_chunk, commit_chunk},
	                         .reader = reader};

	if (task_feed_begin(reader->feed, &reader->counters))
		work_run(&own.work, reader->feed->query->threads);
	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		struct chunk_job *job = own.jobs[slot];

		if (!job)
			continue;
		free(job->chunk.tasks.items);
		free(job->chunk.readings.items);
		arena_free(&job->chunk.arena);
		free(job->sorted.items);
		free(job->counted.items);
		free(job);
	}
}
