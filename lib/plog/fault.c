#include "plog/fault.h"

#include <stdlib.h>

enum {
	/* Past this a fault takes no more tensors, arguments or paths. */
	MOST_TEXT_BYTES = 64 * 1024,
	MOST_KEPT_BYTES = 2048,
	FIRST_LOG = 1, /* the index of a log that has been the fault's first */
};

/* Stands before each text in `texts`. */
struct heading {
	uint16_t name, length;
	int32_t index;
};

struct fault *fault_new(struct fault *used)
{
	struct fault *fault = used ? used : NEW(struct fault, 1);

	if (fault->texts.capacity > MOST_KEPT_BYTES)
		buf_free(&fault->texts);
	*fault = (struct fault){
		.nature.kinds = KINDS_ANY,
		.source = UINT64_MAX,
		.thread = UNKNOWN,
		.last_time = UNKNOWN,
		.texts = {.ptr = fault->texts.ptr, .capacity = fault->texts.capacity},
	};
	memset(fault->numbers, 0xff, sizeof fault->numbers);
	return fault;
}

void fault_free(struct fault *fault)
{
	buf_free(&fault->texts);
	free(fault);
}

size_t fault_size(const struct fault *fault)
{
	return sizeof *fault + fault->texts.capacity;
}

bool fault_next_text(struct span *rest, struct fault_text *text)
{
	struct heading heading;

	if (rest->len == 0)
		return false;
	memcpy(&heading, rest->ptr, sizeof heading);
	*text = (struct fault_text){(enum text)heading.name, heading.index,
	                            (struct span){rest->ptr + sizeof heading, heading.length}};
	*rest = span_after(*rest, sizeof heading + heading.length);
	return true;
}

struct span fault_text(const struct fault *fault, enum text name)
{
	struct span rest = buf_span(&fault->texts), found = {0};
	struct fault_text text;

	while (fault_has(fault, name) && fault_next_text(&rest, &text))
		if (text.name == name && (name != TEXT_LOG || text.index == FIRST_LOG))
			found = text.text;
	return found;
}

struct span fault_memory_figures(struct span error)
{
	const char *end = span_starts(error, "Tried to allocate")
	                          ? span_find(error, SPAN(" already allocated"))
	                          : NULL;

	return end ? span_between(error.ptr, end) : (struct span){0};
}

static void append(struct fault *fault, struct fault_text text)
{
	const struct span bytes = span_first(text.text, UINT16_MAX);
	const struct heading heading = {(uint16_t)text.name, (uint16_t)bytes.len, text.index};

	buf_room(&fault->texts, sizeof heading + bytes.len);
	buf_add(&fault->texts, (struct span){(const char *)&heading, sizeof heading});
	buf_add(&fault->texts, bytes);
	fault->texts_held |= 1U << text.name;
}

/* What a core says when it has set no error bit, which another core may improve on. */
static bool is_vague(struct span error)
{
	return span_starts(error, "timeout or trap");
}

static bool is_news(const struct fault *fault, struct fault_text text)
{
	struct span rest = buf_span(&fault->texts);
	struct fault_text held;

	if (!fault_has(fault, text.name))
		return true;
	if (text.name == TEXT_ERROR)
		return !is_vague(text.text) && is_vague(fault_text(fault, TEXT_ERROR));
	if (text.name < TEXT_SINGLE_COUNT || rest.len > MOST_TEXT_BYTES)
		return false;
	while (fault_next_text(&rest, &held))
		if (held.name == text.name &&
		    (text.name >= TEXT_INPUT ? held.index == text.index
		                             : span_equal(held.text, text.text)))
			return false;
	return true;
}

void fault_add_text(struct fault *fault, struct fault_text text)
{
	if (text.text.len && is_news(fault, text))
		append(fault, text);
}

void fault_add_log(struct fault *fault, struct span path, uint64_t line, bool first)
{
	if (!first) {
		fault_add_text(fault, (struct fault_text){TEXT_LOG, 0, path});
	} else if (span_equal(fault_text(fault, TEXT_LOG), path)) {
		fault->line = line;
	} else if (fault->texts.len <= MOST_TEXT_BYTES) {
		append(fault, (struct fault_text){TEXT_LOG, FIRST_LOG, path});
		fault->line = line;
	}
}

/* Takes the earlier time, unless that is the other one cut to whole seconds. */
static void add_time(struct fault *fault, int64_t time)
{
	if (local_time_precedes(time, fault->numbers[NUMBER_TIME]))
		fault->numbers[NUMBER_TIME] = time;
}

static void add_nature(struct nature *nature, struct nature other)
{
	nature->strength = MAX(nature->strength, other.strength);
	if (!(nature->kinds & other.kinds))
		return;
	nature->kinds &= other.kinds;
	if (kind_is_in(other.kind, nature->kinds) && other.kind != KIND_OTHER &&
	    (other.trust > nature->trust || nature->kind == KIND_OTHER ||
	     !kind_is_in(nature->kind, nature->kinds))) {
		nature->kind = other.kind;
		nature->trust = other.trust;
	}
}

static void add_numbers(struct fault *fault, const int64_t *other)
{
	int64_t *numbers = fault->numbers;

	if (numbers[NUMBER_RET_CODE] == RET_CODE_GRAPH && other[NUMBER_RET_CODE] != UNKNOWN)
		numbers[NUMBER_RET_CODE] = UNKNOWN;
	if (other[NUMBER_SERIAL] != UNKNOWN) {
		numbers[NUMBER_SERIAL] =
			MIN(known_or(numbers[NUMBER_SERIAL], INT64_MAX), other[NUMBER_SERIAL]);
		numbers[NUMBER_LAST_SERIAL] =
			MAX(numbers[NUMBER_LAST_SERIAL], other[NUMBER_LAST_SERIAL]);
	}
	add_time(fault, other[NUMBER_TIME]);
	for (enum number name = 0; name < NUMBER_COUNT; name++)
		numbers[name] = known_or(numbers[name], other[name]);
}

void fault_add_clue(struct fault *fault, const struct clue *clue)
{
	const int64_t index = clue->numbers[NUMBER_INDEX];

	add_nature(&fault->nature, clue->nature);
	add_numbers(fault, clue->numbers);
	bit_set_add(&fault->cores, (uint64_t)clue->numbers[NUMBER_CORE]);
	for (size_t i = 0; i < clue->text_count; i++) {
		const struct clue_text *text = &clue->texts[i];

		if (text->name == TEXT_WHOLE_CODE ||
		    (text->name == TEXT_CODE && !(clue->nature.kinds & ~(unsigned)KINDS_CORE)))
			bits_add_code(&fault->bits, text->text, text->name == TEXT_WHOLE_CODE);
		if (text->name != TEXT_WHOLE_CODE)
			fault_add_text(fault,
			               (struct fault_text){text->name,
			                                   (int32_t)MIN(MAX(index, 0), UINT16_MAX),
			                                   text->text});
	}
}

void fault_merge(struct fault *fault, const struct fault *other)
{
	struct span rest = buf_span(&other->texts);
	struct fault_text text;

	add_nature(&fault->nature, other->nature);
	add_numbers(fault, other->numbers);
	bits_join(&fault->bits, &other->bits);
	bit_set_join(&fault->cores, &other->cores);
	fault->closed |= other->closed;
	fault->has_result |= other->has_result;
	while (fault_next_text(&rest, &text)) {
		if (text.name == TEXT_LOG)
			text.index = 0;
		fault_add_text(fault, text);
	}
}
