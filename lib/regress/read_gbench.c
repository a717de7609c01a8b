/* Google Benchmark's JSON. Times become nanoseconds, so rows pair whatever their `time_unit`. */
#include "record/json_write.h"
#include "regress/json_input.h"
#include "regress/readers.h"

/* The numbers of a row that are not measurements. */
static const char *const bookkeeping[] = {
	"iterations", "repetitions",  "repetition_index",
	"threads",    "family_index", "per_family_instance_index",
};

static const char *const context_keys[][2] = {
	{"host_name", "host"},
	{"date", "date"},
	{"num_cpus", "cpus"},
	{"library_version", "library_version"},
	{"library_build_type", "library_build_type"},
};

struct entry {
	struct span name;
	struct span aggregate; /* mean, median...; empty for a sample */
};

/* Before `aggregate_name`, an aggregate was told only by a suffix on a name that came before. */
static struct entry identify(struct fields fields, const struct map *sampled)
{
	static const char *const suffixes[] = {"_mean", "_median", "_stddev",
	                                       "_cv",   "_BigO",   "_RMS"};
	const struct span type = value_span(fields_get(fields, "run_type"));
	const struct span run_name = value_span(fields_get(fields, "run_name"));
	struct entry row = {run_name.len ? run_name : value_span(fields_get(fields, "name")),
	                    value_span(fields_get(fields, "aggregate_name"))};

	for (size_t i = 0; i < COUNT_OF(suffixes) && !span_is(type, "iteration"); i++) {
		struct span stem = row.name;

		if (!run_name.len && span_chop(&stem, suffixes[i]) &&
		    (type.len || row.aggregate.len || map_find(sampled, stem) != MAP_NONE))
			return (struct entry){stem, span_of(suffixes[i] + 1)};
	}
	return row;
}

static double nanoseconds_in(struct span unit)
{
	if (unit.len == 0 || span_is(unit, "ns"))
		return 1;
	if (span_is(unit, "us"))
		return 1e3;
	if (span_is(unit, "ms"))
		return 1e6;
	return span_is(unit, "s") ? 1e9 : NAN;
}

static bool is_bookkeeping(struct span key)
{
	for (size_t i = 0; i < COUNT_OF(bookkeeping); i++)
		if (span_is(key, bookkeeping[i]))
			return true;
	return false;
}

static void add_samples(struct intake *intake, struct span name, struct fields row)
{
	const struct span unit = value_span(fields_get(row, "time_unit"));
	const double scale = nanoseconds_in(unit);
	const struct field *field;

	if (isnan(scale))
		intake_cut(intake, "'%.*s' has the unknown time_unit '%.*s'", SPAN_ARG(name),
		           SPAN_ARG(unit));
	while ((field = fields_next(&row))) {
		double value = NAN; /* which arrives as null */

		if ((field->value.type != VALUE_NULL && !value_to_real(field->value, &value)) ||
		    is_bookkeeping(field->key))
			continue;
		const bool is_time =
			span_is(field->key, "real_time") || span_is(field->key, "cpu_time");
		enum direction better = is_time ? DIRECTION_LOWER : DIRECTION_UNKNOWN;

		if (span_ends(field->key, "_per_second"))
			better = DIRECTION_HIGHER;
		intake_sample(
			intake, name, NO_DIMS,
			intake_metric(intake, field->key, span_of(is_time ? "ns" : ""), better),
			is_time ? value * scale : value);
	}
}

/* True if the benchmark did not run. Each of its repetitions says so, and it counts once. */
static bool add_mishap(struct intake *intake, struct span name, struct fields row, struct map *told)
{
	const struct value error = fields_get(row, "error_occurred");
	const struct value skipped = fields_get(row, "skipped");
	const bool failed = error.type == VALUE_BOOL && error.flag;
	const size_t count = told->keys.count;

	if (!failed && !(skipped.type == VALUE_BOOL && skipped.flag))
		return false;
	if (map_add(told, name) == count)
		intake_result(
			intake,
			&(struct finding){.test = name,
		                          .outcome = failed ? OUTCOME_ERROR : OUTCOME_SKIP,
		                          .message = value_span(fields_get(
						  row, failed ? "error_message" : "skip_message")),
		                          .unlisted_is_pass = true});
	return true;
}

static void read_context(struct intake *intake, struct fields context)
{
	struct buf scratch = {0};

	for (size_t i = 0; i < COUNT_OF(context_keys); i++)
		intake_context(intake, context_keys[i][1],
		               json_cell_text(fields_find(context, span_of(context_keys[i][0])),
		                              &scratch));
	buf_free(&scratch);
}

/* A benchmark that has only aggregates gets its median, or else its mean, as one sample. */
static void read_benchmarks(struct json_document *json, struct fields document)
{
	struct intake *intake = json->intake;
	static const char *const passes[] = {"", "median", "mean"};
	struct map sampled = {0}, told = {0};

	read_context(intake, field_members(fields_find(document, SPAN("context"))));
	for (size_t pass = 0; pass < COUNT_OF(passes); pass++) {
		struct fields rows = field_members(fields_find(document, SPAN("benchmarks")));
		const struct field *item;

		while ((item = fields_next(&rows))) {
			const struct fields fields = field_members(item);
			const struct entry row = identify(fields, &sampled);
			const size_t known = sampled.keys.count;

			if (add_mishap(intake, row.name, fields, &told) ||
			    !span_is(row.aggregate, passes[pass]) ||
			    !(fields_find(fields, SPAN("real_time")) ||
			      fields_find(fields, SPAN("cpu_time"))))
				continue;
			if (map_add(&sampled, row.name) == known || pass == 0)
				add_samples(intake, row.name, fields);
		}
	}
	map_free(&sampled);
	map_free(&told);
}

static void read_gbench(struct intake *intake, struct source *source)
{
	json_input_document(&(struct json_document){intake, read_benchmarks}, source);
}

static bool recognise(struct span head, const struct intake_options *options)
{
	(void)options;
	return json_input_has_array(head, "\"benchmarks\"") &&
	       (span_find(head, SPAN("\"context\"")) || span_find(head, SPAN("\"real_time\"")) ||
	        span_find(head, SPAN("\"cpu_time\"")));
}

const struct reader reader_gbench = {"gbench", recognise, read_gbench};
