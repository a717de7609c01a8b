#include "regress/xml_input.h"

#include <expat.h>

#include "base/simd.h"
#include "base/text.h"

#define DECLARATION "<?xml "

enum {
	ESCAPE = 0x1b,
	LONGEST_REFERENCE = 16,
	LONG_COMMENT = 4096,
};

struct xml {
	struct xml_reader *reader;
	XML_Parser parser; /* NULL between documents */
	bool latin1, root_closed;
	const char *refusal;
	uint64_t fed, unparsed, lines_before;
	struct buf clean;
};

struct span xml_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (attributes[0][0] == name[0] && strcmp(attributes[0], name) == 0)
			return span_of(attributes[1]);
	return SPAN("");
}

static void refuse(struct xml *xml, const char *why)
{
	xml->refusal = why;
	XML_StopParser(xml->parser, XML_FALSE);
}

static void on_open(void *data, const char *name, const char **attributes)
{
	struct xml *xml = data;
	const char *colon = strchr(name, ':');

	if (++xml->reader->depth > RECORD_MAX_DEPTH)
		refuse(xml, "XML nested deeper than the limit of 256; is this the right file?");
	else
		xml->reader->open(xml->reader, span_of(colon ? colon + 1 : name), attributes);
}

static void on_close(void *data, const char *name)
{
	struct xml *xml = data;

	(void)name;
	if (!xml->refusal)
		xml->reader->close(xml->reader);
	xml->root_closed = --xml->reader->depth == 0;
}

static void on_text(void *data, const char *text, int length)
{
	struct xml_reader *reader = ((struct xml *)data)->reader;

	if (reader->wants_text)
		reader->text(reader, (struct span){text, (size_t)length});
}

static void on_entity(void *data, const char *name, int is_parameter, const char *value, int length,
                      const char *base, const char *system, const char *public,
                      const char *notation)
{
	(void)name, (void)is_parameter, (void)value, (void)length;
	(void)base, (void)system, (void)public, (void)notation;
	refuse(data, "the XML declares an entity, and none is ever expanded; take out its DOCTYPE");
}

static bool is_allowed(uint64_t code)
{
	if (code < ' ')
		return is_space((char)code);
	return (code < 0xd800 || code > 0xdfff) && code != 0xfffe && code != 0xffff &&
	       code <= 0x10ffff;
}

/* Takes `&#27;` or `&#x1B;`, if it stands for what XML forbids. */
static bool take_bad_reference(struct span *text, uint64_t *code)
{
	struct span digits, rest;

	if (!span_starts(*text, "&#") ||
	    !span_cut(span_first(span_after(*text, 2), LONGEST_REFERENCE), ';', &digits, &rest))
		return false;
	const size_t length = digits.len + strlen("&#;");

	if (!(span_take(&digits, "x") ? number_parse_hex(digits, code)
	                              : number_parse_uint(digits, code)) ||
	    is_allowed(*code))
		return false;
	*text = span_after(*text, length);
	return true;
}

/* The length of the start that holds only ASCII which expat takes as it is. */
static size_t sound_length(struct span text)
{
	size_t at = 0;

	for (; at + SIMD_WIDTH < text.len; at += SIMD_WIDTH) {
		const simd_bytes bytes = simd_load(text.ptr + at),
				 next = simd_load(text.ptr + at + 1);
		const uint32_t odd = simd_bits(
			((bytes < ' ') & (bytes != '\n') & (bytes != '\t') & (bytes != '\r')) |
			((bytes == '&') & (next == '#')));

		if (odd)
			return at + first_bit(odd);
	}
	return at;
}

static struct span scrub(struct xml *xml, struct span text)
{
	struct buf *out = &xml->clean;
	bool coloured = false;

	for (out->len = 0; text.len;) {
		const size_t sound = sound_length(text);
		struct glyph glyph = {.utf8 = span_first(span_after(text, sound), 1)};
		uint64_t code;

		buf_add(out, span_first(text, sound));
		text = span_after(text, sound);
		if (!take_bad_reference(&text, &code)) {
			if (xml->latin1 && text.ptr[0] & 0x80) {
				glyph.code = (uint8_t)text.ptr[0];
				text = span_after(text, 1);
			} else {
				glyph = text_next(&text);
			}
			code = glyph.code;
		}
		coloured |= code == ESCAPE;
		if (code == ESCAPE)
			buf_add_byte(out, ESCAPE);
		else if (code != 0xfeff)
			buf_add(out, is_allowed(code)
			                     ? glyph.utf8
			                     : span_of(xml->latin1 ? "?" : TEXT_REPLACEMENT));
	}
	if (!coloured)
		return buf_span(out);
	out->len = text_clean(out->ptr, out->len);
	for (char *at = out->ptr; (at = memchr(at, ESCAPE, (size_t)(out->ptr + out->len - at)));)
		*at = '?';
	return buf_span(out);
}

