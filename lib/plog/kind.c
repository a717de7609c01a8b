#include "plog/kind.h"

#include "base/mem.h"
#include "plog/words.h"

#define KERNEL_ADVICE                                                                              \
	"Check this kernel's indices, shapes and pointers, and the operators that made its "       \
	"inputs. The Python traceback names a later operator, unless ASCEND_LAUNCH_BLOCKING=1."
#define WAIT_ADVICE "Look for a rank that exited, hung, or called other collectives than the rest."

const struct kind_row kind_rows[KIND_COUNT] = {
	[KIND_OTHER] = {"other", KINDS_ANY, "A task failed on the device.",
                        "Read the plog from this line on; the runtime gave no known reason.",
                        "A task failed"},
	[KIND_AICORE] = {"aicore", KINDS_CORE, "A kernel raised an exception on an AI Core.",
                         KERNEL_ADVICE, "A kernel failed"},
	[KIND_AIVEC] = {"aivec", KINDS_CORE, "A kernel raised an exception on a vector core.",
                        KERNEL_ADVICE, "A kernel failed"},
	[KIND_AICORE_TIMEOUT] = {"aicore_timeout", KINDS_CORE,
                                 "A kernel ran past its time limit: it loops, or waits for another "
                                 "core or rank.",
                                 "If the kernel communicates, look for a rank that never launched "
                                 "it; otherwise check its loop bounds and its synchronisation.",
                                 "A kernel timed out"},
	[KIND_AICPU] = {"aicpu", 1 << KIND_AICPU, "An operator failed on the device's AI CPU.",
                        "Read the device-side log (debug/device-N) at this time: it has the "
                        "operator's own message, often about an input value or shape.",
                        "An AI CPU operator failed"},
	[KIND_SDMA] = {"sdma", 1 << KIND_SDMA,
                       "A DMA copy failed: an address was not mapped, or the other end is gone.",
                       "Check that both buffers were still allocated and large enough. If the copy "
                       "was between devices, check the other device and the link.",
                       "A DMA copy failed"},
	[KIND_OOM] = {"oom", 1 << KIND_OOM, "Device memory ran out.",
                      "Lower the batch size, sequence length or cache share, and look in npu-smi "
                      "for other processes on this device.",
                      "Memory ran out"},
	[KIND_HCCL_TIMEOUT] = {"hccl_timeout", KINDS_NOTIFY,
                               "A collective timed out while it waited for another rank.",
                               WAIT_ADVICE},
	[KIND_HCCL_CONNECT] = {"hccl_connect", 1 << KIND_HCCL_CONNECT,
                               "HCCL timed out while it connected to another rank.",
                               "Look for a rank that started late or never, and check the network "
                               "and HCCL_CONNECT_TIMEOUT."},
	[KIND_NOTIFY_WAIT] = {"wait_timeout", KINDS_NOTIFY,
                              "A stream timed out while it waited for a signal from another stream "
                              "or rank.",
                              WAIT_ADVICE},
	[KIND_EVENT_WAIT] = {"wait_timeout", 1 << KIND_EVENT_WAIT,
                             "A stream timed out while it waited for another stream.", WAIT_ADVICE},
};

/* The first that the words hold decides. */
static const struct {
	struct span words;
	enum kind kind;
} wordings[] = {
	{SPAN_INIT("hccl"), KIND_HCCL_TIMEOUT},
	{SPAN_INIT("aiv"), KIND_AIVEC},
	{SPAN_INIT("aicpu"), KIND_AICPU},
	{SPAN_INIT("aic"), KIND_AICORE},
	{SPAN_INIT("dma"), KIND_SDMA},
	{SPAN_INIT("memcpy"), KIND_SDMA},
	{SPAN_INIT("reduce"), KIND_SDMA},
	{SPAN_INIT("notify"), KIND_NOTIFY_WAIT},
	{SPAN_INIT("event wait"), KIND_EVENT_WAIT},
	{SPAN_INIT("event_wait"), KIND_EVENT_WAIT},
	{SPAN_INIT("ffts"), KIND_AICORE},
};

#define TRAPPED "The kernel stopped itself with a trap, as a failed assertion does."
#define AICPU_SLOW "An operator ran past its time limit on the device's AI CPU."

static const struct outcome outcomes[] = {
	{0x26, 507015, "aicore exception", KIND_AICORE},
	{0x31, 507035, "vector core exception", KIND_AIVEC},
	{0x25, 507014, "aicore timeout", KIND_AICORE_TIMEOUT},
	{0x30, 507034, "vector core timeout", KIND_AICORE_TIMEOUT},
	{0x27, 507016, "aicore trap exception", KIND_AICORE, TRAPPED},
	{0x32, 507036, "vector core trap exception", KIND_AIVEC, TRAPPED},
	{0x2a, 507018, "aicpu exception", KIND_AICPU},
	{0x28, 507017, "aicpu timeout", KIND_AICPU, AICPU_SLOW},
	{UNKNOWN, 507013, "sdma copy error", KIND_SDMA},
	{UNKNOWN, 507048, "fftsplus timeout", KIND_HCCL_TIMEOUT},
	{0x105, 107020, "task timeout", KIND_NOTIFY_WAIT},
	{UNKNOWN, 507046, "stream sync timeout", KIND_NOTIFY_WAIT,
         "The host timed out while it waited for a stream to finish."},
	{UNKNOWN, 507057, "suspect remote error", KIND_NOTIFY_WAIT,
         "A task was given up because the runtime suspects a fault on another device."},
	{UNKNOWN, 207001, "driver error:out of memory", KIND_OOM},
	{UNKNOWN, 507053, "device mem error", KIND_OTHER, "Device memory has a fault.", true},
	{UNKNOWN, 507054, "hbm Multi-bit ECC error", KIND_OTHER,
         "HBM has an uncorrectable (ECC) error.", true},
	{UNKNOWN, 507056, "link error", KIND_OTHER, "A link between devices failed.", true},
};

enum kind kind_by_name(struct span name)
{
	enum kind kind = 0;

	while (kind < KIND_COUNT && !span_is(name, kind_rows[kind].name))
		kind++;
	return kind;
}

enum kind kind_by_words(struct span words)
{
	for (size_t i = 0; i < COUNT_OF(wordings); i++)
		if (words_find(words, wordings[i].words))
			return wordings[i].kind;
	return KIND_OTHER;
}

const struct outcome *outcome_by_ret_code(int64_t code)
{
	for (size_t i = 0; code != UNKNOWN && i < COUNT_OF(outcomes); i++)
		if (outcomes[i].ret_code == code)
			return &outcomes[i];
	return NULL;
}

const struct outcome *outcome_by_api_code(int64_t code)
{
	for (size_t i = 0; code != UNKNOWN && i < COUNT_OF(outcomes); i++)
		if (outcomes[i].api_code == code)
			return &outcomes[i];
	return NULL;
}

const struct outcome *outcome_by_reason(struct span reason)
{
	for (size_t i = 0; i < COUNT_OF(outcomes); i++)
		if (span_equal_nocase(reason, span_of(outcomes[i].reason)))
			return &outcomes[i];
	return NULL;
}
