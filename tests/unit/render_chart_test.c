#include <stdlib.h>

#include "base/text.h"
#include "render/axis.h"
#include "rendering.h"

#define BLUE "#0072b2"

enum {
	MEGABYTE = 1000 * 1000
};

static const struct chart charts[] = {
	[CHART_HISTOGRAM] = {CHART_HISTOGRAM, "Residency", "panel",
                             .x = {"x", "Frequency", UNIT_KHZ}, .y = {"Time", UNIT_NS},
                             .values = {{"a"}}},
	[CHART_STEPS] = {CHART_STEPS, "Series", "panel", "series", .x = {"x", "Time", UNIT_S},
                         .y = {"Frequency", UNIT_KHZ}, .values = {{"a"}}},
	[CHART_RANKED] = {CHART_RANKED, "Ranked", "panel", "series", .x = {"name"},
                          .y = {"Time", UNIT_US}, .values = {{"a", "total"}}},
	[CHART_STACKED] = {CHART_STACKED, "Stacked", "panel", .x = {"name,x"},
                           .values = {{"a", "compute"}, {"b", "idle"}}},
	[CHART_SIGNED] = {CHART_SIGNED, "Signed", "panel", "series", "good,bad", .x = {"name"},
                          .y = {"Change", UNIT_PERCENT}, .values = {{"a"}, {"b"}, {"c"}}},
};

static const struct report report = {"report", "help", .open = true};

static struct sink *open_chart(const struct format *format, const struct chart *chart)
{
	struct sink *sink = rendering_open(format, (struct page){.report = &report}, NULL);

	sink_set_chart(sink, chart);
	return sink;
}

static struct span draw(enum chart_kind kind, const char *lines)
{
	rendering_put(open_chart(&format_svg, &charts[kind]), "%s", lines);
	return rendering_close();
}

/* The nth whole number after the mark, counting from 0. */
static long number_after(struct span text, const char *mark, int nth)
{
	const char *at = span_find(text, span_of(mark));
	long number = -1;

	if (!CHECK(at))
		return -1;
	for (at += strlen(mark); nth >= 0; nth--) {
		char *end;

		number = strtol(at + strcspn(at, "0123456789"), &end, 10);
		at = end;
	}
	return number;
}

static bool comes_before(struct span text, const char *first, const char *second)
{
	const char *a = span_find(text, span_of(first)), *b = span_find(text, span_of(second));

	return a && b && a < b;
}

static void test_ticks(void)
{
	for (int round = 0; round < 5000; round++) {
		const double scale = pow(10, (double)random_below(24) - 9);
		const double low = scale * ((double)random_below(2000) - 1000);
		const struct range range = {low, low + scale * (double)random_below(3000)};
		const struct axis axis = axis_around(range, 5, (struct multiple){"", 1});
		const double digit = axis.step / pow(10, floor(log10(axis.step) + 1e-9));

		CHECK(fabs(digit - 1) < 1e-9 || fabs(digit - 2) < 1e-9 || fabs(digit - 5) < 1e-9);
		CHECK(axis.ticks >= 2 && axis.ticks <= 7);
		CHECK(axis_tick(&axis, 0) <= range.low + axis.step * 1e-5);
		CHECK(axis_tick(&axis, axis.ticks - 1) >= range.high - axis.step * 1e-5);
	}
}

static void test_histogram(void)
{
	const struct span svg = draw(CHART_HISTOGRAM, "{'x':1200000,'a':1000000}\n"
	                                              "{'x':600000,'a':4000000}\n"
	                                              "{'x':null,'a':500000}\n"
	                                              "{'x':1200000,'a':1000000}\n");

	CHECK(count_of(svg, ">Frequency (MHz)<") == 1 && count_of(svg, ">Time (ms)<") == 1);
	CHECK(comes_before(svg, ">unknown<", ">600<") && comes_before(svg, ">600<", ">1200<"));
	CHECK(count_of(svg, ">1200 MHz: 2 ms<") == 1 && count_of(svg, ">unknown: 500 µs<") == 1);
	/* A bar is `M x y v-height h width v height z`. */
	CHECK(number_after(svg, BLUE, 2) == 2 * number_after(svg, BLUE, 7));
}

static void test_ranges(void)
{
	struct sink *sink = open_chart(&format_svg, &charts[CHART_HISTOGRAM]);

	for (int i = 0; i < 900; i++)
		rendering_put(sink, "{'x':%d,'a':1}", i * 7 % 900);
	const struct span svg = rendering_close();

	CHECK(count_of(svg, " kHz: 10 ns<") == 90 && count_of(svg, ">from 890 kHz: ") == 1);
}

