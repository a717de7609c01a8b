# Every wording of CANN's messages, in made-up lines, and what is worked out from them.
# shellcheck disable=SC2016 # the backquotes are the logs'

load ../common
load logs

IDS=kind,device_id,stream_id,task_id
DEVICE='The error from device(chipId:5, dieId:1), serial number is 9'
REGISTERS='dump info: pc start: 0x1000, current: 0x10a4, vec error info: 0x7, para base: 0x40.'
TASK='device_id=1, stream_id=2, report_stream_id=2, task_id=42, flip_num=3'

# gives KEYS EXPECTED MESSAGE...: the messages give that both in a plog and on a console.
gives() {
	cleanly columns "$1" < <(printf '%s\n' "${@:3}" | stamp)
	assert_output "$2"
	cleanly columns "$1" < <(printf '        %s[FUNC:Report][FILE:task.cc][LINE:1][THREAD:7]\n' "${@:3}")
	assert_output "$2"
}

# core CODE [TRIPLE]
core() {
	echo "$DEVICE, there is an aivec error exception, core id is 3, error code = $1, $REGISTERS"
	[ -z "${2:-}" ] || echo "The extend info: errcode:($2) errorStr: Some words. subErrType: 0x4."
}

@test "core lines of every release" {
	while IFS='|' read -r expected words; do
		gives kind,chip_id,die_id,cores,error_code,pc_offset "$expected [3] 0x10 0xa4" \
			"$words core id is 3, error code = 0x10, $REGISTERS"
	done <<-EOF
		aicore 5 -|The error from device(5), serial number is 9, there is a aicore error,
		aivec 5 -|The error from device(5), serial number is 9, there is an aivec error,
		aicore 5 -|The error from device(5), serial number is 9, there is an error of aicore,
		aivec 5 -|The error from device(5), serial number is 9, there is an error of aivec error,
		aicore 5 1|$DEVICE, there is an fftsplus aicore error exception,
		aivec 5 1|$DEVICE, there is an fftsplus aivector error exception,
		aivec 5 1|$DEVICE, there is an exception of aivec error,
		aicore 5 1|$DEVICE, there is an exception of fftsplus aicore error,
		aivec 5 1|$DEVICE. There is an aivec error exception ,
		aicore 5 1|An error occurs on the device(chipId:5, dieId:1), the serial number is 9, the error is aicore error,
		aicore 5 1|A new wording for the device(chipId:5, dieId:1), serial number is 9, aicore error,
	EOF
}

@test "the error's text in each of its places, and a second register dump that is no new fault" {
	old='The error from device(5), serial number is 9, there is an aicore error, core id is 3, error code = 0x10,'
	gives error_text 'Some words.' "$old error string = Some words. $REGISTERS"
	gives error_text 'Some words.' "$old $REGISTERS errorStr: Some words." \
		'The extend info from device(5), serial number is 9, there is aicore error, core id is 3, aicore int: 0x1'
	gives error_text 'Some words.' "$(core 0x10)" \
		'The extend info: errcode:(0x10, 0, 0) errorStr: Some words. fixp_error0 info: 0x3, subErrType:4.'
	cleanly columns pid,error_text,error_bits < <(core 95 | stamp && core 95 95 | tail -n 1)
	assert_output '4100 Some words. [95]'
}

@test "the core list of 2021" {
	cleanly columns kind,chip_id,cores,error_code,error_bits <<-'EOF'
		The device(3), core list[0-0], error code is:[FUNC:ProcessCoreErrorInfo][FILE:a.cc][LINE:1]
		coreId( 1):        0x200000    [FUNC:ProcessCoreErrorInfo][FILE:a.cc][LINE:2]
	EOF
	assert_output 'aicore 3 [1] 0x200000 [21]'
}

@test "kernel lines of every release" {
	for words in 'Aicore kernel execute failed' 'aicore kernel execute failed' \
		'[DFX_INFO]AI Core kernel execution failed'; do
		gives $IDS,flip_num,kernel_name 'aicore 1 2 42 3 a/b-c.d_1' \
			"$words, $TASK, fault kernel_name=a/b-c.d_1, program id=1, hash=(no result)."
	done
	gives $IDS,kernel_name 'aicore 1 2 42 Fused' "Fusion kernel execute failed, $TASK, kernel_name=Fused, kernel info ext=none"
	for words in 'fftsplus task execute failed' 'FftsPlus task execution failed'; do
		gives $IDS,kernel_name 'aivec 1 2 42 Mix_7' \
			"$words, dev_id=1, stream_id=2, task_id=42, context_id=0, thread_id=0, err_type=12[fftsplus aivector error], pc start=0x10. fault kernel_name=Mix_7, blockDim=20"
	done
}

