#include "power/backlog.h"

#include <stdlib.h>
#include <unistd.h>

#include "io/spool.h"

enum {
	MOST_HELD = 512 * 1024,
	LOADED_AT_ONCE = 4096, /* divides MOST_HELD */
};

static bool spill(struct backlog *backlog)
{
	const struct span bytes = {(const char *)backlog->held.items,
	                           backlog->held.count * sizeof(struct sample)};

	if (!backlog->loaded) {
		backlog->spool = spool_create();
		if (backlog->spool < 0)
			return false;
		backlog->loaded = NEW(struct sample, LOADED_AT_ONCE);
	}
	backlog->spooled += backlog->held.count;
	backlog->held.count = 0;
	return spool_write(backlog->spool, bytes);
}

bool backlog_add(struct backlog *backlog, const struct sample *sample)
{
	if (backlog->held.count == MOST_HELD && !spill(backlog))
		return false;
	ARRAY_PUSH(backlog->held, *sample);
	return true;
}

size_t backlog_take(struct backlog *backlog, const struct sample **samples)
{
	const size_t held = backlog->held.count, bytes = LOADED_AT_ONCE * sizeof(struct sample);

	if (backlog->taken == backlog->spooled) {
		*samples = backlog->held.items;
		backlog->held.count = 0;
		return held;
	}
	if (!spool_read(backlog->spool, (char *)backlog->loaded, bytes,
	                backlog->taken * sizeof(struct sample)))
		return 0;
	backlog->taken += LOADED_AT_ONCE;
	*samples = backlog->loaded;
	return LOADED_AT_ONCE;
}

void backlog_free(struct backlog *backlog)
{
	if (backlog->loaded)
		close(backlog->spool);
	free(backlog->loaded);
	free(backlog->held.items);
	*backlog = (struct backlog){0};
}
