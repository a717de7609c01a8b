# Made-up Ascend logs: awk -v shape=SHAPE -v count=N -f plog.awk
#   healthy   N plog lines with no fault
#   errors    N whole kernel faults of 16 processes, a second apart, each with a name of its own
#   kernels   N faults that are one kernel line each, of as many processes
#   console   N error blocks behind vLLM's prefix, each told twice, with a traceback
function clock(second) {
	return sprintf("2025-03-%02d-%02d:%02d:%02d", 1 + int(second / 86400) % 28,
		int(second / 3600) % 24, int(second / 60) % 60, second % 60)
}

function say(text) {
	if (shape == "console")
		print prefix (said++ ? "        " : head) text "[FUNC:GetError][FILE:stream.cc][LINE:1183]"
	else
		printf "[ERROR] RUNTIME(%d,python3):%s.%03d.%03d [task_info.cc:%d]%d PrintErrorInfo:%s\n",
			pid, now, n % 900, said++ % 1000, 1000 + length(text), pid + 77, text
}

function kernel_line() {
	say("Aicore kernel execute failed, device_id=" pid % 8 ", stream_id=2, report_stream_id=2, " \
		"task_id=" n % 65536 ", flip_num=" int(n / 65536) ", fault kernel_name=Gather_" n \
		"e1c668b2ec8b2844_high_performance_3000001, fault kernel info ext=none, program id=53, " \
		"hash=8442900821206759504.")
}

function fault(    core) {
	for (core = 0; core < 1 + n % 7; core++) {
		say("The error from device(chipId:" pid % 8 ", dieId:0), serial number is " n ", there is " \
			"an exception of aivec error, core id is " core ", error code = 0x800000, dump info: " \
			"pc start: 0x1242001e0710, current: 0x1242001e0cec, vec error info: 0x420db1170c, " \
			"mte error info: 0x8303000434, ifu error info: 0x546b90ee02d80, ccu error info: " \
			"0x40e23eed1a000a1b, cube error info: 0, biu error info: 0, aic error mask: " \
			"0x6500020bd000288, para base: 0x12424040a800.")
		say("The extend info: errcode:(0x800000, 0, 0) errorStr: The DDR address of the MTE " \
			"instruction is out of range. fixp_error0 info: 0x3000434, fixp_error1 info: 0x83, " \
			"fsmId:0, tslot:1, thread:0, ctxid:0, blk:0, sublk:0, subErrType:4.")
	}
	say("Kernel task happen error, retCode=0x31, [vector core exception].")
	kernel_line()
	say("[AIC_INFO] args(0 to 6) after execute:0x12c0c0013000, 0x12c0c001c000, 0, 0x8000, 0, 0,")
	say("Stream synchronize failed, stream_id=2, timeout=-1ms.")
	say("rtStreamSynchronize execute failed, reason=[vector core exception]")
}

function block(    frame) {
	for (frame = 0; frame < 8; frame++)
		print prefix "  File \"/usr/lib/python3/torch/nn/modules/module.py\", line 1762, in _call_impl"
	print prefix "RuntimeError: NPU function error: call aclnnRmsNorm failed, error code is 507035"
	print prefix "[ERROR] " now " (PID:" pid ", Device:" pid % 8 ", RankID:-1) ERR00100 PTA call failed"
	print prefix "EZ9999: Inner Error!"
	head = "EZ9999: [PID: " pid "] " now ".130.271 "
	said = 0
	fault()
}

BEGIN {
	split("GE RUNTIME HCCL ASCENDCL", modules)
	for (n = 0; n < count; n++) {
		now = clock(shape == "healthy" ? int(n / 100) : n)
		pid = 4000 + (shape == "kernels" ? n : n % 16)
		said = 0
		if (shape == "healthy") {
			printf "[INFO] %s(370,python3):%s.%03d.%03d [model_executor.cc:%d]1432 Execute:[EXEC]" \
				"[DEFAULT]Launch kernel of node[layer_%d/MatMul], stream_id=2, task_id=%d.\n",
				modules[1 + n % 4], now, n % 1000, n * 7 % 1000, n % 2000, n % 96, n % 65536
		} else if (shape == "kernels") {
			kernel_line()
		} else if (shape == "console") {
			prefix = "(Worker_TP" pid % 16 " pid=" pid ") ERROR 03-01 10:00:00 [executor.py:671] "
			block()
			block()
		} else {
			say("Task run failed, device_id=" pid % 8 ", stream_id=2, task_id=" n % 65536 \
				", sqe_type=0(ffts), errType=0x1(task exception), sqSwStatus=0")
			fault()
			kernel_line()
		}
	}
}
