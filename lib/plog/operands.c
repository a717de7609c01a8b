#include "plog/operands.h"

#include "plog/words.h"

/* [2,1], where -1 is a size that is not yet known. */
static void put_shape(struct record *record, struct span shape)
{
	struct span item;
	int64_t size;

	if (!span_take(&shape, "[") || !span_chop(&shape, "]")) {
		record_put(record, "shape", value_null());
		return;
	}
	const size_t opened = record_open(record, "shape", VALUE_ARRAY);

	while (span_next(&shape, ',', &item))
		if (number_parse_int(span_trim(item), &size))
			record_push(record, value_int(size));
	record_close(record, opened);
}

/* Of `0;shape:[2];format:ND;dtype:DT_INT64;addr:0x12c200000200;size:16 bytes`. */
static struct span value_of(struct span text, const char *key, bool may_end)
{
	struct span item;

	while (span_next(&text, ';', &item))
		if (span_take(&item, key))
			return text.len || may_end ? span_trim(item) : (struct span){0};
	return (struct span){0};
}

static void put_tensor(struct record *record, struct fault_text tensor)
{
	const size_t opened = record_open_key(record, SPAN(""), VALUE_OBJECT);
	struct span size = value_of(tensor.text, "size:", true);
	const int64_t bytes = words_take_number_before(&size, " ");

	record_put(record, "io", value_string(tensor.name == TEXT_INPUT ? "input" : "output"));
	record_put(record, "index", value_int(tensor.index));
	put_shape(record, value_of(tensor.text, "shape:", true));
	record_put(record, "format", value_text_or_null(value_of(tensor.text, "format:", false)));
	record_put(record, "dtype", value_text_or_null(value_of(tensor.text, "dtype:", false)));
	record_put(record, "addr", value_text_or_null(value_of(tensor.text, "addr:", true)));
	record_put(record, "size_bytes", value_if(bytes != UNKNOWN, value_int(bytes)));
	record_close(record, opened);
}

static void put_tensors(struct record *record, const struct fault *fault)
{
	struct span rest = buf_span(&fault->texts);
	struct fault_text text;

	if (!fault_has(fault, TEXT_INPUT) && !fault_has(fault, TEXT_OUTPUT)) {
		record_put(record, "tensors", value_null());
		return;
	}
	const size_t opened = record_open(record, "tensors", VALUE_ARRAY);

	while (fault_next_text(&rest, &text))
		if (text.name == TEXT_INPUT || text.name == TEXT_OUTPUT)
			put_tensor(record, text);
	record_close(record, opened);
}

enum {
	MOST_ARGUMENTS = 1024
};

struct arguments {
	struct argument {
		bool known;
		uint64_t value;
		struct span cut; /* its digits, if the line ended with them */
	} at[MOST_ARGUMENTS];
	size_t count;
};

static bool is_separator(char c)
{
	return c == ',' || is_blank(c);
}

/* Decimal or hexadecimal, between commas or blanks, up to any other word. */
static void read_line(struct arguments *arguments, struct fault_text line)
{
	struct span rest = line.text;
	uint64_t value;

	for (size_t index = (size_t)line.index; index < MOST_ARGUMENTS; index++) {
		span_take_while(&rest, is_separator);
		const struct span digits = span_take_while(&rest, is_word);

		if (!(span_starts(digits, "0x") ? number_parse_hex(digits, &value)
		                                : number_parse_uint(digits, &value)))
			return;
		while (arguments->count <= index)
			arguments->at[arguments->count++].known = false;
		arguments->at[index] = (struct argument){
			true, value, span_first(digits, rest.len ? 0 : digits.len)};
	}
}

static void read_arguments(struct arguments *arguments, const struct fault *fault, enum text name)
{
	struct span rest = buf_span(&fault->texts);
	struct fault_text text;

	arguments->count = 0;
	while (fault_next_text(&rest, &text))
		if (text.name == name)
			read_line(arguments, text);
}

/* Whether the line may have been cut in a number that is really the other. */
static bool may_be_cut_from(const struct argument *argument, uint64_t other)
{
	struct span digits = argument->cut;
	char text[NUMBER_ROOM];
	const bool is_hex = span_take(&digits, "0x") || span_is(digits, "0");
	const struct span whole = span_between(text, is_hex ? number_print_hex(text, other)
	                                                    : number_print_uint(text, other));

	return digits.len && span_equal(span_first(whole, digits.len), digits);
}

static bool has_changed(const struct argument *before, const struct argument *after)
{
	return before->known && after->known && before->value != after->value &&
	       !may_be_cut_from(before, after->value) && !may_be_cut_from(after, before->value);
}

static void put_changes(struct record *record, const struct fault *fault)
{
	struct arguments before, after;
	bool changed = false;

	read_arguments(&before, fault, TEXT_ARGS_BEFORE);
	read_arguments(&after, fault, TEXT_ARGS_AFTER);
	const size_t count = MIN(before.count, after.count);

	for (size_t i = 0; i < count; i++)
		changed |= has_changed(&before.at[i], &after.at[i]);
	record_put(record, "args_changed", value_if(count, value_bool(changed)));
	const size_t opened = record_open(record, "changed_args", VALUE_ARRAY);

	for (size_t i = 0; changed && i < count; i++)
		if (has_changed(&before.at[i], &after.at[i]))
			record_push(record, value_uint(i));
	record_close(record, opened);
}

void operands_put(struct record *record, const struct fault *fault)
{
	put_tensors(record, fault);
	if (fault_has(fault, TEXT_ARGS_BEFORE) && fault_has(fault, TEXT_ARGS_AFTER)) {
		put_changes(record, fault);
	} else {
		record_put(record, "args_changed", value_null());
		record_put(record, "changed_args", value_null());
	}
}
