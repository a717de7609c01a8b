/*
 * Rows are cut at their separators a vector at a time, and a cell is looked at only when it is
 * asked for. One without quotes is a span of the block; one in quotes is decoded by libcsv.
 */
#include "record/csv_read.h"

#include <csv.h>
#include <stdlib.h>

#include "base/simd.h"
#include "record/csv_guard.h"

enum {
	SAMPLE_BYTES = 64 * 1024, /* where the header and the decimal mark are looked for */
	MOST_TITLE_ROWS = 50,
	SCAN_WIDTH = 64,
	PLAIN_BYTES = 20,          /* a point, and as many digits as always fit 64 bits */
	DECODER_STEP = 256 * 1024, /* libcsv grows its buffer by a fixed step */
};

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum row_fault {
	ROW_SOUND,
	ROW_TEXT_AFTER_QUOTE,
	ROW_UNCLOSED,
};

struct csv_row {
	const struct csv_reader *reader;
	struct span text;
	ARRAY(uint32_t) ends; /* of each cell, from the start of the text */
	enum row_fault fault;
	const char *unclosed; /* the block's first row that ran on over other lines */
	struct csv_parser decoder;
	struct span decoded;
	struct arena arena;
};

/* A quote opens a cell only at its start, blanks aside. Elsewhere it is text: `5" disk`. */
static bool opens_cell(const char *quote, const char *start, char separator)
{
	while (quote > start && quote[-1] != separator && is_blank(quote[-1]))
		quote--;
	return quote == start || quote[-1] == separator || quote[-1] == '\n' || quote[-1] == '\r';
}

/* What follows the quote that closes this one, or NULL. */
static const char *past_quotes(const char *quote, const char *end)
{
	for (const char *at = quote + 1; at < end; at += 2) {
		if (*at != '"' && !(at = memchr(at, '"', (size_t)(end - at))))
			return NULL;
		if (at + 1 == end || at[1] != '"')
			return at + 1;
	}
	return NULL;
}

static size_t whole_rows(const struct blocks *blocks, struct span text)
{
	const char separator = CONTAINER_OF(blocks, const struct csv_reader, blocks)->separator;
	const char *end = span_end(text), *whole = text.ptr;

	for (const char *at = text.ptr; at && at < end;) {
		const char *quote = memchr(at, '"', (size_t)(end - at));
		const struct span outside = span_between(at, quote ? quote : end);
		const char *last = span_find_last(outside, '\n');

		/* A CR alone ends a row too; one at the very end may be half of a CRLF. */
		if (!last && outside.len && (whole == text.ptr || whole[-1] == '\r'))
			last = span_find_last(span_first(outside, outside.len - !quote), '\r');
		whole = last ? last + 1 : whole;
		if (!quote)
			break;
		at = opens_cell(quote, text.ptr, separator) ? past_quotes(quote, end) : quote + 1;
	}
	return (size_t)(whole - text.ptr);
}

/* Passes a quote that the scan has met, and all that it encloses. */
static const char *pass_quote(struct csv_row *row, const char *quote, const char *end)
{
	const char separator = row->reader->separator;

	if (!opens_cell(quote, row->text.ptr, separator))
		return quote + 1;
	const char *at = past_quotes(quote, end);

	if (!at) {
		row->fault = ROW_UNCLOSED;
		return end - 1;
	}
	while (*at != separator && is_blank(*at))
		at++;
	if (*at != separator && *at != '\n' && *at != '\r' && row->fault == ROW_SOUND)
		row->fault = span_find_byte(span_between(quote, at), '\n') ? ROW_UNCLOSED
		                                                           : ROW_TEXT_AFTER_QUOTE;
	return at;
}

