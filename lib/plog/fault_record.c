#include "plog/fault_record.h"

#include "plog/operands.h"

const struct column fault_columns[] = {
	{"kind", COLUMN_STRING, COLUMN_PLAIN,
         "aicore, aivec, aicore_timeout, aicpu, sdma, oom, hccl_timeout, hccl_connect, "
         "wait_timeout or other"},
	{"role", COLUMN_STRING, COLUMN_DETAIL, "cause, or victim for a wait that timed out"},
	{"time", COLUMN_STRING, COLUMN_PLAIN, "of its first line, on the clock of the log"},
	{"host", COLUMN_STRING, COLUMN_TAG, "from --host-from, --tag host= or a launcher's prefix"},
	{"pid", COLUMN_INTEGER, COLUMN_DETAIL, "the process"},
	{"rank", COLUMN_INTEGER, COLUMN_PLAIN, "the process's rank in its job"},
	{"device_id", COLUMN_INTEGER, COLUMN_PLAIN, "the logical device"},
	{"chip_id", COLUMN_INTEGER, COLUMN_DETAIL, "the physical chip"},
	{"die_id", COLUMN_INTEGER, COLUMN_DETAIL, "the die of that chip"},
	{"stream_id", COLUMN_INTEGER, COLUMN_DETAIL, "the task's stream"},
	{"task_id", COLUMN_INTEGER, COLUMN_DETAIL, "the task, in 16 bits"},
	{"flip_num", COLUMN_INTEGER, COLUMN_DETAIL, "how often task_id has wrapped"},
	{"kernel_name", COLUMN_STRING, COLUMN_PLAIN, "the kernel that failed"},
	{"kernel_base", COLUMN_STRING, COLUMN_DETAIL, "the name of its .o and .json files"},
	{"node_name", COLUMN_STRING, COLUMN_DETAIL,
         "the graph node at L1, exception_info.STREAM.TASK at L0"},
	{"level", COLUMN_STRING, COLUMN_DETAIL,
         "L1 if exception dumps described the node, else L0"},
	{"error_code", COLUMN_STRING, COLUMN_DETAIL,
         "the first core's code as printed, or an E-code"},
	{"error_bits", COLUMN_ARRAY, COLUMN_DETAIL, "the error bits that any core set"},
	{"error_names", COLUMN_ARRAY, COLUMN_DETAIL, "the hardware's name for each"},
	{"error_text", COLUMN_STRING, COLUMN_DETAIL, "the log's own words"},
	{"meaning", COLUMN_STRING, COLUMN_PROSE, "what went wrong, in plain words"},
	{"hardware_suspect", COLUMN_BOOLEAN, COLUMN_DETAIL,
         "an ECC, parity, CRC or link error, or a hardware event"},
	{"ret_code", COLUMN_STRING, COLUMN_DETAIL, "the runtime's code for the task"},
	{"cores", COLUMN_ARRAY, COLUMN_DETAIL, "the cores that reported it"},
	{"pc_offset", COLUMN_STRING, COLUMN_DETAIL, "the program counter, from the kernel's start"},
	{"tensors", COLUMN_ARRAY, COLUMN_DETAIL, "inputs and outputs, at L1"},
	{"args_changed", COLUMN_BOOLEAN, COLUMN_DETAIL,
         "whether the arguments differ after the run"},
	{"changed_args", COLUMN_ARRAY, COLUMN_DETAIL, "which of them do, from 0"},
	{"op_name", COLUMN_STRING, COLUMN_DETAIL, "the operator, if the graph engine names it"},
	{"inner_kernel", COLUMN_STRING, COLUMN_DETAIL,
         "the kernel that failed inside a super-kernel"},
	{"assertion", COLUMN_STRING, COLUMN_DETAIL, "the assertion that the kernel failed"},
	{"timeout_s", COLUMN_INTEGER, COLUMN_DETAIL, "how long a victim waited"},
	{"remote_rank", COLUMN_INTEGER, COLUMN_DETAIL,
         "the rank, in its group, that it waited for"},
	{"lost_peer", COLUMN_STRING, COLUMN_DETAIL, "ADDRESS/DEVICE of a peer that HCCL blames"},
	{"file", COLUMN_STRING, COLUMN_DETAIL, "the log that has its first line"},
	{"line", COLUMN_INTEGER, COLUMN_DETAIL, "the number of that line"},
	{"repeats", COLUMN_INTEGER, COLUMN_DETAIL, "how often the logs told it again"},
};

