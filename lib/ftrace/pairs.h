/*
 * The usual body of an event, `key=value key=value`, as typed fields. A value runs to the next key.
 * All text here needs slack after it (see classes.h).
 */
#ifndef DIAGPIPE_FTRACE_PAIRS_H
#define DIAGPIPE_FTRACE_PAIRS_H

#include "record/record.h"

/*
 * A task name may itself look like ` key=`. That is solved by knowing the key that follows it:
 * `pid` after `comm` and `prev_pid` after `prev_comm`, unless one is named here.
 */
struct comm_rule {
	const char *next_keys[2]; /* for the first and second task name, as " key=" */
};

/* Adds the fields, and tells whether they hold the whole text. `rule` may be NULL. */
bool pairs_parse(struct record *fields, struct span text, const struct comm_rule *rule);
/* The same for `key: word, key: word`; adds nothing unless all of the text has that form. */
bool pairs_parse_colons(struct record *fields, struct span text);
/* Adds one field, typed as in a pair, and tells whether it holds all of the value. */
bool pairs_add(struct record *fields, struct span key, struct span value);
/* Whether the key's values are names, masks or addresses, and so strings even if all digits. */
bool pairs_is_text_key(struct span key);

/* Whether a value is text, whatever its key. Most that are not numbers are told so at a glance. */
static inline bool pairs_is_plain_text(struct span value)
{
	const char first = value.ptr[0];

	return first == '0' ? value.ptr[1] == 'x'
	                    : is_letter(first) && (first != 'A' || value.ptr[1] != 'R');
}

/* Whether a value may begin or end in padding or a separator. */
static inline bool pairs_needs_trim(struct span value)
{
	const char last = value.ptr[(ptrdiff_t)value.len - 1];

	return (uint8_t)value.ptr[0] <= ' ' || (uint8_t)last <= ' ' || last == ',' || last == '>';
}

#endif