/* Takes the next row of a text that ends in LF and has BUF_SLACK bytes after it. */
static void cut_row(struct csv_row *row, struct span *rest)
{
	const int8_t separator = (int8_t)row->reader->separator;
	const char *start = rest->ptr, *end = span_end(*rest), *at = start;
	size_t count = 0;

	row->text.ptr = start;
	row->fault = ROW_SOUND;
	for (;;) {
		uint64_t separators = 0, stops = 0;

		for (unsigned i = 0; i < SCAN_WIDTH; i += SIMD_WIDTH) {
			const simd_bytes bytes = simd_load(at + i);
			const simd_bytes ends = (bytes == '\n') | (bytes == '\r');

			separators |= (uint64_t)simd_bits(bytes == separator) << i;
			stops |= (uint64_t)simd_bits(ends | (bytes == '"')) << i;
		}
		ARRAY_RESERVE(row->ends, count + SCAN_WIDTH + 1);
		for (separators &= (stops - 1) & ~stops; separators; separators &= separators - 1)
			row->ends.items[count++] = (uint32_t)(at - start) + first_bit(separators);
		at += stops ? first_bit(stops) : SCAN_WIDTH;
		if (stops && *at != '"')
			break;
		if (stops)
			at = pass_quote(row, at, end);
	}
	row->text = span_between(start, at);
	row->ends.items[count] = (uint32_t)row->text.len;
	row->ends.count = count + 1;
	*rest = span_between(at + 1 + (at[0] == '\r' && at[1] == '\n'), end);
}

static void keep_decoded(void *bytes, size_t length, void *data)
{
	struct csv_row *row = data;

	row->decoded = arena_copy(&row->arena, (struct span){bytes, length});
}

static struct span decode(struct csv_row *row, struct span quoted)
{
	if (csv_parse(&row->decoder, quoted.ptr, quoted.len, NULL, NULL, NULL) != quoted.len)
		mem_exhausted();
	csv_fini(&row->decoder, keep_decoded, NULL, row);
	return row->decoded;
}

static struct span raw_cell(const struct csv_row *row, size_t column)
{
	const uint32_t start = column ? row->ends.items[column - 1] + 1 : 0;

	return span_trim((struct span){row->text.ptr + start, row->ends.items[column] - start});
}

struct span csv_cell(struct csv_row *row, size_t column)
{
	if (column >= row->ends.count)
		return SPAN("");
	const struct span cell = raw_cell(row, column);

	return csv_unguard(cell.len && cell.ptr[0] == '"' ? decode(row, cell) : cell);
}

struct span csv_number(struct csv_row *row, struct span cell)
{
	return csv_locale_respell(&row->reader->locale, span_trim(cell), &row->arena);
}

bool csv_plain_number(const struct csv_row *row, size_t column, struct value *number)
{
	if (column >= row->ends.count || !row->reader->has_plain_points)
		return false;
	const char *at = row->text.ptr + (column ? row->ends.items[column - 1] + 1 : 0);
	const char *end = row->text.ptr + row->ends.items[column], *point = NULL;
	uint64_t units = 0;

	end -= end > at && end[-1] == '\t';
	if (at == end || end - at > PLAIN_BYTES || !is_digit(*at))
		return false;
	for (const char *digit = at; digit < end; digit++) {
		if (is_digit(*digit))
			units = units * 10 + (uint64_t)(*digit - '0');
		else if (*digit == '.' && !point)
			point = digit + 1;
		else
			return false;
	}
	*number = value_fixed((int64_t)units, point ? (unsigned)(end - point) : 0);
	return units <= INT64_MAX && (point || end - at < PLAIN_BYTES);
}

size_t csv_cell_count(const struct csv_row *row)
{
	return row->ends.count;
}

struct span csv_row_text(const struct csv_row *row)
{
	return row->text;
}

static struct csv_row *row_of_slot(struct csv_reader *reader, size_t slot)
{
	if (!reader->rows[slot]) {
		reader->rows[slot] = NEW(struct csv_row, 1);
		reader->rows[slot]->reader = reader;
		csv_init(&reader->rows[slot]->decoder, 0);
		csv_set_blk_size(&reader->rows[slot]->decoder, DECODER_STEP);
	}
	arena_reset(&reader->rows[slot]->arena);
	return reader->rows[slot];
}

static bool is_empty_from(struct csv_row *row, size_t column)
{
	for (; column < row->ends.count; column++)
		if (csv_cell(row, column).len)
			return false;
	return true;
}

/* `""` is how a row of one empty cell is written. */
static bool is_blank_row(struct csv_row *row)
{
	return row->reader->names.count == 1 && row->ends.count == 1 ? raw_cell(row, 0).len == 0
	                                                             : is_empty_from(row, 0);
}

