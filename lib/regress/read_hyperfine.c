/* hyperfine --export-json: the wall times of each command, which fails unless every run exits 0. */
#include <stdlib.h>

#include "regress/json_input.h"
#include "regress/readers.h"

static void read_exit_codes(struct intake *intake, struct span command, struct fields codes)
{
	const struct field *code;
	int64_t status = 0;

	while ((code = fields_next(&codes))) {
		const bool exited = value_to_int(code->value, &status);

		if (exited && status == 0)
			continue;
		char *message = exited ? mem_printf("exit status %jd", (intmax_t)status)
		                       : mem_printf("killed by a signal");

		intake_result(intake, &(struct finding){.test = command,
		                                        .outcome = OUTCOME_FAIL,
		                                        .message = span_of(message),
		                                        .unlisted_is_pass = true});
		free(message);
		return;
	}
}

static void read_command(struct intake *intake, struct fields result)
{
	const struct span command = value_span(fields_get(result, "command"));
	const uint32_t metric = intake_metric(intake, SPAN("time"), SPAN("s"), DIRECTION_LOWER);
	struct fields times = field_members(fields_find(result, SPAN("times")));
	const struct field *time;
	double seconds;

	read_exit_codes(intake, command, field_members(fields_find(result, SPAN("exit_codes"))));
	if (times.size == 0 && value_to_real(fields_get(result, "median"), &seconds))
		intake_sample(intake, command, NO_DIMS, metric, seconds);
	while ((time = fields_next(&times)))
		if (value_to_real(time->value, &seconds))
			intake_sample(intake, command, NO_DIMS, metric, seconds);
}

static void read_commands(struct json_document *json, struct fields document)
{
	struct intake *intake = json->intake;
	struct fields results = field_members(fields_find(document, SPAN("results")));
	const struct field *result;

	while ((result = fields_next(&results)))
		read_command(intake, field_members(result));
}

static void read_hyperfine(struct intake *intake, struct source *source)
{
	json_input_document(&(struct json_document){intake, read_commands}, source);
}

static bool recognise(struct span head, const struct intake_options *options)
{
	(void)options;
	return json_input_has_array(head, "\"results\"") && span_find(head, SPAN("\"command\""));
}

const struct reader reader_hyperfine = {"hyperfine", recognise, read_hyperfine};
