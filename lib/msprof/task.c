#include "msprof/task.h"

#include "base/simd.h"

const struct column task_columns[TASK_KEY_COUNT] = {
	{"rank", COLUMN_INTEGER, COLUMN_PLAIN, "the process's rank in a distributed job"},
	{"device_id", COLUMN_INTEGER, COLUMN_PLAIN, "the NPU's number on its host"},
	{"step", COLUMN_INTEGER, COLUMN_PLAIN, "the profiler step"},
	{"stream_id", COLUMN_INTEGER, COLUMN_DETAIL, "the stream that it ran on"},
	{"task_id", COLUMN_INTEGER, COLUMN_DETAIL, "its number in the stream; numbers repeat"},
	{"model_id", COLUMN_INTEGER, COLUMN_DETAIL, "the graph that it belongs to"},
	{"name", COLUMN_STRING, COLUMN_PLAIN, "the operator's or collective's name"},
	{"type", COLUMN_STRING, COLUMN_PLAIN, "the operator's type; null at profiler level 0"},
	{"core", COLUMN_STRING, COLUMN_PLAIN, "what ran it: AI_CORE, AI_CPU, COMMUNICATION..."},
	{"op_state", COLUMN_STRING, COLUMN_DETAIL, "whether its shapes are static or dynamic"},
	{"start_us", COLUMN_NUMBER, COLUMN_PLAIN, "when it started, as recorded"},
	{"duration_us", COLUMN_NUMBER, COLUMN_PLAIN, "how long it ran"},
	{"launch_us", COLUMN_NUMBER, COLUMN_DETAIL, "when the host launched it (unified database)"},
	{"blocks", COLUMN_INTEGER, COLUMN_DETAIL, "the blocks that it was split into"},
	{"mix_blocks", COLUMN_INTEGER, COLUMN_DETAIL, "those of a MIX kernel's second core"},
	{"hf32_eligible", COLUMN_BOOLEAN, COLUMN_DETAIL, "whether it may compute in HF32"},
	{"input_shapes", COLUMN_STRING, COLUMN_DETAIL,
         "with ; between tensors and , between sizes"},
	{"input_data_types", COLUMN_STRING, COLUMN_DETAIL, "with ; between tensors"},
	{"input_formats", COLUMN_STRING, COLUMN_DETAIL, "with ; between tensors"},
	{"output_shapes", COLUMN_STRING, COLUMN_DETAIL, "as input_shapes"},
	{"output_data_types", COLUMN_STRING, COLUMN_DETAIL, "with ; between tensors"},
	{"output_formats", COLUMN_STRING, COLUMN_DETAIL, "with ; between tensors"},
	{"bound", COLUMN_STRING, COLUMN_PLAIN, "the busiest pipe of its main core"},
	{"bound_ratio", COLUMN_NUMBER, COLUMN_PLAIN, "that pipe's share of the cycles, 0 to 1"},
	{"memory_bound", COLUMN_NUMBER, COLUMN_DETAIL, "mte2 over the busier of mac and vec"},
	{"cube_utilization_pct", COLUMN_NUMBER, COLUMN_DETAIL,
         "how fully it occupied the cube cores"},
	{"metrics", COLUMN_OBJECT, COLUMN_DETAIL, "every counter, with its unit in its key"},
};

const struct task task_blank = {
	.rank = TASK_UNKNOWN,
	.device_id = TASK_UNKNOWN,
	.step = TASK_UNKNOWN,
	.stream_id = TASK_UNKNOWN,
	.task_id = TASK_UNKNOWN,
	.model_id = TASK_UNKNOWN,
	.start_ns = TASK_UNKNOWN,
	.duration_ns = TASK_UNKNOWN,
	.launch_ns = TASK_UNKNOWN,
	.blocks = TASK_UNKNOWN,
	.mix_blocks = TASK_UNKNOWN,
	.hf32_eligible = TASK_UNKNOWN,
	.batch_id = TASK_UNKNOWN,
	.bound_ratio = NAN,
	.memory_bound = NAN,
	.cube_utilization_pct = NAN,
};

enum member_kind {
	MEMBER_INTEGER,
	MEMBER_FLAG, /* an integer, 0 or 1 */
	MEMBER_NS,
	MEMBER_TEXT,
	MEMBER_REAL,
};

#define MEMBER(kind, name)                                                                         \
	{                                                                                          \
		kind, offsetof(struct task, name)                                                  \
	}

