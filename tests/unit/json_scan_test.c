/* The fast path for JSON against yajl, on random texts that are whole or slightly damaged. */
#include <stdlib.h>

#include "check.h"
#include "record/json_read.h"
#include "record/json_scan.h"
#include "record/json_write.h"

enum {
	ROUNDS = 100000
};

static void add_string(struct buf *out)
{
	static const char letters[] = "abcxyz {}[]:,0-\x7f\xc3\xa9\xff";

	buf_add_byte(out, '"');
	for (size_t left = random_below(random_below(20) ? 8 : 150); left; left--)
		buf_add_byte(out, letters[random_below(sizeof letters - 1)]);
	buf_add_byte(out, '"');
}

static void add_container(struct buf *out, bool is_object, size_t depth)
{
	static const char *const words[] = {
		"0", "-0", "7", "-12.50", "18446744073709551616", "0.25", "null", "true", "false"};

	buf_add_byte(out, is_object ? '{' : '[');
	for (size_t i = 0, count = random_below(5) + (depth == 0); i < count; i++) {
		buf_add_string(out, i == 0 ? "" : random_below(8) ? "," : ", ");
		if (is_object) {
			add_string(out);
			buf_add_string(out, random_below(8) ? ":" : ": ");
		}
		if (depth < 4 && random_below(4) == 0)
			add_container(out, random_below(2), depth + 1);
		else if (random_below(2))
			add_string(out);
		else
			buf_add_string(out, words[random_below(COUNT_OF(words))]);
	}
	buf_add_byte(out, is_object ? '}' : ']');
}

static void damage(struct buf *text)
{
	static const char bytes[] = "\"\\{}[]:,.-+0e \t\n\x01n";
	const size_t at = random_below(text->len);

	if (random_below(3)) {
		text->ptr[at] = bytes[random_below(sizeof bytes)];
	} else {
		text->len--;
		memmove(text->ptr + at, text->ptr + at + 1, text->len - at);
	}
}

/* A tab after the brace is white space to yajl, and more than the fast path takes. */
static bool agrees_with_yajl(struct json_reader *reader, struct span text, struct fields scanned)
{
	struct buf spaced = {0}, fast = {0}, slow = {0};
	struct record record = {0};

	buf_add_string(&spaced, "{\t");
	buf_add(&spaced, span_after(text, 1));
	const bool valid = CHECK(json_read_object(reader, buf_span(&spaced), &record) == JSON_OK);

	json_write_object(&fast, scanned);
	json_write_object(&slow, record_fields(&record));
	const bool same = CHECK_SAME(buf_span(&fast), buf_span(&slow));

	buf_free(&spaced);
	buf_free(&fast);
	buf_free(&slow);
	record_free(&record);
	return valid && same;
}

static void test_against_yajl(void)
{
	struct json_reader *reader = json_reader_new();
	struct record record = {0};
	struct buf text = {0};
	bool good = true;

	for (int round = 0; good && round < ROUNDS; round++) {
		const bool whole = round % 4 == 0;

		text.len = 0;
		add_container(&text, true, 0);
		if (!whole)
			damage(&text);
		/* With no slack after it, a sanitizer sees any read past the end. */
		char *exact = memcpy(NEW(char, text.len), text.ptr, text.len);
		const struct span span = {exact, text.len};

		record_clear(&record);
		if (json_scan_object(span, &record))
			good = agrees_with_yajl(reader, span, record_fields(&record));
		else
			good = CHECK(record.fields.count == 0) && CHECK(!whole || text.len < 16);
		free(exact);
	}
	buf_free(&text);
	record_free(&record);
	json_reader_free(reader);
}

int main(void)
{
	check_run("the fast path takes plain JSON, and reads it as yajl does", test_against_yajl);
	return check_status();
}
