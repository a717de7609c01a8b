#include "dat_maker.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check.h"

enum {
	TICK_ID = 300,
	DELTA_BITS = 27,
	TYPE_BITS = 5,
	TYPE_LONG = 0,
	TYPE_PADDING = 29,
	TYPE_EXTEND = 30,
	TYPE_ABSOLUTE = 31,
	LONGEST_SHORT_RECORD = 28 * 4,
	LONGEST_ENTRY = 240, /* with all that may stand before it */
	OPTION_DATE = 1,
	OPTION_OFFSET = 7,
};

struct cpu {
	struct buf pages, page;
	uint64_t page_time, time, lost;
};

struct maker {
	struct made_shape shape;
	struct made_dat made;
	struct cpu cpus[MADE_CPUS];
};

static void add_number(const struct maker *maker, struct buf *out, uint64_t number, unsigned size)
{
	for (unsigned i = 0; i < size; i++)
		buf_add_byte(out,
		             (char)(number >> 8 * (maker->shape.is_big_endian ? size - 1 - i : i)));
}

static void add_string(struct buf *out, const char *string)
{
	buf_add(out, (struct span){string, strlen(string) + 1});
}

static void add_text(const struct maker *maker, struct buf *out, unsigned size_bytes, char *text)
{
	add_number(maker, out, strlen(text), size_bytes);
	buf_add_string(out, text);
	free(text);
}

/* The word is two bit fields, which a big-endian compiler lays out from the top. */
static void add_entry_head(const struct maker *maker, struct buf *out, unsigned type,
                           uint64_t delta)
{
	delta &= (1U << DELTA_BITS) - 1;
	add_number(maker, out,
	           maker->shape.is_big_endian ? type << DELTA_BITS | delta
	                                      : delta << TYPE_BITS | type,
	           4);
}

static void end_page(const struct maker *maker, struct cpu *cpu)
{
	const size_t end = cpu->pages.len + maker->shape.page_size;

	if (cpu->page.len == 0)
		return;
	add_number(maker, &cpu->pages, cpu->page_time, 8);
	add_number(maker, &cpu->pages, cpu->page.len | (cpu->lost ? 3U << 30 : 0),
	           maker->shape.long_size);
	buf_add(&cpu->pages, buf_span(&cpu->page));
	add_number(maker, &cpu->pages, cpu->lost, maker->shape.long_size);
	buf_repeat(&cpu->pages, 0, end - cpu->pages.len);
	cpu->page.len = cpu->lost = 0;
}

/* Moves the CPU's clock in one of the ways that the ring buffer has, and returns what is left. */
static uint64_t add_time(const struct maker *maker, struct cpu *cpu, uint64_t time)
{
	const uint64_t delta = time - cpu->time;

	cpu->time = time;
	if (random_below(8) == 0) {
		add_entry_head(maker, &cpu->page, TYPE_ABSOLUTE, time);
		add_number(maker, &cpu->page, time >> DELTA_BITS, 4);
	} else if (delta >> DELTA_BITS) {
		add_entry_head(maker, &cpu->page, TYPE_EXTEND, delta);
		add_number(maker, &cpu->page, delta >> DELTA_BITS, 4);
	} else if (delta && random_below(8) == 0) {
		add_entry_head(maker, &cpu->page, TYPE_PADDING, delta);
		add_number(maker, &cpu->page, 8, 4);
		add_number(maker, &cpu->page, UINT32_MAX, 4);
	} else {
		return delta;
	}
	return 0;
}

static void add_record(const struct maker *maker, struct cpu *cpu, uint64_t delta, unsigned number,
                       struct span note)
{
	const unsigned fixed_size = 24 + maker->shape.long_size;
	const size_t size = (fixed_size + note.len + 4) / 4 * 4;
	struct buf *out = &cpu->page;

	add_entry_head(maker, out, size > LONGEST_SHORT_RECORD ? TYPE_LONG : (unsigned)size / 4,
	               delta);
	if (size > LONGEST_SHORT_RECORD)
		add_number(maker, out, size + 4, 4);
	add_number(maker, out, TICK_ID, 2);
	add_number(maker, out, 0, 2);
	add_number(maker, out, MADE_PID, 4);
	add_number(maker, out, UINT64_MAX - number, 8);
	add_number(maker, out, (note.len + 1) << 16 | fixed_size, 4);
	add_number(maker, out, number, 2);
	add_number(maker, out, 258, 2);
	add_number(maker, out, -(uint64_t)number, maker->shape.long_size);
	buf_add(out, note);
	buf_repeat(out, 0, size - fixed_size - note.len);
}