@test "the kernel's name is dev_func, func_name, the extension or the plain one, in that order" {
	line="Aicore kernel execute failed, $TASK, fault kernel_name=-1_0_Add"
	keys=level,kernel_name,kernel_base,node_name
	gives $keys 'L0 -1_0_Add -1_0_Add exception_info.2.42' "$line, fault kernel info ext=none, program id=1"
	gives $keys 'L0 Add_ab_7_mix_aic Add_ab exception_info.2.42' "$line, fault kernel info ext=Add_ab_7_mix_aic, program id=1"
	gives $keys 'L0 te_add_1__kernel0 te_add_1 exception_info.2.42' \
		"$line, func_name=te_add_1__kernel0, fault kernel info ext=other, program id=1"
	cleanly columns $keys < <({ echo "$line, func_name=other, program id=1" && node_lines; } | stamp INFO GE)
	assert_output 'L1 te_gather_77_1 te_gather_77_1 model/Gather.1'
}

@test "a return code gives the kind that no core line does, and a timeout wins over one" {
	while read -r code kind; do
		for words in 'Kernel task happen error' 'An error occurred in the kernel task' \
			'AIV Kernel happen error' 'AICORE Kernel task happen error' \
			'Vector Core kernel execution failed' 'AI Core kernel task execution failed'; do
			cleanly columns kind,ret_code < <({ echo "$words, retCode=$code." && kernel_line; } | stamp)
			assert_output "$kind $code"
		done
	done <<<$'0x26 aicore\n0x31 aivec\n0x25 aicore_timeout\n0x30 aicore_timeout'
	gives kind aivec "$(core 0)" "$(result_line 0x26)"
	gives kind aicore_timeout "$(core 0)" "$(result_line 0x30)"
	gives kind,stream_id,task_id 'aicore_timeout 2 42' \
		"$DEVICE, aicore task timeout dfx, falut_stream_id=2, falut_task_id=42, falut_slot_id=1"
}

@test "AI CPU faults" {
	gives $IDS,error_code,kernel_name,op_name 'aicpu 1 2 42 21008 Unique model/op1' \
		"$DEVICE, an exception occurred during AICPU execution, stream_id:2, task_id:42, errcode:21008, msg:inner error." \
		'AICPU Kernel task happen error, retCode=0x2a.' \
		'Aicpu kernel execute failed, device_id=1, stream_id=2, task_id=42, soName=a.so, funcName=Run, kernelName=Unique, errorCode=0x2a.' \
		'Aicpu kernel execute failed, device_id=1, stream_id=2, task_id=42, fault op_name=model/op1'
	for key in task_id task_pos; do
		gives $IDS 'aicpu 1 2 42' 'AI CPU kernel task execution failed, retCode=0x2a.' \
			"AI CPU kernel execution failed, device_id=1, stream_id=2, $key=42, fault op_name=, soName=, kernelName=."
	done
}

@test "waits that timed out" {
	during='timeout occurred during task execution, stream_id:2, sq_id:4'
	gives $IDS,role,timeout_s 'hccl_timeout - 2 42 victim 1800' \
		"$DEVICE, hccl fftsplus task $during, task_id:42, stuck notify num:1, timeout=30min(default)."
	for words in "event wait $during, task_id" "notify wait $during, task_id" "wait $during, task_pos"; do
		gives $IDS,role,timeout_s 'wait_timeout - 2 42 victim 68' "$DEVICE, $words:42, id=1, timeout=68s."
	done
	gives $IDS 'wait_timeout 1 2 42' \
		'Task exception! device_id=1, stream_id=2, task_id=42, type=3(EVENT_WAIT), retCode=0x105, [task timeout]' \
		'Task execute failed, device_id=1, stream_id=2, task_id=42, flip_num=0, task_type=3(EVENT_WAIT).' \
		'rtStreamSynchronize execute failed, reason=[task timeout]'
	gives $IDS 'wait_timeout 1 2 42' \
		'Task run failed, device_id=1, stream_id=2, task_id=42, sqe_type=3(place holder), errType=0x20(sq sw status error), sqSwStatus=0x105'
	gives $IDS 'wait_timeout 1 2 900' \
		'Task run failed, stream_id=2, pos=42, task_sn=900, sqe_type=7(notify wait), errType=0x4(task timeout), sqSwStatus=0.' \
		"$DEVICE, wait $during, task_pos:42, id=1, timeout=68s." \
		'The task execution failed, device_id=1, stream_id=2, task_pos=42, flip_num=0, task_type=14(NOTIFY_WAIT).'
}

