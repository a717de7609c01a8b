#include "msprof/shelf.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"
#include "io/file.h"
#include "io/spool.h"

enum {
	MOST_HELD = 1024 * 1024
};

struct extent {
	uint64_t offset;
	size_t count;
};

struct shelf_box {
	ARRAY(struct reading) readings;
	ARRAY(struct extent) extents;
};

static void spool_boxes(struct shelf *shelf)
{
	if (!shelf->spooled)
		shelf->fd = spool_create();
	shelf->failed = shelf->fd < 0;
	for (size_t i = 0; i < shelf->boxes.count && !shelf->failed; i++) {
		struct shelf_box *box = &shelf->boxes.items[i];
		const struct span bytes = {(const char *)box->readings.items,
		                           box->readings.count * sizeof(struct reading)};

		if (bytes.len == 0)
			continue;
		shelf->failed = !spool_write(shelf->fd, bytes);
		ARRAY_PUSH(box->extents, (struct extent){shelf->spooled, box->readings.count});
		shelf->spooled += bytes.len;
		free(box->readings.items);
		box->readings.items = NULL;
		box->readings.count = box->readings.capacity = 0;
	}
	shelf->held = 0;
}

void shelf_put(struct shelf *shelf, size_t place, uint16_t counter, double value)
{
	if (shelf->failed)
		return;
	while (shelf->boxes.count <= place / CHUNK_TASKS)
		ARRAY_PUSH(shelf->boxes, (struct shelf_box){0});
	ARRAY_PUSH(shelf->boxes.items[place / CHUNK_TASKS].readings,
	           (struct reading){(uint16_t)(place % CHUNK_TASKS), counter, value});
	if (++shelf->held == MOST_HELD)
		spool_boxes(shelf);
}

void shelf_take(struct shelf *shelf, size_t number, struct task_chunk *chunk)
{
	if (number >= shelf->boxes.count)
		return;
	const struct shelf_box *box = &shelf->boxes.items[number];

	for (size_t i = 0; i < box->extents.count && !shelf->failed; i++) {
		const struct extent extent = box->extents.items[i];
		const size_t size = extent.count * sizeof(struct reading);

		ARRAY_RESERVE(chunk->readings, chunk->readings.count + extent.count);
		if (file_read_at(shelf->fd, (char *)(chunk->readings.items + chunk->readings.count),
		                 size, extent.offset) == size)
			chunk->readings.count += extent.count;
		else
			shelf->failed = !message_error(
				NOWHERE, "cannot read a temporary file back: %s", strerror(errno));
	}
	for (size_t i = 0; i < box->readings.count; i++)
		ARRAY_PUSH(chunk->readings, box->readings.items[i]);
}

void shelf_free(struct shelf *shelf)
{
	for (size_t i = 0; i < shelf->boxes.count; i++) {
		free(shelf->boxes.items[i].readings.items);
		free(shelf->boxes.items[i].extents.items);
	}
	free(shelf->boxes.items);
	if (shelf->spooled)
		close(shelf->fd);
}
