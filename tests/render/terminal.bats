# -f table on a terminal, in a pipe, and on a live pipe.

load ../common

TRACE=$ROOT/examples/samples/thermal.txt

# on_terminal COLUMNS COMMAND: what it writes to a terminal of that width.
on_terminal() {
	SHELL=/bin/sh TERM=xterm script -qec "stty cols $1 rows 24; $2" /dev/null </dev/null | tr -d '\r'
}

widest() {
	LC_ALL=C.UTF-8 wc -L
}

@test "colour is for a terminal without NO_COLOR" {
	command="tc-freqhist -q -f table '$TRACE'"
	run on_terminal 100 "$command"
	assert_output --partial $'\e[1m'
	for plain in "NO_COLOR=1 $command" "TERM=dumb $command" "$command | cat" "$command -o out; cat out"; do
		run on_terminal 100 "$plain"
		assert_output --partial freq_khz
		refute_output --partial $'\e'
	done
}

@test "a table fits its terminal, and its numbers stay whole" {
	times=$(tc-freqhist -f tsv --no-header -c time_ns "$TRACE")
	for columns in 60 80 132; do
		on_terminal $columns "NO_COLOR=1 tc-freqhist -f table '$TRACE'" >screen
		assert [ "$(widest <screen)" -le $columns ]
		assert_equal "$(awk '/^(cpu|gpu)/ { print $5 }' screen)" "$times"
	done
}

@test "COLUMNS counts in a pipe, and without it nothing is cut" {
	printf 'sh-1 [000] 1.0: tracing_mark_write: %s\n' "$(printf '日本%.0s' {1..100})" >wide.txt
	assert_equal "$(COLUMNS=50 tc-parse -f table -c pid,text wide.txt | widest)" 50
	assert_equal "$(tc-parse -f table -c text wide.txt | widest)" 400
}

@test "a histogram's bars are in proportion" {
	for change in '0.0 100' '0.5 200' '0.8 300' '1.0 300'; do
		echo "sh-1 [000] ${change% *}: cpu_frequency: state=${change#* } cpu_id=0"
	done >trace.txt
	run tc-freqhist -f table -c freq_khz,pct --no-header trace.txt
	assert_line --index 0 --regexp '^ *100 +50 (█){20}$'
	assert_line --index 1 --regexp '^ *200 +30 (█){12}$'
	assert_line --index 2 --regexp '^ *300 +20 (█){8}$'
}

@test "rows come out while the pipe is still open" {
	mkfifo live
	for format in table markdown html; do
		tc-parse -f $format live >$format.out 3>&- &
		exec 5>live
		echo 'sh-1 [000] 1.0: tracing_mark_write: first' >&5
		eventually grep -q first $format.out
		echo 'sh-1 [000] 2.0: tracing_mark_write: second' >&5
		exec 5>&-
		wait $!
		assert grep -q second $format.out
	done
}
