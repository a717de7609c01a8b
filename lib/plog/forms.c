#include "plog/forms.h"

/* clang-format off */
#define DECIMAL(words, name) {SPAN_INIT(words), SHAPE_DECIMAL, NUMBER_##name}
#define HEX(words, name) {SPAN_INIT(words), SHAPE_HEX, NUMBER_##name}
#define SECONDS(words) {SPAN_INIT(words), SHAPE_SECONDS, NUMBER_TIMEOUT}
#define NAME(words, name) {SPAN_INIT(words), SHAPE_NAME, TEXT_##name}
#define LAST_NAME(words, name) {SPAN_INIT(words), SHAPE_NAME, TEXT_##name, .last = true}
#define REST(words, name) {SPAN_INIT(words), SHAPE_PROSE, TEXT_##name}
#define PROSE(words, name, stop, other) \
	{SPAN_INIT(words), SHAPE_PROSE, TEXT_##name, .stops = {SPAN_INIT(stop), SPAN_INIT(other)}}
#define FIELD(words, name, stop) \
	{SPAN_INIT(words), SHAPE_FIELD, TEXT_##name, .stops = {SPAN_INIT(stop)}}
#define KIND(words) {SPAN_INIT(words), SHAPE_KIND}
#define KEYS(...) (const struct key[]){__VA_ARGS__, {{0}}}

#define SENSES(...) (const struct sense[]){__VA_ARGS__}
#define WITH(words) SPAN_INIT(words)
#define ELSE {0}
#define FIRM(kind, trust) {KIND_##kind, TRUST_##trust, 0, STRENGTH_FIRM}
#define FIRM_AMONG(kind, trust, kinds) {KIND_##kind, TRUST_##trust, (kinds), STRENGTH_FIRM}
#define WEAK(strength) {KIND_OTHER, TRUST_NONE, 0, STRENGTH_##strength}
#define DETAIL_OF(kinds) CLUE_DETAIL, {KIND_OTHER, TRUST_NONE, (kinds), STRENGTH_NONE}

#define KINDS_OF_HCCL (KINDS_ANY & ~(1 << KIND_EVENT_WAIT | 1 << KIND_OOM | 1 << KIND_HCCL_CONNECT))
#define KINDS_OF_NODES (KINDS_CORE | 1 << KIND_AICPU)

/* The error from device(chipId:0, dieId:0), serial number is 3, ... */
#define DEVICE_KEYS \
	DECIMAL("", CHIP), DECIMAL("chipId:", CHIP), DECIMAL("chipId=", CHIP), \
	DECIMAL("dieId:", DIE), DECIMAL("dieId=", DIE), DECIMAL("serial number is ", SERIAL)

static const struct key core_keys[] = {
	DEVICE_KEYS,
	DECIMAL("core id is ", CORE),
	{SPAN_INIT("error code = "), SHAPE_CODE, TEXT_CODE},
	HEX("pc start:", PC_START),
	HEX("current:", PC_CURRENT),
	PROSE("errorStr: ", ERROR, "", ""),
	PROSE("error string = ", ERROR, "dump info", ""),
	{{0}},
};

static const struct key device_task_keys[] = {
	DEVICE_KEYS,
	DECIMAL("stream_id:", STREAM), DECIMAL("streamId=", STREAM),
	DECIMAL("task_id:", TASK), DECIMAL("taskId=", TASK), DECIMAL("task_pos:", TASK_POSITION),
	SECONDS("timeout:"), SECONDS("timeout="),
	{SPAN_INIT("errcode:"), SHAPE_CODE, TEXT_CODE},
	NAME("msg:", ERROR),
	PROSE("the following problems: ", ERROR, ". the value of CQE", ""),
	{{0}},
};

#define DEVICE_SENSES \
	{WITH("aivec"), CLUE_DEVICE, FIRM(AIVEC, DEVICE), core_keys}, \
	{WITH("aicore e"), CLUE_DEVICE, FIRM(AICORE, DEVICE), core_keys}, \
	{WITH("hccl fftsplus"), CLUE_DEVICE, FIRM(HCCL_TIMEOUT, FINAL), device_task_keys}, \
	{WITH("event wait"), CLUE_DEVICE, FIRM(EVENT_WAIT, DEVICE), device_task_keys}, \
	{WITH("notify wait"), CLUE_DEVICE, FIRM(NOTIFY_WAIT, DEVICE), device_task_keys}, \
	{WITH("wait timeout"), CLUE_DEVICE, FIRM_AMONG(NOTIFY_WAIT, DEVICE, KINDS_WAIT), \
	 device_task_keys}, \
	{WITH("AICPU execution"), CLUE_DEVICE, FIRM(AICPU, DEVICE), device_task_keys}, \
	{WITH("sdma error"), CLUE_DEVICE, FIRM(SDMA, DEVICE), device_task_keys}, \
	{WITH("task timeout dfx"), CLUE_TASK, FIRM(AICORE_TIMEOUT, FINAL), \
	 KEYS(DECIMAL("chipId:", CHIP), DECIMAL("dieId:", DIE), \
	      DECIMAL("falut_stream_id=", STREAM), DECIMAL("fault_stream_id=", STREAM), \
	      DECIMAL("falut_task_id=", TASK), DECIMAL("fault_task_id=", TASK))}, \
	{WITH("of aicore,"), CLUE_DEVICE, FIRM(AICORE, DEVICE), core_keys}, \
	{WITH("core id is"), CLUE_DEVICE, FIRM(AICORE, GUESS), core_keys}

static const struct sense device[] = {
	DEVICE_SENSES,
	{WITH("task print"), CLUE_NONE},
	{WITH("serial number"), CLUE_DEVICE, FIRM(OTHER, NONE), device_task_keys},
	{ELSE, CLUE_DEVICE, WEAK(ECHO), device_task_keys},
};

/* coreId( 0):        0x800000 */
static const struct sense listed_core[] = {
	{WITH("coreId("), DETAIL_OF(KINDS_CORE),
	 KEYS(DECIMAL("coreId(", CORE), {SPAN_INIT("):  "), SHAPE_CODE, TEXT_CODE, .last = true})},
	{ELSE, CLUE_NONE},
};

static const struct key opener_keys[] = {
	DECIMAL("device_id=", DEVICE), DECIMAL("stream_id=", OPENER_STREAM),
	DECIMAL("task_id=", OPENER_TASK), DECIMAL("task_sn=", OPENER_TASK),
	DECIMAL("pos=", TASK_POSITION),
	KIND("sqe_type="), KIND("type="), HEX("retCode=", RET_CODE),
	{{0}},
};

/* The ids here are the graph's, and not those of the task in it that failed. */
static const struct key graph_keys[] = {
	DECIMAL("device_id=", DEVICE), HEX("retCode=", RET_CODE), {{0}},
};

/* Without a word on its kind, a failed task may be only the wake of another. */
#define OPENER_SENSES \
	{WITH("sqSwStatus=0x105"), CLUE_OPENER, FIRM_AMONG(NOTIFY_WAIT, GUESS, KINDS_WAIT), \
	 opener_keys}, \
	{WITH("sq sw status"), CLUE_OPENER, WEAK(ECHO), graph_keys}, \
	{WITH("=0x91"), CLUE_OPENER, WEAK(ECHO), graph_keys}, \
	{WITH("stream_id="), CLUE_OPENER, WEAK(ECHO), opener_keys}

#define HCCL_KEYS \
	DECIMAL("streamID:[", HCCL_STREAM), DECIMAL("streamID[", HCCL_STREAM), \
	DECIMAL("taskID[", HCCL_TASK), DECIMAL("taskID:[", HCCL_TASK), \
	DECIMAL("remote rank [", REMOTE_RANK), DECIMAL("remote rank: [", REMOTE_RANK), \
	DECIMAL("remote rank:[", REMOTE_RANK), DECIMAL("peer end:", REMOTE_RANK)

static const struct key hccl_keys[] = {HCCL_KEYS, {{0}}};

static const struct key member_keys[] = {
	DECIMAL("rankNum[", GROUP_SIZE), DECIMAL("ranks[", GROUP_SIZE),
	DECIMAL("totalRanks[", GROUP_SIZE), DECIMAL("rankSize[", GROUP_SIZE),
	DECIMAL("rank[", GROUP_RANK), DECIMAL("rankId[", GROUP_RANK),
	DECIMAL("logicDevId[", DEVICE), DECIMAL("deviceLogicId[", DEVICE),
	{{0}},
};

static const struct sense member[] = {{ELSE, CLUE_MEMBER, WEAK(HINT), member_keys}};
static const struct sense notify_timeout[] = {
	{ELSE, CLUE_TASK, FIRM(HCCL_TIMEOUT, FINAL), hccl_keys},
};
static const struct sense hccl_sdma[] = {{ELSE, CLUE_TASK, FIRM(SDMA, DEVICE), hccl_keys}};
static const struct sense socket_timeout[] = {
	{ELSE, CLUE_TASK, FIRM(HCCL_CONNECT, DEVICE), KEYS(SECONDS("timeout["), SECONDS("timeout:"))},
};

#define TASK_KEYS \
	DECIMAL("device_id=", DEVICE), DECIMAL("dev_id=", DEVICE), DECIMAL("stream_id=", STREAM), \
	DECIMAL("task_id=", TASK), DECIMAL("task_pos=", TASK_POSITION), DECIMAL("flip_num=", FLIP)

static const struct key result_keys[] = {HEX("retCode=", RET_CODE), {{0}}};
static const struct key kernel_keys[] = {
	TASK_KEYS, DECIMAL("report_stream_id=", REPORT_STREAM),
	NAME("kernel_name=", KERNEL), NAME("kernel info ext=", KERNEL_EXT),
	NAME("func_name=", FUNC_NAME),
	{{0}},
};

static const struct sense result[] = {
	{WITH("retCode="), CLUE_RESULT, WEAK(ECHO), result_keys},
	{ELSE, CLUE_NONE},
};
static const struct sense kernel[] = {
	{WITH(", retCode="), CLUE_RESULT, WEAK(ECHO), result_keys},
	{ELSE, CLUE_KERNEL, FIRM(AICORE, GUESS), kernel_keys},
};
static const struct sense aicpu_kernel[] = {
	{ELSE, CLUE_KERNEL, FIRM(AICPU, CODE),
	 KEYS(TASK_KEYS, NAME("kernel_name=", KERNEL), NAME("kernelName=", KERNEL),
	      LAST_NAME("op_name=", OP), NAME("funcName=", DUMPED_KERNEL), HEX("errorCode=", RET_CODE))},
};
static const struct sense ffts_task[] = {
	{ELSE, CLUE_KERNEL, FIRM_AMONG(AICORE, NONE, KINDS_ANY),
	 KEYS(TASK_KEYS, KIND("err_type="), NAME("kernel_name=", KERNEL),
	      NAME("kernel info ext=", KERNEL_EXT))},
};
static const struct sense plain_task[] = {
	{WITH("task_type="), CLUE_KERNEL, WEAK(ECHO), KEYS(TASK_KEYS, KIND("task_type="))},
	{ELSE, CLUE_NONE},
};
static const struct sense copy_task[] = {{ELSE, CLUE_KERNEL, FIRM(SDMA, CODE), KEYS(TASK_KEYS)}};

static const struct sense api_reason[] = {
	{ELSE, CLUE_API, WEAK(ECHO), KEYS({SPAN_INIT(""), SHAPE_REASON})},
};

#define API_CODE(words) {SPAN_INIT(words), SHAPE_DECIMAL, NUMBER_API_CODE, .last = true}

static const struct sense api_hint[] = {
	{ELSE, CLUE_API, WEAK(HINT), KEYS(API_CODE("error code is "))},
};

#define ARGS(name) \
	DETAIL_OF(KINDS_CORE), KEYS(DECIMAL("args(", INDEX), DECIMAL("execute(", INDEX), \
	                            REST("):", name), REST("execute:", name))
#define TENSOR(name) \
	SENSES({ELSE, DETAIL_OF(KINDS_OF_NODES), KEYS(DECIMAL("", INDEX), REST("", name))})
#define PATH(name) SENSES({ELSE, DETAIL_OF(KINDS_OF_NODES), KEYS(REST("", name))})
#define LONG_TASK(words) {SPAN_INIT(words), SHAPE_LONG_TASK, NUMBER_TASK, .last = true}

/* The sieve looks at an anchor's first SIEVE_LONG_ANCHOR bytes, so those should be its rarest. */
const struct form forms[] = {
	/* The device's own reports. */
	{SPAN_INIT("error from device("), device},
	{SPAN_INIT("occurs on the device("), device},
	{SPAN_INIT("serial number is "), SENSES(DEVICE_SENSES, {ELSE, CLUE_NONE}), .inner = true},
	{SPAN_INIT("extend info from device("), SENSES({ELSE, CLUE_NONE})},
	{SPAN_INIT(", error code = "),
	 SENSES({WITH("core id is"), CLUE_EXTENSION, FIRM(AICORE, GUESS), core_keys},
	        {WITH("dump info"), CLUE_EXTENSION, FIRM(AICORE, GUESS), core_keys},
	        {ELSE, CLUE_NONE}), .inner = true},
	{SPAN_INIT("extend info: errcode:("),
	 SENSES({ELSE, CLUE_EXTENSION, FIRM(AICORE, GUESS),
	         KEYS(FIELD("", WHOLE_CODE, ")"),
	              PROSE("errorStr: ", ERROR, "fixp_error0", "subErrType"))})},
	{SPAN_INIT("], error code is:"),
	 SENSES({WITH("core list["), CLUE_DEVICE, FIRM(AICORE, GUESS), KEYS(DECIMAL("device(", CHIP))},
	        {ELSE, CLUE_NONE}), .inner = true},
	{SPAN_INIT("        coreId("), listed_core},
	{SPAN_INIT("ProcessCoreErrorInfo"), listed_core, .inner = true},
	{SPAN_INIT("RAS occurs in the system: "),
	 SENSES({ELSE, DETAIL_OF(KINDS_ANY), KEYS(PROSE("", HARDWARE_EVENT, "For details", ""))})},
	{SPAN_INIT("timeout due to no available cores"),
	 SENSES({ELSE, CLUE_TASK, FIRM(AICORE_TIMEOUT, FINAL), KEYS(TASK_KEYS)})},

	/* The runtime's reports of a task. */
	{SPAN_INIT("Task run failed, "),
	 SENSES(OPENER_SENSES,
	        {WITH("base information"), CLUE_TASK, FIRM_AMONG(HCCL_TIMEOUT, GUESS, KINDS_OF_HCCL),
	         KEYS(HCCL_KEYS, KIND("taskType["))},
	        {WITH("para information"), DETAIL_OF(KINDS_OF_HCCL), hccl_keys},
	        {WITH("groupRank information"), CLUE_MEMBER, WEAK(HINT), member_keys},
	        {ELSE, CLUE_NONE})},
	{SPAN_INIT("Task exception! "), SENSES(OPENER_SENSES, {ELSE, CLUE_NONE})},
	{SPAN_INIT("Kernel task happen error"), result},
	{SPAN_INIT("AIV Kernel happen error"), result},
	{SPAN_INIT("occurred in the kernel task"), result},
	{SPAN_INIT("occurred in the AI CPU "), result},
	{SPAN_INIT("Vector Core kernel execution failed"), result},
	{SPAN_INIT("kernel task execution failed"), result},
	{SPAN_INIT("Aicore kernel execute failed"), kernel},
	{SPAN_INIT("Aicore kernel execution failed"), kernel},
	{SPAN_INIT("AI Core kernel execution failed"), kernel},
	{SPAN_INIT("Fusion kernel execute failed"),
	 SENSES({ELSE, CLUE_KERNEL, FIRM_AMONG(AICORE, GUESS, KINDS_OF_NODES), kernel_keys})},
	{SPAN_INIT("fault kernel_name="),
	 SENSES({ELSE, CLUE_KERNEL, FIRM_AMONG(AICORE, GUESS, KINDS_OF_NODES), kernel_keys}),
	 .inner = true},
	{SPAN_INIT("Aicpu kernel execute failed"), aicpu_kernel},
	{SPAN_INIT("Aicpu kernel execution failed"), aicpu_kernel},
	{SPAN_INIT("AI CPU kernel execution failed"), aicpu_kernel},
	{SPAN_INIT("fftsplus task execute failed"), ffts_task},
	{SPAN_INIT("FftsPlus task execution failed"), ffts_task},
	{SPAN_INIT("Task execute failed, dev"), plain_task},
	{SPAN_INIT("Task execution failed, dev"), plain_task},
	{SPAN_INIT("async copy failed, dev"), copy_task},
	{SPAN_INIT("Asynchronous memory copy failed, dev"), copy_task},
	{SPAN_INIT("origin_op_name ["),
	 SENSES({ELSE, DETAIL_OF(KINDS_ANY),
	         KEYS(FIELD(" op_name [", OP, "]"), DECIMAL("stream_id ", STREAM), LONG_TASK("task_id "))})},

	/* What an API call returned. */
	{SPAN_INIT("execute failed, reason="), api_reason},
	{SPAN_INIT("execution failed, reason="), api_reason},
	{SPAN_INIT("runtime result = "), SENSES({ELSE, CLUE_API, WEAK(ECHO), KEYS(API_CODE(""))})},
	{SPAN_INIT("error code is 507"), api_hint},
	{SPAN_INIT("error code is 107"), api_hint},
	{SPAN_INIT("error code is 207"), api_hint},
	{SPAN_INIT("synchronize failed, error code:"),
	 SENSES({ELSE, CLUE_API, WEAK(HINT), KEYS(API_CODE(""))})},

	/* Details of a kernel. */
	{SPAN_INIT("AIC_INFO] node_name:"),
	 SENSES({ELSE, CLUE_TASK, FIRM_AMONG(AICORE, NONE, KINDS_OF_NODES),
	         KEYS(NAME("", NODE), NAME("node_type:", NODE_TYPE), DECIMAL("stream_id:", STREAM),
	              LONG_TASK("task_id:"))})},
	{SPAN_INIT("AIC_INFO] dev_func:"),
	 SENSES({ELSE, DETAIL_OF(KINDS_OF_NODES), KEYS(LAST_NAME("", DEV_FUNC))})},
	{SPAN_INIT("AIC_INFO] input:"), TENSOR(INPUT)},
	{SPAN_INIT("AIC_INFO] output:"), TENSOR(OUTPUT)},
	{SPAN_INIT("[AIC_INFO] args"),
	 SENSES({WITH("after execute"), ARGS(ARGS_AFTER)}, {WITH("before execute"), ARGS(ARGS_BEFORE)},
	        {ELSE, CLUE_NONE})},
	{SPAN_INIT("Begin to dump exception."),
	 SENSES({ELSE, DETAIL_OF(KINDS_ANY),
	         KEYS(DECIMAL("deviceId=", DEVICE), DECIMAL("streamId=", STREAM), LONG_TASK("taskId="),
	              NAME("kernelName=", DUMPED_KERNEL))})},
	{SPAN_INIT("dump callback exception."),
	 SENSES({ELSE, DETAIL_OF(KINDS_CORE), KEYS(NAME("kernelName=", INNER_KERNEL))})},
	{SPAN_INIT("Exception] coreId="),
	 SENSES({ELSE, DETAIL_OF(KINDS_CORE),
	         KEYS(DECIMAL("", CORE), HEX(" offset=", DUMP_PC_OFFSET),
	              NAME("symbol name=", INNER_KERNEL))})},
	{SPAN_INIT("Error PC information."),
	 SENSES({ELSE, DETAIL_OF(KINDS_CORE),
	         KEYS(DECIMAL("coreId=", CORE), HEX("fixedPCOffset=", DUMP_PC_OFFSET))})},
	{SPAN_INIT("Error symbol information."),
	 SENSES({ELSE, DETAIL_OF(KINDS_CORE), KEYS(FIELD("symbol=", INNER_KERNEL, "+"))})},
	{SPAN_INIT("exception to file, file:"), PATH(DUMP_PATH)},
	{SPAN_INIT("dump file path is "), PATH(DUMP_PATH)},
	{SPAN_INIT("kernel to file, file:"), PATH(KERNEL_PATH)},
	{SPAN_INIT("json to file, file:"), PATH(KERNEL_PATH)},
	/* The C library's own end in `' failed.`, and are the host's. */
	{SPAN_INIT("Assertion `"),
	 SENSES({WITH("' failed."), CLUE_NONE},
	        {ELSE, CLUE_ASSERTION, {KIND_OTHER, TRUST_NONE, KINDS_CORE, STRENGTH_NONE},
	         KEYS(REST("Assertion ", ASSERTION))})},

	/* HCCL. */
	{SPAN_INIT("the Notify register times out"), notify_timeout},
	{SPAN_INIT("SDMA memory copy task exception"), hccl_sdma},
	{SPAN_INIT("Getting socket times out"), socket_timeout},
	{SPAN_INIT("socket establish timeout"), socket_timeout},
	{SPAN_INIT("get socket timeout"), socket_timeout},
	{SPAN_INIT("connected p2p timeout"), socket_timeout},
	{SPAN_INIT("timeout for sockets recv"), socket_timeout},
	{SPAN_INIT("failure between this device and"), socket_timeout},
	{SPAN_INIT("Location[IP/ID]:["),
	 SENSES({ELSE, DETAIL_OF(KINDS_VICTIM), KEYS(FIELD("", PEER, "]"))})},
	{SPAN_INIT("Heartbeat Lost Occurred"),
	 SENSES({ELSE, DETAIL_OF(KINDS_VICTIM),
	         KEYS(FIELD("serverId[", PEER, "]"), DECIMAL("deviceId[", PEER_DEVICE))}), .inner = true},
	{SPAN_INIT("SetupAgent rankNum["), member},
	{SPAN_INIT("Entry-HcclCommInit"), member},
	{SPAN_INIT("CommInitRootInfo success"), member},
	{SPAN_INIT("CommInitInfo:commId["), member},

	/* Frameworks. */
	{SPAN_INIT("NPU out of memory."),
	 SENSES({ELSE, CLUE_EXCEPTION, FIRM(OOM, DEVICE),
	         KEYS(DECIMAL("(NPU ", DEVICE), PROSE("", ERROR, " If reserved", "\\n"))})},
	{SPAN_INIT("Ascend error occurred"), SENSES({ELSE, CLUE_HERALD, WEAK(HINT)})},
};

static const struct form coded[] = {
	{SPAN_INIT("EI0002"), notify_timeout},
	{SPAN_INIT("EI0006"), socket_timeout},
	{SPAN_INIT("EI0012"), hccl_sdma},
	{SPAN_INIT("EL0004"), SENSES({ELSE, CLUE_TASK, FIRM(OOM, DEVICE), KEYS(REST("", ERROR))})},
};
/* clang-format on */

const size_t form_count = COUNT_OF(forms);

const struct sense *forms_of_code(struct span code)
{
	for (size_t i = 0; i < COUNT_OF(coded); i++)
		if (span_equal(code, coded[i].anchor))
			return coded[i].senses;
	return NULL;
}

bool forms_code_is_of_fault(struct span code)
{
	return span_is(code, "EZ9999") || span_is(code, "EZ2001") || span_is(code, "E39999") ||
	       span_starts(code, "EI");
}
