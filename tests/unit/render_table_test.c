#include <stdlib.h>

#include "base/text.h"
#include "render/cell.h"
#include "rendering.h"

static const struct column columns[] = {
	{"name", COLUMN_STRING, COLUMN_PLAIN, "what"},
	{"time_us", COLUMN_NUMBER, COLUMN_PLAIN, "how long"},
	{"pct", COLUMN_NUMBER, COLUMN_BAR, "its share"},
	{"line", COLUMN_INTEGER, COLUMN_DETAIL, "where"},
	{"advice", COLUMN_STRING, COLUMN_PROSE, "what to do"},
};
static const struct report report = {"ops", "operators", COLUMNS(columns), .open = true};
static const struct report cards = {"ops", "operators", COLUMNS(columns), .cards = true};

static struct span table(unsigned width, const char *lines)
{
	return rendering_of(&format_table, (struct page){.report = &report, .width = width}, lines);
}

static void test_alignment(void)
{
	CHECK_SAME(table(0, "{'name':'日本','time_us':1.25,'line':7}\n"
	                    "{'name':'e\\u0301','time_us':300}\n"
	                    "{'name':'a\\u001b[m','time_us':null}\n"),
	           SPAN("name     time_us\n"
	                "日本        1.25\n"
	                "e\u0301         300\n"
	                "a\\x1b[m     -\n"));
}

static void test_bars(void)
{
	CHECK_SAME(table(0, "{'pct':50}\n{'pct':12.5}\n{'pct':0}\n{'pct':-10}\n{'pct':0.1}\n"),
	           SPAN("  pct\n"
	                " 50   ██████████\n"
	                " 12.5 ██▌\n"
	                "  0\n"
	                "-10   ░░\n"
	                "  0.1 ▏\n"));
}

static void test_cutting(void)
{
	CHECK_SAME(table(23, "{'name':'abcdefghijklmnopqrstuvwxyz','time_us':12345678}\n"),
	           SPAN("name            time_us\n"
	                "─────────────  ────────\n"
	                "abcdefgh…wxyz  12345678\n"));
}

static void test_no_room(void)
{
	const char *row = "{'name':'add','time_us':123456789012345678,'rank':123456789012}";
	const struct page page = {.report = &report, .width = 30};

	CHECK(count_of(table(30, row), "No room for rank;") == 1);
	rendering_put(rendering_open(&format_table, page, "time_us,rank"), "%s", row);
	CHECK(count_of(rendering_close(), "\n123456789012345678\n    rank  123456789012\n") == 1);
}

static void test_prose(void)
{
	CHECK_SAME(
		table(30, "{'name':'add','advice':'fuse it with the cast that comes before it'}"),
		SPAN("name\n"
	             "────\n"
	             "add\n"
	             "    advice  fuse it with the\n"
	             "            cast that comes\n"
	             "            before it\n"));
	CHECK(count_of(
		      table(44,
	                    "{'name':'add','advice':'fuse it with the cast that comes before it'}"),
		      "\nadd   fuse it with the cast that comes\n      before it\n") == 1);
}

static void test_picked(void)
{
	rendering_put(rendering_open(&format_table, (struct page){.report = &cards}, "line,advice"),
	              "{'name':'add','line':7}");
	CHECK_SAME(rendering_close(), SPAN("line  advice\n   7  -\n"));
}

static void test_cards(void)
{
	struct sink *sink = rendering_open(&format_table, (struct page){.report = &cards}, NULL);

	rendering_put(sink, "{'name':'add','time_us':2,'line':7}\n{'name':[{'a':1},{'b':[2,3]}]}");
	sink_note(sink, "%d in\tall", 2);
	CHECK_SAME(rendering_close(), SPAN("name     add\ntime_us  2\n\n"
	                                   "name     a=1\n         b=[2, 3]\n\n2 in\\tall\n"));
}

static void test_no_header(void)
{
	const struct page page = {.report = &report, .no_header = true};
	struct sink *sink = rendering_open(&format_table, page, NULL);

	sink_note(sink, "a note");
	rendering_put(sink, "{'time_us':1}");
	const struct span text = rendering_close();

	CHECK(count_of(text, "\n") == 1 && count_of(text, "-") == 3 && count_of(text, "1") == 1);
}

static void test_colour(void)
{
	const struct page page = {.report = &report, .colour = true};

	CHECK_SAME(rendering_of(&format_table, page, "{'name':'a'}"),
	           SPAN("\x1b[1mname\x1b[0m\na\n"));
}

