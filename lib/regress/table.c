#include "regress/table.h"

#include <stdlib.h>

#include "record/json_write.h"
#include "regress/stored.h"
#include "regress/table_header.h"
#include "regress/table_status.h"

enum {
	MOST_DOUBTFUL = 32, /* columns of unknown meaning that may become dimensions */
	MOST_CONTEXT = 256, /* and that may become tags, which every stored record repeats */
};

struct key {
	struct table_column column;
	bool present, filled; /* in some row */
};

struct measure {
	uint32_t metric;
	bool filled;
};

struct table {
	struct intake *intake;
	struct table_header top, inner; /* the row's own keys, and those of `dims` */
	struct key *keys;
	size_t test_key;
	struct measure *measures;
	struct vocabulary vocabulary;
	size_t doubtful;
	struct buf scratch, test;
	ARRAY(struct revision *) visited; /* each time that the revision changed */
	uint64_t plain_rows, used_rows;
	bool failed;

	/* Of the row that is being read. */
	struct fields row;
	const struct field *cells[ROLE_COUNT];
	bool stored;
	struct block *block;
	struct span line;
};

struct table *table_open(struct intake *intake)
{
	const struct intake_options *options = intake->options;
	struct table *table = NEW(struct table, 1);

	table->intake = intake;
	table->keys = NEW(struct key, options->keys.count + 1);
	table->measures = NEW(struct measure, options->metrics.count + 1);
	for (size_t i = 0; i < options->keys.count; i++) {
		table->keys[i].column = table_column_named(options->keys.items[i]);
		if (span_is(options->keys.items[i], "test"))
			table->test_key = i;
	}
	for (size_t i = 0; i < options->metrics.count; i++)
		table->measures[i].metric = NO_ID;
	return table;
}

static inline struct span text_of(const struct field *cell, struct buf *room)
{
	if (!cell)
		return SPAN("");
	return cell->value.type == VALUE_TEXT || cell->value.type == VALUE_DIGITS
	               ? value_span(cell->value)
	               : json_cell_text(cell, room);
}

static struct span text_in(struct table *table, enum role role)
{
	return text_of(table->cells[role], &table->scratch);
}

static struct place place_of(const struct table *table)
{
	return table->block ? block_place(table->block, table->line.ptr)
	                    : IN_FILE(table->intake->path);
}

static void skip_row(const struct table *table, const char *why)
{
	if (table->block)
		intake_skip(table->intake, table->block, table->line, why);
	else
		message_skip(place_of(table), why, SPAN(""), 1);
}

/* Other people's tables may have a column `end` too. */
static bool ends_run(struct table *table, bool has_own_test)
{
	const struct revision *last = table->intake->revision;

	return text_in(table, ROLE_END).len && !(has_own_test && text_in(table, ROLE_TEST).len) &&
	       ((last && last->stored) ||
	        (table->cells[ROLE_END] == table->row.at && !table->cells[ROLE_STATUS] &&
	         table->intake->options->metrics.count == 0));
}

/* A stored record has only our own names, so that any other can be a tag. */
static void find_roles(struct table *table)
{
	unsigned distances[ROLE_COUNT] = {0}, farthest = 0;
	struct fields row = table->row;
	const struct field *field, **cells = table->cells;

	memset(table->cells, 0, sizeof table->cells);
	for (size_t place = 0; (field = fields_next(&row)); place++) {
		const struct table_column *column =
			table_header_at(&table->top, table->intake, place, field->key);
		const struct meaning meaning = column->meaning;

		if (meaning.role > ROLE_COUNT ||
		    (column->is_metric && meaning.role != ROLE_VALUE) ||
		    (cells[meaning.role] && distances[meaning.role] <= meaning.distance))
			continue;
		cells[meaning.role] = field;
		distances[meaning.role] = meaning.distance;
		farthest |= meaning.distance;
	}
	if (field_value(cells[ROLE_RUN]).type != VALUE_OBJECT)
		cells[ROLE_RUN] = NULL;
	if (cells[ROLE_END] && !ends_run(table, distances[ROLE_TEST] == 0))
		cells[ROLE_END] = NULL;
	table->stored = cells[ROLE_RUN] || cells[ROLE_END] ||
	                field_value(cells[ROLE_DIMS]).type == VALUE_OBJECT;
	for (size_t role = 0; table->stored && farthest && role < ROLE_COUNT; role++)
		if (distances[role])
			cells[role] = NULL;
}