/* A file that says UTF-16 has been decoded already, and one that says ASCII is often not. */
static bool declares_latin1(struct span text)
{
	struct span declaration, rest;

	return span_starts(text, DECLARATION) && span_cut(text, '>', &declaration, &rest) &&
	       (span_find(declaration, SPAN("8859-1")) || span_find(declaration, SPAN("-1252")));
}

static void open_document(struct xml *xml, struct span text)
{
	xml->latin1 = declares_latin1(text);
	xml->root_closed = false;
	xml->fed = 0;
	xml->parser = XML_ParserCreate(xml->latin1 ? "ISO-8859-1" : "UTF-8");
	if (!xml->parser)
		mem_exhausted();
	XML_SetUserData(xml->parser, xml);
	XML_SetElementHandler(xml->parser, on_open, on_close);
	XML_SetCharacterDataHandler(xml->parser, on_text);
	XML_SetEntityDeclHandler(xml->parser, on_entity);
}

static bool parse(struct xml *xml, struct span text, bool last)
{
	struct intake *intake = xml->reader->intake;

	xml->fed += text.len;
	if (XML_Parse(xml->parser, text.ptr, (int)text.len, last) == XML_STATUS_OK) {
		const int64_t done = XML_GetCurrentByteIndex(xml->parser);

		xml->unparsed = done < 0 ? 0 : xml->fed - (uint64_t)done;
		if (xml->unparsed <= BLOCK_LONGEST_LINE)
			return true;
		xml->refusal = "a tag is longer than the limit of 16 MiB; is this the right file?";
	}
	const enum XML_Error error = XML_GetErrorCode(xml->parser);
	const struct place place = {intake->path,
	                            xml->lines_before + XML_GetCurrentLineNumber(xml->parser)};

	if (error == XML_ERROR_NO_MEMORY)
		mem_exhausted();
	if (last && !xml->refusal && !xml->root_closed) {
		intake_cut(intake, "cut off: the XML ends before its elements are closed");
		return false;
	}
	if (xml->refusal)
		message_error(place, "%s", xml->refusal);
	else
		message_error(place, "bad XML at column %lu: %s",
		              XML_GetCurrentColumnNumber(xml->parser) + 1, XML_ErrorString(error));
	intake_failed(intake);
	return false;
}

/* A declaration after the root has closed opens another document, as `cat *.xml` makes. */
static bool feed(struct xml *xml, struct span text)
{
	for (size_t stride = 1; text.len;) {
		if (xml->parser && xml->root_closed && span_starts(text, DECLARATION)) {
			xml->lines_before += XML_GetCurrentLineNumber(xml->parser) - 1;
			XML_ParserFree(xml->parser);
			xml->parser = NULL;
		}
		if (!xml->parser) {
			text = span_trim_left(text);
			open_document(xml, text);
		}
		const char *next = span_find(span_after(text, stride), SPAN(DECLARATION));
		const struct span piece = next ? span_between(text.ptr, next) : text;

		if (!parse(xml, scrub(xml, piece), false))
			return false;
		text = span_after(text, piece.len);
		/* Expat reads an open comment from its start again for each piece. */
		stride = xml->unparsed > LONG_COMMENT ? xml->unparsed : 1;
	}
	return true;
}

/* So much can be scrubbed without parting a character, a reference, a colour or a declaration. */
static size_t whole_length(struct span text)
{
	const char *end = span_find_last(text, '>');

	end = end ? end : span_find_last(text, ' ');
	if (end)
		return (size_t)(end + 1 - text.ptr);
	return text.len > BLOCK_LONGEST_RECORD ? text.len : 0;
}

void xml_input_read(struct xml_reader *reader, struct source *source)
{
	struct xml xml = {reader};
	struct buf bytes = {0};
	enum flow flow = FLOW_DATA;
	bool sound = true;

	while (sound && flow == FLOW_DATA) {
		flow = source_read(source, &bytes, BLOCK_BYTES, NO_DEADLINE);
		const size_t whole = flow == FLOW_DATA ? whole_length(buf_span(&bytes)) : bytes.len;

		sound = feed(&xml, span_first(buf_span(&bytes), whole));
		message_progress(whole);
		if (whole)
			buf_drop(&bytes, whole);
	}
	if (source_failed(source))
		intake_failed(reader->intake);
	else if (sound && xml.parser)
		parse(&xml, SPAN(""), true);
	if (xml.parser)
		XML_ParserFree(xml.parser);
	buf_free(&xml.clean);
	buf_free(&bytes);
}
