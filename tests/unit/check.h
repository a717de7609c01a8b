/*
 * The harness of the C tests. Each *_test.c is a program that writes TAP:
 *
 *	int main(void)
 *	{
 *		check_run("a sum does not depend on order", test_order);
 *		return check_status();
 *	}
 *
 * Random numbers start from the same seed in every test; DIAGPIPE_SEED chooses another.
 */
#ifndef DIAGPIPE_TESTS_CHECK_H
#define DIAGPIPE_TESTS_CHECK_H

#include <stdint.h>

#include "base/buf.h"
#include "record/sink.h"

/* Both return whether the check held, and the test goes on. */
#define CHECK(condition) check_that((condition), #condition, __FILE__, __LINE__)
#define CHECK_SAME(actual, expected) check_same((actual), (expected), __FILE__, __LINE__)

bool check_that(bool held, const char *text, const char *file, int line);
bool check_same(struct span actual, struct span expected, const char *file, int line);
void check_run(const char *name, void (*test)(void));
int check_status(void);

uint64_t random_bits(void);
/* From 0 to limit - 1. */
size_t random_below(size_t limit);
/* Adds up to `most` bytes, rich in quotes, separators, controls, and good and bad UTF-8. */
void random_text(struct buf *out, size_t most);

/* A sink whose output can be read afterwards. */
struct capture {
	struct output output;
	struct sink *sink;
};

/* Fills in the settings' output. */
struct sink *capture_open(struct capture *capture, struct sink_settings settings);
/* Closes the sink, and adds what it wrote to `out`. */
void capture_close(struct capture *capture, struct buf *out);

#endif
