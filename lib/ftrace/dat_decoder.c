#include "ftrace/dat_decoder.h"

#include <inttypes.h>

#include "ftrace/classes.h"
#include "ftrace/spelling.h"

typedef const struct dat_name *name_finder(const struct dat_names *names, uint64_t number);

void dat_decoder_open(struct dat_decoder *decoder, struct dat_catalog *catalog,
                      const struct trace_options *options)
{
	*decoder = (struct dat_decoder){
		.catalog = catalog,
		.is_big_endian = catalog->file->bytes.is_big_endian,
		.parser = {.options = options},
		.printer = {.catalog = catalog},
	};
}

static inline const struct dat_name *
recall(struct dat_recent *recent, const struct dat_names *names, name_finder *find, uint64_t number)
{
	struct dat_recent *entry = &recent[(number * 0x9e3779b97f4a7c15 >> 32) % DAT_RECENT_NAMES];

	if (UNLIKELY(!entry->is_set || entry->number != number))
		*entry = (struct dat_recent){number, find(names, number), true};
	return entry->name;
}

static struct value symbol_value(struct dat_decoder *decoder, uint64_t address, bool with_offset)
{
	const struct dat_name *symbol =
		recall(decoder->symbols, dat_catalog_symbols(decoder->catalog),
	               dat_names_find_symbol, address);

	if (!symbol)
		return spelling_address(&decoder->parser.fields, address);
	if (!with_offset)
		return value_text(symbol->name);
	char *text = arena_bytes(&decoder->parser.fields.arena, symbol->name.len + NUMBER_ROOM);
	char *end = mempcpy(mempcpy(text, symbol->name.ptr, symbol->name.len), "+0x", 3);

	return value_text(span_between(text, number_print_hex(end, address - symbol->number)));
}

/* Which letters the bits stand for is in the print format, so each new state is printed once. */
static struct value state_value(struct dat_decoder *decoder, uint64_t bits)
{
	struct record printed = {0};

	for (size_t i = 0; i < decoder->state_count; i++)
		if (decoder->states[i].bits == bits)
			return decoder->states[i].letters;
	pairs_parse(&printed, dat_print(&decoder->printer, decoder->layout, decoder->record),
	            &(struct comm_rule){0});
	const struct value shown = fields_get(record_fields(&printed), "prev_state");
	const bool is_kept = decoder->state_count < DAT_KNOWN_STATES;
	struct arena *arena = is_kept ? &decoder->arena : &decoder->parser.fields.arena;
	const struct value letters = shown.type == VALUE_TEXT
	                                     ? value_text(arena_copy(arena, value_span(shown)))
	                                     : value_uint(bits);

	if (is_kept)
		decoder->states[decoder->state_count++] = (struct dat_state){bits, letters};
	record_free(&printed);
	return letters;
}

/* Keeps the low bytes of a number, and extends its sign or zeros. */
static inline uint64_t resize(uint64_t number, unsigned size, bool is_signed)
{
	const unsigned unused = 64 - 8 * size;

	return is_signed ? (uint64_t)((int64_t)(number << unused) >> unused)
	                 : number << unused >> unused;
}

static inline struct value integer_value(const struct dat_field *field, uint64_t stored)
{
	const uint64_t shown = resize(resize(stored, field->item_size, field->is_signed),
	                              field->shown_size, field->is_shown_signed);

	return (struct value){.type = field->is_shown_signed ? VALUE_INT : VALUE_UINT,
	                      .natural = shown};
}

static struct value named_value(struct dat_decoder *decoder, enum dat_kind kind, uint64_t number)
{
	const struct dat_name *string;

	if (kind == DAT_SYMBOL || kind == DAT_SYMBOL_OFFSET)
		return symbol_value(decoder, number, kind == DAT_SYMBOL_OFFSET);
	if (kind == DAT_STATE)
		return state_value(decoder, number);
	if (kind == DAT_CONSTANT && (string = dat_names_find(&decoder->catalog->strings, number)))
		return value_text(string->name);
	return spelling_address(&decoder->parser.fields, number);
}

