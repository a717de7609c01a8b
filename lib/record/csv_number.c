#include "record/csv_number.h"

#include <float.h>

enum {
	GROUP_DIGITS = 3
};

/* sign, digits in groups, mark, decimals and exponent */
struct spelling {
	struct span whole, rest; /* before and after the decimal mark */
	char mark;               /* the decimal mark, or 0 */
	char grouping;           /* the first byte of what stands between groups, or 0 */
	bool unclear;            /* the mark could as well stand between groups */
};

static bool take_group(struct span *text, const char *between)
{
	struct span rest = *text;

	if (!span_take(&rest, between) || span_take_while(&rest, is_digit).len != GROUP_DIGITS)
		return false;
	*text = rest;
	return true;
}

static size_t take_groups(struct span *text, char *grouping)
{
	/* The last two are the no-break space and its narrow form. */
	static const char *const betweens[] = {",", ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf"};
	size_t count = 0;

	for (size_t i = 0; i < COUNT_OF(betweens) && count == 0; i++)
		for (; take_group(text, betweens[i]); count++)
			*grouping = betweens[i][0];
	return count;
}

static bool is_mark(char c)
{
	return c == '.' || c == ',';
}

static bool is_decimals(struct span text)
{
	span_take_while(&text, is_digit);
	if (!span_take(&text, "e") && !span_take(&text, "E"))
		return text.len == 0;
	if (!span_take(&text, "-"))
		span_take(&text, "+");
	return span_take_while(&text, is_digit).len && text.len == 0;
}

static bool read_spelling(struct span cell, struct spelling *spelling)
{
	struct span text = cell;
	size_t groups = 0;

	*spelling = (struct spelling){0};
	if (!span_take(&text, "-"))
		span_take(&text, "+");
	const struct span lead = span_take_while(&text, is_digit), after_lead = text;

	if (lead.len == 0)
		return false;
	if (lead.len <= GROUP_DIGITS && lead.ptr[0] != '0')
		groups = take_groups(&text, &spelling->grouping);
	if (groups == 1 && is_mark(spelling->grouping) && !(text.len && is_mark(text.ptr[0]))) {
		*spelling = (struct spelling){.unclear = text.len == 0};
		text = after_lead;
	}
	spelling->whole = span_first(cell, cell.len - text.len);
	if (text.len && is_mark(text.ptr[0]) && text.ptr[0] != spelling->grouping) {
		spelling->mark = text.ptr[0];
		text = span_after(text, 1);
	}
	spelling->rest = text;
	return is_decimals(text);
}

void csv_locale_learn(struct csv_locale *locale, struct span cell)
{
	struct spelling spelling;

	/* A spreadsheet cannot hold so long a number, and has kept it as text, point and all. */
	if (!read_spelling(cell, &spelling) || (!spelling.grouping && spelling.whole.len > DBL_DIG))
		return;
	locale->decimal_points |= spelling.mark == '.' && !spelling.unclear;
	locale->unclear_points |= spelling.mark == '.' && spelling.unclear;
	locale->decimal_commas |= spelling.mark == ',' && !spelling.unclear;
	locale->grouping_points |= spelling.mark == ',' && spelling.grouping == '.';
	locale->many_points |= !spelling.mark && spelling.grouping == '.';
}

bool csv_locale_has_decimal_commas(const struct csv_locale *locale)
{
	return !locale->decimal_points &&
	       (locale->grouping_points ||
	        (locale->decimal_commas && (locale->semicolons || !locale->unclear_points)));
}

enum meaning {
	MEANS_DECIMALS,
	MEANS_GROUPS,
	MEANS_EITHER,
};

static enum meaning unclear_meaning(const struct csv_locale *locale, char mark)
{
	if (mark == '.' && csv_locale_has_decimal_commas(locale))
		return locale->grouping_points || locale->many_points ? MEANS_GROUPS : MEANS_EITHER;
	if (mark == '.' || csv_locale_has_decimal_commas(locale))
		return MEANS_DECIMALS;
	if (locale->decimal_points)
		return locale->semicolons && locale->decimal_commas ? MEANS_EITHER : MEANS_GROUPS;
	return locale->semicolons && !locale->unclear_points ? MEANS_DECIMALS : MEANS_EITHER;
}

static bool is_plain(char c)
{
	return is_digit(c) || c == '.';
}

struct span csv_locale_respell(const struct csv_locale *locale, struct span cell,
                               struct arena *arena)
{
	struct span after_plain = cell;
	struct spelling spelling;

	span_take_while(&after_plain, is_plain);
	if ((after_plain.len == 0 && !csv_locale_has_decimal_commas(locale)) ||
	    !read_spelling(cell, &spelling))
		return cell;
	const enum meaning meaning =
		spelling.unclear ? unclear_meaning(locale, spelling.mark) : MEANS_DECIMALS;

	if (meaning == MEANS_EITHER)
		return span_first(cell, 0);
	char *start = arena_bytes(arena, cell.len), *to = start;

	for (size_t i = 0; i < spelling.whole.len; i++)
		if (is_digit(spelling.whole.ptr[i]) || spelling.whole.ptr[i] == '-')
			*to++ = spelling.whole.ptr[i];
	if (spelling.mark && meaning == MEANS_DECIMALS)
		*to++ = '.';
	return span_between(start, mempcpy(to, spelling.rest.ptr, spelling.rest.len));
}
