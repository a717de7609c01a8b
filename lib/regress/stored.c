#include "regress/stored.h"

#include "regress/readers.h"

void stored_put_run(const struct revision *revision, stored_tag_test *is_tag, struct record *record)
{
	const struct context *context = &revision->context;
	const size_t run = record_open(record, "run", VALUE_OBJECT);

	record_put(record, "version", value_uint(STORED_VERSION));
	record_put(record, "format", value_text_or_null(revision->format));
	record_put(record, "listing", value_string(revision_listing(revision)));
	record_put(record, "complete", value_bool(!revision->problem));
	record_put(record, "problem", value_string(revision->problem));
	record_put(record, "unnamed_passes", value_uint(revision->unnamed_passes));
	if (revision->damaged)
		record_put(record, "damaged", value_bool(true));
	if (revision->harness_errors)
		record_put(record, "harness_errors", value_uint(revision->harness_errors));
	if (revision->not_numbers)
		record_put(record, "not_numbers", value_uint(revision->not_numbers));
	const size_t inside = record_open(record, "context", VALUE_OBJECT);

	for (size_t i = 0; i < context->values.count; i++)
		if (context->values.items[i].text.len && !is_tag(context, i))
			record_add(record, context->keys.keys.items[i],
			           value_text(context->values.items[i].text));
	record_close(record, inside);
	record_close(record, run);
}

static uint64_t count_in(struct fields run, const char *key)
{
	int64_t count;

	return value_to_int(fields_get(run, key), &count) && count > 0 ? (uint64_t)count : 0;
}

static void read_facts(struct revision *revision, struct fields run)
{
	const struct span listing = value_span(fields_get(run, "listing"));
	const struct span problem = value_span(fields_get(run, "problem"));
	const struct value complete = fields_get(run, "complete");
	const struct reader *reader = reader_named(value_span(fields_get(run, "format")));
	struct fields context = field_members(fields_find(run, SPAN("context")));
	const struct field *field;

	revision->format = reader ? span_of(reader->name) : SPAN("");
	revision->has_full_listing = span_is(listing, "full") || span_is(listing, "mixed");
	revision->has_failure_list = span_is(listing, "failures") || span_is(listing, "mixed");
	revision->damaged |= fields_find(run, SPAN("damaged")) != NULL;
	revision->unnamed_passes = count_in(run, "unnamed_passes");
	revision->harness_errors = count_in(run, "harness_errors");
	revision->not_numbers = count_in(run, "not_numbers");
	if (complete.type != VALUE_BOOL || !complete.flag) {
		revision_spoil(revision, "%.*s",
		               SPAN_ARG(problem.len ? problem : SPAN("not complete")));
		revision->problem_stored = true;
	}
	while ((field = fields_next(&context)))
		context_set(&revision->context, field->key, value_span(field->value), false);
}

bool stored_open_run(struct intake *intake, struct fields run, struct place place)
{
	struct revision *revision = intake_revision(intake);
	int64_t version = 0;

	if (!value_to_int(fields_get(run, "version"), &version) || version < 1 ||
	    version > STORED_VERSION) {
		message_error(place,
		              "a run is stored in version %jd of the format, and this regress-diff "
		              "reads up to version %d; use a newer one",
		              (intmax_t)version, STORED_VERSION);
		intake_failed(intake);
		return false;
	}
	/* Records that came before their `run`, as after sort(1), are that run's. */
	if (revision->opened || (!revision->has_rev && revision->format.len && !revision->stored)) {
		stored_check_closed(intake, revision);
		intake->revision = revision = history_rerun(intake->history, revision);
	}
	revision->opened = true;
	read_facts(revision, run);
	return true;
}

/* Users filter their histories, so records may be missing; but not because they were unreadable. */
void stored_close_run(struct intake *intake, struct value count)
{
	struct revision *revision = intake_revision(intake);
	int64_t written;

	revision->closed = true;
	if (revision->damaged && value_to_int(count, &written) &&
	    (int64_t)revision_size(revision) < written)
		intake_cut(intake, "only %zu of a run's %jd records can be read; append it again",
		           revision_size(revision), (intmax_t)written);
}

void stored_check_closed(const struct intake *intake, struct revision *revision)
{
	if (revision->opened && !revision->closed)
		revision_spoil(revision, "%s: cut off: a run has no `end` record; append it again",
		               intake->path);
}