static const struct member {
	enum member_kind kind;
	size_t offset;
} members[TASK_METRICS] = {
	[TASK_RANK] = MEMBER(MEMBER_INTEGER, rank),
	[TASK_DEVICE_ID] = MEMBER(MEMBER_INTEGER, device_id),
	[TASK_STEP] = MEMBER(MEMBER_INTEGER, step),
	[TASK_STREAM_ID] = MEMBER(MEMBER_INTEGER, stream_id),
	[TASK_TASK_ID] = MEMBER(MEMBER_INTEGER, task_id),
	[TASK_MODEL_ID] = MEMBER(MEMBER_INTEGER, model_id),
	[TASK_NAME] = MEMBER(MEMBER_TEXT, name),
	[TASK_TYPE] = MEMBER(MEMBER_TEXT, type),
	[TASK_CORE] = MEMBER(MEMBER_TEXT, core),
	[TASK_OP_STATE] = MEMBER(MEMBER_TEXT, op_state),
	[TASK_START] = MEMBER(MEMBER_NS, start_ns),
	[TASK_DURATION] = MEMBER(MEMBER_NS, duration_ns),
	[TASK_LAUNCH] = MEMBER(MEMBER_NS, launch_ns),
	[TASK_BLOCKS] = MEMBER(MEMBER_INTEGER, blocks),
	[TASK_MIX_BLOCKS] = MEMBER(MEMBER_INTEGER, mix_blocks),
	[TASK_HF32_ELIGIBLE] = MEMBER(MEMBER_FLAG, hf32_eligible),
	[TASK_INPUT_SHAPES] = MEMBER(MEMBER_TEXT, input_shapes),
	[TASK_INPUT_DATA_TYPES] = MEMBER(MEMBER_TEXT, input_data_types),
	[TASK_INPUT_FORMATS] = MEMBER(MEMBER_TEXT, input_formats),
	[TASK_OUTPUT_SHAPES] = MEMBER(MEMBER_TEXT, output_shapes),
	[TASK_OUTPUT_DATA_TYPES] = MEMBER(MEMBER_TEXT, output_data_types),
	[TASK_OUTPUT_FORMATS] = MEMBER(MEMBER_TEXT, output_formats),
	[TASK_BOUND] = MEMBER(MEMBER_TEXT, bound),
	[TASK_BOUND_RATIO] = MEMBER(MEMBER_REAL, bound_ratio),
	[TASK_MEMORY_BOUND] = MEMBER(MEMBER_REAL, memory_bound),
	[TASK_CUBE_UTILIZATION] = MEMBER(MEMBER_REAL, cube_utilization_pct),
};

/* The member that a key stands for, as an lvalue of its type. */
#define MEMBER_AT(type, task, key) (*(type *)((char *)(task) + members[key].offset))

enum task_key task_key_named(struct span name)
{
	const struct column *column = columns_find((struct columns)COLUMNS(task_columns), name);

	return column ? (enum task_key)(column - task_columns) : TASK_KEY_COUNT;
}

ALWAYS_INLINE struct value get_member(const struct task *task, enum task_key key)
{
	if (members[key].kind == MEMBER_TEXT)
		return value_text_or_null(MEMBER_AT(const struct span, task, key));
	if (members[key].kind == MEMBER_REAL)
		return value_rounded(MEMBER_AT(const double, task, key), 3);
	const int64_t integer = MEMBER_AT(const int64_t, task, key);

	if (members[key].kind == MEMBER_FLAG)
		return value_if(integer != TASK_UNKNOWN, value_bool(integer != 0));
	return members[key].kind == MEMBER_NS ? task_us_value(integer) : task_id_value(integer);
}

struct value task_get(const struct task *task, enum task_key key)
{
	return get_member(task, key);
}

static bool is_in_range(enum task_key key, int64_t ns)
{
	return key == TASK_DURATION ? ns >= 0 && ns <= TASK_LONGEST_NS
	                            : ns >= -TASK_LATEST_NS && ns <= TASK_LATEST_NS;
}

static bool set_time(struct task *task, enum task_key key, struct value us)
{
	int64_t ns;

	if (!value_to_fixed(us, 3, &ns) || !is_in_range(key, ns))
		return false;
	MEMBER_AT(int64_t, task, key) = ns;
	return true;
}

bool task_set(struct task *task, enum task_key key, struct value value)
{
	if (value.type == VALUE_NULL)
		return true;
	switch (members[key].kind) {
	case MEMBER_TEXT:
		MEMBER_AT(struct span, task, key) = value_span(value);
		return value_span(value).ptr != NULL;
	case MEMBER_REAL:
		return value_to_real(value, &MEMBER_AT(double, task, key));
	case MEMBER_NS:
		return set_time(task, key, value);
	case MEMBER_FLAG:
		MEMBER_AT(int64_t, task, key) =
			value.type == VALUE_BOOL ? value.flag : TASK_UNKNOWN;
		return value.type == VALUE_BOOL;
	default:
		return value_to_int(value, &MEMBER_AT(int64_t, task, key));
	}
}

