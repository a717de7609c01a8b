# Which lines make one fault: echoes, threads, ranks, rotation, and logs that were cut or wrapped.

load ../common
load logs

@test "echoes of a fault are counted, and a task of another wrap is a new fault" {
	cleanly columns task_id,flip_num,repeats < <(kernel_fault && kernel_line | stamp && us=200.000 serial=8 flip=1 kernel_fault)
	assert_output $'42 0 2\n42 1 1'
	cleanly columns kernel_name < <(for n in 1 3 5; do kernel=A kernel_messages | us=${n}00.000 block; done)
	assert_output A
}

@test "the logical device and the physical chip never stand in for each other" {
	cleanly columns device_id,chip_id < <(pid=1 core_lines | pid=1 stamp && kernel_line | pid=2 stamp)
	assert_output $'- 5\n1 -'
}

@test "processes that interleave line by line keep their own values" {
	cleanly columns pid,kernel_name,error_code < <(paste -d '\n' <(pid=1 kernel=A code=0x10 kernel_fault) <(pid=2 kernel=B kernel_fault))
	assert_output $'1 A 0x10\n2 B 0x800000'
}

@test "so do two threads of one process, on two devices" {
	cleanly columns device_id,chip_id,kernel_name,error_code < <(paste -d '\n' \
		<(tid=1 device=0 chip=4 kernel=A code=0x10 kernel_fault) <(tid=2 kernel=B kernel_fault))
	assert_output $'0 4 A 0x10\n1 5 B 0x800000'
}

