/* The vector paths of spans, against the C library and plain loops. */
#include <stdlib.h>

#include "check.h"

enum {
	ROUNDS = 20000
};

/* Of few letters, so that near misses abound; in memory of its own size, for the sanitizers. */
static char *random_letters(size_t length)
{
	char *text = NEW(char, MAX(length, 1));

	for (size_t i = 0; i < length; i++)
		text[i] = (char)('a' + random_below(3));
	return text;
}

static void test_find(void)
{
	for (int round = 0; round < ROUNDS; round++) {
		const size_t length = random_below(round % 10 ? 200 : 5000);
		const size_t needle_length = 1 + random_below(12);
		char *text = random_letters(length), *needle = random_letters(needle_length);

		CHECK(span_find((struct span){text, length},
		                (struct span){needle, needle_length}) ==
		      memmem(text, length, needle, needle_length));
		free(text);
		free(needle);
	}
}

static void test_count(void)
{
	for (int round = 0; round < ROUNDS / 10; round++) {
		const size_t length = random_below(round % 10 ? 200 : 40000);
		char *text = random_letters(length);
		size_t expected = 0;

		if (round % 20 == 0)
			memset(text, 'a', length);
		for (size_t i = 0; i < length; i++)
			expected += text[i] == 'a';
		CHECK(span_count((struct span){text, length}, 'a') == expected);
		free(text);
	}
}

int main(void)
{
	check_run("span: a search finds what memmem does", test_find);
	check_run("span: a count equals that of a loop", test_count);
	return check_status();
}