void task_set_text(struct task *task, enum task_key key, struct span text)
{
	if (members[key].kind == MEMBER_TEXT)
		MEMBER_AT(struct span, task, key) = text;
	else if (text.len && !task_is_missing(text)) /* YES, true or 1 */
		MEMBER_AT(int64_t, task, key) = span_find_byte(SPAN("1YyTt"), text.ptr[0]) != NULL;
}

void task_write_metrics(const struct task *task, struct record *record)
{
	const size_t metrics = record_open(record, "metrics", VALUE_OBJECT);

	record_add_all(record, task->metrics);
	record_close(record, metrics);
}

void task_write(const struct task *task, struct record *record)
{
#pragma GCC unroll 32
	for (enum task_key key = 0; key < TASK_METRICS; key++)
		record_put(record, task_columns[key].name, get_member(task, key));
	task_write_metrics(task, record);
	record_add_all(record, task->tags);
}

/* A text is its length in four bytes, and then itself. Every number has eight bytes. */
void task_pack(const struct task *task, task_keys keys, struct buf *out)
{
	for (; keys; keys &= keys - 1) {
		const unsigned key = first_bit(keys);

		if (members[key].kind == MEMBER_TEXT) {
			const struct span text = MEMBER_AT(const struct span, task, key);
			const uint32_t length = (uint32_t)text.len;

			buf_add(out, (struct span){(const char *)&length, sizeof length});
			buf_add(out, text);
		} else {
			buf_add(out, (struct span){&MEMBER_AT(const char, task, key), 8});
		}
	}
}

void task_unpack(struct task *task, task_keys keys, struct span bytes)
{
	const char *at = bytes.ptr;

	for (; keys; keys &= keys - 1) {
		const unsigned key = first_bit(keys);

		if (members[key].kind == MEMBER_TEXT) {
			MEMBER_AT(struct span, task, key) = (struct span){at + 4, load_u32(at)};
			at += 4 + load_u32(at);
		} else {
			memcpy(&MEMBER_AT(char, task, key), at, 8);
			at += 8;
		}
	}
}

bool task_is_missing(struct span text)
{
	span_take(&text, "#");
	return text.len == 3 && text.ptr[1] == '/' && span_equal_nocase(text, SPAN("N/A"));
}

bool task_is_internal(const struct task *task)
{
	const struct span core = task->core;

	if (span_is(core, TASK_COMMUNICATION) || span_is(core, "HCCL"))
		return task->task_id != TASK_UNKNOWN && !span_ends(task->name, "AivKernel");
	return span_is(core, "WRITE_BACK") || span_is(core, "INVALID") ||
	       span_is(core, "HCCL_AI_CPU");
}

static void tidy_text(struct span *text)
{
	if (task_is_missing(*text))
		text->len = 0;
}

/* The exporter adds quotes so that a spreadsheet does not take 2,64 for a number. */
static void tidy_shapes(struct span *shapes)
{
	if (shapes->len >= 2 && span_ends(*shapes, "\"") && span_take(shapes, "\""))
		shapes->len--;
	tidy_text(shapes);
}

static void tidy_id(int64_t *id, int64_t least)
{
	if (*id < least || *id == TASK_NO_ID)
		*id = TASK_UNKNOWN;
}

void task_tidy(struct task *task)
{
	tidy_id(&task->rank, 0);
	tidy_id(&task->device_id, 0);
	tidy_id(&task->step, 0);
	tidy_id(&task->stream_id, 0);
	tidy_id(&task->task_id, 0);
	tidy_id(&task->model_id, 0);
	tidy_id(&task->blocks, 1);
	tidy_id(&task->mix_blocks, 1);
	tidy_text(&task->name);
	tidy_text(&task->type);
	tidy_text(&task->core);
	tidy_text(&task->op_state);
	tidy_shapes(&task->input_shapes);
	tidy_text(&task->input_data_types);
	tidy_text(&task->input_formats);
	tidy_shapes(&task->output_shapes);
	tidy_text(&task->output_data_types);
	tidy_text(&task->output_formats);
	if (span_is(task->core, "HCCL") || span_is(task->core, "HCCL_AI_CPU") ||
	    (task->core.len == 0 && span_starts(task->name, "hcom_")))
		task->core = SPAN(TASK_COMMUNICATION);
	if (task->op_state.len == 1)
		task->op_state = span_is(task->op_state, "0") ? SPAN("static") : SPAN("dynamic");
}