static void test_later_rows(void)
{
	const struct page page = {.report = &report, .width = 32};
	struct sink *sink = rendering_open(&format_table, page, "time_us,name");

	rendering_put(sink, "{'time_us':1,'name':'a'}");
	sink_flush(sink);
	rendering_put(sink, "{'time_us':2,'name':'longer than the first'}\n"
	                    "{'time_us':123456789012345678,'name':'abcdefghijklmnopqrstuvwxyz'}");
	CHECK_SAME(rendering_close(), SPAN("time_us  name\n"
	                                   "───────  ────\n"
	                                   "      1  a\n"
	                                   "      2  longer than the first\n"
	                                   "123456789012345678  abcdefgh…xyz\n"));
}

static void put_random_row(struct sink *sink, struct buf *numbers)
{
	struct record *record = sink_record(sink);
	const uint64_t number = 1000000 + random_below(1000000000);
	struct buf name = {0}, advice = {0};

	random_text(&name, 100);
	random_text(&advice, 300);
	record_put(record, "name", value_text(buf_span(&name)));
	record_put(record, "time_us", value_uint(number));
	record_put(record, "pct", value_fixed((int64_t)random_below(1000), 1));
	record_put(record, "advice", value_text(buf_span(&advice)));
	sink_put(sink);
	buf_end_at(numbers, number_print_uint(buf_room(numbers, NUMBER_ROOM), number));
	buf_add_byte(numbers, '\n');
	buf_free(&name);
	buf_free(&advice);
}

static void test_random(void)
{
	for (int round = 0; round < 300; round++) {
		const struct page page = {.report = round % 4 ? &report : &cards,
		                          .width = 26 + (unsigned)random_below(150)};
		struct sink *sink = rendering_open(&format_table, page, NULL);
		struct buf numbers = {0}, visible = {0};
		struct span line;

		for (size_t rows = 1 + random_below(20); rows; rows--)
			put_random_row(sink, &numbers);
		const struct span text = rendering_close();

		for (struct span rest = text; span_next(&rest, '\n', &line); visible.len = 0) {
			text_add_visible(&visible, line);
			CHECK_SAME(buf_span(&visible), line);
			CHECK(cell_width(line) <= page.width);
		}
		for (struct span rest = buf_span(&numbers); span_next(&rest, '\n', &line);)
			CHECK(span_find(text, line));
		buf_free(&numbers);
		buf_free(&visible);
	}
}

static void test_markdown(void)
{
	struct sink *sink =
		rendering_open(&format_markdown, (struct page){.report = &report}, NULL);

	sink_set_row_limit(sink, 2);
	sink_note(sink, "# before");
	rendering_put(sink, "{'name':'a_b|*c*','time_us':-1}\n{'name':'<i>[x](y)'}\n{}\n{}\n{}");
	sink_flush(sink);
	sink_note(sink, "1. after");
	CHECK_SAME(rendering_close(), SPAN("\\# before\n\n"
	                                   "| name | time_us | pct | advice |\n"
	                                   "|---|--:|--:|---|\n"
	                                   "| a_b\\|\\*c\\* | -1 |  |  |\n"
	                                   "| &lt;i&gt;\\[x\\](y) |  |  |  |\n"
	                                   "\n… and 3 more rows.\n"
	                                   "\n1\\. after\n"));
	CHECK_SAME(rendering_of(&format_markdown, (struct page){.report = &cards},
	                        "{'name':'a','pct':1}\n{'name':'b'}"),
	           SPAN("- **name**: a\n- **pct**: 1\n\n---\n\n- **name**: b\n"));
	CHECK_SAME(rendering_of(&format_markdown, (struct page){.report = &report}, ""),
	           SPAN("No records.\n"));
}

int main(void)
{
	check_run("a table aligns wide characters and decimals, and escapes controls",
	          test_alignment);
	check_run("a bar is its share of the column, and shows if it is not zero", test_bars);
	check_run("text is cut in its middle, and a number never", test_cutting);
	check_run("a column without room is named, or shown below if it was picked", test_no_room);
	check_run("prose wraps, in its place or under the row", test_prose);
	check_run("picked columns show, even details and nulls", test_picked);
	check_run("a card lists what is known, and notes follow", test_cards);
	check_run("without a header there are only rows, with every column", test_no_header);
	check_run("colour marks the header", test_colour);
	check_run("rows after a pause use the slack, and keep their digits", test_later_rows);
	check_run("any text fits any terminal, safely, with every number whole", test_random);
	check_run("markdown escapes, stops at its limit, and has cards", test_markdown);
	return check_status();
}
