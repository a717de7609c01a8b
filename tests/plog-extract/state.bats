# Logs that are still being written: live pipes, --state and --since.
# shellcheck disable=SC2154 # bats sets stderr

load ../common
load logs

teardown() {
	[ -z "${child:-}" ] || kill -KILL "$child" 2>/dev/null || true
}

@test "a fault on a live pipe comes out while it is open, once, though other lines keep coming" {
	mkfifo live
	plog-extract --state seen -f tsv --no-header -c kernel_name live >out 3>&- &
	child=$!
	exec {writer}>live
	kernel=A kernel_fault >&"$writer"
	chatter_until_reported() { chatter 1 >&"$writer" && [ -s seen ]; }
	eventually chatter_until_reported
	assert_equal "$(<out)" A
	{ kernel=A kernel_line | stamp && pid=2 kernel=B kernel_fault; } >&"$writer"
	exec {writer}>&-
	wait "$child"
	assert_equal "$(<out)" $'A\nB'
}

@test "memory stays flat on a pipe of faults, each of a new process" {
	need_plain_build
	awk -v shape=kernels -v count=300000 -f "$ROOT/tests/bench/plog.awk" |
		command time -f %M -o peak plog-extract -j 4 -c pid | wc -l >count
	assert_equal "$(<count)" 300000
	assert [ "$(<peak)" -lt 65536 ]
}

@test "runs with --state report each fault once, wherever the growing log ended" {
	{ kernel=A kernel_fault && at=2025-03-01-10:00:30 serial=9 task=43 stream=3 hccl_timeout; } >whole
	for length in $(seq 1 137 "$(wc -c <whole)"); do
		rm -f seen
		head -c "$length" whole >log
		first=$(plog-extract --state seen log | wc -l)
		cp whole log
		assert_equal "$length: $((first + $(plog-extract --state seen log | wc -l)))" "$length: 2"
	done
	cleanly plog-extract --state seen --exit-code log
}

@test "a fault is known after its log was rotated and packed, and the next one is new" {
	mkdir log
	kernel=A kernel_fault >log/p.log
	cleanly columns kernel_name --state log/seen log
	assert_output A
	gzip -S .1.gz log/p.log
	{ kernel=A kernel_line | stamp && at=2025-03-01-10:00:09 serial=8 task=43 kernel=B kernel_fault; } >log/p.log
	cleanly columns kernel_name --state log/seen log
	assert_output B
	cleanly columns kernel_name log/seen
	assert_output $'A\nB'
}

@test "a fault that is being written this moment waits for its kernel line" {
	at=$(date +%F-%T) kernel=A kernel_fault >whole
	head -n 3 whole >log
	cleanly plog-extract --state seen log
	assert_output ''
	cleanly columns kernel_name --state seen whole
	assert_output A
}

@test "the host is part of a fault's identity" {
	kernel_fault >log
	for host in a b a; do
		plog-extract --state seen --tag host=$host -c host log
	done >out
	assert_equal "$(<out)" $'{"host":"a"}\n{"host":"b"}'
}

@test "a fault whose record could not be written is still new" {
	kernel=A kernel_fault >log
	trouble 'cannot write' bash -c 'plog-extract --state seen log >/dev/full'
	cleanly columns kernel_name --state seen log
	assert_output A
}

@test "a state whose last record was cut is mended, and another file is left alone" {
	{ kernel=A kernel_fault && pid=2 kernel=B kernel_fault; } >log
	plog-extract --state seen log >whole
	truncate -s -200 seen
	run --separate-stderr columns kernel_name --state seen log
	assert_output B
	assert_stderr_has 'cut short'
	cmp seen whole
	echo notes >other
	trouble 'other:1: this is not a' plog-extract --state other log
	assert_equal "$(<other)" notes
}

@test "--since takes a date or an age, in local time, and keeps a fault with no time" {
	export TZ=UTC-8
	{
		pid=1 kernel=Old kernel_fault
		pid=2 at=$(date -d '-30 min' +%F-%T) kernel=New kernel_fault
	} >log
	kernel=Timeless task=1 kernel_line >console
	for case in '2025-03-01 10:00=Old New' '2025-03-02=New' 1h=New 20m=; do
		assert_equal "$(columns kernel_name --since "${case%=*}" log console | xargs)" "$(xargs <<<"${case#*=} Timeless")"
	done
	trouble 'is not a time' plog-extract --since yesterday log
}

@test "a fault with no time is new in another log, on another line or with other sizes" {
	torch_oom 1.16 | tee job-1.out >job-2.out
	for log in job-1.out job-2.out; do
		cleanly columns file --state seen $log
		assert_output $log
	done
	gzip -S .1.gz job-1.out
	cleanly plog-extract --state seen --exit-code job-*
	torch_oom 7.50 >job-2.out
	cleanly columns line --state seen job-2.out
	assert_output 1
	{ echo started && torch_oom 7.50; } >job-2.out
	cleanly columns line --state seen job-2.out
	assert_output 2
	cleanly plog-extract --state seen --exit-code job-*
}

@test "the state is never also the output, though neither exists yet" {
	kernel_fault >log
	trouble 'file of its own' plog-extract --state seen -o ./seen log
	assert [ ! -e seen ]
	plog-extract --state seen log >whole
	trouble 'file of its own' plog-extract --state seen -o seen log
	cmp seen whole
}
