/*
 * A span is a view of bytes that somebody else owns. It need not end in NUL and may hold any
 * byte. Functions that take a pointer to a span consume from its front.
 */
#ifndef DIAGPIPE_BASE_SPAN_H
#define DIAGPIPE_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
	const char *ptr;
	size_t len;
};

/* SPAN is an expression; SPAN_INIT is for static tables. Both take a string literal. */
#define SPAN_INIT(literal)                                                                         \
	{                                                                                          \
		"" literal, sizeof(literal) - 1                                                    \
	}
#define SPAN(literal) ((struct span)SPAN_INIT(literal))
/* The two arguments of "%.*s". */
#define SPAN_ARG(span) (int)(span).len, (span).ptr ? (span).ptr : ""

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* A character of a C identifier. */
static inline bool is_word(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool is_space(char c)
{
	return is_blank(c) || c == '\r' || c == '\n';
}

static inline struct span span_of(const char *string)
{
	return (struct span){string, strlen(string)};
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span s)
{
	return s.len ? s.ptr + s.len : s.ptr;
}

/* The first `count` bytes, or all if there are fewer. */
static inline struct span span_first(struct span s, size_t count)
{
	return (struct span){s.ptr, count < s.len ? count : s.len};
}

/* What follows the first `count` bytes. */
static inline struct span span_after(struct span s, size_t count)
{
	return count < s.len ? (struct span){s.ptr + count, s.len - count}
	                     : (struct span){span_end(s), 0};
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.len == b.len && (b.len == 0 || memcmp(a.ptr, b.ptr, b.len) == 0);
}

static inline bool span_is(struct span s, const char *string)
{
	return span_equal(s, span_of(string));
}

static inline bool span_starts(struct span s, const char *prefix)
{
	return span_is(span_first(s, strlen(prefix)), prefix);
}

static inline bool span_ends(struct span s, const char *suffix)
{
	return s.len >= strlen(suffix) && span_is(span_after(s, s.len - strlen(suffix)), suffix);
}

/* Removes the prefix if it is there. */
static inline bool span_take(struct span *s, const char *prefix)
{
	if (!span_starts(*s, prefix))
		return false;
	*s = span_after(*s, strlen(prefix));
	return true;
}

/* Removes the suffix if it is there. */
static inline bool span_chop(struct span *s, const char *suffix)
{
	if (!span_ends(*s, suffix))
		return false;
	s->len -= strlen(suffix);
	return true;
}

/* Removes and returns the longest prefix whose bytes all pass the test. */
static inline struct span span_take_while(struct span *s, bool (*test)(char))
{
	size_t count = 0;

	while (count < s->len && test(s->ptr[count]))
		count++;
	const struct span taken = {s->ptr, count};
	*s = span_after(*s, count);
	return taken;
}

static inline struct span span_trim_left(struct span s)
{
	span_take_while(&s, is_space);
	return s;
}

static inline struct span span_trim_right(struct span s)
{
	while (s.len && is_space(s.ptr[s.len - 1]))
		s.len--;
	return s;
}

static inline struct span span_trim(struct span s)
{
	return span_trim_right(span_trim_left(s));
}

/* These three return NULL when there is no match. */
static inline const char *span_find_byte(struct span s, char byte)
{
	return s.len ? memchr(s.ptr, byte, s.len) : NULL;
}

static inline const char *span_find_last(struct span s, char byte)
{
	return s.len ? memrchr(s.ptr, byte, s.len) : NULL;
}

const char *span_find(struct span s, struct span needle);

/* Splits at the first separator, which belongs to neither half. Without one, sets nothing. */
static inline bool span_cut(struct span s, char separator, struct span *before, struct span *after)
{
	const char *at = span_find_byte(s, separator);

	if (!at)
		return false;
	*before = span_between(s.ptr, at);
	*after = span_between(at + 1, span_end(s));
	return true;
}

/* Takes the next item of a list, or line of a text. A last separator opens no empty item. */
static inline bool span_next(struct span *rest, char separator, struct span *item)
{
	if (rest->len == 0)
		return false;
	if (!span_cut(*rest, separator, item, rest)) {
		*item = *rest;
		*rest = span_after(*rest, rest->len);
	}
	return true;
}

/* Takes the next run of bytes that are not white space. */
bool span_next_word(struct span *rest, struct span *word);
/* Equality that ignores the case of ASCII letters. */
bool span_equal_nocase(struct span a, struct span b);
/* Byte order, as sort(1) has it in the C locale. */
int span_compare(struct span a, struct span b);
size_t span_count(struct span s, char byte);

#endif
