/* The CSV reader against our own writer, against libcsv alone, and on spreadsheets' files. */
#include <csv.h>

#include "base/text.h"
#include "check.h"
#include "record/csv_read.h"

/* Cells are listed with their lengths, so that no text can pass for a separator. */
static void list_cell(struct buf *out, struct span cell)
{
	buf_printf(out, "%zu:", cell.len);
	buf_add(out, cell);
}

struct listing {
	struct csv_reader csv;
	bool numbers; /* list the column `b` as numbers, and nothing else */
	struct buf slots[WORK_SLOTS], all;
};

static bool has_column_a(const struct csv_reader *csv)
{
	return csv_column(csv, SPAN("a")) != CSV_NO_COLUMN;
}

static void list_row(struct csv_reader *csv, struct block *block, struct csv_row *row)
{
	struct listing *listing = CONTAINER_OF(csv, struct listing, csv);
	struct buf *out = &listing->slots[block->slot];

	if (listing->numbers)
		buf_add(out, csv_number(row, csv_cell(row, csv_column(csv, SPAN("b")))));
	for (size_t i = 0; !listing->numbers && i < csv->names.count; i++)
		list_cell(out, csv_cell(row, i));
	buf_add_byte(out, '|');
}

static bool join_rows(struct csv_reader *csv, struct block *block)
{
	struct listing *listing = CONTAINER_OF(csv, struct listing, csv);

	buf_add(&listing->all, buf_span(&listing->slots[block->slot]));
	buf_free(&listing->slots[block->slot]);
	if (block->skipped.count)
		buf_printf(&listing->all, "skipped line %d",
		           (int)block_place(block, block->skipped.first.ptr).line);
	return true;
}

static void check_listing(struct span text, bool numbers, size_t block_bytes, struct span expected)
{
	struct listing listing = {
		.csv = {has_column_a, list_row, join_rows, .blocks.block_bytes = block_bytes},
		.numbers = numbers,
	};
	struct source *source = source_of_memory(text, "test");

	if (CHECK(csv_find_header(&listing.csv, source)))
		csv_read_rows(&listing.csv, source, 3);
	CHECK_SAME(buf_span(&listing.all), expected);
	csv_reader_free(&listing.csv);
	source_close(source);
	buf_free(&listing.all);
}

static void check_cells(const char *text, const char *expected)
{
	check_listing(span_of(text), false, 0, span_of(expected));
}

static void check_numbers(const char *text, const char *expected)
{
	check_listing(span_of(text), true, 0, span_of(expected));
}

static void put_random_row(struct sink *sink, struct columns columns, struct buf *expected)
{
	struct record *record = sink_record(sink);
	struct buf text = {0}, valid = {0};

	for (size_t i = 0; i < columns.count; i++) {
		text.len = valid.len = 0;
		random_text(&text, random_below(4) ? 12 : 200);
		/* Several cells that are all empty are a blank row. */
		if (i == 1 && text.len == 0)
			buf_add_byte(&text, ' ');
		text_add_valid(&valid, buf_span(&text));
		list_cell(expected, buf_span(&valid));
		record_put(record, columns.at[i].name,
		           value_text(arena_copy(&record->arena, buf_span(&text))));
	}
	buf_add_byte(expected, '|');
	sink_put(sink);
	buf_free(&text);
	buf_free(&valid);
}

static void test_round_trip(void)
{
	static const struct column columns[] = {{"a"}, {"b"}, {"c"}, {"d"}};

	for (int round = 0; round < 300; round++) {
		const struct report report = {"test", "", {columns, 1 + random_below(4)}};
		struct capture capture;
		struct sink *sink = capture_open(
			&capture, (struct sink_settings){.format = &format_csv,
		                                         .page = {"test", .report = &report}});
		struct buf text = {0}, expected = {0};

		for (size_t rows = random_below(40); rows; rows--)
			put_random_row(sink, report.columns, &expected);
		capture_close(&capture, &text);
		check_listing(buf_span(&text), false, 1 + random_below(500), buf_span(&expected));
		buf_free(&text);
		buf_free(&expected);
	}
	CHECK(!message_had_error());
}

