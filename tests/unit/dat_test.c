#include <stdio.h>

#include "check.h"
#include "dat_maker.h"
#include "tracing.h"

static struct made_shape shape_number(unsigned number, unsigned page_size, unsigned event_count)
{
	return (struct made_shape){
		.is_big_endian = number & 1,
		.long_size = number & 2 ? 4 : 8,
		.page_size = page_size,
		.offset_ns = number & 4 ? -1234567 : 0,
		.date_us = number & 4 ? 1700000000123456 : 0,
		.event_count = event_count,
	};
}

/* The records of the events that end within so many bytes. */
static void expect(const struct made_dat *made, size_t length, struct buf *out)
{
	out->len = 0;
	for (size_t i = 0; i < made->events.count; i++)
		if (made->events.items[i].end <= length)
			buf_add(out, buf_span(&made->events.items[i].record));
}

static void test_shapes(void)
{
	struct buf actual = {0}, expected = {0};

	for (unsigned number = 0; number < 8; number++) {
		struct made_dat made = dat_make(shape_number(number, 4096U << number % 3, 4000));

		expect(&made, made.bytes.len, &expected);
		CHECK(tracing_records(buf_span(&made.bytes), 1 + number % 4, &actual));
		CHECK_SAME(buf_span(&actual), buf_span(&expected));
		made_dat_free(&made);
	}
	buf_free(&actual);
	buf_free(&expected);
}

/* A gap's count lies after its page's events, and may be cut off while they are whole. */
static void drop_gaps(struct buf *records)
{
	struct span rest = buf_span(records), line;

	records->len = 0;
	while (span_next(&rest, '\n', &line)) {
		if (!span_find(line, SPAN("lost_events"))) {
			memmove(records->ptr + records->len, line.ptr, line.len + 1);
			records->len += line.len + 1;
		}
	}
}

static void test_cuts(void)
{
	struct made_dat made = dat_make(shape_number(3, 512, 21));
	struct buf actual = {0}, expected = {0};

	for (size_t length = 1; length < made.bytes.len; length++) {
		const bool is_sound =
			tracing_records(span_first(buf_span(&made.bytes), length), 1, &actual);

		expect(&made, length, &expected);
		drop_gaps(&actual);
		drop_gaps(&expected);
		if (!CHECK(!is_sound) || !CHECK_SAME(buf_span(&actual), buf_span(&expected))) {
			printf("# cut after %zu bytes\n", length);
			break;
		}
	}
	made_dat_free(&made);
	buf_free(&actual);
	buf_free(&expected);
}

/* With a number, writes the file of that shape, so that trace-cmd can vouch for the maker. */
int main(int argc, char **argv)
{
	uint64_t number;

	if (argc == 2 && number_parse_uint(span_of(argv[1]), &number)) {
		struct made_dat made = dat_make(shape_number((unsigned)number, 4096, 150));
		const bool written = fwrite(made.bytes.ptr, made.bytes.len, 1, stdout) == 1;

		made_dat_free(&made);
		return !written;
	}
	check_run("trace.dat of any byte order, word size, page size and time offset", test_shapes);
	check_run("trace.dat cut at any byte gives the whole events, and an error", test_cuts);
	return check_status();
}
