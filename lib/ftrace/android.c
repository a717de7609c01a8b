#include "ftrace/android.h"

static const struct phase {
	char letter;
	bool has_track, has_name;
	const char *number; /* the key of the number that ends it, if one does */
} phases[] = {
	{'B', .has_name = true},
	{'E'},
	{'C', .has_name = true, .number = "value"},
	{'S', .has_name = true, .number = "cookie"},
	{'F', .has_name = true, .number = "cookie"},
	{'I', .has_name = true},
	{'N', .has_track = true, .has_name = true},
	{'G', .has_track = true, .has_name = true, .number = "cookie"},
	{'H', .has_track = true, .number = "cookie"},
};

static bool read_number(struct span text, struct value *number)
{
	int64_t integer;

	*number = value_digits(text);
	if (number_is_json(text))
		return true;
	if (!number_parse_int(text, &integer))
		return false;
	*number = value_int(integer);
	return true;
}

/*
 * Splits `name|number`. The name may hold bars and Chromium adds parts of its own, so the number
 * is the last part if that is one, and otherwise the first that is. What follows stays in *rest.
 */
static bool split_number(struct span *rest, struct span *name, struct value *number)
{
	const struct span all = *rest;
	const char *bar = span_find_last(all, '|');
	struct span part;

	*rest = span_after(all, all.len);
	*name = span_between(all.ptr, bar ? bar : all.ptr);
	if (read_number(bar ? span_between(bar + 1, span_end(all)) : all, number))
		return true;
	for (*rest = all; span_next(rest, '|', &part);) {
		if (part.ptr > all.ptr && read_number(part, number)) {
			*name = span_between(all.ptr, part.ptr - 1);
			return true;
		}
	}
	return false;
}

static enum android_match parse_phase(struct record *fields, const struct phase *phase,
                                      struct span text)
{
	struct span rest = span_after(text, 2), pid = {0}, track = {0}, name = {0};
	struct value pid_number = value_null(), number;

	if (span_next(&rest, '|', &pid) ? !read_number(pid, &pid_number) : phase->letter != 'E')
		return ANDROID_NONE;
	if (phase->has_track && !span_next(&rest, '|', &track))
		return ANDROID_NONE;
	if (phase->number && !split_number(&rest, &name, &number))
		return ANDROID_NONE;
	if (phase->has_name && !phase->number) {
		name = rest;
		rest.len = 0;
	}
	record_put(fields, "phase", value_text(span_first(text, 1)));
	record_put(fields, "pid", pid_number);
	if (phase->has_track)
		record_put(fields, "track", value_text(track));
	if (phase->has_name || name.len)
		record_put(fields, "name", value_text(name));
	if (phase->number)
		record_put(fields, phase->number, number);
	return rest.len ? ANDROID_PART : ANDROID_WHOLE;
}

enum android_match android_parse(struct record *fields, struct span text)
{
	if (text.len == 0 || (text.len > 1 && text.ptr[1] != '|'))
		return ANDROID_NONE;
	for (size_t i = 0; i < COUNT_OF(phases); i++)
		if (phases[i].letter == text.ptr[0])
			return parse_phase(fields, &phases[i], text);
	return ANDROID_NONE;
}