static void libcsv_cell(void *bytes, size_t length, void *out)
{
	list_cell(out, (struct span){bytes, length});
}

static void libcsv_row(int ending, void *out)
{
	(void)ending;
	buf_add_byte(out, '|');
}

static void test_same_as_libcsv(void)
{
	static const char *const cells[] = {
		"",
		" x y ",
		"\"\"",
		"\"1;2\"",
		" \"p\"\"q\" ",
		"5\" \"x",
		"\"\r\n;\n\"",
		"\"\"\"\"\"\"",
		"\"\"\"2,64;2\"\"\"",
		"0123456789012345678901",
	};
	static const char *const endings[] = {"\n", "\r\n", "\r", "\n\n"};

	for (int round = 0; round < 300; round++) {
		struct buf text = {0}, expected = {0};
		struct csv_parser parser;

		buf_add_string(&text, "a;b;c;d;e;f;g;h\n");
		const size_t header = text.len;

		for (size_t rows = 1 + random_below(30); rows; rows--) {
			for (int i = 0; i < 7; i++)
				buf_printf(&text, "%s;", cells[random_below(COUNT_OF(cells))]);
			buf_printf(&text, "z%s", endings[random_below(COUNT_OF(endings))]);
		}
		csv_init(&parser, 0);
		csv_set_delim(&parser, ';');
		csv_parse(&parser, text.ptr + header, text.len - header, libcsv_cell, libcsv_row,
		          &expected);
		csv_free(&parser);
		check_listing(buf_span(&text), false, 1 + random_below(300), buf_span(&expected));
		buf_free(&text);
		buf_free(&expected);
	}
}

static void test_headers(void)
{
	check_cells("Report of \"May\n\n;;\nA;B;;\n1;2;;\n;;;\n3;4", "1:11:2|1:31:4|");
	check_cells("sep=|\r\nb|a\r\n1,5|2\r\n", "3:1,51:2|");
	check_cells("\"a\"\tb\n\t2\n\"a\"\tb\n3\t\n", "0:1:2|1:30:|");
	check_cells("a,b", "");
}

static void test_bad_rows(void)
{
	check_cells("title\na,b\n1,2\n3\n4,5\n", "1:11:2|1:41:5|skipped line 4");
	check_cells("a,b\n\"1\n\",2\n3,4,5\n", "2:1\n1:2|skipped line 4");
	check_cells("a,b\n\"1\"x,2\n3,4\n", "1:31:4|skipped line 2");
	CHECK(!message_had_error());
	check_cells("a,b\n1,2\n\"3,4\n5,6\n", "1:11:2|");
	CHECK(message_had_error());
	check_cells("a,b\n\"1,2\n3,\"4\"\n5,6\n", "1:51:6|");
}

static void test_numbers(void)
{
	check_numbers("a;b\nx;1,5\nx;1,234\nx;-2,5E-3\nx;1 234,5\n", "1.5|1.234|-2.5E-3|1234.5|");
	check_numbers("a;b\nx;1.234,5\nx;1.234\nx;1.234.567\n", "1234.5|1234|1234567|");
	check_numbers("a,b\nx,\"1,234.5\"\nx,\"1,234\"\nx,1.234\n", "1234.5|1234|1.234|");
	check_numbers("a,b\n\"2,64\",5.420\n", "5.420|");
	check_numbers("a,b\nx,\"0,5\"\nx,\"1,234\"\nx,\"7\t\"\n", "0.5|1.234|7|");
	check_numbers("a,b\nx,\"1,234\"\nx,\"1,2,3\"\n", "|1,2,3|");
	check_numbers("a;b\nx;1,5\nx;1.234\n", "1.5||");
}

int main(void)
{
	check_run("any text that is written as CSV reads back", test_round_trip);
	check_run("rows are cut as libcsv cuts them, in blocks of any size", test_same_as_libcsv);
	check_run("the header is found past titles, with any separator", test_headers);
	check_run("ragged rows and open quotes are reported, not misread", test_bad_rows);
	check_run("decimal commas and groups are read, unclear ones refused", test_numbers);
	return check_status();
}
