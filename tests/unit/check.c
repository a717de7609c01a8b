#include "check.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/message.h"
#include "base/text.h"
#include "io/spool.h"

enum {
	FAILURES_SHOWN = 5,
	BYTES_SHOWN = 400,
};

static unsigned failures;
static uint64_t random_state;

bool check_that(bool held, const char *text, const char *file, int line)
{
	if (!held && failures++ < FAILURES_SHOWN)
		printf("# %s:%d: failed: %s\n", file, line, text);
	return held;
}

static void show(const char *label, struct span text)
{
	struct buf visible = {0};

	text_add_visible(&visible, span_first(text, BYTES_SHOWN));
	printf("#   %s %s\n", label, buf_string(&visible));
	buf_free(&visible);
}

bool check_same(struct span actual, struct span expected, const char *file, int line)
{
	size_t alike = 0;

	if (check_that(span_equal(actual, expected), "the texts differ", file, line))
		return true;
	while (alike < MIN(actual.len, expected.len) && actual.ptr[alike] == expected.ptr[alike])
		alike++;
	alike -= MIN(alike, BYTES_SHOWN / 2);
	if (failures <= FAILURES_SHOWN) {
		show("actual:  ", span_after(actual, alike));
		show("expected:", span_after(expected, alike));
	}
	return false;
}

void check_run(const char *name, void (*test)(void))
{
	const char *seed = getenv("DIAGPIPE_SEED");

	failures = 0;
	random_state = seed ? strtoull(seed, NULL, 10) : 1;
	message_setup((struct message_settings){.tool = "# test", .quiet = true});
	test();
	message_finish();
	printf("%s - %s\n", failures ? "not ok" : "ok", name);
	(void)fflush(stdout);
}

/* The `not ok` lines tell of failed tests; the status tells only of a program that broke. */
int check_status(void)
{
	return ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* The high halves of two steps of a 64-bit linear congruential generator. */
uint64_t random_bits(void)
{
	uint64_t bits = 0;

	for (int half = 0; half < 2; half++) {
		random_state = random_state * 6364136223846793005U + 1442695040888963407U;
		bits = bits << 32 | random_state >> 32;
	}
	return bits;
}

size_t random_below(size_t limit)
{
	return (size_t)(random_bits() % limit);
}

void random_text(struct buf *out, size_t most)
{
	static const char *const pieces[] = {
		"\"",
		",",
		"\n",
		"\r",
		"\t",
		"\\",
		" ",
		"'",
		"=",
		"-",
		"@",
		"|",
		"<",
		"&",
		"word",
		"\033",
		"\xc3\xa9",
		"\xe6\x97\xa5",
		"\xf0\x9f\x99\x82",
		"\xc2\x9b",
		"\xe6\x97",
		"\xed\xa0\x80",
		"\xc0\x80",
		"\x7f",
	};
	const size_t end = out->len + random_below(most + 1);
	const size_t oddness = 1 + random_below(30);

	while (out->len < end) {
		if (random_below(oddness))
			buf_add_byte(out, (char)('a' + random_below(26)));
		else if (random_below(4))
			buf_add_string(out, pieces[random_below(COUNT_OF(pieces))]);
		else
			buf_add_byte(out, (char)random_bits());
	}
	out->len = end;
}

struct sink *capture_open(struct capture *capture, struct sink_settings settings)
{
	capture->output = (struct output){.fd = spool_create(), .name = "capture"};
	settings.output = &capture->output;
	capture->sink = sink_open(&settings);
	if (!capture->sink)
		abort();
	return capture->sink;
}

void capture_close(struct capture *capture, struct buf *out)
{
	sink_close(capture->sink);
	struct source *source =
		spool_replay(&(struct file_range){.fd = capture->output.fd}, "capture");

	source_read_all(source, out);
	source_close(source);
	output_close(&capture->output, false);
}
