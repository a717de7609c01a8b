#include "plog/local_time.h"

#include <time.h>

#include "base/number.h"

#define DAY (24 * HOUR)

enum {
	TO_SECONDS = sizeof "2025-01-31T23:59:59" - 1,
	/* The calendar repeats every 400 years, and is counted from 1 March of the year 0. */
	ERA_DAYS = 146097,
	EPOCH_DAYS = 719468,
	NOT_DIGITS = 1000000,
};

static inline unsigned digits(const char *at, size_t count)
{
	unsigned value = 0;
	bool good = true;

	for (size_t i = 0; i < count; i++) {
		good &= is_digit(at[i]);
		value = value * 10 + (unsigned)(at[i] - '0');
	}
	return good ? value : NOT_DIGITS;
}

static int64_t days_since_epoch(unsigned year, unsigned month, unsigned day)
{
	const unsigned years = year - (month <= 2), months = (month + 9) % 12;

	return (int64_t)(years * 365 + years / 4 - years / 100 + years / 400 +
	                 (153 * months + 2) / 5 + day - 1) -
	       EPOCH_DAYS;
}

static int64_t take_fraction(struct span *text)
{
	const char *at = text->ptr;
	int64_t fraction = 0, unit = SECOND;

	if (text->len >= 8 && at[0] == '.' && at[4] == '.' &&
	    digits(at + 1, 3) + digits(at + 5, 3) < NOT_DIGITS) {
		*text = span_after(*text, 8);
		return digits(at + 1, 3) * 1000 + digits(at + 5, 3);
	}
	if (text->len < 2 || at[0] != '.' || !is_digit(at[1]))
		return 0;
	*text = span_after(*text, 1);
	const struct span decimals = span_take_while(text, is_digit);

	for (size_t i = 0; i < decimals.len; i++)
		fraction += (unit /= 10) * (decimals.ptr[i] - '0');
	return fraction;
}

int64_t local_time_take(struct span *text)
{
	const char *at = text->ptr;

	if (text->len < TO_SECONDS || at[4] != '-' || at[7] != '-' || at[13] != ':' ||
	    at[16] != ':' || (at[10] != '-' && at[10] != 'T' && at[10] != ' '))
		return UNKNOWN;
	const unsigned year = digits(at, 4), month = digits(at + 5, 2), day = digits(at + 8, 2);
	const unsigned hour = digits(at + 11, 2), minute = digits(at + 14, 2);
	const unsigned second = digits(at + 17, 2);

	if (year < 1970 || year > 9998 || month - 1 >= 12 || day - 1 >= 31 || hour >= 24 ||
	    minute >= 60 || second > 60)
		return UNKNOWN;
	*text = span_after(*text, TO_SECONDS);
	return days_since_epoch(year, month, day) * DAY + hour * HOUR + minute * MINUTE +
	       second * SECOND + take_fraction(text);
}

static inline void put_pair(char *to, unsigned value)
{
	to[0] = (char)('0' + value / 10);
	to[1] = (char)('0' + value % 10);
}

struct span local_time_print(char *to, int64_t time)
{
	const unsigned days = (unsigned)(time / DAY) + EPOCH_DAYS, in_era = days % ERA_DAYS;
	const unsigned years = (in_era - in_era / 1460 + in_era / 36524 - in_era / 146096) / 365;
	const unsigned in_year = in_era - (365 * years + years / 4 - years / 100);
	const unsigned months = (5 * in_year + 2) / 153, month = (months + 2) % 12 + 1;
	const unsigned year = days / ERA_DAYS * 400 + years + (month <= 2);
	const unsigned seconds = (unsigned)(time % DAY / SECOND),
		       micros = (unsigned)(time % SECOND);

	memcpy(to, "0000-00-00T00:00:00.", TO_SECONDS + 2);
	put_pair(to, year / 100);
	put_pair(to + 2, year % 100);
	put_pair(to + 5, month);
	put_pair(to + 8, in_year - (153 * months + 2) / 5 + 1);
	put_pair(to + 11, seconds / 3600);
	put_pair(to + 14, seconds / 60 % 60);
	put_pair(to + 17, seconds % 60);
	put_pair(to + 20, micros / 10000);
	put_pair(to + 22, micros / 100 % 100);
	put_pair(to + 24, micros % 100);
	return (struct span){to, LOCAL_TIME_LENGTH};
}

static int64_t time_of_age(struct span text)
{
	static const struct {
		const char *suffix;
		int64_t seconds;
	} units[] = {{"min", 60}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {"w", 604800}};
	struct tm local;
	double count;

	for (size_t i = 0; i < COUNT_OF(units); i++) {
		if (!span_chop(&text, units[i].suffix))
			continue;
		if (!number_parse_real(text, &count) || count < 0)
			break;
		const double age = count * (double)units[i].seconds;
		const time_t now = time(NULL), then = age < (double)now ? now - (time_t)age : 0;

		return localtime_r(&then, &local) ? MAX(then + local.tm_gmtoff, 0) * SECOND
		                                  : UNKNOWN;
	}
	return UNKNOWN;
}

int64_t local_time_of_option(struct span text)
{
	char whole[] = "0000-00-00T00:00:00", printed[LOCAL_TIME_LENGTH];
	const size_t date = sizeof "2025-01-31" - 1, minutes = sizeof "2025-01-31T23:59" - 1;
	struct span rest = text;

	if (text.len == date || text.len == minutes) {
		memcpy(whole, text.ptr, text.len);
		rest = span_of(whole);
	}
	const int64_t time = local_time_take(&rest);

	if (time == UNKNOWN)
		return time_of_age(text);
	/* 30 February would come back as a day in March. */
	return rest.len == 0 && memcmp(local_time_print(printed, time).ptr, text.ptr, date) == 0
	               ? time
	               : UNKNOWN;
}
