/*
 * Lines of JSON through one reader. What the fast path takes, yajl must read alike, and what was
 * read must come back the same once it has been written.
 * Seeds: json
 */
#include <stdlib.h>

#include "fuzz.h"
#include "record/json_read.h"

/* As our own JSON; empty if the text is refused. With no slack after it, any overread shows. */
static void rewrite(struct json_reader *reader, struct span text, struct buf *out)
{
	char *exact = memcpy(NEW(char, text.len + !text.len), text.ptr, text.len);
	struct record record = {0};

	out->len = 0;
	if (json_read_object(reader, (struct span){exact, text.len}, &record) == JSON_OK)
		json_write_object(out, record_fields(&record));
	record_free(&record);
	free(exact);
}

/* A tab after the brace is white space to yajl, and more than the fast path takes. */
static void expect(struct json_reader *reader, struct span text, struct span expected)
{
	struct buf slow = {0}, out = {0};

	buf_add_string(&slow, "{\t");
	buf_add(&slow, span_after(text, 1));
	rewrite(reader, buf_span(&slow), &out);
	if (!span_equal(buf_span(&out), expected))
		abort();
	buf_free(&slow);
	buf_free(&out);
}

void fuzz_one(struct span input)
{
	struct json_reader *reader = json_reader_new();
	struct buf written = {0};
	struct span line;

	while (span_next(&input, '\n', &line)) {
		rewrite(reader, line, &written);
		if (span_starts(line, "{"))
			expect(reader, line, buf_span(&written));
		if (written.len)
			expect(reader, buf_span(&written), buf_span(&written));
	}
	buf_free(&written);
	json_reader_free(reader);
}