ALWAYS_INLINE void put_text(struct record *record, const char *key, struct span text)
{
	record_put(record, key, value_text_or_null(text));
}

ALWAYS_INLINE void put_hex(struct record *record, const char *key, int64_t number)
{
	char *text = number == UNKNOWN ? NULL : arena_bytes(&record->arena, NUMBER_ROOM + 2);

	if (text) {
		text[0] = '0';
		text[1] = 'x';
	}
	put_text(record, key,
	         text ? span_between(text, number_print_hex(text + 2, (uint64_t)number))
	              : (struct span){0});
}

/* The members of a set as numbers, or as the names of a family's bits. */
static void put_set(struct record *record, const char *key, const struct bit_set *set, bool known,
                    enum bits_family named)
{
	if (!known) {
		record_put(record, key, value_null());
		return;
	}
	const size_t opened = record_open(record, key, VALUE_ARRAY);

	for (unsigned bit = 0; (bit = bit_set_next(set, bit)) < BITS_LIMIT; bit++)
		record_push(record, named ? value_string(bits_name(named, bit)) : value_uint(bit));
	record_close(record, opened);
}

static struct span level_of(const struct finding *finding)
{
	if (fault_has(finding->fault, TEXT_DEV_FUNC) || fault_has(finding->fault, TEXT_NODE))
		return SPAN("L1");
	return kind_is_in(finding->kind, KINDS_CORE) ? SPAN("L0") : SPAN("");
}

static void put_place(struct record *record, const struct finding *finding)
{
	put_text(record, "kind", span_of(kind_rows[finding->kind].name));
	put_text(record, "role", finding_is_victim(finding) ? SPAN("victim") : SPAN("cause"));
	record_put_time(record, "time", finding->time);
	put_text(record, "host", finding->host);
	record_put_known(record, "pid", finding->pid);
	record_put_known(record, "rank", finding->rank);
	record_put_known(record, "device_id", finding->device);
	record_put_known(record, "chip_id", finding->chip);
	record_put_known(record, "die_id", finding->die);
	record_put_known(record, "stream_id", finding->stream);
	record_put_known(record, "task_id", finding->task);
	record_put_known(record, "flip_num", finding->flip);
	put_text(record, "kernel_name", finding->kernel);
	put_text(record, "kernel_base", finding->kernel_base);
	put_text(record, "node_name", finding->node);
	put_text(record, "level", level_of(finding));
}

static void put_error(struct record *record, const struct finding *finding)
{
	const struct fault *fault = finding->fault;
	const enum bits_family family = fault->bits.family;

	put_text(record, "error_code", finding->code);
	put_set(record, "error_bits", &fault->bits.set, family != BITS_UNKNOWN, BITS_UNKNOWN);
	put_set(record, "error_names", &fault->bits.set, family != BITS_UNKNOWN, family);
	put_text(record, "error_text", finding->error);
	put_text(record, "meaning", finding->meaning);
	record_put(record, "hardware_suspect", value_bool(finding->hardware_suspect));
	put_hex(record, "ret_code", fault->numbers[NUMBER_RET_CODE]);
	put_set(record, "cores", &fault->cores, bit_set_next(&fault->cores, 0) < BITS_LIMIT,
	        BITS_UNKNOWN);
	put_hex(record, "pc_offset",
	        known_or(fault->numbers[NUMBER_PC_OFFSET], fault->numbers[NUMBER_DUMP_PC_OFFSET]));
}

/* The host may have been given since the record was written. */
static void put_stored(struct record *record, const struct finding *finding)
{
	struct fields rest = finding->stored;
	const struct field *host = fields_find(rest, SPAN("host"));
	const size_t before = host ? (size_t)(host - rest.at) : rest.size;
	const size_t after = host ? before + field_alone(host).size : before;

	record_add_all(record, (struct fields){rest.at, before});
	put_text(record, "host", finding->host);
	record_add_all(record, (struct fields){rest.at + after, rest.size - after});
}

