#include "plog/finding.h"

#include "base/number.h"
#include "plog/words.h"

enum {
	MOST_SENTENCES = 4,
	API_CODE_MEMORY = 507053,
};

static struct span before_entry(struct span name, const char *mark)
{
	const char *at = span_find(name, span_of(mark));

	return at && at > name.ptr ? span_between(name.ptr, at) : name;
}

struct span kernel_stem(struct span name)
{
	if (!span_chop(&name, "_mix_aic"))
		span_chop(&name, "_mix_aiv");
	return before_entry(name, "__kernel");
}

/* A name that has no entry point ends in the tiling key, which the kernel's files do not have. */
static struct span base_of(struct span name)
{
	const struct span stem = kernel_stem(name);
	struct span base = stem;

	while (base.len && is_digit(span_end(base)[-1]))
		base.len--;
	return base.len < stem.len && !span_find(name, SPAN("__kernel")) && span_chop(&base, "_") &&
	                       base.len
	               ? base
	               : stem;
}

static void name_kernel(const struct fault *fault, struct finding *finding)
{
	const struct span function = fault_text(fault, TEXT_DEV_FUNC);

	if (function.len) {
		finding->kernel = before_entry(function, "__");
		finding->kernel_base = kernel_stem(finding->kernel);
		return;
	}
	for (enum text name = TEXT_FUNC_NAME; name <= TEXT_DUMPED_KERNEL && !finding->kernel.len;
	     name++)
		finding->kernel = fault_text(fault, name);
	finding->kernel_base = base_of(finding->kernel);
}

static void add_number(struct buf *out, const char *before, int64_t number)
{
	buf_add_string(out, before);
	buf_end_at(out, number_print_int(buf_room(out, NUMBER_ROOM), number));
}

/* Without exception dumps (L0) the log names no node, and the dump of the task stands for it. */
static void name_node(const struct fault *fault, struct finding *finding, struct buf *node)
{
	finding->node = fault_text(fault, TEXT_NODE);
	if (finding->node.len || !kind_is_in(finding->kind, KINDS_CORE) ||
	    finding->stream == UNKNOWN || finding->task == UNKNOWN)
		return;
	node->len = 0;
	add_number(node, "exception_info.", finding->stream);
	add_number(node, ".", finding->task);
	finding->node = buf_span(node);
}

static void add_sentence(struct buf *out, struct span sentence)
{
	if (span_find(buf_span(out), sentence))
		return;
	if (out->len)
		buf_add_byte(out, ' ');
	buf_add(out, sentence);
}

static void explain_bits(const struct error_bits *bits, struct finding *finding, struct buf *out)
{
	size_t count = 0;

	for (unsigned bit = 0; (bit = bit_set_next(&bits->set, bit)) < BITS_LIMIT; bit++) {
		const struct bit_meaning meaning = bits_meaning(bits->family, bit);

		finding->hardware_suspect |= meaning.hardware;
		if (meaning.words.len && (count++ < MOST_SENTENCES || meaning.hardware))
			add_sentence(out, meaning.words);
	}
}

static void explain(const struct fault *fault, struct finding *finding, struct buf *out)
{
	const struct outcome *result = outcome_by_ret_code(fault->numbers[NUMBER_RET_CODE]);
	const struct outcome *call = outcome_by_api_code(fault->numbers[NUMBER_API_CODE]);
	const struct outcome *outcome = result && result->meaning ? result : call;
	const struct span assertion = fault_text(fault, TEXT_ASSERTION);
	const struct span event = fault_text(fault, TEXT_HARDWARE_EVENT);

	/* The runtime also gives this code for a kernel's own bad address. */
	if (outcome && outcome->api_code == API_CODE_MEMORY && finding->kind != KIND_OTHER)
		outcome = NULL;
	out->len = 0;
	if (assertion.len)
		buf_printf(out, "The kernel failed an assertion: %.*s%s", SPAN_ARG(assertion),
		           strchr(".!", span_end(assertion)[-1]) ? "" : ".");
	if (finding->kind == KIND_AICORE_TIMEOUT)
		add_sentence(out, span_of(kind_rows[finding->kind].meaning));
	explain_bits(&fault->bits, finding, out);
	if (outcome && outcome->meaning && (outcome->hardware || !out->len))
		add_sentence(out, span_of(outcome->meaning));
	if (!out->len && fault->bits.family == BITS_NONE_SET)
		add_sentence(out, SPAN("The kernel stopped with no error bit set: most likely a "
		                       "trap, as from a failed assertion."));
	if (!out->len)
		add_sentence(out, span_of(kind_rows[finding->kind].meaning));
	if (event.len)
		buf_printf(out, " The hardware reported: %.*s", SPAN_ARG(event));
	finding->hardware_suspect |= event.len || (outcome && outcome->hardware);
	finding->meaning = buf_span(out);
}

static struct span name_peer(const struct fault *fault, struct buf *out)
{
	const struct span peer = fault_text(fault, TEXT_PEER);

	if (!peer.len || span_find_byte(peer, '/') || fault->numbers[NUMBER_PEER_DEVICE] == UNKNOWN)
		return peer;
	out->len = 0;
	buf_add(out, peer);
	add_number(out, "/", fault->numbers[NUMBER_PEER_DEVICE]);
	return buf_span(out);
}

struct finding finding_of(const struct fault *fault, struct finding_texts *texts)
{
	const int64_t *numbers = fault->numbers;
	/* HCCL numbers streams in its own way, which is better than nothing. */
	const bool has_ids = facts_stream(numbers) != UNKNOWN || facts_task(numbers) != UNKNOWN;
	struct finding finding = {
		.kind = fault->nature.kind,
		.time = numbers[NUMBER_TIME],
		.pid = numbers[NUMBER_PID],
		.rank = known_or(numbers[NUMBER_RANK], known_or(numbers[NUMBER_LAUNCH_RANK],
	                                                        numbers[NUMBER_LIKELY_RANK])),
		.device = known_or(numbers[NUMBER_DEVICE], numbers[NUMBER_LIKELY_DEVICE]),
		.chip = numbers[NUMBER_CHIP],
		.die = numbers[NUMBER_DIE],
		.stream = has_ids ? facts_stream(numbers) : numbers[NUMBER_HCCL_STREAM],
		.task = has_ids ? known_or(facts_task(numbers), numbers[NUMBER_TASK_POSITION])
	                        : numbers[NUMBER_HCCL_TASK],
		.flip = numbers[NUMBER_FLIP],
		.timeout = numbers[NUMBER_TIMEOUT],
		.remote_rank = numbers[NUMBER_REMOTE_RANK],
		.line = (int64_t)fault->line,
		.host = fault_text(fault, TEXT_HOST),
		.code = fault_text(fault, fault_has(fault, TEXT_CODE) ? TEXT_CODE : TEXT_HEAD_CODE),
		.error = fault_text(fault, TEXT_ERROR),
		.peer = name_peer(fault, &texts->peer),
		.file = fault_text(fault, TEXT_LOG),
		.fault = fault,
	};

	name_kernel(fault, &finding);
	name_node(fault, &finding, &texts->node);
	explain(fault, &finding, &texts->meaning);
	return finding;
}

void finding_texts_free(struct finding_texts *texts)
{
	buf_free(&texts->meaning);
	buf_free(&texts->node);
	buf_free(&texts->peer);
}
