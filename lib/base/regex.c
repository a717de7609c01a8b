#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/message.h"

struct regex {
	pcre2_code *code;
	const char *option;
	size_t group_count;
	struct span names[REGEX_MAX_GROUPS];
};

static pthread_key_t match_data_key;

static void free_match_data(void *data)
{
	pcre2_match_data_free(data);
}

static void create_key(void)
{
	if (pthread_key_create(&match_data_key, free_match_data) != 0)
		mem_exhausted();
}

static pcre2_match_data *thread_match_data(void)
{
	pcre2_match_data *data = pthread_getspecific(match_data_key);

	if (!data) {
		data = pcre2_match_data_create(REGEX_MAX_GROUPS, NULL);
		if (!data || pthread_setspecific(match_data_key, data) != 0)
			mem_exhausted();
	}
	return data;
}

/* Each entry of PCRE2's table is a big-endian group number and then the name. */
static void read_names(struct regex *regex)
{
	uint32_t count, size;
	PCRE2_SPTR entry;

	pcre2_pattern_info(regex->code, PCRE2_INFO_NAMECOUNT, &count);
	pcre2_pattern_info(regex->code, PCRE2_INFO_NAMEENTRYSIZE, &size);
	pcre2_pattern_info(regex->code, PCRE2_INFO_NAMETABLE, &entry);
	for (; count; count--, entry += size)
		regex->names[entry[0] << 8 | entry[1]] = span_of((const char *)entry + 2);
}

struct regex *regex_compile(struct span pattern, enum regex_extent extent, const char *option)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const uint32_t anchors = extent == REGEX_WHOLE ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0;
	PCRE2_UCHAR reason[256];
	PCRE2_SIZE offset;
	uint32_t groups;
	int error;
	pcre2_code *code =
		pcre2_compile((PCRE2_SPTR)(pattern.len ? pattern.ptr : ""), pattern.len,
	                      PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | anchors, &error, &offset, NULL);

	if (!code) {
		pcre2_get_error_message(error, reason, sizeof reason);
		message_error(NOWHERE, "%s '%.*s': %s at offset %zu; see pcre2syntax(3)", option,
		              SPAN_ARG(pattern), (const char *)reason, offset);
		return NULL;
	}
	pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &groups);
	if (groups >= REGEX_MAX_GROUPS) {
		message_error(NOWHERE, "%s '%.*s': more than %d groups; write (?:...) for the rest",
		              option, SPAN_ARG(pattern), REGEX_MAX_GROUPS - 1);
		pcre2_code_free(code);
		return NULL;
	}
	pthread_once(&once, create_key);
	pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);

	struct regex *regex = NEW(struct regex, 1);

	*regex = (struct regex){.code = code, .option = option, .group_count = groups + 1};
	read_names(regex);
	return regex;
}

/* A match that gave up is no answer, so it must not pass for "no match". */
static void report_limit(const struct regex *regex, int error)
{
	static atomic_flag reported = ATOMIC_FLAG_INIT;
	PCRE2_UCHAR reason[256];

	if (atomic_flag_test_and_set(&reported))
		return;
	pcre2_get_error_message(error, reason, sizeof reason);
	message_error(NOWHERE, "%s: %s; simplify the pattern", regex->option, (const char *)reason);
}

bool regex_match(const struct regex *regex, struct span subject, struct regex_match *match)
{
	const char *text = subject.len ? subject.ptr : "";
	pcre2_match_data *data = thread_match_data();
	const int set = pcre2_match(regex->code, (PCRE2_SPTR)text, subject.len, 0, 0, data, NULL);

	if (set < 0) {
		if (set != PCRE2_ERROR_NOMATCH)
			report_limit(regex, set);
		return false;
	}
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(data);

	for (size_t i = 0; match && i < regex->group_count; i++)
		match->groups[i] =
			i < (size_t)set && ends[2 * i] != PCRE2_UNSET
				? span_between(text + ends[2 * i], text + ends[2 * i + 1])
				: (struct span){0};
	return true;
}

bool regex_replace(const struct regex *regex, struct span subject, struct span replacement,
                   struct buf *out)
{
	const uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY |
	                         PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
	PCRE2_SIZE length = subject.len + replacement.len + 1;
	PCRE2_UCHAR reason[256];
	int result;

	do
		result = pcre2_substitute(regex->code, (PCRE2_SPTR)(subject.len ? subject.ptr : ""),
		                          subject.len, 0, options, thread_match_data(), NULL,
		                          (PCRE2_SPTR)(replacement.len ? replacement.ptr : ""),
		                          replacement.len, (PCRE2_UCHAR *)buf_room(out, length),
		                          &length);
	while (result == PCRE2_ERROR_NOMEMORY);
	if (result >= 0) {
		out->len += length;
		return true;
	}
	pcre2_get_error_message(result, reason, sizeof reason);
	return message_error(NOWHERE, "%s: cannot replace by '%.*s': %s; write $$ for a $",
	                     regex->option, SPAN_ARG(replacement), (const char *)reason);
}

size_t regex_group_count(const struct regex *regex)
{
	return regex->group_count;
}

struct span regex_group_name(const struct regex *regex, size_t group)
{
	return regex->names[group];
}

void regex_free(struct regex *regex)
{
	if (regex)
		pcre2_code_free(regex->code);
	free(regex);
}
