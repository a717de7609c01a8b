# Made-up logs in the wording of CANN 8, for the suites: `load logs`. Each function writes to stdout,
# and takes its facts from variables, which a caller sets for one call: pid=7 task=3 kernel_fault.
# shellcheck shell=bash disable=SC2030,SC2031 # each subshell has facts of its own

defaults() {
	: "${pid:=4100}" "${device:=1}" "${chip:=5}" "${stream:=2}" "${task:=42}" "${flip:=0}"
	: "${serial:=7}" "${rank:=-1}" "${at:=2025-03-01-10:00:00}" "${us:=100.000}"
	: "${kernel:=GatherV3_5a1c_high_performance_10330}" "${code:=0x800000}" "${tid:=$pid}"
}

# stamp [LEVEL [MODULE]]: makes plog lines of messages.
stamp() (
	defaults
	awk -v head="[${1:-ERROR}] ${2:-RUNTIME}($pid,python3):$at.$us [task.cc:100]$tid Report:" '{ print head $0 }'
)

# block: makes a console's error block of messages, behind torch_npu's line.
block() (
	defaults
	echo "RuntimeError: npuSynchronizeDevice:NPUStream.cpp:363 NPU error, error code is ${1:-507035}"
	echo "[ERROR] $at (PID:$pid, Device:$device, RankID:$rank) ERR00100 PTA call acl api failed"
	echo 'EZ9999: Inner Error!'
	awk -v head="EZ9999: [PID: $pid] $at.$us " '
		{ print (NR == 1 ? head : "        ") $0 "[FUNC:Report][FILE:task.cc][LINE:100]" }
		NR == 1 { print "        TraceBack (most recent call last):" }'
)

opener() (
	defaults
	echo "Task run failed, device_id=$device, stream_id=$stream, task_id=$task, sqe_type=0(ffts), errType=0x1(task exception), sqSwStatus=0"
)

# core_lines [CORE]...
core_lines() (
	defaults
	for core in "${@:-4}"; do
		echo "The error from device(chipId:$chip, dieId:0), serial number is $serial, there is an ${unit:-aivec} error exception, core id is $core, error code = $code, dump info: pc start: 0x124200001000, current: 0x1242000015dc, vec error info: 0x420d, mte error info: 0x8303, para base: 0x12424040a800."
		echo "The extend info: errcode:(${words:-$code, 0, 0}) errorStr: The address is out of range. fixp_error0 info: 0x3, fixp_error1 info: 0x83, fsmId:0, tslot:1, thread:0, ctxid:0, blk:0, sublk:0, subErrType:4."
	done
)

result_line() {
	echo "Kernel task happen error, retCode=$1, [exception]."
}

kernel_line() (
	defaults
	echo "Aicore kernel execute failed, device_id=$device, stream_id=$stream, report_stream_id=$stream, task_id=$task, flip_num=$flip, fault kernel_name=$kernel, fault kernel info ext=none, program id=53, hash=8442900821206759504."
)

kernel_messages() {
	core_lines 4 5
	result_line 0x31
	kernel_line
	echo 'rtStreamSynchronize execute failed, reason=[vector core exception]'
}

# What exception dumps add.
node_lines() (
	defaults
	echo "[AIC_INFO] node_name:${node:-model/Gather.1}, node_type:GatherV3, stream_id:$stream, task_id:$task"
	echo '[AIC_INFO] input:0;shape:[64,8];format:ND;dtype:DT_FLOAT16;addr:0x12c200000000;size:1024 bytes'
	echo '[AIC_INFO] output:0;shape:[];format:ND;dtype:DT_INT32;addr:0x12c200000400'
	echo '[AIC_INFO] dev_func:te_gather_77_1__kernel0'
	echo '[AIC_INFO] args before execute(0 to 3): 0x12c2 0x20 0 0x8 '
	echo "[AIC_INFO] args after execute(0 to 3): 0x12c2 ${second:-0x20} 0 0x8 "
)

timeout_messages() (
	defaults
	echo "The error from device(chipId:$chip, dieId:0), serial number is $serial, hccl fftsplus task timeout occurred during task execution, stream_id:$stream, sq_id:4, task_id:$task, stuck notify num:2, timeout:${timeout:-1836}."
	for context in 2 4; do
		echo "fftsplus task execute failed, dev_id=$device, stream_id=$stream, task_id=$task, context_id=$context, thread_id=0, err_type=13[hccl fftsplus timeout]"
	done
	echo 'rtDeviceSynchronize execute failed, reason=[fftsplus timeout]'
)

kernel_fault() {
	{ opener && kernel_messages && kernel_line; } | stamp
}

hccl_timeout() {
	{ opener && timeout_messages; } | stamp
}

# chatter COUNT: lines of a healthy process.
chatter() {
	seq -f 'Launch kernel, stream_id=2, task_id=%.0f, blockDim=40' "$1" | stamp INFO
}

# for_rank RANK GUILTY COMMAND: runs it with the facts of a rank in a job with 8 ranks to a host.
# Every host has the same pids, as containers do. The others time out 1836 s after the guilty one.
for_rank() (
	rank=$1 device=$(($1 % 8)) chip=$(($1 % 8)) pid=$((700 + $1 % 8)) us=$(printf '%03d.250' $((900 - $1)))
	at=${day:-2025-03-01}-10:30:36
	[ "$1" != "$2" ] || at=${day:-2025-03-01}-10:00:00
	"${@:3}"
)

write_rank() {
	local root=$1/node$((rank / 8))/log

	mkdir -p "$root/debug/plog" "$root/run/plog"
	echo "Entry-HcclCommInitRootInfo:ranks[$size], rank[$rank], deviceLogicId[$device]" |
		at=${at%-*}-09:00:00 stamp EVENT HCCL >"$root/run/plog/plog-${pid}_${at:0:10}.log"
	if [ "$rank" = "$guilty" ]; then kernel_fault; else hccl_timeout; fi >"$root/debug/plog/plog-${pid}_${at:0:10}.log"
}

# job_tree FOLDER SIZE GUILTY: FOLDER/nodeN/log/{debug,run}/plog for every rank.
job_tree() {
	local size=$2 guilty=$3 each

	for ((each = 0; each < size; each++)); do
		for_rank "$each" "$guilty" write_rank "$1"
	done
}

tell_rank() {
	if [ "$rank" = "$guilty" ]; then kernel_messages | block; else timeout_messages | block 507048; fi |
		awk -v prefix="node$((rank / 8)): [rank$rank]: " '{ print NR "\t" prefix $0 }'
}

# job_console SIZE GUILTY: the same job on one console, its ranks taking turns line by line.
job_console() {
	local guilty=$2 each

	for ((each = 0; each < $1; each++)); do
		for_rank "$each" "$guilty" tell_rank
	done | sort -s -n -k 1,1 | cut -f 2-
}

# columns LIST [ARGUMENT]...: those keys of each record, between blanks, with - for null.
columns() {
	local rows

	rows=$(plog-extract -f tsv --no-header -c "$@") || return
	[ -z "$rows" ] || awk -F '\t' '{ for (i = 1; i <= NF; i++) printf "%s%s", ($i == "" ? "-" : $i), (i < NF ? " " : "\n") }' <<<"$rows"
}

# torch_oom SIZE: torch_npu's exception, which has no time and no pid.
torch_oom() {
	echo "RuntimeError: NPU out of memory. Tried to allocate $1 GiB (NPU 3; 60.97 GiB total capacity; 58.20 GiB already allocated; 500.00 MiB free)"
}