@test "HCCL's own messages" {
	gives kind,stream_id,task_id,remote_rank 'hccl_timeout 3 7000001 5' \
		'Task run failed, base information is streamID:[3], taskID[7000001], taskType[Notify Wait], tag[AllReduce].' \
		'Task run failed, para information is notify id:[0x50], stage:[0], remote rank:[5].'
	gives kind,remote_rank 'hccl_timeout -' 'The wait execution of the Notify register times out. Reason: remote rank [4294967295].'
	for words in 'wait socket establish timeout, role[0]' 'rank[2] get socket timeout, total[3]' \
		'Wait timeout for sockets recv, size[4]' 'the connection failure between this device and target device'; do
		gives kind,role 'hccl_connect victim' "$words"
	done
	cleanly columns kind,error_code,remote_rank,lost_peer <<-'EOF'
		[PID: 7] 2026-03-01-10:00:00.100.200 Communication_Error_Timeout(EI0002): Other words. Waiting peer end: 6; more
		serverId[192.0.2.9], deviceId[3], Heartbeat Lost Occurred
	EOF
	assert_output 'hccl_timeout EI0002 6 192.0.2.9/3'
}

@test "copies that failed, and memory that ran out" {
	gives $IDS,chip_id 'sdma 1 2 42 5' "$DEVICE. there is a sdma error, sdma channel is 2" \
		'Memory async copy failed, device_id=1, stream_id=2, task_id=42, flip_num=0, copy_type=2'
	gives $IDS 'sdma 1 2 42' "$DEVICE. there is a fftsplus sdma error, sdma channel is 2" \
		'fftsplus task execute failed, dev_id=1, stream_id=2, task_id=42, context_id=1, thread_id=0, err_type=4[fftsplus sdma error]'
	cleanly columns kind,device_id,error_code <<-'EOF'
		[PID: 7] 2026-03-01-10:00:00.100.200 Memory_Allocation_Failure(EL0004): Failed to allocate memory.
		[rank3]: RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB (NPU 3; 60 GiB total capacity)
	EOF
	assert_output $'oom - EL0004\noom 3 -'
}

@test "heads of every release give their pid and time" {
	while IFS='|' read -r expected head; do
		cleanly columns pid,time,cores < <(echo 'EZ9999: Inner Error!' && echo "$head$(core 0x10)")
		assert_output "$expected [3]"
	done <<-'EOF'
		- -|EZ9999  
		- 2025-03-01T10:00:00.100200|EZ9999: 2025-03-01-10:00:00.100.200  
		7 2025-03-01T10:00:00.100200|EZ9999: [PID: 7] 2025-03-01-10:00:00.100.200 
		7 2025-03-01T10:00:00.100200|EZ9999[PID: 7] 2025-03-01-10:00:00.100.200 (EZ9999):  
		7 2025-03-01T10:00:00.100200|[PID: 7] 2025-03-01-10:00:00.100.200 Execution_Error(EZ2001): 
	EOF
}

@test "a head that is hours old does not date the fault under it" {
	cleanly columns time,device_id,rank <<-EOF
		[ERROR] 2025-03-01-18:00:00 (PID:7, Device:4, RankID:12) ERR00100 PTA call acl api failed
		EH0012: [PID: 7] 2025-03-01-09:00:00.100.200 Something else.
		        TraceBack (most recent call last):
		        $(core 0x10)
	EOF
	assert_output '2025-03-01T18:00:00.000000 4 12'
}

