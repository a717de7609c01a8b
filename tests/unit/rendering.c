#include "rendering.h"

#include <expat.h>

#include "record/json_read.h"

static struct capture capture;

struct sink *rendering_open(const struct format *format, struct page page, const char *columns)
{
	page.tool = "tool";
	return capture_open(&capture, (struct sink_settings){
					      .format = format, .page = page, .columns = columns});
}

void rendering_put(struct sink *sink, const char *format, ...)
{
	struct json_reader *reader = json_reader_new();
	struct record record = {0};
	struct buf text = {0};
	struct span line;
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] == '\'')
			text.ptr[i] = '"';
	for (struct span rest = buf_span(&text); span_next(&rest, '\n', &line);) {
		CHECK(json_read_object(reader, line, &record) == JSON_OK);
		record_add_all(sink_record(sink), record_fields(&record));
		CHECK(sink_put(sink));
	}
	buf_free(&text);
	record_free(&record);
	json_reader_free(reader);
}

struct span rendering_close(void)
{
	static struct buf text;

	text.len = 0;
	capture_close(&capture, &text);
	buf_string(&text);
	return buf_span(&text);
}

struct span rendering_of(const struct format *format, struct page page, const char *lines)
{
	rendering_put(rendering_open(format, page, NULL), "%s", lines);
	return rendering_close();
}

size_t count_of(struct span text, const char *needle)
{
	size_t count = 0;

	for (const char *at; (at = span_find(text, span_of(needle))); count++)
		text = span_between(at + 1, span_end(text));
	return count;
}

static void take_text(void *out, const XML_Char *text, int length)
{
	buf_add(out, (struct span){text, (size_t)length});
}

static void start_element(void *out, const XML_Char *name, const XML_Char **attributes)
{
	(void)name;
	(void)attributes;
	buf_add_byte(out, '\n');
}

static void end_element(void *out, const XML_Char *name)
{
	start_element(out, name, NULL);
}

bool xml_text(struct span xml, struct buf *out)
{
	XML_Parser parser = XML_ParserCreate("UTF-8");

	XML_SetUserData(parser, out);
	XML_SetCharacterDataHandler(parser, take_text);
	XML_SetElementHandler(parser, start_element, end_element);
	const bool good = XML_Parse(parser, xml.ptr, (int)xml.len, true) == XML_STATUS_OK;

	XML_ParserFree(parser);
	return good;
}
