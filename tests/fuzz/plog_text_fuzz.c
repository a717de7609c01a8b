/*
 * Plogs and console text. A fuzzer cannot guess phrases that are found by their hashes, so the
 * byte 1 and the two after it stand for an anchor, with the words and keys of one of its senses.
 * Seeds: plog/plog.log plog/console.log
 */
#include "fuzz.h"
#include "fuzz_plog.h"
#include "plog/forms.h"

static void add_message(struct buf *text, uint8_t which, uint8_t choice)
{
	const struct form *form = &forms[which % form_count];
	const struct sense *sense = form->senses;

	for (unsigned skip = choice % 16; skip && sense->words.len; skip--)
		sense++;
	buf_add(text, form->anchor);
	buf_add(text, sense->words);
	for (const struct key *key = sense->keys; choice >= 64 && key && key->words.ptr; key++)
		buf_printf(text, ", %.*s%d", SPAN_ARG(key->words), choice / 16);
}

void fuzz_one(struct span input)
{
	struct buf text = {0};

	buf_room(&text, input.len);
	for (size_t at = 0; at < input.len; at++) {
		if (input.ptr[at] == 1 && at + 2 < input.len) {
			add_message(&text, (uint8_t)input.ptr[at + 1], (uint8_t)input.ptr[at + 2]);
			at += 2;
		} else {
			buf_add_byte(&text, input.ptr[at]);
		}
	}
	fuzz_plog(buf_span(&text), NULL);
	buf_free(&text);
}