@test "launchers' prefixes tell processes apart, and give host, rank and pid" {
	while IFS='|' read -r expected prefix; do
		cleanly columns host,rank,pid,kernel_name,error_code < <(paste -d '\n' \
			<(kernel=A code=0x10 kernel_messages | sed "s|^|${prefix//@/1}|") \
			<(kernel=B kernel_messages | sed "s|^|${prefix//@/2}|"))
		assert_output "${expected//@/1} A 0x10"$'\n'"${expected//@/2} B 0x800000"
	done <<-'EOF'
		- @ -|[rank@]: 
		- @ -|[rank@]:[W723 10:35:57.4 file.cpp:57] Warning: 
		worker-@ - -|worker-@: 
		- - 7@|(Worker_DP0_TP4_EP4 pid=7@) ERROR 12-03 06:21:44 [executor.py:671] 
		- @ 7@|(VllmWorker rank=@ pid=7@) 
		- - 7@|(EngineCore_DP0 pid=5) (RayWorkerWrapper pid=7@) 
		- - 7@|^[[36m(TaskRunner pid=7@)^[[0m 
		- @ 5|(TaskRunner pid=5) [rank@]: 
		- @ -|@: 
		- @ -|[1,@]<stderr>:
		- @ -|[prterun-a-77\x401,@]<stderr>: 
		- @ -|9: [rank@]: 
		- - -|@: [default0]:
		- - 7@|9: (Worker pid=7@) 
		- - -|[default@]:
		w-@ - -|[pod/w-@/main] 
	EOF
}

@test "a fault is one across a rotation, and beside its console's block" {
	mkdir -p log/debug/plog
	kernel=A kernel_fault >whole
	head -n 3 whole >log/debug/plog/plog-4100_1.log.1
	tail -n +4 whole >log/debug/plog/plog-4100_2.log
	rank=3 kernel=A kernel_messages | rank=3 block >log/train.out
	cleanly columns rank,kernel_name,cores,file,line log
	assert_output '3 A [4,5] log/debug/plog/plog-4100_1.log.1 1'
}

@test "the same pid and task in two containers, or after a restart, are two faults" {
	mkdir -p {a,b}/debug/plog
	kernel_fault >a/debug/plog/p.log
	us=100.001 kernel_fault >b/debug/plog/p.log
	cleanly columns file a b
	assert_output $'a/debug/plog/p.log\nb/debug/plog/p.log'
	cleanly columns time < <(kernel_fault && at=2025-03-01-10:20:00 serial=8 kernel_fault)
	assert_output $'2025-03-01T10:00:00.100000\n2025-03-01T10:20:00.100000'
}

@test "a block that was joined into one line, or quoted in JSON, reads the same" {
	kernel_messages | block >console
	keys=kind,time,pid,device_id,task_id,kernel_name,error_code,cores,ret_code
	expected=$(columns $keys console)
	assert_equal "$(tr '\n' ' ' <console | columns $keys)" "$expected"
	assert_equal "$(jq -Rsc '{log: .}' console | columns $keys)" "$expected"
	cleanly columns pid,kernel_name < <({ pid=1 chatter 2 && kernel=A kernel_line | pid=2 stamp; } | tr '\n' ' ')
	assert_output '2 A'
}

@test "a message that torch_npu's line has run into is still read" {
	cleanly columns kind,pid <<<'Task run failed, (PID:7, Device:0, RankID:0) ERR00100 runtime result = 507018.'
	assert_output 'aicpu 7'
}

# Each record of stdin may have only the values of one of the whole faults in $1, and null.
assert_no_mixing() {
	jq -r --slurpfile whole "$1" '. as $part |
		select(any($whole[]; . as $fault | $part | to_entries | all(.value == null or .value == $fault[.key])) | not)' >mixed
	assert_equal "$(<mixed)" ''
}

two_faults() {
	kernel=First_123 task=1234 stream=21 device=12 chip=13 code=0x800000 kernel_fault
	at=2025-03-01-10:00:01 serial=9 kernel=Second_456 task=5678 stream=34 device=12 chip=13 code=0x200000000 kernel_fault
}

VALUES=device_id,chip_id,stream_id,task_id,kernel_name,error_code

@test "a log that is cut at any byte gives what is known, and never part of a value" {
	two_faults >log
	plog-extract -c $VALUES log >whole
	mkdir cuts
	# Each cut is a host of its own, so that one run reads them all.
	awk -v RS='\1' '{ for (at = 1; at <= length($0); at += 1 + (at > 2000) * 6) print at }' log >places
	sed 's|^|cuts/|' places | xargs mkdir
	awk -v RS='\1' 'NR == 1 { text = $0; RS = "\n"; next }
		{ file = "cuts/" $0 "/p.log"; printf "%s", substr(text, 1, $0) >file; close(file) }' log places
	plog-extract -c $VALUES --host-from '\d+' cuts | sort -u >parts
	assert_no_mixing whole <parts
	assert [ "$(wc -l <parts)" -gt 6 ]
}

@test "a log that is wrapped at any width gives no wrong value" {
	two_faults >log
	plog-extract -c $VALUES log >whole
	for width in $(seq 60 3 260); do
		fold -w "$width" log | plog-extract -c $VALUES
	done | sort -u >parts
	assert_no_mixing whole <parts
	assert grep -q Second_456 parts
}

@test "a log that lost any one line, or its start, gives no fault another's values" {
	two_faults >log
	plog-extract -c $VALUES log >whole
	for line in $(seq "$(wc -l <log)"); do
		sed "${line}d" log | plog-extract -c $VALUES
		tail -n "+$line" log | plog-extract -c $VALUES
	done | sort -u | assert_no_mixing whole
	cleanly columns kernel_name,error_code < <({ code=0x10 core_lines && result_line 0x31 && serial=9 kernel=B kernel_messages; } | stamp)
	assert_output $'- 0x10\nB 0x800000'
}

@test "the output is the same for any number of threads, from a file or a pipe" {
	for shape in errors console; do
		awk -v shape=$shape -v count=600 -f "$ROOT/tests/bench/plog.awk" >log
		plog-extract -j 1 <log >one
		assert_equal "$(jq -r .kernel_name one)" "$(grep -oP 'kernel_name=\K[^,]+' log | uniq)"
		plog-extract -j 4 < <(cat log) | cmp - one
	done
}

# served CLOCK SIZE
served() {
	echo "(Worker_TP0 pid=55) ERROR $1 [executor.py:671] $(torch_oom "$2")"
}

@test "memory that ran out again is a new fault, by its sizes or by vLLM's clock" {
	cleanly columns line,repeats < <(torch_oom 1.16 && torch_oom 1.16 && torch_oom 7.50)
	assert_output $'1 1\n3 0'
	cleanly columns line,time,repeats < <(served '11-10 01:25:12' 1.16 &&
		served '11-10 01:25:13' 1.16 && served '11-12 09:00:00' 1.16)
	assert_output $'1 - 1\n3 - 0'
}

@test "torch_npu's rank beats srun's number, and a line number is no rank" {
	cleanly columns rank < <(kernel_messages | block | sed 's/^/ 3: /')
	assert_output 3
	cleanly columns rank < <(kernel_messages | rank=25 block | sed 's/^/ 3: /')
	assert_output 25
	cleanly columns rank < <(kernel_messages | block | grep -n 'kernel_name')
	assert_output -
}

@test "a copy of a log adds no fault, unless it is another host's" {
	mkdir -p job/node-a/debug/plog
	kernel_fault >job/node-a/debug/plog/p.log
	pid=7 task=3 kernel_messages | pid=7 block >job/node-a/console.log
	tar -czf job.tgz job
	for copy in ./job job.tgz; do
		cleanly columns pid,repeats job $copy
		assert_output $'7 0\n4100 1'
	done
	cleanly columns pid <(plog-extract job) <(plog-extract ./job)
	assert_output $'7\n4100'
	plog-extract -q --collect job job >/dev/null
	cp job/node-a/debug/plog/p.log job/train.log
	cleanly columns causes -r verdict --tag host=a job
	assert_output 2
	cp -R job/node-a job/node-b
	cleanly columns host,file --host-from 'node-\w' job
	assert_equal "$(sort <<<"$output")" "$(printf '%s\n' 'node-a job/node-a/'{console,debug/plog/p}.log 'node-b job/node-b/'{console,debug/plog/p}.log)"
}
