#include <iconv.h>
#include <stdlib.h>

#include "base/text.h"
#include "check.h"
#include "record/json_read.h"

static const struct column columns[] = {{"a"}, {"b"}, {"fields", COLUMN_OBJECT}};
static const struct report report = {"test", "", COLUMNS(columns), .open = true};

static struct span random_span(struct record *record)
{
	struct buf text = {0};

	random_text(&text, 40);
	const struct span copy = arena_copy(&record->arena, buf_span(&text));

	buf_free(&text);
	return copy;
}

static struct value random_scalar(struct record *record)
{
	const struct value values[] = {
		value_null(),
		value_bool(random_below(2)),
		value_int((int64_t)random_bits() >> random_below(64)),
		value_uint(random_below(3)),
		value_fixed((int64_t)random_below(99999), 3),
		value_digits(SPAN("18446744073709551615")),
		value_text(random_span(record)),
	};

	return values[random_below(COUNT_OF(values))];
}

static void add_random(struct record *record, struct span key, unsigned depth)
{
	if (depth == 0 || random_below(3)) {
		record_add(record, key, random_scalar(record));
		return;
	}
	const enum value_type type = random_below(2) ? VALUE_ARRAY : VALUE_OBJECT;
	const size_t opened = record_open_key(record, key, type);

	for (size_t left = random_below(4); left; left--)
		add_random(record, type == VALUE_ARRAY ? SPAN("") : random_span(record), depth - 1);
	record_close(record, opened);
}

static void make_record(struct record *record)
{
	record_clear(record);
	record_put(record, "a", value_uint(random_below(3)));
	add_random(record, SPAN("b"), 3);
	const size_t opened = record_open(record, "fields", VALUE_OBJECT);

	record_put(record, "a", value_uint(random_below(3)));
	add_random(record, SPAN("c"), 2);
	record_close(record, opened);
}

/* Makes the same calls that built the fields. */
static void replay(struct record *record, struct fields fields)
{
	const struct field *field;

	while ((field = fields_next(&fields))) {
		if (value_is_container(field->value)) {
			const size_t opened =
				record_open_key(record, field->key, field->value.type);

			replay(record, field_members(field));
			record_close(record, opened);
		} else {
			record_add(record, field->key, field->value);
		}
	}
}

static void write_all(const struct record *records, size_t count, const char *jq, struct buf *out)
{
	struct capture capture;
	struct sink *sink = capture_open(
		&capture,
		(struct sink_settings){.format = &format_ndjson, .page.report = &report, .jq = jq});

	for (size_t i = 0; i < count; i++) {
		replay(sink_record(sink), record_fields(&records[i]));
		CHECK(sink_put(sink));
	}
	out->len = 0;
	capture_close(&capture, out);
}

static struct record records[300];

static void test_direct(void)
{
	struct buf direct = {0}, kept = {0};

	write_all(records, COUNT_OF(records), NULL, &direct);
	for (size_t i = 0; i < COUNT_OF(records); i++) {
		json_write_object(&kept, record_fields(&records[i]));
		buf_add_byte(&kept, '\n');
	}
	CHECK_SAME(buf_span(&direct), buf_span(&kept));
	buf_free(&direct);
	buf_free(&kept);
}

/* A comment makes the scan give up, so the second run is given whole records. */
static void test_jq_keys(void)
{
	static const char *const programs[] = {
		"select(.a == 1)",
		"select(.fields.a > 0 and .a != 2) | select(.b | type != \"null\")",
		"select(.a == 1) | {b, c: .fields.c}",
		"{a, n: (.fields | length), all: length}",
		"{x: (.b | type), y: .fields.a}",
		"[.a, .fields.a] | add",
		"select(.a == 1) | keys",
		"select(has(\"b\"))",
		"select(.[\"a\"] == 1)",
		"select(.\"a\" == 1)",
		"{\"a\"}",
		"\"\\(.a) \\(.fields.a)\"",
		".a as $a | .fields.a + $a",
		"(.a | tostring), .fields.a",
		"(.a | . + 1) + .fields.a",
		".a = 5",
		".a |= . + 1",
		".b // .fields",
		"if .a == 1 then . else .fields end",
		"select(.a == 1), .fields.a",
		"{(.a | tostring): .b}",
		"..  | numbers",
	};
	struct buf scanned = {0}, whole = {0};

	for (size_t i = 0; i < COUNT_OF(programs); i++) {
		char *opaque = mem_printf("# all\n%s", programs[i]);

		write_all(records, COUNT_OF(records), programs[i], &scanned);
		write_all(records, COUNT_OF(records), opaque, &whole);
		CHECK(whole.len > 0);
		CHECK_SAME(buf_span(&scanned), buf_span(&whole));
		free(opaque);
	}
	buf_free(&scanned);
	buf_free(&whole);
}

