#include "msprof/form.h"

#include "base/message.h"
#include "io/archive.h"
#include "msprof/op_profile.h"
#include "msprof/readers.h"
#include "msprof/stage.h"

enum {
	GLANCE_BYTES = 4096
};

static enum profile_form database_form(struct database *database)
{
	if (database_has_table(database, "STRING_IDS") &&
	    (database_has_table(database, "COMPUTE_TASK_INFO") ||
	     database_has_table(database, "COMMUNICATION_OP")))
		return FORM_UNIFIED;
	return stage_recognise(database) ? FORM_STAGE : FORM_NONE;
}

static void recognise(struct profile_file *file, const char *path)
{
	file->source = source_open(path);
	/* An archive's first file could pass for the whole. */
	if (!file->source || archive_recognise(source_peek(file->source, GLANCE_BYTES)))
		return;
	if (database_recognise(file->source)) {
		if (database_open(&file->database, file->source, path))
			file->form = database_form(&file->database);
	} else if (task_records_recognise(file->source)) {
		file->form = FORM_RECORDS;
	} else if (op_profile_recognise(file->source)) {
		file->form = FORM_OP;
	} else if (task_csv_recognise(file->source)) {
		file->form = FORM_CSV;
	}
}

static const char *why_not(struct profile_file *file)
{
	if (file->database.handle)
		return "this database has no tasks; give msprof_*.db or "
		       "ascend_pytorch_profiler*.db of a run that profiled the NPU";
	const struct span start = span_trim(source_peek(file->source, GLANCE_BYTES));

	if (start.len == 0)
		return "the input is empty; check the command or the export that made it";
	if (span_starts(start, "PK\3\4"))
		return "this is a zip file or a workbook; unpack it, or save the sheet as CSV";
	if (archive_recognise(source_held(file->source)))
		return "this is a tar archive; unpack it, and give the folder";
	if (span_find_byte(start, '\0'))
		return "this is no profile that can be read; unpack an archive, and export raw "
		       "data with: msprof --export=on --output=DIR";
	if (span_starts(start, "{") || span_starts(start, "["))
		return "this JSON is not `tasks` records, one a line; give those, or the profile's "
		       "folder";
	return "no header names an operator, its core and its duration in us; give op_summary or "
	       "kernel_details CSV, a profiler database, or the profile's folder";
}

bool profile_file_open(struct profile_file *file, const struct profile_input *input)
{
	*file = (struct profile_file){0};
	if (profile_has_siblings(&input->place))
		file->form = input->place.part == PART_OP_CSV ? FORM_OP : FORM_STAGE;
	else
		recognise(file, input->path);
	if (file->form != FORM_NONE)
		return true;
	if (file->source && !file->database.failed && !source_failed(file->source))
		message_error(IN_FILE(file->source->name), "%s", why_not(file));
	return false;
}

void profile_file_close(struct profile_file *file)
{
	database_close(&file->database);
	source_close(file->source);
}

enum profile_form profile_form_at(const char *path)
{
	struct profile_file file = {.database.quiet = true};

	recognise(&file, path);
	profile_file_close(&file);
	return file.form;
}

bool profile_is_export(const char *path)
{
	struct source *source = source_open(path);
	const bool is_export =
		source && span_find(span_first(source_peek(source, GLANCE_BYTES), GLANCE_BYTES),
	                            span_of(task_columns[TASK_DURATION].name));

	source_close(source);
	return is_export;
}