/* The field's bytes, or as many of them as the record has. */
static inline struct span locate(const struct dat_decoder *decoder, const struct dat_field *field)
{
	const struct span rest = span_after(decoder->record, field->offset);

	if (LIKELY(field->storage == DAT_IN_PLACE))
		return span_first(rest, field->size);
	if (field->storage == DAT_TO_END || rest.len < 4)
		return rest;
	const uint64_t place = dat_number(rest.ptr, 4, decoder->is_big_endian);
	const size_t base = field->storage == DAT_RELATIVE ? field->offset + 4 : 0;

	return span_first(span_after(decoder->record, base + (place & 0xffff)), place >> 16);
}

static inline simd_bytes class_not_nul(simd_bytes bytes)
{
	return bytes != 0;
}

static inline struct span up_to_nul(struct span bytes)
{
	return (struct span){bytes.ptr, class_run(bytes, class_not_nul)};
}

static void add_array(struct dat_decoder *decoder, const struct dat_field *field, struct span bytes)
{
	struct record *fields = &decoder->parser.fields;
	const size_t opened = record_open_key(fields, field->key, VALUE_ARRAY);

	for (; bytes.len >= field->item_size; bytes = span_after(bytes, field->item_size))
		record_push(fields, integer_value(field, dat_number(bytes.ptr, field->item_size,
		                                                    decoder->is_big_endian)));
	record_close(fields, opened);
}

/* As the kernel prints it: 32 bits a group, the highest first. */
static struct value mask_value(struct dat_decoder *decoder, struct span bytes)
{
	const size_t long_size = decoder->catalog->file->long_size;
	struct buf text = {0};

	for (size_t i = bytes.len / long_size; i-- > 0;) {
		const uint64_t word =
			dat_number(bytes.ptr + i * long_size, long_size, decoder->is_big_endian);

		if (long_size == 8)
			buf_printf(&text, "%08" PRIx64 ",", word >> 32);
		buf_printf(&text, "%08" PRIx64 "%s", word & UINT32_MAX, i ? "," : "");
	}
	const struct span mask = arena_copy(&decoder->parser.fields.arena, buf_span(&text));

	buf_free(&text);
	return value_text(mask);
}

static inline void add_field(struct dat_decoder *decoder, const struct dat_field *field)
{
	struct record *fields = &decoder->parser.fields;
	const struct span bytes = locate(decoder, field);

	if (field->kind == DAT_STRING) {
		record_add_word(fields, field->key, value_text(up_to_nul(bytes)));
	} else if (UNLIKELY(field->kind == DAT_ARRAY)) {
		add_array(decoder, field, bytes);
	} else if (UNLIKELY(field->kind == DAT_MASK)) {
		record_add_word(fields, field->key, mask_value(decoder, bytes));
	} else if (UNLIKELY(bytes.len < field->size)) {
		record_add_word(fields, field->key, value_null());
	} else {
		const uint64_t number = dat_number(bytes.ptr, field->size, decoder->is_big_endian);

		if (field->kind == DAT_INTEGER)
			record_add_word(fields, field->key, integer_value(field, number));
		else
			record_add_word(fields, field->key,
			                named_value(decoder, field->kind, number));
	}
}

/* The layout's second field as a number, or `otherwise` if it has none. */
static uint64_t second_field(const struct dat_decoder *decoder, uint64_t otherwise)
{
	const struct dat_layout *layout = decoder->layout;
	const struct dat_field *field = layout->fields.count > 1 ? &layout->fields.items[1] : NULL;

	if (!field || field->kind > DAT_ADDRESS || locate(decoder, field).len < field->size)
		return otherwise;
	return dat_number(locate(decoder, field).ptr, field->size, decoder->is_big_endian);
}

