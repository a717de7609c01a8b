#include "io/work.h"

#include <pthread.h>
#include <stdint.h>

#include "base/mem.h"

enum {
	STACK_BYTES = 2 * 1024 * 1024
};

enum slot_state {
	SLOT_FREE,
	SLOT_BUSY,
	SLOT_DONE, /* waits for its turn to be committed */
};

struct crew;

/* Each worker has two slots, so it can go on while one waits, and its buffers stay in its cache. */
struct worker {
	struct crew *crew;
	size_t first_slot;
	pthread_t thread;
};

struct crew {
	struct work *work;

	pthread_mutex_t fetching;
	bool drained;
	uint64_t fetched;

	pthread_mutex_t lock;
	pthread_cond_t slot_freed;
	enum slot_state states[WORK_SLOTS];
	uint64_t jobs[WORK_SLOTS];
	uint64_t committed;
	bool committing, stopped;
	size_t slot_count;
};

/* Waits for one of the worker's slots. False once the work has been stopped. */
static bool claim_slot(const struct worker *worker, size_t *slot)
{
	struct crew *crew = worker->crew;
	enum slot_state *own = &crew->states[worker->first_slot];

	pthread_mutex_lock(&crew->lock);
	while (!crew->stopped && own[0] != SLOT_FREE && own[1] != SLOT_FREE)
		pthread_cond_wait(&crew->slot_freed, &crew->lock);
	const bool going = !crew->stopped;

	*slot = worker->first_slot + (own[0] != SLOT_FREE);
	if (going)
		crew->states[*slot] = SLOT_BUSY;
	pthread_mutex_unlock(&crew->lock);
	return going;
}

static bool fetch_job(struct crew *crew, size_t slot)
{
	pthread_mutex_lock(&crew->fetching);
	pthread_mutex_lock(&crew->lock);
	crew->drained |= crew->stopped;
	pthread_mutex_unlock(&crew->lock);
	crew->drained = crew->drained || !crew->work->fetch(crew->work, slot);
	const bool got = !crew->drained;

	crew->jobs[slot] = crew->fetched++;
	pthread_mutex_unlock(&crew->fetching);
	return got;
}

static bool find_due(const struct crew *crew, size_t *slot)
{
	for (*slot = 0; *slot < crew->slot_count; ++*slot)
		if (crew->states[*slot] == SLOT_DONE && crew->jobs[*slot] == crew->committed)
			return true;
	return false;
}

/* Whoever finishes the job that is due commits it, and all that were waiting behind it. */
static void finish_job(struct crew *crew, size_t slot)
{
	pthread_mutex_lock(&crew->lock);
	crew->states[slot] = SLOT_DONE;
	while (!crew->committing && !crew->stopped && find_due(crew, &slot)) {
		crew->committing = true;
		pthread_mutex_unlock(&crew->lock);
		const bool going = crew->work->commit(crew->work, slot);

		pthread_mutex_lock(&crew->lock);
		crew->committing = false;
		crew->stopped = !going;
		crew->committed++;
		crew->states[slot] = SLOT_FREE;
		pthread_cond_broadcast(&crew->slot_freed);
	}
	pthread_mutex_unlock(&crew->lock);
}

static bool take_job(const struct worker *worker, size_t *slot)
{
	return claim_slot(worker, slot) && fetch_job(worker->crew, *slot);
}

static void do_job(struct crew *crew, size_t slot)
{
	crew->work->process(crew->work, slot);
	finish_job(crew, slot);
}

static void *do_jobs(void *argument)
{
	const struct worker *worker = argument;
	size_t slot;

	while (take_job(worker, &slot))
		do_job(worker->crew, slot);
	return NULL;
}

/* Returns how many workers there are, the caller included. Fewer than asked for still finish. */
static size_t start_workers(struct crew *crew, struct worker *workers)
{
	pthread_attr_t attributes;
	size_t count = 1;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	for (; count < crew->slot_count / 2; count++) {
		workers[count] = (struct worker){.crew = crew, .first_slot = 2 * count};
		if (pthread_create(&workers[count].thread, &attributes, do_jobs, &workers[count]))
			break;
	}
	pthread_attr_destroy(&attributes);
	return count;
}

bool work_run(struct work *work, unsigned threads)
{
	struct crew crew = {
		.work = work,
		.fetching = PTHREAD_MUTEX_INITIALIZER,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.slot_freed = PTHREAD_COND_INITIALIZER,
		.slot_count = 2 * (size_t)MIN(MAX(threads, 1), WORK_MAX_THREADS),
	};
	struct worker workers[WORK_MAX_THREADS] = {{.crew = &crew}};
	size_t slot;

	if (!take_job(&workers[0], &slot))
		return true;
	do_job(&crew, slot);
	if (take_job(&workers[0], &slot)) {
		const size_t count = start_workers(&crew, workers);

		do_job(&crew, slot);
		do_jobs(&workers[0]);
		for (size_t i = 1; i < count; i++)
			pthread_join(workers[i].thread, NULL);
	}
	return !crew.stopped;
}
