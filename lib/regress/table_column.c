#include "regress/table_column.h"

#include "base/mem.h"

enum {
	LONGEST_NAME = 64
};

static const struct {
	enum role role;
	const char *names; /* our own first */
} roles[] = {
	{ROLE_TEST, "test testname testcase testcasename name case benchmark testid"},
	{ROLE_DIMS, "dims"},
	{ROLE_STATUS, "status outcome result verdict teststatus testresult"},
	{ROLE_RAW_STATUS, "rawstatus"},
	{ROLE_MESSAGE, "message errormessage failuremessage msg error reason details"},
	{ROLE_UNLISTED_IS_PASS, "unlistedispass"},
	{ROLE_FAILING_CHILD, "failingchild"},
	{ROLE_METRIC, "metric"},
	{ROLE_UNIT, "unit"},
	{ROLE_VALUE, "value"},
	{ROLE_BETTER, "better"},
	{ROLE_EXACT, "exact"},
	{ROLE_RUN, "run"},
	{ROLE_END, "end"},
	{ROLE_REV, "rev revision"},
	{ROLE_RUNFAILED, "runfailed"},
	{ROLE_COMPFAILED, "compfailed"},
	{ROLE_PLACE, PLACE_NAMES},
	{ROLE_DIMENSION, "suite testsuite class classname package module"},
	{ROLE_REMARK, "id line pid seed ts start secs seconds ms attempt attempts retry retries "
                      "iteration iterations iter repeat repetition rep round sample trial index "
                      "note notes comment comments description"},
};

static const char *const remark_parts[] = {
	"duration", "elapsed", "timestamp", "message", "error",
	"reason",   "output",  "stdout",    "stderr",
};
static const char *const hint_endings[] = {"url", "link", "log",       "bytes",
                                           "khz", "pct",  "candidate", "update"};

static struct span plain_letters(struct span name, char room[LONGEST_NAME])
{
	size_t count = 0;

	for (size_t i = 0; i < name.len && count < LONGEST_NAME; i++) {
		const char c = name.ptr[i];

		if (c != '_' && c != '-' && !is_blank(c))
			room[count++] = (char)(is_letter(c) ? c | 0x20 : c);
	}
	return (struct span){room, count};
}

static enum role guess_role(struct span name, struct span letters)
{
	for (size_t i = 0; i < COUNT_OF(remark_parts); i++)
		if (span_find(letters, span_of(remark_parts[i])))
			return ROLE_REMARK;
	for (size_t i = 0; i < COUNT_OF(hint_endings); i++)
		if (span_ends(letters, hint_endings[i]))
			return ROLE_HINT;
	if (span_starts(letters, "timezone") || span_starts(letters, "timeout"))
		return ROLE_HINT;
	return span_starts(letters, "time") || span_ends(letters, "date") ||
	                       table_column_unit(name).len ||
	                       (span_ends(letters, "time") && !span_is(letters, "runtime"))
	               ? ROLE_REMARK
	               : ROLE_UNKNOWN;
}

struct meaning table_column_meaning(struct span name)
{
	char room[LONGEST_NAME];
	const struct span letters = plain_letters(name, room);

	for (size_t i = 0; i < COUNT_OF(roles); i++) {
		struct span names = span_of(roles[i].names), known;

		for (unsigned distance = 0; span_next(&names, ' ', &known); distance++)
			if (span_equal(known, letters))
				return (struct meaning){roles[i].role, distance};
	}
	return (struct meaning){guess_role(name, letters)};
}

enum dim_kind table_column_kind(enum role role)
{
	if (role == ROLE_PLACE || role == ROLE_DIMENSION)
		return DIM_FIRM;
	return role == ROLE_HINT ? DIM_HINT : DIM_COLUMN;
}

struct span table_column_unit(struct span name)
{
	static const char *const units[][2] = {
		{"_ns", "ns"},   {"_us", "us"}, {"_ms", "ms"},   {"_s", "s"},
		{"_khz", "kHz"}, {"pct", "%"},  {"_bytes", "B"},
	};

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (span_ends(name, units[i][0]))
			return span_of(units[i][1]);
	return SPAN("");
}