/* The format declares eight frames, but a record holds as many as there were. */
static void decode_stack(struct dat_decoder *decoder)
{
	const size_t size = decoder->catalog->file->long_size;
	const bool is_kernel = span_is(decoder->layout->name, "kernel_stack");
	struct span bytes = span_after(decoder->record, decoder->layout->fields.items[0].offset);
	struct record *stack = &decoder->parser.stack;

	for (uint64_t left = second_field(decoder, UINT64_MAX); left && bytes.len >= size; left--) {
		const uint64_t address = dat_number(bytes.ptr, size, decoder->is_big_endian);

		if (address == 0 || resize(address, (unsigned)size, true) == UINT64_MAX)
			break;
		record_push(stack, is_kernel ? symbol_value(decoder, address, false)
		                             : spelling_address(stack, address));
		bytes = span_after(bytes, size);
	}
	decoder->event.body.stack = record_fields(stack);
}

static void decode_marker(struct dat_decoder *decoder)
{
	const struct span text =
		span_after(decoder->record, decoder->layout->fields.items[0].offset);

	body_parse_message(&decoder->parser, &decoder->event,
	                   value_span(symbol_value(decoder, second_field(decoder, 0), false)),
	                   up_to_nul(text));
}

static void decode_fields(struct dat_decoder *decoder)
{
	const struct dat_layout *layout = decoder->layout;

	for (size_t i = 0; i < layout->fields.count; i++)
		add_field(decoder, &layout->fields.items[i]);
	if (layout->schema && layout->schema->mend)
		layout->schema->mend(&decoder->parser.fields);
	decoder->event.body.fields = record_fields(&decoder->parser.fields);
	if (decoder->parser.options->keep_text)
		decoder->event.body.text =
			span_trim(dat_print(&decoder->printer, layout, decoder->record));
}

static void decode(struct event *event)
{
	struct dat_decoder *decoder = CONTAINER_OF(event, struct dat_decoder, event);
	const struct trace_options *options = decoder->parser.options;
	const struct dat_layout *layout = decoder->layout;

	body_start(&decoder->parser, event);
	if (layout->way == DAT_AS_MARKER)
		decode_marker(decoder);
	else if (layout->way == DAT_AS_STACK)
		decode_stack(decoder);
	else if (layout->way == DAT_BY_FIELDS && !options->printed &&
	         !(options->rules.count && body_has_rule(options, layout->name)))
		decode_fields(decoder);
	else
		body_parse(&decoder->parser, event, layout->schema,
		           span_trim_left(dat_print(&decoder->printer, layout, decoder->record)));
}

static inline void read_task(struct dat_decoder *decoder)
{
	const struct span bytes = locate(decoder, &decoder->layout->pid);
	struct event *event = &decoder->event;

	if (bytes.len != 4)
		return;
	event->pid = (int32_t)dat_number(bytes.ptr, 4, decoder->is_big_endian);
	const struct dat_name *task = recall(decoder->tasks, &decoder->catalog->tasks,
	                                     dat_names_find, (uint64_t)event->pid);

	if (event->pid == 0)
		event->comm = SPAN("<idle>");
	else if (task)
		event->comm = task->name;
}

bool dat_decode(struct dat_decoder *decoder, struct span record)
{
	struct event *event = &decoder->event;
	const struct dat_layout *layout =
		record.len < 2
			? NULL
			: dat_catalog_layout(decoder->catalog,
	                                     dat_number(record.ptr, 2, decoder->is_big_endian));

	if (!layout)
		return false;
	decoder->layout = layout;
	decoder->record = record;
	event_clear(event);
	read_task(decoder);
	event->name = layout->name;
	event->is_message = schema_is_message(layout->schema);
	event->is_regular = layout->way == DAT_BY_FIELDS && !decoder->parser.options->printed;
	event->is_regular |= layout->schema && layout->schema->keys;
	event->decode = decode;
	return true;
}

void dat_decoder_close(struct dat_decoder *decoder)
{
	body_free(&decoder->parser);
	dat_printer_free(&decoder->printer);
	arena_free(&decoder->arena);
}