/* As --columns finds it: by its path, or by its bare name inside an object. */
static const struct field *find_cell(struct fields row, struct span name)
{
	const struct field *found = fields_find_path(row, name), *field;

	while (!found && (field = fields_next(&row)))
		if (field->value.type == VALUE_OBJECT)
			found = fields_find(field_members(field), name);
	return found;
}

static inline void add_dim(struct table *table, struct table_column *column,
                           const struct field *cell, enum dim_kind kind)
{
	struct lexicon *lexicon = table->intake->lexicon;
	const struct span text = text_of(cell, &table->scratch);

	if (column->dim == NO_ID)
		column->dim = lexicon_dim_name(lexicon, column->name, kind);
	if (text.len == 0)
		return;
	lexicon->traits.items[column->dim].numeric |= value_is_number(cell->value);
	ARRAY_PUSH(lexicon->pending, (struct dim){column->dim, number_of(&lexicon->dim_values, text,
	                                                                 &column->value)});
}

/* What only some rows of a revision have is about those rows, and is no context. */
static void add_context(struct table *table, struct table_column *column, const struct field *cell)
{
	struct revision *revision = table->intake->revision;
	struct context *context = &revision->context;

	if (column->varies || column->is_metric || cell->value.type != VALUE_TEXT)
		return;
	const struct span text = value_span(cell->value),
			  known = context_get(context, column->name);
	const bool fits = revision_size(revision) == 0 && context->values.count < MOST_CONTEXT;

	column->varies =
		!table->stored && (text.len == 0 || (known.len ? !span_equal(known, text) : !fits));
	if (known.len == 0 && !column->varies)
		context_set(context, column->name, text, true);
}

static bool may_be_dim(struct table *table, const struct table_column *column,
                       const struct field *cell)
{
	if (column->meaning.role == ROLE_REMARK || column->meaning.role == ROLE_MESSAGE ||
	    column->is_metric || value_is_container(cell->value))
		return false;
	return column->dim != NO_ID || column->meaning.role < ROLE_HINT ||
	       table->doubtful++ < MOST_DOUBTFUL;
}

/* The cells that have no role of their own are dimensions, or else context. */
static void read_other_cells(struct table *table, bool has_identity, bool wants_context)
{
	const bool keyed = table->intake->options->keys.count > 0;
	struct fields row = table->row;
	const struct field *field;

	for (size_t place = 0; (field = fields_next(&row)); place++) {
		struct table_column *column = &table->top.columns.items[table->top.at.items[place]];
		const enum role role = column->meaning.role;

		if (role < ROLE_COUNT &&
		    (table->cells[role] == field || column->meaning.distance == 0))
			continue;
		if (table->stored && has_identity && (column->is_key || role == ROLE_PLACE))
			add_dim(table, column, field, column->is_key ? DIM_FIRM : DIM_COLUMN);
		else if (!table->stored && !keyed && may_be_dim(table, column, field))
			add_dim(table, column, field, table_column_kind(role));
		else if (wants_context && (table->stored || !column->is_key))
			add_context(table, column, field);
	}
}

static void read_stored_dims(struct table *table)
{
	struct fields dims = field_members(table->cells[ROLE_DIMS]);
	const struct field *field;

	for (size_t place = 0; (field = fields_next(&dims)); place++)
		add_dim(table, table_header_at(&table->inner, table->intake, place, field->key),
		        field, DIM_FIRM);
}

/* One key names the test, and the others are its dimensions. */
static struct span read_keys(struct table *table)
{
	struct span test = SPAN("");

	for (size_t i = 0; i < table->intake->options->keys.count; i++) {
		struct key *key = &table->keys[i];
		const struct field *cell = find_cell(table->row, key->column.name);

		key->present |= cell != NULL;
		key->filled = key->filled || text_of(cell, &table->scratch).len;
		if (i == table->test_key)
			test = text_of(cell, &table->test);
		else
			add_dim(table, &key->column, cell, DIM_FIRM);
	}
	return test;
}

