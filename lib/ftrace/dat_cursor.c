#include "ftrace/dat_cursor.h"

#include "io/file.h"

enum {
	READ_AHEAD = 32 * 1024,
	LONGEST_STRING = 4096,
};

struct dat_cursor dat_cursor_over(const struct dat_bytes *bytes, struct span memory)
{
	return (struct dat_cursor){.bytes = bytes, .end = memory.len, .held = memory};
}

struct dat_cursor dat_cursor_at(const struct dat_bytes *bytes, struct dat_place place)
{
	struct dat_cursor cursor = {bytes, place.offset, dat_size(bytes), .is_in_file = true};
	struct buf unpacked = {0};

	if (!place.is_compressed)
		return cursor;
	struct unpacker *unpacker = bytes->codec ? unpacker_new(bytes->codec) : NULL;

	dat_take_packed(&cursor, unpacker, &unpacked);
	unpacker_free(unpacker);

	struct dat_cursor inside = dat_cursor_over(bytes, buf_span(&unpacked));

	inside.room = unpacked;
	dat_cursor_close(&cursor, &inside.damage);
	return inside;
}

void dat_cursor_close(struct dat_cursor *cursor, enum dat_damage *damage)
{
	*damage = MAX(*damage, cursor->damage);
	buf_free(&cursor->room);
}

static bool has_left(struct dat_cursor *cursor, uint64_t count)
{
	if (!cursor->damage && (cursor->at > cursor->end || count > cursor->end - cursor->at))
		cursor->damage = cursor->is_in_file ? DAT_CUT : DAT_CORRUPT;
	return !cursor->damage;
}

static struct span peek(struct dat_cursor *cursor, uint64_t count)
{
	if (has_left(cursor, count) && count > DAT_LARGEST_SECTION)
		cursor->damage = DAT_CORRUPT;
	if (cursor->damage)
		return SPAN("");
	if (cursor->at < cursor->held_at ||
	    cursor->at + count > cursor->held_at + cursor->held.len) {
		const struct file_range *range = &cursor->bytes->range;
		const size_t wanted = MIN(MAX(count, READ_AHEAD), cursor->end - cursor->at);
		char *room = buf_room(&cursor->room, wanted);

		cursor->held_at = cursor->at;
		cursor->held = (struct span){
			room, file_read_at(range->fd, room, wanted, range->start + cursor->at)};
		if (cursor->held.len < count) {
			cursor->damage = DAT_CUT;
			return SPAN("");
		}
	}
	return span_first(span_after(cursor->held, cursor->at - cursor->held_at), count);
}

struct span dat_take(struct dat_cursor *cursor, uint64_t count)
{
	const struct span taken = peek(cursor, count);

	cursor->at += taken.len;
	return taken;
}

struct span dat_take_string(struct dat_cursor *cursor)
{
	const uint64_t left = has_left(cursor, 1) ? cursor->end - cursor->at : 0;
	struct span string = SPAN(""), after;

	if (!span_cut(peek(cursor, MIN(left, LONGEST_STRING)), '\0', &string, &after) &&
	    has_left(cursor, LONGEST_STRING))
		cursor->damage = DAT_CORRUPT;
	dat_skip(cursor, string.len + 1);
	return string;
}

uint64_t dat_take_number(struct dat_cursor *cursor, size_t size)
{
	const struct span taken = dat_take(cursor, size);

	return taken.len ? dat_number(taken.ptr, size, cursor->bytes->is_big_endian) : 0;
}

void dat_skip(struct dat_cursor *cursor, uint64_t count)
{
	if (has_left(cursor, count))
		cursor->at += count;
}

void dat_take_packed(struct dat_cursor *cursor, struct unpacker *unpacker, struct buf *out)
{
	const uint64_t packed_size = dat_take_number(cursor, 4);
	const uint64_t size = dat_take_number(cursor, 4);
	const struct span packed = dat_take(cursor, packed_size);

	if (!cursor->damage && size &&
	    (!unpacker || size > DAT_LARGEST_SECTION || !unpacker_run(unpacker, packed, out, size)))
		cursor->damage = DAT_CORRUPT;
}
