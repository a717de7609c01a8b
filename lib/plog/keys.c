#include "plog/keys.h"

#include "base/number.h"
#include "plog/words.h"

#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

enum {
	SENSE_REACH = 160,
	KIND_REACH = 40,
	LONGEST_VALUE = 4096,
	LARGEST_KERNEL = 16 * 1024 * 1024,
	TASK_BITS = 16,
};

/* What follows the key. `report_stream_id` and `model stream_id` are not `stream_id`. */
static bool find_value(const struct log_message *message, struct span key, struct span *value)
{
	*value = message->text;
	if (key.len == 0) {
		*value = span_after(*value, message->anchor_len);
		return message->anchor_len > 0;
	}
	while (words_pass(value, key)) {
		const struct span before = span_between(message->text.ptr, value->ptr - key.len);

		/* A line that opens with such a key may have been wrapped inside a longer one. */
		if (!is_word(key.ptr[0]) ||
		    (before.len ? !is_word(span_end(before)[-1]) && !span_ends(before, "model ")
		                : message->anchor_len > 0 || !span_find_byte(key, '_')))
			return true;
	}
	return false;
}

static bool is_hex(char c)
{
	return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f') || (c | 0x20) == 'x';
}

/* Whether a number is whole, going by what follows it. */
static bool is_ended(const struct log_message *message, const struct key *key, struct span rest)
{
	if (rest.len == 0)
		return message->closed ||
		       (key->last && (!message->unended || key->shape != SHAPE_LONG_TASK));
	return !is_word(rest.ptr[0]) && rest.ptr[0] != '(' &&
	       (rest.ptr[0] != '[' || key->fact == NUMBER_API_CODE);
}

static void read_number(const struct log_message *message, const struct key *key, struct span value,
                        struct clue *clue)
{
	int64_t number = UNKNOWN;
	uint64_t hex;

	if (key->shape != SHAPE_HEX)
		number = words_take_number(&value);
	else if (number_parse_hex(span_take_while(&value, is_hex), &hex))
		number = (int64_t)(hex & ADDRESS_MASK);
	/* HCCL prints "none" as the largest 32-bit number. */
	if (number == UNKNOWN || (key->shape == SHAPE_DECIMAL && number == UINT32_MAX))
		return;
	if (key->shape == SHAPE_SECONDS) {
		if (number > INT32_MAX)
			return;
		if (span_take(&value, "min"))
			number *= 60;
		else if (!span_take(&value, "s") && !is_ended(message, key, value))
			return;
	} else if (!is_ended(message, key, value)) {
		return;
	}
	if (key->shape == SHAPE_LONG_TASK && number >> TASK_BITS) {
		clue->numbers[NUMBER_FLIP] = number >> TASK_BITS;
		number &= (1 << TASK_BITS) - 1;
	}
	clue->numbers[key->fact] = number;
}

/* Where a name ends, or the text's length. A backslash is the \n of a quoted message. */
static size_t name_length(struct span text)
{
	for (size_t at = 0; at < text.len; at += SIMD_WIDTH) {
		const simd_bytes bytes = simd_load(text.ptr + at);
		const uint32_t bits = simd_bits((bytes == ',') | (bytes == '\\') | (bytes == '^') |
		                                (bytes == '"') | (bytes == '\''));

		if (bits)
			return MIN(at + first_bit(bits), text.len);
	}
	return text.len;
}

static struct span read_name(const struct log_message *message, const struct key *key,
                             struct span value)
{
	const size_t length = name_length(value);
	struct span name = span_trim(span_first(value, length));

	/* One that ends its line is followed by the next, where lines were joined. */
	if (key->last)
		name = words_before(name, SPAN(" ["));
	const bool ended = length < value.len || message->closed || key->last;
	const bool dotted =
		(length == value.len || value.ptr[length] != ',') && span_chop(&name, ".");

	if (!ended && !dotted && !span_ends(name, "__kernel0"))
		return (struct span){0};
	/* A name with a blank has run into other text, or is `not found kernel name`. */
	if (key->fact != TEXT_ERROR && (span_is(name, "none") || span_find_byte(name, ' ')))
		return (struct span){0};
	return name;
}

static struct span read_code(const struct log_message *message, const struct key *key,
                             struct span value)
{
	struct span rest = value;

	if (!rest.len || !is_digit(rest.ptr[0]))
		return (struct span){0};
	do
		span_take_while(&rest, is_hex);
	while (rest.len > 2 && rest.ptr[0] == ',' && is_digit(rest.ptr[2]) &&
	       span_take(&rest, ", "));
	return is_ended(message, key, rest) ? span_between(value.ptr, rest.ptr) : (struct span){0};
}

static struct span read_text(const struct log_message *message, const struct key *key,
                             struct span value)
{
	if (key->shape == SHAPE_NAME)
		return read_name(message, key, value);
	if (key->shape == SHAPE_CODE)
		return read_code(message, key, value);
	for (size_t i = 0; i < COUNT_OF(key->stops) && key->stops[i].len; i++) {
		const struct span before = words_before(value, key->stops[i]);

		if (before.len < value.len)
			return span_trim_right(before);
	}
	return key->shape == SHAPE_FIELD ? (struct span){0} : span_trim_right(value);
}