static void read_result(struct table *table, struct finding *finding)
{
	const struct field *const *cells = table->cells;
	const struct intake_options *options = table->intake->options;
	struct buf other = {0};
	const bool known =
		cells[ROLE_STATUS]
			? status_of_word(&table->vocabulary, options,
	                                 span_trim(text_in(table, ROLE_STATUS)), finding)
			: status_of_flags(text_in(table, ROLE_RUNFAILED),
	                                  text_of(cells[ROLE_COMPFAILED], &other), finding);

	if (known) {
		const struct span word = value_span(field_value(cells[ROLE_RAW_STATUS]));

		finding->word = word.len ? word : finding->word;
		finding->message = value_span(field_value(cells[ROLE_MESSAGE]));
		finding->unlisted_is_pass =
			revision_is_failure_list(table->intake->revision) ||
			(cells[ROLE_UNLISTED_IS_PASS] &&
		         flag_is_set(text_of(cells[ROLE_UNLISTED_IS_PASS], &other)));
		finding->failing_child = cells[ROLE_FAILING_CHILD] &&
		                         flag_is_set(text_of(cells[ROLE_FAILING_CHILD], &other));
		intake_result(table->intake, finding);
	} else if (options->metrics.count == 0) {
		message_error(
			place_of(table),
			"'%.*s' is not a known status; if the row is whole, say what it means, "
			"as in --status '%.*s=fail'",
			SPAN_ARG(span_first(finding->word, 100)),
			SPAN_ARG(span_first(finding->word, 100)));
		table->failed = true;
	}
	if (other.ptr)
		buf_free(&other);
}

static bool read_number(struct table *table, const struct field *cell, double *number)
{
	const struct span text = span_trim(text_of(cell, &table->scratch));

	if (number_parse_real(text, number))
		return true;
	table->intake->revision->not_numbers += span_equal_nocase(text, SPAN("nan"));
	if (!says_unknown(text))
		skip_row(table, "a value is not a number, or could be either of two");
	return false;
}

/* A row that names its metric. */
static void read_sample(struct table *table, const struct finding *finding)
{
	const struct span name = value_span(field_value(table->cells[ROLE_METRIC]));
	const struct span unit = value_span(field_value(table->cells[ROLE_UNIT]));
	const enum direction better = table->stored || table->cells[ROLE_BETTER]
	                                      ? direction_parse(text_in(table, ROLE_BETTER))
	                                      : DIRECTION_LOWER;
	const uint32_t metric = intake_metric(table->intake, name, unit, better);
	double value;

	if (metric == NO_ID || !read_number(table, table->cells[ROLE_VALUE], &value))
		return;
	if (table->cells[ROLE_EXACT] && flag_is_set(text_in(table, ROLE_EXACT)))
		table->intake->lexicon->metrics.items[metric].exact = true;
	intake_sample(table->intake, finding->test, finding->dims, metric, value);
}

/* The columns that --metric names. */
static void read_measures(struct table *table, const struct finding *finding)
{
	const struct intake_options *options = table->intake->options;
	double value;

	for (size_t i = 0; i < options->metrics.count; i++) {
		const struct span name = options->metrics.items[i].name;
		struct measure *measure = &table->measures[i];

		if (!read_number(table, find_cell(table->row, name), &value))
			continue;
		if (!measure->filled)
			measure->metric = intake_metric(table->intake, name,
			                                table_column_unit(name), DIRECTION_UNKNOWN);
		measure->filled = true;
		intake_sample(table->intake, finding->test, finding->dims, measure->metric, value);
	}
}

static void read_findings(struct table *table, bool wants_context)
{
	const struct field *const *cells = table->cells;
	const bool keyed = table->intake->options->keys.count && !table->stored;
	const bool has_sample =
		cells[ROLE_VALUE] && value_span(field_value(cells[ROLE_METRIC])).len;
	const bool has_status =
		cells[ROLE_RUNFAILED] || cells[ROLE_COMPFAILED] ||
		(cells[ROLE_STATUS] && (!has_sample || text_in(table, ROLE_STATUS).len));
	const size_t size = revision_size(table->intake->revision);
	struct finding finding = {keyed ? read_keys(table)
	                                : text_of(cells[ROLE_TEST], &table->test)};

	if (table->stored)
		read_stored_dims(table);
	read_other_cells(table, true, wants_context);
	finding.dims = lexicon_end_dims(table->intake->lexicon);
	table->plain_rows += !table->stored && !has_sample;
	if (!keyed && !table->stored && finding.test.len == 0) {
		if (table->used_rows)
			skip_row(table, "a row names no test");
		return;
	}
	if (has_status)
		read_result(table, &finding);
	if (has_sample)
		read_sample(table, &finding);
	else if (!table->stored)
		read_measures(table, &finding);
	if (!has_status && !has_sample && table->used_rows &&
	    table->intake->options->metrics.count == 0)
		skip_row(table, "a row has no status");
	table->used_rows += revision_size(table->intake->revision) > size;
}

