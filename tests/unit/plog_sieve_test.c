/* The sieve against a search for each anchor at each place, on random texts. */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "check.h"
#include "plog/forms.h"

enum {
	ROUNDS = 60,
	LONGEST_TEXT = 10000,
};

static void add_piece(struct buf *text)
{
	static const char *const words[] = {"(EZ9999", " ERR00100", "GE(4100,", "E",
	                                    "`",       " ",         "\n"};
	struct span piece = forms[random_below(form_count)].anchor;

	if (random_below(2)) {
		buf_add_string(text, words[random_below(COUNT_OF(words))]);
		return;
	}
	piece.len -= random_below(4) ? 0 : random_below(piece.len);
	for (size_t i = 0; i < piece.len; i++)
		buf_add_byte(text, (char)(random_below(8) ? piece.ptr[i] : toupper(piece.ptr[i])));
}

static bool has_hit(const struct hits *hits, size_t first, const char *at, const struct form *form)
{
	for (size_t i = first; i < hits->count && hits->items[i].at == at; i++)
		if (hits->items[i].form == form)
			return true;
	return false;
}

static void check_hits(struct span text, const struct hits *hits)
{
	size_t next = 0;

	for (const char *at = text.ptr; at < span_end(text); at++) {
		const size_t first = next;

		if (strncmp(at, "EZ9999", 6) == 0 || strncmp(at, "ERR00100", 8) == 0)
			CHECK(has_hit(hits, first, at, NULL));
		for (const struct form *form = forms; form < forms + form_count; form++)
			CHECK(has_hit(hits, first, at, form) ==
			      (strncasecmp(at, form->anchor.ptr, form->anchor.len) == 0));
		while (next < hits->count && hits->items[next].at == at)
			next++;
	}
	CHECK(next == hits->count);
}

static void test_finds_all(void)
{
	struct sieve *sieve = sieve_new();
	struct buf text = {0};
	struct hits hits = {0};

	for (size_t round = 0; round < ROUNDS; round++) {
		text.len = 0;
		for (const size_t length = random_below(LONGEST_TEXT); text.len < length;)
			add_piece(&text);
		memset(buf_room(&text, 0), 0, BUF_SLACK);
		sieve_run(sieve, buf_span(&text), &hits);
		check_hits(buf_span(&text), &hits);
	}
	free(hits.items);
	buf_free(&text);
	free(sieve);
}

int main(void)
{
	check_run("the sieve finds every anchor and code, in order", test_finds_all);
	return check_status();
}
