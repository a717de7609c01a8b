/* The JSON that LLVM lit writes with -o, metrics of the LLVM test-suite included. */
#include "regress/json_input.h"
#include "regress/lit.h"
#include "regress/readers.h"

static struct span complaint_in(struct span output)
{
	struct span rest = output, line;

	while (span_next(&rest, '\n', &line))
		if (lit_take_complaint(&line))
			return line;
	return output;
}

static void read_test(struct intake *intake, struct fields test, uint32_t duration)
{
	const struct span name = value_span(fields_get(test, "name"));
	const struct span code = value_span(fields_get(test, "code"));
	struct fields metrics = field_members(fields_find(test, SPAN("metrics")));
	struct finding finding = lit_finding(name, code);
	const struct field *metric;
	double value;

	if (name.len == 0 || code.len == 0) {
		intake_cut(intake, "one of its `tests` has no `name` or no `code`");
		return;
	}
	if (outcome_is_failure(finding.outcome))
		finding.message = complaint_in(value_span(fields_get(test, "output")));
	intake_result(intake, &finding);
	if (duration != NO_ID && number_parse_real(value_span(fields_get(test, "elapsed")), &value))
		intake_sample(intake, name, NO_DIMS, duration, value);
	while ((metric = fields_next(&metrics)))
		if (value_to_real(metric->value, &value))
			lit_add_metric(intake, name, metric->key, value);
}

static void read_tests(struct json_document *json, struct fields document)
{
	struct intake *intake = json->intake;
	struct fields tests = field_members(fields_find(document, SPAN("tests")));
	const uint32_t duration = intake_duration(intake, "elapsed");
	const struct field *test;

	while ((test = fields_next(&tests)))
		read_test(intake, field_members(test), duration);
}

static void read_json(struct intake *intake, struct source *source)
{
	json_input_document(&(struct json_document){intake, read_tests}, source);
}

static bool recognise_json(struct span head, const struct intake_options *options)
{
	(void)options;
	return json_input_has_array(head, "\"tests\"") &&
	       (span_find(head, SPAN("\"code\"")) || span_find(head, SPAN("\"__version__\"")));
}

const struct reader reader_lit_json = {"lit-json", recognise_json, read_json};