/* Returns whether the revision is another than the last row's. */
static bool enter_revision(struct table *table)
{
	struct intake *intake = table->intake;

	intake_switch(intake, text_in(table, ROLE_REV));
	if (table->cells[ROLE_RUN])
		table->failed = !stored_open_run(intake, field_members(table->cells[ROLE_RUN]),
		                                 place_of(table));
	struct revision *revision = intake->revision;

	revision->stored |= table->stored;
	if (table->visited.count && table->visited.items[table->visited.count - 1] == revision)
		return false;
	ARRAY_PUSH(table->visited, revision);
	if (!revision->opened) {
		revision->has_full_listing = true;
		revision->format =
			revision->format.len ? revision->format : span_of(intake->format);
	}
	return true;
}

/* A row of CSV that was cut inside its `rev` still has all its cells. */
static bool has_cut_rev(struct table *table)
{
	const struct revision *open = table->intake->revision;

	return table->block && is_unended(table->block, table->line) && open && open->opened &&
	       !open->closed && !span_equal(open->label, text_in(table, ROLE_REV)) && open->has_rev;
}

/* A spreadsheet's row of units or totals. It must not open a revision. */
static bool names_no_test(struct table *table)
{
	const struct field *const *cells = table->cells;

	if (table->stored || table->intake->options->keys.count || !cells[ROLE_TEST])
		return false;
	const struct span test = text_of(cells[ROLE_TEST], &table->test);

	return test.len == 0 || (span_equal_nocase(test, SPAN("total")) && cells[ROLE_STATUS] &&
	                         text_in(table, ROLE_STATUS).len == 0);
}

bool table_row(struct table *table, struct fields row, struct block *block, struct span line)
{
	table->row = row;
	table->block = block;
	table->line = line;
	find_roles(table);
	if (has_cut_rev(table))
		return true;
	if (names_no_test(table)) {
		skip_row(table, "a row names no test");
		return true;
	}
	const bool entered = enter_revision(table);

	if (table->cells[ROLE_END])
		stored_close_run(table->intake, table->cells[ROLE_END]->value);
	if (table->cells[ROLE_RUN] || table->cells[ROLE_END])
		read_other_cells(table, false, true);
	else
		read_findings(table, entered || !table->stored);
	return !table->failed;
}

/* After a run's `end`, what was cut is the next run, whose revision is not known. */
void table_cut(struct table *table)
{
	struct intake *intake = table->intake;

	if (intake->revision && intake->revision->closed)
		intake_switch(intake, SPAN(""));
	intake_cut(intake, "cut off in the middle of its last line");
}

static bool check_columns(const struct table *table)
{
	const struct intake_options *options = table->intake->options;
	const char *path = table->intake->path;
	bool filled = options->keys.count == 0;

	for (size_t i = 0; i < options->keys.count; i++) {
		if (!table->keys[i].present)
			return table_header_complain(&table->top, path, "--key: no record has",
			                             options->keys.items[i], "there are:");
		filled |= table->keys[i].filled;
	}
	if (!filled)
		return table_header_complain(&table->top, path,
		                             "every column of --key is null throughout", SPAN(""),
		                             "choose among:");
	if (options->keys.count == 0 && !table->cells[ROLE_TEST] && table->used_rows == 0)
		return table_header_complain(&table->top, path, "no column names the test",
		                             SPAN(""), "give --key, from:");
	for (size_t i = 0; i < options->metrics.count; i++)
		if (!table->measures[i].filled)
			return table_header_complain(&table->top, path,
			                             "--metric: no record has a number in",
			                             options->metrics.items[i].name, "there are:");
	return table->used_rows ||
	       table_header_complain(&table->top, path, "there is no `status` to compare", SPAN(""),
	                             "for numbers give --metric, from:");
}

void table_close(struct table *table)
{
	if (table->failed || (table->plain_rows && !check_columns(table)))
		intake_failed(table->intake);
	for (size_t i = 0; i < table->visited.count; i++) {
		struct revision *revision = table->visited.items[i];

		stored_check_closed(table->intake, revision);
		for (size_t at = 0; at < revision->context.keys.keys.count; at++) {
			const struct span key = revision->context.keys.keys.items[at];
			const size_t column = map_find(&table->top.names, key);

			if (column != MAP_NONE && table->top.columns.items[column].varies)
				context_forget(&revision->context, key);
		}
	}
	table_header_free(&table->top);
	table_header_free(&table->inner);
	vocabulary_free(&table->vocabulary);
	buf_free(&table->scratch);
	buf_free(&table->test);
	free(table->visited.items);
	free(table->keys);
	free(table->measures);
	free(table);
}