static void add_event(struct maker *maker, unsigned number, uint64_t time)
{
	const unsigned which = number % MADE_CPUS;
	const int64_t shown = (int64_t)time + maker->shape.offset_ns + maker->shape.date_us * 1000;
	struct cpu *cpu = &maker->cpus[which];
	struct made_event event = {0};
	struct buf note = {0};

	if (cpu->page.len + LONGEST_ENTRY > maker->shape.page_size) {
		end_page(maker, cpu);
		cpu->lost = random_below(2) * number;
		if (cpu->lost)
			buf_printf(&event.record,
			           "{\"ts\":null,\"cpu\":%u,\"pid\":null,\"comm\":null,\"event\":"
			           "\"lost_events\",\"fields\":{\"count\":%u}}\n",
			           which, number);
	}
	if (cpu->page.len == 0)
		cpu->time = cpu->page_time = time;
	buf_repeat(&note, 'x', 1 + random_below(140));
	add_record(maker, cpu, add_time(maker, cpu, time), number, buf_span(&note));
	buf_printf(&event.record,
	           "{\"ts\":%" PRId64 ".%09" PRId64 ",\"cpu\":%u,\"pid\":%d,\"comm\":\"a b\","
	           "\"event\":\"tick\",\"fields\":{\"big\":%" PRIu64 ",\"note\":\"%s\","
	           "\"pair\":[%u,258],\"minus\":%d}}\n",
	           shown / 1000000000, shown % 1000000000, which, MADE_PID, UINT64_MAX - number,
	           buf_string(&note), number, -(int)number);
	event.end = cpu->pages.len + 8 + maker->shape.long_size + cpu->page.len;
	ARRAY_PUSH(maker->made.events, event);
	buf_free(&note);
}

static char *tick_format(unsigned long_size)
{
	return mem_printf(
		"name: tick\nID: %d\nformat:\n"
		"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
		"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
		"\tfield:u64 big;\toffset:8;\tsize:8;\tsigned:0;\n"
		"\tfield:__data_loc char[] note;\toffset:16;\tsize:4;\tsigned:0;\n"
		"\tfield:u16 pair[2];\toffset:20;\tsize:4;\tsigned:0;\n"
		"\tfield:long minus;\toffset:24;\tsize:%u;\tsigned:1;\n\n"
		"print fmt: \"big=%%llu note=%%s minus=%%ld\", REC->big, __get_str(note), "
		"REC->minus\n",
		TICK_ID, long_size);
}

static void add_option(const struct maker *maker, struct buf *out, unsigned id, char *text)
{
	add_number(maker, out, id, 2);
	add_number(maker, out, strlen(text) + 1, 4);
	add_string(out, text);
	free(text);
}

static void add_headers(const struct maker *maker, struct buf *out)
{
	const struct made_shape *shape = &maker->shape;

	add_string(out, "\x17\x08\x44tracing6");
	add_number(maker, out, shape->is_big_endian, 1);
	add_number(maker, out, shape->long_size, 1);
	add_number(maker, out, shape->page_size, 4);
	add_string(out, "header_page");
	add_text(maker, out, 8,
	         mem_printf("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
	                    "\tfield: local_t commit;\toffset:8;\tsize:%u;\tsigned:1;\n"
	                    "\tfield: char data;\toffset:%u;\tsize:%u;\tsigned:0;\n",
	                    shape->long_size, 8 + shape->long_size,
	                    shape->page_size - 8 - shape->long_size));
	add_string(out, "header_event");
	add_text(maker, out, 8, mem_printf("# compressed entry header\n"));
	add_number(maker, out, 0, 4); /* formats of ftrace's own */
	add_number(maker, out, 1, 4);
	add_string(out, "made_up");
	add_number(maker, out, 1, 4);
	add_text(maker, out, 8, tick_format(shape->long_size));
	add_number(maker, out, 0, 8); /* no symbols, and no printk formats */
	add_text(maker, out, 8, mem_printf("%d a b\n", MADE_PID));
	add_number(maker, out, MADE_CPUS, 4);
	add_string(out, "options  ");
	add_option(maker, out, OPTION_OFFSET, mem_printf("%" PRId64, shape->offset_ns));
	add_option(maker, out, OPTION_DATE, mem_printf("0x%" PRIx64, shape->date_us));
	add_number(maker, out, 0, 2);
	add_string(out, "flyrecord");
}

static void add_pages(struct maker *maker, struct buf *out)
{
	const size_t page_size = maker->shape.page_size;
	const size_t start =
		(out->len + (size_t)MADE_CPUS * 16) / page_size * page_size + page_size;
	size_t offset = start;

	for (size_t which = 0; which < MADE_CPUS; which++) {
		end_page(maker, &maker->cpus[which]);
		add_number(maker, out, offset, 8);
		add_number(maker, out, maker->cpus[which].pages.len, 8);
		for (size_t i = which; i < maker->made.events.count; i += MADE_CPUS)
			maker->made.events.items[i].end += offset;
		offset += maker->cpus[which].pages.len;
	}
	buf_repeat(out, 0, start - out->len);
	for (size_t which = 0; which < MADE_CPUS; which++) {
		buf_add(out, buf_span(&maker->cpus[which].pages));
		buf_free(&maker->cpus[which].pages);
		buf_free(&maker->cpus[which].page);
	}
}

struct made_dat dat_make(struct made_shape shape)
{
	struct maker maker = {.shape = shape};
	uint64_t time = 5000000000;

	for (unsigned number = 0; number < shape.event_count; number++)
		add_event(&maker, number, time += 1 + random_below(1U << random_below(30)));
	add_headers(&maker, &maker.made.bytes);
	add_pages(&maker, &maker.made.bytes);
	return maker.made;
}

void made_dat_free(struct made_dat *made)
{
	for (size_t i = 0; i < made->events.count; i++)
		buf_free(&made->events.items[i].record);
	free(made->events.items);
	buf_free(&made->bytes);
}
