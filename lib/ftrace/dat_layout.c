#include "ftrace/dat_layout.h"

#include "ftrace/event.h"

/* One conversion of a print format, with the text before it: ` pid=%d`. */
struct conversion {
	struct span before;
	char letter, extension; /* %pS is 'p' and 'S' */
	uint8_t size;           /* that its length modifier means */
	const struct tep_print_arg *argument;
};

struct conversions {
	struct span rest;
	const struct tep_print_arg *argument;
	unsigned long_size;
};

static bool is_number_size(size_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool is_flag_or_width(char c)
{
	return is_digit(c) || (c && strchr("-+ #.*", c));
}

static bool is_length(char c)
{
	return c && strchr("hlLzZt", c);
}

static struct conversions conversions_of(const struct tep_event *event, unsigned long_size)
{
	const bool is_usable =
		event->print_fmt.format && !((unsigned)event->flags & TEP_EVENT_FL_FAILED);

	return (struct conversions){span_of(is_usable ? event->print_fmt.format : ""),
	                            event->print_fmt.args, long_size};
}

static const struct tep_print_arg *take_argument(struct conversions *all)
{
	const struct tep_print_arg *argument = all->argument;

	if (argument)
		all->argument = argument->next;
	while (argument && argument->type == TEP_PRINT_TYPE)
		argument = argument->typecast.item;
	return argument;
}

static bool next_conversion(struct conversions *all, struct conversion *one)
{
	*one = (struct conversion){0};
	if (!span_cut(all->rest, '%', &one->before, &all->rest))
		return false;
	for (size_t stars = span_count(span_take_while(&all->rest, is_flag_or_width), '*'); stars;
	     stars--)
		take_argument(all);
	const struct span length = span_take_while(&all->rest, is_length);

	if (span_starts(length, "h"))
		one->size = length.len == 1 ? 2 : 1;
	else if (span_is(length, "ll") || span_is(length, "L"))
		one->size = 8;
	else
		one->size = length.len ? (uint8_t)all->long_size : 4;
	if (all->rest.len)
		one->letter = all->rest.ptr[0];
	all->rest = span_after(all->rest, 1);
	if (one->letter == 'p' && all->rest.len && is_letter(all->rest.ptr[0])) {
		one->extension = all->rest.ptr[0];
		all->rest = span_after(all->rest, 1);
	}
	one->argument = one->letter == '%' ? NULL : take_argument(all);
	return true;
}

/* The field that an argument is, with nothing done to it; or NULL. */
static const char *field_name_of(const struct tep_print_arg *argument)
{
	if (argument && argument->type == TEP_PRINT_FIELD)
		return argument->field.name;
	return argument && argument->type == TEP_PRINT_STRING ? argument->string.string : NULL;
}

static enum dat_kind kind_of_array(const struct tep_format_field *stored)
{
	const struct span type = span_of(stored->type);

	if (span_find(type, SPAN("cpumask_t")) ||
	    (span_find(type, SPAN("unsigned long")) && span_ends(span_of(stored->name), "mask")))
		return DAT_MASK;
	/* libtraceevent also takes arrays of u8 for strings, but those are addresses and packets.
	 */
	return span_find(type, SPAN("char")) && !span_find(type, SPAN("unsigned")) &&
	                       !span_find_byte(type, '*')
	               ? DAT_STRING
	               : DAT_ARRAY;
}

/* libtraceevent 1.7 gives no size for the items of a probe's `u64 how[]`. */
static uint8_t item_size_of(const struct tep_format_field *stored)
{
	struct span type = span_of(stored->type);
	uint64_t bits;

	if (is_number_size(stored->elementsize))
		return (uint8_t)stored->elementsize;
	type = span_after(type, 1);
	return number_parse_uint(span_take_while(&type, is_digit), &bits) &&
	                       is_number_size(bits / 8)
	               ? (uint8_t)(bits / 8)
	               : 1;
}

static struct dat_field describe(const struct tep_format_field *stored)
{
	struct span name = span_of(stored->name);
	struct dat_field field = {
		.key = span_take_while(&name, is_word),
		.offset = (uint32_t)stored->offset,
		.size = (uint32_t)stored->size,
		.is_signed = stored->flags & TEP_FIELD_IS_SIGNED,
	};

	if (stored->flags & TEP_FIELD_IS_DYNAMIC)
		field.storage = stored->flags & TEP_FIELD_IS_RELATIVE ? DAT_RELATIVE : DAT_LOCATED;
	else if (field.size == 0)
		field.storage = DAT_TO_END;
	if (field.storage != DAT_IN_PLACE || stored->flags & TEP_FIELD_IS_ARRAY ||
	    !is_number_size(field.size)) {
		field.kind = kind_of_array(stored);
		field.item_size = item_size_of(stored);
	} else {
		const bool is_address =
			stored->flags & TEP_FIELD_IS_POINTER || pairs_is_text_key(field.key);

		field.kind = is_address ? DAT_ADDRESS : DAT_INTEGER;
		field.item_size = (uint8_t)field.size;
	}
	field.shown_size = field.item_size;
	field.is_shown_signed = field.is_signed;
	return field;
}

/* What the print format does with a field tells what the field is. */
static void refine(struct dat_field *field, const struct conversion *conversion)
{
	if (field->kind > DAT_ADDRESS) {
		if (field->kind == DAT_ARRAY && field->item_size == 1 && conversion->letter == 's')
			field->kind = DAT_STRING;
	} else if (conversion->letter == 's') {
		field->kind = DAT_CONSTANT;
	} else if (conversion->extension == 's' || conversion->extension == 'f') {
		field->kind = DAT_SYMBOL;
	} else if (conversion->extension == 'S' || conversion->extension == 'F') {
		field->kind = DAT_SYMBOL_OFFSET;
	} else if (conversion->letter == 'p') {
		field->kind = DAT_ADDRESS;
	}
}

static void add_stored(struct dat_layout *layout, const struct tep_event *event, unsigned long_size)
{
	struct conversions all = conversions_of(event, long_size);
	struct conversion conversion;

	for (const struct tep_format_field *stored = event->format.fields; stored;
	     stored = stored->next) {
		struct dat_field field = describe(stored);

		/* These are code addresses, though they are printed as plain numbers. */
		if (field.kind <= DAT_ADDRESS &&
		    (span_starts(field.key, "__probe_") || span_is(field.key, "call_site")))
			field.kind = DAT_SYMBOL_OFFSET;
		ARRAY_PUSH(layout->fields, field);
	}
	while (next_conversion(&all, &conversion)) {
		const char *name = field_name_of(conversion.argument);

		for (size_t i = 0; name && i < layout->fields.count; i++)
			if (span_is(layout->fields.items[i].key, name))
				refine(&layout->fields.items[i], &conversion);
	}
}

/* The key of ` pid=`, after what may end the value before it; empty for any other text. */
static struct span key_of(struct span before, bool is_first)
{
	if (!is_first) {
		if (!span_take(&before, " [ns]") && !span_take(&before, " ==>"))
			span_take(&before, ",");
		if (!span_take(&before, " "))
			return SPAN("");
	}
	const struct span key = span_take_while(&before, is_word);

	return span_is(before, "=") ? key : SPAN("");
}

static bool add_shown(struct dat_layout *layout, struct tep_event *event, struct span key,
                      const struct conversion *conversion)
{
	const bool is_state = span_is(key, "prev_state");
	const char *name = is_state ? "prev_state" : field_name_of(conversion->argument);
	const struct tep_format_field *stored = name ? tep_find_field(event, name) : NULL;

	if (!stored || key.len == 0 || !conversion->letter)
		return false;
	struct dat_field field = describe(stored);

	field.key = key;
	if (is_state && field.kind == DAT_INTEGER) {
		field.kind = DAT_STATE;
	} else if (field.kind == DAT_INTEGER && strchr("dui", conversion->letter) &&
	           !pairs_is_text_key(key)) {
		field.shown_size = conversion->size;
		field.is_shown_signed = conversion->letter != 'u';
	} else if (field.kind != DAT_STRING || conversion->letter != 's') {
		return false;
	}
	ARRAY_PUSH(layout->fields, field);
	return true;
}

/* A format of nothing but `key=%d key=%s` need not be printed for its text to be known. */
static bool add_printed(struct dat_layout *layout, struct tep_event *event, unsigned long_size)
{
	struct conversions all = conversions_of(event, long_size);
	struct conversion conversion;

	while (next_conversion(&all, &conversion)) {
		const size_t count = layout->fields.count;

		if (count && conversion.before.len == 0 &&
		    layout->fields.items[count - 1].kind == DAT_STATE)
			continue;
		if (!add_shown(layout, event, key_of(conversion.before, count == 0), &conversion))
			return false;
	}
	return layout->fields.count && (all.rest.len == 0 || span_is(all.rest, " [ns]"));
}

static bool has_printed_schema(const struct tep_event *event, const struct schema *schema)
{
	const struct span system = span_of(event->system);

	return span_is(system, "sched") || span_is(system, "power") || span_is(system, "devfreq") ||
	       span_starts(system, "thermal") || (span_is(system, "clk") && schema);
}

/* Keeps just these fields, the second of which may be missing. */
static bool add_named(struct dat_layout *layout, struct tep_event *event, const char *first,
                      const char *second)
{
	const struct tep_format_field *fields[] = {tep_find_field(event, first),
	                                           tep_find_field(event, second)};

	for (size_t i = 0; i < COUNT_OF(fields) && fields[0] && fields[i]; i++)
		ARRAY_PUSH(layout->fields, describe(fields[i]));
	return fields[0] != NULL;
}

static enum dat_way choose_way(struct dat_layout *layout, struct tep_event *event,
                               unsigned long_size)
{
	const bool is_ftrace = strcmp(event->system, "ftrace") == 0;

	if (is_ftrace && span_is(layout->name, EVENT_MARKER) &&
	    add_named(layout, event, "buf", "ip"))
		return DAT_AS_MARKER;
	if (is_ftrace && layout->schema && layout->schema->role == ROLE_STACK &&
	    add_named(layout, event, "caller", "size"))
		return DAT_AS_STACK;
	if (schema_is_message(layout->schema))
		return DAT_BY_PRINTING;
	if (has_printed_schema(event, layout->schema))
		return add_printed(layout, event, long_size) ? DAT_BY_FIELDS : DAT_BY_PRINTING;
	add_stored(layout, event, long_size);
	return DAT_BY_FIELDS;
}

void dat_layout_build(struct dat_layout *layout, struct tep_event *event, unsigned long_size)
{
	const struct tep_format_field *pid = tep_find_common_field(event, "common_pid");

	layout->name = span_of(event->name);
	layout->schema = schema_find(layout->name);
	if (pid && pid->size == 4)
		layout->pid = describe(pid);
	layout->way = choose_way(layout, event, long_size);
}