@test "what is no fault of a device gives none" {
	cleanly plog-extract --exit-code <<-'EOF'
		EZ9999: Inner Error!
		EZ9999: [PID: 7] 2025-03-01-10:00:00.100.200 The shapes do not match.[FUNC:Tiling][FILE:a.cc][LINE:1]
		        rtKernelLaunch execute failed, reason=[invalid value][FUNC:Reason][FILE:a.cc][LINE:1]
		        open device failed, runtime result = 507033.
		#### KernelLaunch failed: /opt/kernel/Slice_1.o
		python: a.c:1: main: Assertion `n > 0' failed.
		See the manual on EI0002 and EL0004.
	EOF
}

@test "mask bits come from all three words, and from every core" {
	cleanly columns error_code,error_bits,cores < <({
		words='0, 0x8000, 0x100000001' code=0 core_lines 1
		words='0x800010, 0, 0' code=0x800010 core_lines 40
	} | stamp)
	assert_output '0 [4,23,79,128,145] [1,40]'
	cleanly columns error_names,meaning < <(core 0x800000 | stamp)
	assert_output --regexp '^\["mte_biu_rdwr_resp"\] .*invalid global-memory address'
}

@test "list bits are numbers, and the halves of a mix kernel are one fault" {
	cleanly columns error_code,error_bits < <(core '64, 78' '64, 78' | stamp)
	assert_output '64, 78 [64,78]'
	cleanly columns kind,error_bits < <({
		unit=aicore code=95 words=95 core_lines 0
		serial=8 code=0 words=0 core_lines 0
	} | stamp)
	assert_output 'aicore [95]'
}

@test "a hardware event makes the hardware suspect" {
	gives hardware_suspect false "$(core 0x800000)"
	gives hardware_suspect true "$(core 0x800000)" 'Fault RAS occurs in the system: [event_id:0x80e01801] Bad memory.'
}

@test "the PC offset ignores flags, and is null after a wild jump" {
	while read -r start current expected; do
		REGISTERS="dump info: pc start: $start, current: $current, para base: 0."
		gives kind,pc_offset "aivec $expected" "$(core 0x10)"
	done <<-'EOF'
		0x1000124080064000 0x124080067d2c 0x3d2c
		0x124080064000 0x124080063000 -
		0x124080064000 0x125080064000 -
	EOF
}

@test "tensors and changed arguments" {
	cleanly plog-extract -c tensors,args_changed,changed_args < <({ kernel_line && second=0x21 node_lines; } | stamp)
	assert_equal "$(jq -c '.tensors[] | [.[]]' <<<"$output")" \
		'["input",0,[64,8],"ND","DT_FLOAT16","0x12c200000000",1024]
["output",0,[],"ND","DT_INT32","0x12c200000400",null]'
	assert_output --partial '"args_changed":true,"changed_args":[1]'
	cleanly columns args_changed < <({ kernel_line && node_lines; } | stamp)
	assert_output false
}

@test "a failed assertion, and the kernel inside a super-kernel" {
	cleanly columns assertion < <(echo 'Assertion `i < n'\'' Index 9 out of range!' && kernel_messages | block)
	assert_output "\`i < n' Index 9 out of range!"
	gives kernel_name,inner_kernel 'te_superkernel_1 te_add_2' "$(kernel=te_superkernel_1 kernel_line)" \
		'[Dump][Exception] Begin to dump callback exception. coreType=1, kernelName=te_add_2.'
}

@test "in graph mode the kernel's ids count, and the dump library's long task id is the same task" {
	gives $IDS,flip_num,op_name 'aicore 1 9 42 3 Add1' \
		'Task exception! device_id=1, stream_id=2, task_id=1, type=13(MODEL_EXECUTE), retCode=0x91' \
		'model execute task failed, device_id=1, model stream_id=2, model task_id=1, first_task_id=65535' \
		"Aicore kernel execute failed, ${TASK/stream_id=2/stream_id=9}, fault kernel_name=Add, program id=1" \
		"Op execute failed. origin_op_name [Add0], op_name [Add1], task_id $((3 * 65536 + 42)), stream_id 9, tid 1"
}

@test "a timed-out synchronisation or a suspected remote fault is a victim, unless it is an echo" {
	cleanly columns kind,role,time <<-'EOF'
		[W NPUStream.cpp:409] Warning: NPU warning, error code is 507046[Error]:
		EE1002: 2025-03-01-10:00:00.100.200 Stream synchronize timeout. rtDeviceSynchronize execute failed, reason=[stream sync timeout]
		        wait for compute device to finish failed, runtime result = 507046.[FUNC:Report][FILE:a.cc][LINE:1]
	EOF
	assert_output 'wait_timeout victim 2025-03-01T10:00:00.100200'
	for api in 507046 507057 107020; do
		cleanly columns kind,role <<<"RuntimeError: NPU function error, error code is $api"
		assert_output 'wait_timeout victim'
		cleanly columns kind < <(kernel_fault && echo "failed, runtime result = $api." | us=200.000 stamp)
		assert_output aivec
	done
	cleanly columns meaning <<<'failed, runtime result = 507057.'
	assert_output --partial 'another device'
}

@test "a head reads the same with the non-breaking spaces of a web page" {
	for head in 'EZ9999:~[PID:~7]~2025-03-01-10:00:00.100.200~' '[PID:~7]~2025-03-01-10:00:00.100.200~Inner_Error(EZ9999):~' \
		'EZ9999[PID:~7]~2025-03-01-10:00:00.100.200~(EZ9999):~~'; do
		cleanly columns pid,time,cores < <(echo "${head//\~/$'\xc2\xa0'}$(core 0x10)")
		assert_output '7 2025-03-01T10:00:00.100200 [3]'
	done
}
