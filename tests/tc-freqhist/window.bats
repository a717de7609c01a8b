# What time is reported on, and what breaks it: bounds, markers, gaps, clocks, files and tags.

load ../common
load helpers

@test "state carries into a window, given in absolute or relative time" {
	for bounds in '--from 14 --to 17' '--relative --from 4 --to 7'; do
		# shellcheck disable=SC2086 # a list of words
		cleanly rows_ms freq_khz,samples,time_ns,active_ns --group pair=0-1 $bounds "$POWER/cpus.txt"
		assert_output $'500000 0 1000 0\n1000000 1 2000 1000'
	done
	cleanly rows ts,freq_khz -r series --group pair=0-1 --relative --from 4 --to 7 "$POWER/cpus.txt"
	assert_output $'4.000000 500000\n5.000000 1000000'
}

@test "a window is no wider than the trace" {
	cleanly rows_ms first_ts,last_ts,window_ns -r summary --from 0 --to 1e30 "$POWER/cpus.txt"
	assert_line --index 0 '10.000000 20.000000 10000'
}

@test "markers bound the window, from a pipe too" {
	cleanly rows_ms freq_khz,time_ns,active_ns --group pair=0-1 --markers < <(cat "$POWER/cpus.txt")
	assert_output $'500000 2500 500\n1000000 1500 500'
}

@test "without a start marker everything counts, with a warning" {
	run --separate-stderr tc-freqhist --markers "$POWER/governor.txt"
	assert_stderr_has 'no TRACE_MARKER_START'
	assert_output "$(tc-freqhist "$POWER/governor.txt")"
}

@test "a filter upstream narrows the window, and the table and the chart show it" {
	for format in table svg html markdown; do
		run tc-freqhist -f $format < <(tc-parse -e cpu_frequency "$POWER/cpus.txt")
		assert_output --partial 'Window: 7.000000 s, from 12.000000 to 19.000000'
	done
}

@test "lost events make all frequencies unknown, and one CPU's idle state" {
	run --separate-stderr rows_ms actor,freq_khz,time_ns "$POWER/gaps.txt"
	assert_success
	assert_stderr_has 'events were lost in 1 gap'
	assert_output $'cpu0 - 2000\ncpu0 500000 3000\ncpu1 - 5000'
	run rows_ms actor,state,time_ns -q -r idle "$POWER/gaps.txt"
	assert_output $'cpu0 -1 5000\ncpu1 - 2000\ncpu1 -1 1000\ncpu1 0 2000'
}

@test "equal times keep their order, and time going back adds nothing" {
	printf 'sh-1 [000] %s: cpu_frequency: state=%s cpu_id=0\n' \
		1.0 100 2.0 200 2.0 300 3.0 400 2.5 500 4.0 500 >trace.txt
	run --separate-stderr rows_ms freq_khz,time_ns trace.txt
	assert_stderr_has 'time goes back at 1 event, first to 2.5'
	assert_output $'100 1000\n200 0\n300 1000\n400 0\n500 1000'
	assert_equal "$(rows transitions -q -r summary trace.txt)" 4
}

@test "nanoseconds stay exact past what a double holds" {
	printf 'sh-1 [000] 1700000000.%s: cpu_frequency: state=%s cpu_id=0\n' \
		000000001 100 000000004 200 000000011 200 >trace.txt
	cleanly rows time_ns < <(tc-parse trace.txt)
	assert_output $'3\n7'
}

@test "a counter clock gives shares, and no nanoseconds" {
	printf 'sh-1 [000] .... %s: cpu_frequency: state=%s cpu_id=0\n' 100 5 110 6 140 6 >trace.txt
	run --separate-stderr rows time_ns,pct trace.txt
	assert_stderr_has 'ticks of unknown length'
	assert_output $'- 25\n- 75'
}

@test "the pieces of a trace read as the whole" {
	split -l 9 "$POWER/cpus.txt" piece-
	cleanly tc-freqhist piece-*
	assert_output "$(tc-freqhist "$POWER/cpus.txt")"
}

@test "no state is carried over a long pause between files" {
	sed -E 's/ ([12][0-9]\.[0-9]+:)/ 1\1/' "$POWER/cpus.txt" >later.txt
	run --separate-stderr rows_ms freq_khz,time_ns --group pair=0-1 "$POWER/cpus.txt" later.txt
	assert_stderr_has 'use --per-file'
	assert_output $'- 94000\n500000 8000\n1000000 8000'
}

@test "--per-file keeps traces apart, and a tag of the same name" {
	tc-parse --tag file=old "$POWER/cpus.txt" >a
	cp "$POWER/governor.txt" b
	cleanly tc-freqhist --per-file a b
	assert_output "$(tc-freqhist --tag file=a --tag tag_file=old "$POWER/cpus.txt"
		tc-freqhist --tag file=b b)"
}

@test "records with other tags are another trace, even when they are interleaved" {
	cleanly rows_ms host,freq_khz,time_ns,pct "$POWER/tagged.ndjson"
	assert_output $'a 500000 1000 100\nb 900000 2000 100'
	run tc-freqhist -f svg "$POWER/tagged.ndjson"
	assert_output --partial '>b cpu0 cpufreq<'
}