/* As where files were joined with cat. In a single column it could as well be a value. */
static bool repeats_header(const struct csv_row *row)
{
	struct span text = row->text;

	span_take(&text, BYTE_ORDER_MARK);
	return row->reader->names.count > 1 && span_equal(text, row->reader->header_text);
}

static void read_row(struct csv_reader *reader, struct block *block, struct csv_row *row)
{
	const bool is_short = row->ends.count < reader->names.count;

	if ((!is_short && is_empty_from(row, reader->names.count)) ||
	    (reader->takes_ragged && reader->takes_ragged(reader, row)))
		reader->row(reader, block, row);
	else
		block_skip(block, row->text,
		           is_short ? "fewer cells than the header has"
		                    : "more cells than the header has");
}

static void parse_block(struct blocks *blocks, struct block *block)
{
	struct csv_reader *reader = CONTAINER_OF(blocks, struct csv_reader, blocks);
	struct csv_row *row = row_of_slot(reader, block->slot);

	row->unclosed = NULL;
	for (struct span rest = block->text; rest.len;) {
		cut_row(row, &rest);
		if (row->fault == ROW_UNCLOSED)
			row->unclosed = row->unclosed ? row->unclosed : row->text.ptr;
		else if (row->fault == ROW_TEXT_AFTER_QUOTE)
			block_skip(block, row->text, "text follows a closing quote");
		else if (!is_blank_row(row) && !repeats_header(row))
			read_row(reader, block, row);
	}
}

static bool commit_block(struct blocks *blocks, struct block *block)
{
	struct csv_reader *reader = CONTAINER_OF(blocks, struct csv_reader, blocks);
	const char *unclosed = reader->rows[block->slot]->unclosed;

	if (unclosed && !reader->told_unclosed)
		message_error(block_place(block, unclosed),
		              "a quote in this row is not closed, so the rows after it cannot be "
		              "told apart; close it or take it out");
	reader->told_unclosed |= unclosed != NULL;
	return reader->commit(reader, block);
}

bool csv_read_rows(struct csv_reader *reader, struct source *source, unsigned threads)
{
	reader->blocks.parse = parse_block;
	reader->blocks.commit = commit_block;
	reader->blocks.whole_records = whole_rows;
	reader->blocks.raw = true;
	return blocks_run(&reader->blocks, source, threads);
}

/* Takes the next row as the names of the columns, and asks the caller about them. */
static bool try_header(struct csv_reader *reader, struct span *rest, char separator)
{
	struct csv_row *row = row_of_slot(reader, 0);

	reader->separator = separator;
	reader->names.count = 0;
	arena_reset(&reader->arena);
	cut_row(row, rest);
	if (row->fault != ROW_SOUND)
		return false;
	reader->header_text = arena_copy(&reader->arena, row->text);
	for (size_t i = 0; i < row->ends.count; i++)
		ARRAY_PUSH(reader->names, arena_copy(&reader->arena, span_trim(csv_cell(row, i))));
	while (reader->names.count && reader->names.items[reader->names.count - 1].len == 0)
		reader->names.count--;
	return reader->names.count && reader->is_header(reader);
}

/* Takes the header if the text opens with it, by the separator that gives the most columns. */
static bool take_header(struct csv_reader *reader, struct span *text, struct span separators)
{
	size_t most = 0;
	char best = 0;

	for (size_t i = 0; i < separators.len; i++) {
		struct span rest = *text;

		if (try_header(reader, &rest, separators.ptr[i]) && reader->names.count > most) {
			most = reader->names.count;
			best = separators.ptr[i];
		}
	}
	return most && try_header(reader, text, best);
}

static bool is_in_line(char c)
{
	return c != '\n' && c != '\r';
}

static bool take_titles_and_header(struct csv_reader *reader, struct span *text)
{
	struct span separators = SPAN(",;\t");

	for (int titles = 0; text->len && titles <= MOST_TITLE_ROWS; titles++) {
		struct span rest = *text, line = span_take_while(&rest, is_in_line);

		span_take(&line, "\"");
		if (span_equal_nocase(span_first(line, 4), SPAN("sep=")) && line.len > 4 &&
		    line.ptr[4] != '"')
			separators = span_first(span_after(line, 4), 1);
		else if (take_header(reader, text, separators))
			return true;
		while (rest.len && !is_in_line(rest.ptr[0]))
			rest = span_after(rest, 1);
		*text = rest;
	}
	return false;
}

