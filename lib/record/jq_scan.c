#include "record/jq_scan.h"

enum {
	MAX_NESTING = 32
};

enum token_kind {
	TOKEN_END,
	TOKEN_KEY,      /* .name */
	TOKEN_WORD,     /* a function, a keyword, or a key of an object being built */
	TOKEN_CONSTANT, /* a number or $variable */
	TOKEN_STRING,
	TOKEN_TEMPLATE, /* a string that holds \( */
	TOKEN_SIGN,
};

struct token {
	enum token_kind kind;
	struct span text;
};

static bool is_number_part(char c)
{
	return is_word(c) || c == '.';
}

static bool is_in_comment(char c)
{
	return c != '\n';
}

static enum token_kind take_string(struct span *rest)
{
	while (rest->len && !span_take(rest, "\"")) {
		if (span_starts(*rest, "\\(")) {
			/* Where it ends takes a parser to tell. */
			*rest = span_after(*rest, rest->len);
			return TOKEN_TEMPLATE;
		}
		*rest = span_after(*rest, rest->ptr[0] == '\\' ? 2 : 1);
	}
	return TOKEN_STRING;
}

static struct token next_token(struct span *rest)
{
	for (*rest = span_trim_left(*rest); span_take(rest, "#"); *rest = span_trim_left(*rest))
		span_take_while(rest, is_in_comment);
	const struct span start = *rest;
	enum token_kind kind = TOKEN_SIGN;

	if (start.len == 0)
		return (struct token){TOKEN_END, start};
	if (start.len > 1 && start.ptr[0] == '.' && is_word(start.ptr[1]) &&
	    !is_digit(start.ptr[1])) {
		*rest = span_after(start, 1);
		return (struct token){TOKEN_KEY, span_take_while(rest, is_word)};
	}
	if (span_take(rest, "\"")) {
		kind = take_string(rest);
	} else if (span_take(rest, "$")) {
		kind = TOKEN_CONSTANT;
		span_take_while(rest, is_word);
	} else if (is_digit(start.ptr[0])) {
		kind = TOKEN_CONSTANT;
		span_take_while(rest, is_number_part);
	} else if (span_take_while(rest, is_word).len) {
		kind = TOKEN_WORD;
	} else {
		/* The second character of == != <= >= and of every assignment stays with the first.
		 */
		*rest = span_after(start, 1);
		span_take(rest, "=");
	}
	return (struct token){kind, span_between(start.ptr, rest->ptr)};
}

static bool is_one_of(struct token token, const char *words)
{
	struct span rest = span_of(words), word;

	while (token.kind != TOKEN_KEY && span_next_word(&rest, &word))
		if (span_equal(token.text, word))
			return true;
	return false;
}

/* What this misses, such as a call inside a string, fails when it runs. */
bool jq_scan_reads_input(struct span program)
{
	struct token before = {0}, token = next_token(&program);

	while (token.kind != TOKEN_END) {
		const struct token after = next_token(&program);
		const bool is_key = is_one_of(after, ":") ||
		                    (is_one_of(before, "{ ,") && is_one_of(after, "} ,"));

		if (is_one_of(token, "input inputs") && !is_key)
			return true;
		before = token;
		token = after;
	}
	return false;
}

/* One pair of brackets, or the whole program. */
struct level {
	bool on_record; /* `.` is the record here, as no pipe has led away from it */
	bool opened_on_record;
	bool is_object;
};

/* Whether a token, met where `.` is the record, can see it only through the keys it names. */
static bool is_harmless(struct token token, bool is_object_key, struct map *keys)
{
	if (token.kind == TOKEN_KEY || (token.kind == TOKEN_WORD && is_object_key)) {
		map_add(keys, token.text);
		return true;
	}
	if (token.kind == TOKEN_STRING)
		return !is_object_key;
	return token.kind == TOKEN_CONSTANT ||
	       is_one_of(token,
	                 "== != < <= > >= + - * / % ? , : | ( ) [ ] { } and or true false null");
}

/* Scans to the end of the program, or past the bracket that closes the one before it. */
static bool scan_expression(struct span *rest, struct map *keys)
{
	struct level levels[MAX_NESTING] = {{.on_record = true}}, *level = levels;
	struct token before = {0}, token;

	for (; (token = next_token(rest)).kind != TOKEN_END; before = token) {
		const bool is_object_key = level->is_object && is_one_of(before, "{ ,");

		if (token.kind == TOKEN_TEMPLATE && (level->on_record || level > levels))
			return false;
		if (level->on_record && !is_harmless(token, is_object_key, keys))
			return false;
		if (is_one_of(token, "( [ {")) {
			if (level == &levels[MAX_NESTING - 1])
				return false;
			level[1] = (struct level){level->on_record, level->on_record,
			                          is_one_of(token, "{")};
			level++;
		} else if (is_one_of(token, ") ] }")) {
			if (level-- == levels)
				return true;
		} else if (is_one_of(token, "|")) {
			level->on_record = false;
		} else if (is_one_of(token, ",") && level->is_object) {
			level->on_record = level->opened_on_record;
		}
	}
	return true;
}

/* The programs known here are `select(...) | select(...) | expression`, each part optional. */
enum jq_needs jq_scan_keys(struct span program, struct map *keys)
{
	if (span_find(program, SPAN("#")) || span_trim(program).len == 0)
		return JQ_NEEDS_ALL; /* jq 1.8 changed where a comment ends */
	for (;;) {
		struct span rest = program;

		if (!is_one_of(next_token(&rest), "select") || !is_one_of(next_token(&rest), "("))
			return scan_expression(&program, keys) ? JQ_NEEDS_KEYS : JQ_NEEDS_ALL;
		if (span_find(rest, SPAN("\\(")) || !scan_expression(&rest, keys))
			return JQ_NEEDS_ALL;
		const struct token after = next_token(&rest);

		if (after.kind == TOKEN_END)
			return JQ_SELECTS;
		if (!is_one_of(after, "|"))
			return JQ_NEEDS_ALL;
		program = rest;
	}
}