/* The area is 852 wide, so that each of four equal ranges has 213. */
static void test_given_ranges(void)
{
	struct chart chart = charts[CHART_HISTOGRAM];

	chart.x.end_key = "to";
	rendering_put(open_chart(&format_svg, &chart),
	              "{'x':7,'to':32,'a':1}\n{'x':82,'to':107,'a':1}");
	const struct span svg = rendering_close();

	CHECK(number_after(svg, BLUE, 0) == 0 && number_after(svg, BLUE, 5) == 3L * 213);
	CHECK(count_of(svg, ">10<") == 1 && count_of(svg, ">100<") == 1 && !count_of(svg, ">82<"));
}

static void test_aligned_panels(void)
{
	const struct span svg = draw(CHART_HISTOGRAM, "{'panel':'p','x':31,'a':1}\n"
	                                              "{'panel':'p','x':37,'a':1}\n"
	                                              "{'panel':'q','x':37,'a':1}\n");

	CHECK(count_of(svg, ">31<") == 2 && count_of(svg, ">37<") == 2);
}

/* The area is 852 wide and 260 high, so that x = 0, 1, 2... of 4 are 213 apart. */
static void test_steps(void)
{
	const struct span svg = draw(CHART_STEPS, "{'x':3,'a':50}\n{'x':0,'a':100}\n{'x':1,'a':0}\n"
	                                          "{'x':2,'a':null}\n{'x':4,'a':50}\n");

	CHECK(count_of(svg, "d=\"M0 0h0H213V260H426M639 130h0H852\"") == 1);
}

static void test_period(void)
{
	struct sink *sink = open_chart(&format_svg, &charts[CHART_STEPS]);

	rendering_put(sink, "{'x':1,'a':100}");
	sink_set_period(sink, (struct period){0, 4});
	CHECK(count_of(rendering_close(), "d=\"M213 0h0H852\"") == 1);
}

/* It is at 100 for a quarter of the time, so the mean is 65 of 260 pixels above the axis. */
static void test_mean(void)
{
	struct sink *sink = open_chart(&format_svg, &charts[CHART_STEPS]);

	for (int i = 0; i < 200000; i += 4)
		rendering_put(sink, "{'x':%d,'a':100}\n{'x':%d,'a':0}", i, i + 1);
	const struct span svg = rendering_close();

	CHECK(count_of(svg, "their mean") == 1);
	CHECK(labs(number_after(svg, "<path stroke=\"" BLUE, 1) - (260 - 65)) <= 1);
}

static void test_peaks(void)
{
	struct sink *sink = open_chart(&format_svg, &charts[CHART_STEPS]);
	const size_t samples = 200000, peak = 1 + random_below(samples - 2);

	for (size_t i = 0; i < samples; i++) {
		struct record *record = sink_record(sink);

		record_put(record, "x", value_uint(i * 7919 % samples));
		record_put(record, "a", value_int(i == peak ? 100 : i == peak + 1 ? 0 : 50));
		sink_put(sink);
	}
	const struct span svg = rendering_close();

	CHECK(count_of(svg, "V0V") == 1 && count_of(svg, "V260") == 1 && svg.len < 5000);
}

static void test_ranked(void)
{
	struct sink *sink = open_chart(&format_svg, &charts[CHART_RANKED]);

	rendering_put(sink,
	              "{'name':'two','a':1500}\n{'name':'one','a':2000}\n{'name':'two','a':2500}");
	for (int i = 0; i < 40; i++)
		rendering_put(sink, "{'name':'n%d','a':1}", i);
	const struct span svg = rendering_close();

	CHECK(comes_before(svg, ">two: total 4 ms<", ">one: total 2 ms<"));
	CHECK(labs(number_after(svg, ">two</text>", 2) - 2 * number_after(svg, ">one</text>", 2)) <=
	      1);
	CHECK(count_of(svg, ">The 30 longest bars of 42.<") == 1);
}

static void test_stacked(void)
{
	const struct span svg = draw(CHART_STACKED, "{'name':'r','x':0,'a':1,'b':null}\n"
	                                            "{'name':'r','x':1,'a':1,'b':3}\n");
	const char *mark = ">r x 1</text>";

	CHECK(comes_before(svg, ">r x 0<", ">r x 1<") && comes_before(svg, ">compute<", ">idle<"));
	CHECK(count_of(svg, ">r x 1: compute 1, idle 3<") == 1);
	CHECK(number_after(svg, mark, 0) + number_after(svg, mark, 2) ==
	      number_after(svg, BLUE "\"/><rect", 0));
}

static void test_signed(void)
{
	const struct span svg =
		draw(CHART_SIGNED, "{'name':'up','series':'bad','a':10,'b':8,'c':12}\n"
	                           "{'name':'down','series':'good','a':-20}\n"
	                           "{'name':'status','series':'bad','a':null}\n");

	CHECK(comes_before(svg, ">-20%<", ">+10%<") && count_of(svg, "status") == 0);
	CHECK(comes_before(svg, ">good<", ">bad<") && count_of(svg, "v8m0-4H") == 1);
	CHECK(number_after(svg, ">down</text>", 0) + number_after(svg, ">down</text>", 2) ==
	      number_after(svg, ">up</text>", 0));
}