static void learn_locale(struct csv_reader *reader, struct span rows)
{
	struct csv_row *row = row_of_slot(reader, 0);

	reader->locale = (struct csv_locale){.semicolons = reader->separator == ';'};
	while (rows.len) {
		cut_row(row, &rows);
		for (size_t i = 0; row->fault == ROW_SOUND && i < row->ends.count; i++)
			csv_locale_learn(&reader->locale, span_trim(csv_cell(row, i)));
	}
	reader->has_plain_points = !csv_locale_has_decimal_commas(&reader->locale);
}

static void preview_rows(struct csv_reader *reader, struct span rows)
{
	struct csv_row *row = row_of_slot(reader, 0);

	while (reader->preview && rows.len) {
		cut_row(row, &rows);
		if (row->fault == ROW_SOUND && row->ends.count >= reader->names.count)
			reader->preview(reader, row);
	}
}

/* The first lines, whole, and the same however the bytes arrive. */
static struct span peek_lines(struct source *source)
{
	for (size_t wanted = SAMPLE_BYTES;; wanted *= 2) {
		const struct span text = span_first(source_peek(source, wanted), wanted);
		size_t whole = text.len;

		if (text.len < wanted)
			return text;
		while (whole && is_in_line(text.ptr[whole - 1]))
			whole--;
		if (whole > wanted / 2 || wanted >= BLOCK_LONGEST_LINE)
			return span_first(text, whole);
	}
}

/* Copies the first lines, and sets `rows` to those after the header. */
static bool sample_rows(struct csv_reader *reader, struct source *source, struct buf *sample,
                        struct span *rows)
{
	buf_add(sample, peek_lines(source));
	buf_add_byte(sample, '\n');
	memset(buf_room(sample, 0), 0, BUF_SLACK);
	*rows = buf_span(sample);
	return take_titles_and_header(reader, rows);
}

bool csv_has_header(struct csv_reader *reader, struct source *source)
{
	struct buf sample = {0};
	struct span rows;
	const bool found = sample_rows(reader, source, &sample, &rows);

	buf_free(&sample);
	return found;
}

bool csv_find_header(struct csv_reader *reader, struct source *source)
{
	struct buf sample = {0};
	struct span rows;
	const bool found = sample_rows(reader, source, &sample, &rows);

	if (found) {
		/* The sample's last LF is not the source's. */
		const struct span taken =
			span_first(buf_span(&sample), sample.len - MAX(rows.len, 1));

		learn_locale(reader, rows);
		preview_rows(reader, rows);
		reader->blocks.lines_before = span_count(taken, '\n');
		source_skip(source, taken.len);
	}
	buf_free(&sample);
	return found;
}

static bool is_filler(char c)
{
	return is_space(c) || c == '_' || c == '-';
}

static bool is_like(struct span a, struct span b)
{
	for (;; a = span_after(a, 1), b = span_after(b, 1)) {
		span_take_while(&a, is_filler);
		span_take_while(&b, is_filler);
		if (a.len == 0 || !span_equal_nocase(span_first(a, 1), span_first(b, 1)))
			return a.len == 0 && b.len == 0;
	}
}

size_t csv_column(const struct csv_reader *reader, struct span name)
{
	size_t like = CSV_NO_COLUMN;

	for (size_t i = 0; i < reader->names.count; i++) {
		if (span_equal(reader->names.items[i], name))
			return i;
		if (like == CSV_NO_COLUMN && is_like(reader->names.items[i], name))
			like = i;
	}
	return like;
}

void csv_reader_free(struct csv_reader *reader)
{
	for (size_t slot = 0; slot < WORK_SLOTS; slot++) {
		struct csv_row *row = reader->rows[slot];

		if (!row)
			continue;
		csv_free(&row->decoder);
		arena_free(&row->arena);
		free(row->ends.items);
		free(row);
	}
	free(reader->names.items);
	arena_free(&reader->arena);
}
