# The ways that a trace arrives, and what is said when it has nothing to report on.

load ../common
load helpers

SAMPLE=$ROOT/examples/samples/thermal.txt

@test "every report is the same through tc-parse" {
	for trace in "$POWER"/*.txt "$SAMPLE"; do
		tc-parse "$trace" >records
		for report in "${REPORTS[@]}"; do
			run tc-freqhist -q -r "$report" --clock . "$trace"
			assert_equal "$(tc-freqhist -q -r "$report" --clock . <records 2>&1)" "$output"
		done
	done
}

@test "a trace or its records read the same however they were saved" {
	tc-parse "$SAMPLE" >records
	tc-freqhist "$SAMPLE" >expected
	for input in "$SAMPLE" records; do
		sed 's/$/\r/' "$input" >crlf
		sed G "$input" >spaced
		head -c -1 "$input" >unended
		cat <(printf '\xef\xbb\xbf') "$input" >bom
		iconv -f utf-8 -t UTF-16 crlf >utf16
		gzip -c "$input" >packed
		for saved in crlf spaced unended bom utf16 packed; do
			tc-freqhist --strict $saved | cmp - expected
		done
	done
}

@test "records that jq has sorted, coloured or respelt read the same" {
	tc-freqhist "$POWER/cpus.txt" >expected
	tc-parse "$POWER/cpus.txt" | jq -cSC . | tc-freqhist --strict | cmp - expected
	tc-parse "$POWER/cpus.txt" | sed 's/":/" : /g; s/cpu_id/cpu\\u005fid/' |
		tc-freqhist --strict | cmp - expected
}

@test "the threads change nothing" {
	awk -v shape=gaps -v lines=60000 -v cpus=8 -f "$ROOT/tests/bench/power.awk" >trace.txt
	for report in freq idle series; do
		tc-freqhist -j 1 -r $report --group a=0-3 trace.txt >one 2>&1
		tc-freqhist -j 4 -r $report --group a=0-3 < <(cat trace.txt) 2>&1 | cmp - one
	done
}

@test "changes come out while the pipe is still open" {
	mkfifo live
	tc-freqhist -r series <live >out &
	exec 5>live
	cat "$POWER/cpus.txt" >&5
	eventually grep -q '"ts":19.000000,"actor":"cpu1"' out
	exec 5>&-
	wait $!
}

@test "a trace without the events says what to enable" {
	grep irq_handler "$POWER/cpus.txt" >trace.txt
	trouble 'enable power:cpu_frequency' tc-freqhist trace.txt
	assert_stderr_has 'tc-freqhist: no frequency events'
	assert_stderr_has 'fixed governor'
	assert_output ''
	trouble 'enable power:cpu_frequency' tc-freqhist /dev/null
	assert_stderr_has 'no events at all'
	trouble 'enable power:cpu_idle' tc-freqhist -r idle trace.txt
	trouble 'enable thermal:thermal_power_cpu_get_power' tc-freqhist -r load trace.txt
	trouble 'enable thermal:thermal_temperature' tc-freqhist -r temp trace.txt
	trouble 'enable thermal:cdev_update' tc-freqhist -r cooling trace.txt
	trouble 'enable sched:sched_switch' tc-freqhist -r idle --activity sched_switch trace.txt
}

@test "a trace with other events that would do says which option takes them" {
	trouble '--clock REGEX' tc-freqhist <(grep clock_ "$POWER/devices.txt")
	trouble 'no clock matches' tc-freqhist --clock nothing <(grep clock_ "$POWER/devices.txt")
	trouble '--activity sched_switch' tc-freqhist -r idle <(grep switch "$POWER/gaps.txt")
}

@test "a policy's limit is no frequency" {
	trouble 'no frequency events' tc-freqhist <(grep limits "$POWER/devices.txt")
}

@test "an empty window says where the trace is" {
	trouble 'runs from 10.000000 to 20.000000 s' tc-freqhist --to 5 "$POWER/cpus.txt"
}

@test "records without their fields are named as the cause" {
	trouble 'need their ts, event and fields' tc-freqhist <(tc-parse -c ts,event "$POWER/cpus.txt")
}

@test "an event with a bad field is skipped and counted" {
	{
		cat "$POWER/cpus.txt"
		printf 'sh-1 [000] 20.0: %s\n' 'cpu_frequency: state=fast cpu_id=0' \
			'cpu_frequency: state=9223372036854775807 cpu_id=0' \
			'cpu_idle: state=0 cpu_id=4294967295' \
			'thermal_power_cpu_limit: cpus=00000000 freq=1 cdev_state=0 power=1'
	} >trace.txt
	run --separate-stderr tc-freqhist trace.txt
	assert_success
	assert_stderr_has 'skipped 4 lines'
	assert_stderr_has 'cpu_frequency: '
	assert_output "$(tc-freqhist "$POWER/cpus.txt")"
	trouble skipped tc-freqhist --strict trace.txt
}

@test "a missing or cut file is trouble, and what was whole is reported" {
	trouble 'nothing: cannot open' tc-freqhist nothing "$POWER/cpus.txt"
	assert_output "$(tc-freqhist "$POWER/cpus.txt")"
	changes 50000 1 2 | gzip | head -c 60000 >cut.gz
	trouble cut.gz tc-freqhist cut.gz
	assert_output --partial '"freq_khz":100001'
}

@test "a wrong option is refused with its cause" {
	while IFS='|' read -r options message; do
		# shellcheck disable=SC2086 # a list of words
		trouble "$message" tc-freqhist $options "$POWER/cpus.txt"
		assert_output ''
	done <<-END
		--group 0-3|is not NAME=CPUS
		--group a=3-1|is not NAME=CPUS
		--group a=0x0|needs CPUs from 0 to 8191
		--group a=0-2000000000|needs CPUs from 0 to 8191
		--group a=0 --group a=1|given twice
		--group a=0-1 --group b=0x3|the same CPUs
		--group cpu5=0-1|is a CPU's name
		--bins 0|from 1 to 10000
		--bins 2 -r series|--bins is for
		--max-freq cpu0=1|add -r load
		--max-freq cpu0=fast -r load|is not ACTOR=KHZ
		--from 12,5|not a number
		--from 2 --to 1|is after
		--clock (|--clock
		--activity none|cpu_idle
	END
}