static struct value random_number(void)
{
	static const double odd[] = {0,     -0.0,  1e-320, 1e-99, 9e99,
	                             -9e99, 1e308, NAN,    1e15,  1e15 + 1};

	return value_real(random_below(3) ? (double)random_below(2000) - 500
	                                  : odd[random_below(COUNT_OF(odd))]);
}

static void put_record(struct sink *sink, struct span name, size_t panel, size_t series,
                       struct value (*number)(void))
{
	static const char *const keys[] = {"x", "a", "b", "c"};
	struct record *record = sink_record(sink);

	record_put(record, "name", value_text(name));
	record_put(record, "panel", panel ? value_uint(panel) : value_text(name));
	record_put(record, "series", series ? value_uint(series) : value_text(name));
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		record_put(record, keys[i], number());
	sink_put(sink);
}

static void test_any_records(void)
{
	struct buf name = {0}, text = {0}, visible = {0};

	for (size_t round = 0; round < 600; round++, text.len = visible.len = 0) {
		const bool page = round % 2;
		struct sink *sink = open_chart(page ? &format_html : &format_svg,
		                               &charts[round % COUNT_OF(charts)]);

		for (size_t rows = 1 + random_below(round % 7 ? 4 : 400); rows; rows--) {
			name.len = 0;
			random_text(&name, 30);
			buf_add_string(&name, "]]></svg><script>\"");
			put_record(sink, buf_span(&name), round % 3, round % 3, random_number);
		}
		sink_note(sink, "<script>\xef\xbf\xbf");
		put_record(sink, buf_span(&name), 1, 1, random_number);
		const struct span markup = rendering_close();

		CHECK(xml_text(markup, &text) && count_of(markup, "<script") == 0);
		CHECK(!count_of(markup, "nan<") && !count_of(markup, "inf<") &&
		      !count_of(markup, "-2147483"));
		text_add_visible(&visible, buf_span(&name));
		CHECK(!page || span_find(buf_span(&text), buf_span(&visible)));
	}
	buf_free(&name);
	buf_free(&text);
	buf_free(&visible);
}

static struct value random_sample(void)
{
	return value_uint(random_below(1000000));
}

static void test_size(void)
{
	enum {
		RECORDS = 60000
	};

	for (size_t round = 0; round < 2 * COUNT_OF(charts); round++) {
		struct sink *sink = open_chart(&format_html, &charts[round / 2]);
		struct buf name = {0};

		for (size_t i = 0; i < RECORDS; i++, name.len = 0) {
			buf_printf(&name, "\"\"\"\"\"\"\"\"\"\"%zu", i);
			put_record(sink, buf_span(&name), 1 + (round % 2 ? random_below(400) : 0),
			           1 + random_below(3), random_sample);
		}
		const struct span html = rendering_close();

		CHECK(html.len < MEGABYTE && comes_before(html, "<svg", "<table"));
		CHECK((long)count_of(html, "<tr><td>") + number_after(html, "class=\"more\"", 0) ==
		      RECORDS);
		buf_free(&name);
	}
}

static void test_whole_table(void)
{
	for (int late_chart = 0; late_chart < 2; late_chart++) {
		struct sink *sink =
			open_chart(&format_html, late_chart ? &charts[CHART_SIGNED] : NULL);
		struct buf text = {0};

		for (int i = 0; i < 12000; i++)
			rendering_put(sink, "{'name':'%0100d','a':null}", i);
		rendering_put(sink, "{'name':'last','a':5}");
		const struct span html = rendering_close();

		CHECK(xml_text(html, &text) && count_of(html, "<tr><td>") == 12001);
		CHECK(count_of(html, ">+5%<") == (size_t)late_chart);
		buf_free(&text);
	}
}

int main(void)
{
	check_run("ticks are round, few, and cover the numbers", test_ticks);
	check_run("a histogram sorts, adds up and scales its bars", test_histogram);
	check_run("many different x are merged into even ranges", test_ranges);
	check_run("ranges that records give lie along an axis with round ticks", test_given_ranges);
	check_run("panels with much the same x line up", test_aligned_panels);
	check_run("a line runs over the period that its records speak for", test_period);
	check_run("a dense line also shows its mean over time", test_mean);
	check_run("steps hold their value and break at null, in any order", test_steps);
	check_run("one sample in 200,000 still shows as a peak", test_peaks);
	check_run("ranked bars add up by name, and say how many there were", test_ranked);
	check_run("stacked bars keep their order, and lie end to end", test_stacked);
	check_run("signed bars meet at zero, with their intervals", test_signed);
	check_run("any text and numbers give well-formed markup, where text stays text",
	          test_any_records);
	check_run("a page with a chart is under 1 MB, and counts the rows it cut", test_size);
	check_run("a page loses no row to a chart that has nothing to draw", test_whole_table);
	return check_status();
}