/* `0(ffts), ...`, `13[hccl fftsplus timeout]` or `Notify Wait], ...` */
static void read_kind(struct span value, struct clue *clue)
{
	value = span_first(value, KIND_REACH);
	value = span_first(value, name_length(value));
	const enum kind kind = kind_by_words(value);
	struct nature *nature = &clue->nature;

	if (kind == KIND_OTHER || (kind == KIND_NOTIFY_WAIT && nature->kind == KIND_HCCL_TIMEOUT))
		return;
	nature->kind = kind;
	nature->strength = STRENGTH_FIRM;
	nature->trust = clue->type == CLUE_KERNEL ? TRUST_CODE : TRUST_GUESS;
	/* An opener gives the type of the task, and one FFTS+ task may hold work of any kind. */
	if (clue->type == CLUE_KERNEL || kind == KIND_EVENT_WAIT)
		nature->kinds = kind_rows[kind].family;
}

static void read_reason(struct span value, struct clue *clue)
{
	span_take(&value, "[");
	const struct outcome *outcome = outcome_by_reason(
		span_trim_right(words_before(span_first(value, name_length(value)), SPAN("]"))));

	if (outcome)
		clue->numbers[NUMBER_API_CODE] = outcome->api_code;
}

static bool is_known(const struct key *key, const struct clue *clue)
{
	if (key->shape < SHAPE_NAME)
		return clue->numbers[key->fact] != UNKNOWN;
	return key->shape < SHAPE_KIND && clue_text(clue, (enum text)key->fact).len;
}

static void read_key(const struct log_message *message, const struct key *key, struct clue *clue)
{
	struct span value;

	if (is_known(key, clue) || !find_value(message, key->words, &value))
		return;
	value = words_trim_left(value);
	if (key->shape < SHAPE_NAME) {
		read_number(message, key, value, clue);
	} else if (key->shape == SHAPE_KIND) {
		read_kind(value, clue);
	} else if (key->shape == SHAPE_REASON) {
		read_reason(value, clue);
	} else {
		const struct span text = span_first(read_text(message, key, value), LONGEST_VALUE);

		if (text.len && clue->text_count < CLUE_MAX_TEXTS)
			clue->texts[clue->text_count++] =
				(struct clue_text){(enum text)key->fact, text};
	}
}

/* False for a code that is no fault of a device. */
static bool read_outcome(struct clue *clue)
{
	const struct outcome *outcome =
		clue->type == CLUE_API ? outcome_by_api_code(clue->numbers[NUMBER_API_CODE])
				       : outcome_by_ret_code(clue->numbers[NUMBER_RET_CODE]);

	if (clue->type == CLUE_KERNEL)
		return true;
	if (!outcome)
		return clue->type != CLUE_API && clue->type != CLUE_RESULT;
	/* Every sort of wait times out with the one code. */
	if (outcome->kind == KIND_NOTIFY_WAIT && clue->nature.kind == KIND_EVENT_WAIT)
		return true;
	clue->nature.kind = outcome->kind;
	clue->nature.kinds =
		outcome->kind == KIND_NOTIFY_WAIT ? KINDS_WAIT : kind_rows[outcome->kind].family;
	clue->nature.trust = kind_is_in(outcome->kind, 1 << KIND_OTHER | 1 << KIND_NOTIFY_WAIT)
	                             ? TRUST_NONE
	                     : outcome->kind == KIND_AICORE_TIMEOUT ? TRUST_FINAL
	                                                            : TRUST_CODE;
	if (clue->type == CLUE_OPENER)
		clue->nature.strength = STRENGTH_FIRM;
	return true;
}

static void derive(struct clue *clue)
{
	int64_t *numbers = clue->numbers;
	const int64_t offset = numbers[NUMBER_PC_CURRENT] - numbers[NUMBER_PC_START];

	/* After a wild jump the program counter says nothing of the kernel. */
	if (numbers[NUMBER_PC_START] > 0 && offset >= 0 && offset < LARGEST_KERNEL)
		numbers[NUMBER_PC_OFFSET] = offset;
	numbers[NUMBER_LAST_SERIAL] = numbers[NUMBER_SERIAL];
	if (clue->type == CLUE_OPENER && clue->stamped && clue->nature.strength == STRENGTH_FIRM)
		numbers[NUMBER_OPENED] = numbers[NUMBER_TIME];
}

bool keys_read(const struct sense *senses, const struct log_message *message, struct clue *clue)
{
	const struct span start = span_first(message->text, SENSE_REACH);
	const struct sense *sense = senses;

	while (sense->words.len && !words_find(start, sense->words))
		sense++;
	if (sense->type == CLUE_NONE)
		return false;
	clue->type = sense->type;
	clue->nature = sense->nature;
	if (!clue->nature.kinds)
		clue->nature.kinds = kind_rows[clue->nature.kind].family;
	for (const struct key *key = sense->keys; key && key->words.ptr; key++)
		read_key(message, key, clue);
	if (!read_outcome(clue))
		return false;
	derive(clue);
	return true;
}
