# The examples that read a kernel trace, on one small enough to work out by hand.

load ../common

# event CPU PID COMM MICROSECOND NAME BODY
event() {
	printf '%16s-%-5d [%03d] 100.%06d: %s: %s\n' "$3" "$2" "$1" "$4" "$5" "$6"
}

# switch CPU MICROSECOND PID COMM NEXT_PID NEXT_COMM
switch() {
	event "$1" "$3" "$4" "$2" sched_switch \
		"prev_comm=$4 prev_pid=$3 prev_prio=120 prev_state=S ==> next_comm=$6 next_pid=$5 next_prio=120"
}

# wake MICROSECOND PID COMM
wake() {
	event 0 0 '<idle>' "$1" sched_wakeup "comm=$3 pid=$2 prio=120 target_cpu=000"
}

setup() {
	common_setup
	{
		switch 1 0 9 early 0 swapper/1 # it began to run before the trace did
		wake 100 7 'a "b"'
		switch 0 150 0 swapper/0 7 'a "b"'
		event 0 7 'a "b"' 200 tracing_mark_write 'B|6|draw'
		event 0 7 'a "b"' 300 cpu_frequency 'state=800000 cpu_id=1'
		event 0 7 'a "b"' 400 tracing_mark_write 'C|6|depth|3'
		event 0 7 'a "b"' 500 tracing_mark_write 'E'
		event 0 7 'a "b"' 550 tracing_mark_write 'a plain note'
		wake 600 8 sh
		wake 700 7 'a "b"' # while it still runs
		switch 0 1150 7 'a "b"' 8 sh
		switch 0 1400 8 sh 0 swapper/0
		wake 2000 7 'a "b"'
		switch 1 2250 0 swapper/1 7 'a "b"'
		switch 1 4250 7 'a "b"' 0 swapper/1
	} >trace.txt
}

@test "cpu-time adds up the slices whose start is in the trace" {
	cleanly "$ROOT/examples/cpu-time" trace.txt
	assert_output $'3.000\t7\ta "b"\n0.250\t8\tsh'
}

@test "wakeup-latency gives the worst and the mean wait" {
	cleanly "$ROOT/examples/wakeup-latency" <trace.txt
	assert_output $'550\t550\t1\t8\tsh\n250\t150\t2\t7\ta "b"'
}

@test "chrome-trace has the slices, counters and markers, in microseconds" {
	"$ROOT/examples/chrome-trace" trace.txt >trace.json
	of_phase() { jq -c --arg ph "$1" "[.traceEvents[] | select(.ph == \$ph) | $2]" trace.json; }
	assert_equal "$(of_phase X '[.name, .tid - .pid - 1, .ts, .dur]')" \
		'[["a \"b\"",0,150,1000],["sh",0,1150,250],["a \"b\"",1,2250,2000]]'
	assert_equal "$(of_phase C '[.name, .ts, .args[]]')" '[["cpu1",300,800000],["depth",400,3]]'
	assert_equal "$(of_phase B '[.name, .pid, .tid, .ts]')" '[["draw",6,7,200]]'
	assert_equal "$(of_phase E '[.pid, .tid, .ts]')" '[[6,7,500]]'
	assert_equal "$(of_phase M .args.name)" '["CPUs","cpu1","cpu0","a \"b\""]'
}

@test "each of them fails on a trace that cannot be read" {
	for example in cpu-time wakeup-latency chrome-trace; do
		trouble missing.dat "$ROOT/examples/$example" missing.dat
	done
}

@test "the demo runs every tool, and ends with a histogram" {
	cleanly "$ROOT/examples/demo"
	for source in "$ROOT"/bin/*.c; do
		assert_line --regexp "^\\$ (.* \\| )?$(basename "$source" .c) "
	done
	assert_regex "$(tail -n 4 <<<"$output")" 'cpufreq .*█'
}