void fault_record_put(struct record *record, const struct finding *finding)
{
	const struct fault *fault = finding->fault;

	if (!fault) {
		put_stored(record, finding);
		return;
	}
	const struct span inner = fault_text(fault, TEXT_INNER_KERNEL);

	put_place(record, finding);
	put_error(record, finding);
	operands_put(record, fault);
	put_text(record, "op_name", fault_text(fault, TEXT_OP));
	put_text(record, "inner_kernel", span_equal(inner, finding->kernel) ? SPAN("") : inner);
	put_text(record, "assertion", fault_text(fault, TEXT_ASSERTION));
	record_put_known(record, "timeout_s", finding->timeout);
	record_put_known(record, "remote_rank", finding->remote_rank);
	put_text(record, "lost_peer", finding->peer);
	put_text(record, "file", finding->file);
	record_put_known(record, "line", finding->line);
	record_put(record, "repeats", value_uint(fault->repeats));
}

static int64_t number_of(struct value value)
{
	int64_t number;

	return value_to_int(value, &number) && number >= 0 ? number : UNKNOWN;
}

/* Keys are looked for from where the last was found, since they nearly always come in order. */
static struct value take(struct fields all, struct fields *rest, const char *key)
{
	struct fields ahead = *rest;
	const struct span name = span_of(key);
	const struct field *field;

	while ((field = fields_next(&ahead)))
		if (span_equal(field->key, name)) {
			*rest = ahead;
			return field->value;
		}
	return field_value(fields_find(all, name));
}

bool fault_record_read(struct fields fields, struct finding *finding)
{
	struct fields rest = fields;
	const struct span kind = value_span(take(fields, &rest, "kind"));
	const struct span role = value_span(take(fields, &rest, "role"));
	struct span time = value_span(take(fields, &rest, "time"));

	*finding = (struct finding){.kind = kind_by_name(kind), .time = UNKNOWN, .stored = fields};
	/* A later release may know more kinds. */
	if (finding->kind == KIND_COUNT)
		finding->kind = span_is(role, "victim") ? KIND_NOTIFY_WAIT : KIND_OTHER;
	if (time.len && (finding->time = local_time_take(&time)) == UNKNOWN)
		return false;
	finding->host = value_span(take(fields, &rest, "host"));
	finding->pid = number_of(take(fields, &rest, "pid"));
	finding->rank = number_of(take(fields, &rest, "rank"));
	finding->device = number_of(take(fields, &rest, "device_id"));
	finding->chip = number_of(take(fields, &rest, "chip_id"));
	finding->die = number_of(take(fields, &rest, "die_id"));
	finding->stream = number_of(take(fields, &rest, "stream_id"));
	finding->task = number_of(take(fields, &rest, "task_id"));
	finding->flip = number_of(take(fields, &rest, "flip_num"));
	finding->kernel = value_span(take(fields, &rest, "kernel_name"));
	finding->kernel_base = value_span(take(fields, &rest, "kernel_base"));
	finding->node = value_span(take(fields, &rest, "node_name"));
	finding->code = value_span(take(fields, &rest, "error_code"));
	finding->error = value_span(take(fields, &rest, "error_text"));
	finding->meaning = value_span(take(fields, &rest, "meaning"));
	const struct value suspect = take(fields, &rest, "hardware_suspect");

	finding->hardware_suspect = suspect.type == VALUE_BOOL && suspect.flag;
	finding->timeout = number_of(take(fields, &rest, "timeout_s"));
	finding->timeout = finding->timeout > INT32_MAX ? UNKNOWN : finding->timeout;
	finding->remote_rank = number_of(take(fields, &rest, "remote_rank"));
	finding->peer = value_span(take(fields, &rest, "lost_peer"));
	finding->file = value_span(take(fields, &rest, "file"));
	finding->line = number_of(take(fields, &rest, "line"));
	return kind.len && (span_is(role, "cause") || span_is(role, "victim"));
}
