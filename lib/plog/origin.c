#include "plog/origin.h"

#include "plog/words.h"

static struct span host_of(struct span path, const struct host_rule *rule)
{
	struct regex_match match;

	if (!rule->pattern || !regex_match(rule->pattern, path, &match))
		return rule->tag;
	for (size_t group = 1; group < regex_group_count(rule->pattern); group++)
		if (match.groups[group].len)
			return match.groups[group];
	return match.groups[0];
}

/* rank_76, rank76.log or train-rank-76.txt, but not local_rank_4 or node-rank-0. */
static int64_t rank_of(struct span path)
{
	int64_t rank = UNKNOWN;

	for (const char *at; (at = span_find(path, SPAN("rank")));) {
		struct span before = span_between(path.ptr, at);
		const bool joined = before.len && is_letter(at[-1]);

		path = span_between(at + strlen("rank"), span_end(path));
		if (!span_chop(&before, "_"))
			span_chop(&before, "-");
		if (joined || span_ends(before, "local") || span_ends(before, "node"))
			continue;
		if (!span_take(&path, "_"))
			span_take(&path, "-");
		const int64_t number = words_take_number(&path);

		if (number != UNKNOWN && !(path.len && is_letter(path.ptr[0])))
			rank = number;
	}
	return rank;
}

struct origin origin_of(struct span path, const struct host_rule *rule)
{
	return (struct origin){path, host_of(path, rule), rank_of(path)};
}

static bool is_device_folder(struct span name)
{
	return span_take(&name, "device-") && words_take_number(&name) != UNKNOWN && !name.len;
}

struct span origin_root(struct span path)
{
	struct span folder = path_folder(path);

	if (span_is(path_name(folder), "plog") || is_device_folder(path_name(folder)))
		folder = path_folder(folder);
	const struct span name = path_name(folder);

	if (span_is(name, "debug") || span_is(name, "run") || span_is(name, "security"))
		folder = path_folder(folder);
	return folder;
}

struct span origin_unrotated(struct span path)
{
	if (!span_chop(&path, ".gz") && !span_chop(&path, ".xz"))
		span_chop(&path, ".zst");
	struct span stem = path;

	while (stem.len && (is_digit(span_end(stem)[-1]) || strchr(".-_", span_end(stem)[-1])))
		stem.len--;
	/* The number in job-7 or job.7 is the job's. */
	return path_has_log_ending(stem) ? stem : path;
}