static bool is_utf8(struct span text)
{
	iconv_t converter = iconv_open("UTF-16LE", "UTF-8");
	size_t room = 2 * text.len + 2;
	char *wide = NEW(char, room), *to = wide, *from = (char *)text.ptr;
	const bool valid = iconv(converter, &from, &text.len, &to, &room) == 0;

	iconv_close(converter);
	free(wide);
	return valid;
}

static void add_unescaped(struct buf *out, struct span cell)
{
	for (size_t i = 0; i < cell.len; i++) {
		const char *escape =
			cell.ptr[i] == '\\' ? strchr("t\tn\nr\r\\\\", cell.ptr[++i]) : NULL;

		buf_add_byte(out, *(escape ? escape + 1 : cell.ptr + i));
	}
}

static void check_text(struct span text, const struct format *format)
{
	struct capture capture;
	struct sink *sink =
		capture_open(&capture, (struct sink_settings){
					       .format = format,
					       .page = {.report = &report, .no_header = true},
					       .columns = "a",
				       });
	struct buf line = {0}, valid = {0}, back = {0};
	struct json_reader *reader = json_reader_new();
	struct record record = {0};

	record_put(sink_record(sink), "a", value_text(text));
	CHECK(sink_put(sink));
	capture_close(&capture, &line);
	line.len--;
	CHECK(is_utf8(buf_span(&line)));
	CHECK(!span_find_byte(buf_span(&line), '\n') && !span_find_byte(buf_span(&line), '\t'));
	if (format == &format_tsv)
		add_unescaped(&back, buf_span(&line));
	else if (CHECK(json_read_object(reader, buf_span(&line), &record) == JSON_OK))
		buf_add(&back, value_span(fields_get(record_fields(&record), "a")));
	text_add_valid(&valid, text);
	CHECK_SAME(buf_span(&back), text.len && is_utf8(text) ? text : buf_span(&valid));
	json_reader_free(reader);
	record_free(&record);
	buf_free(&line);
	buf_free(&valid);
	buf_free(&back);
}

static void test_text(void)
{
	struct buf text = {0};

	for (int round = 0; round < 1000; round++, text.len = 0) {
		random_text(&text, 70);
		check_text(buf_span(&text), &format_tsv);
		check_text(buf_span(&text), &format_ndjson);
	}
	buf_free(&text);
}

static void test_find(void)
{
	char text[100];

	for (int round = 0; round < 20000; round++) {
		for (size_t i = 0; i < sizeof text; i++)
			text[i] = "ab"[random_below(2)];
		const struct span hay = {text, random_below(90)};
		const struct span needle = {text + 90, 1 + random_below(9)};

		CHECK(span_find(hay, needle) == memmem(hay.ptr, hay.len, needle.ptr, needle.len));
	}
}

int main(void)
{
	for (size_t i = 0; i < COUNT_OF(records); i++)
		make_record(&records[i]);
	check_run("a record that is written while it is built equals one that was kept",
	          test_direct);
	check_run("a jq program that is given only its keys answers as with all", test_jq_keys);
	check_run("any text survives TSV and NDJSON, as valid UTF-8", test_text);
	check_run("span_find finds what memmem does", test_find);
	for (size_t i = 0; i < COUNT_OF(records); i++)
		record_free(&records[i]);
	return check_status();
}
