# Choosing events. Each event of the trace has its number in `n`.

load ../common

setup() {
	common_setup
	cat >trace.txt <<'END'
      sh-10 [000] 5.0: sched_switch: prev_comm=sh prev_pid=10 prev_prio=1 prev_state=S ==> next_comm=cc1 next_pid=20 next_prio=1 n=1
     cc1-20 [000] 5.5: tracing_mark_write: TRACE_MARKER_START
     cc1-20 [001] 6.0: cpu_frequency: state=100 cpu_id=3 n=2
CPU:1 [LOST 7 EVENTS]
     cc1-20 [001] 6.5: tracing_mark_write: cpu_frequency_devlib: state=200 cpu_id=1 n=3
     cc1-20 [000] 7.0: tracing_mark_write: TRACE_MARKER_STOP
 kworker-30 [003] 7.5: thermal_temperature: thermal_zone=soc temp=50000 n=4
 kworker-30 [002] 8.0: sched_wakeup: comm=sh pid=10 prio=1 target_cpu=000 n=5
END
}

# takes NUMBERS OPTION...
takes() {
	cleanly tc-parse -q --jq '.fields.n | values' "${@:2}" trace.txt
	assert_equal "${lines[*]}" "$1"
}

@test "-e matches whole names, outer or inner, and adds up" {
	takes 2 -e cpu_frequency
	takes '2 3' -e 'cpu_frequency.*'
	takes 1 -e 'sched_switch|wakeup'
	takes '1 5' -e sched_switch --event sched_wakeup
	takes 3 -e print
	takes 3 -e tracing_mark_write
	takes '' -e sched
}

@test "-e takes names as trace-cmd and perf do" {
	takes 1 -e sched:sched_switch
	takes '1 5' -e 'sched_*'
	takes '2 5' -e 'cpu_frequency,sched:*wak*'
	trouble 'use --scope' tc-parse -e 'power:*' trace.txt
}

@test "-e with a plain name, which has a fast path, takes what an expression takes" {
	grep -ahv '^{' "$FIXTURES"/ftrace/cases/{other-lines,messages,calls,heads,perf,graph}.txt \
		"$FIXTURES/ftrace/kernel.txt" >all.txt
	for name in $(tc-parse --jq '.event, .inner // empty' --gaps all.txt | sort -u); do
		tc-parse --strict --gaps -e "($name)" all.txt >expected
		assert grep -q "\"$name\"" expected
		tc-parse --strict --gaps -e "$name" all.txt | diff expected -
	done
}

@test "--scope, --cpu, --pid and --comm" {
	takes '1 5' --scope sched
	takes '2 3' --scope power
	takes '1 4' --scope thermal -e sched_switch
	takes '2 4' --cpu 3
	takes '1 3 5' --cpu 0-1,2
	takes '1 5' --pid 10
	takes '1 2 3' --pid 20
	takes '4 5' --comm work
	takes 5 --comm work --pid 10
}

@test "--from and --to include their bounds, and count from the start with --relative" {
	takes '2 3 4' --from 6 --to 7.5
	takes '2 3' --relative --from 1 --to 1.5
	cleanly tc-parse -q --relative -e 'sched_wakeup' -c ts trace.txt trace.txt
	assert_output $'{"ts":3.0}\n{"ts":3.0}'
}

@test "--markers takes each region, from a file or a pipe, or everything if there is none" {
	takes '2 3' --markers
	cleanly tc-parse -q --markers -f tsv --no-header -c n < <(cat trace.txt trace.txt)
	assert_equal "${lines[*]}" '2 3 2 3'
	run --separate-stderr tc-parse --markers -e 'sched.*' -c n < <(grep -v 'START\|LOST' trace.txt)
	assert_output $'{"n":1}\n{"n":5}'
	assert_stderr_has 'no TRACE_MARKER_START'
}

@test "a gap is a record, unless it would be counted as an event" {
	gap='{"ts":null,"cpu":1,"pid":null,"comm":null,"event":"lost_events","fields":{"count":7}}'
	cleanly tc-parse trace.txt
	assert_line --index 3 "$gap"
	for option in '-e .*' '-c event' '--jq .' --exit-code; do
		read -ra words <<<"$option"
		run --separate-stderr tc-parse "${words[@]}" trace.txt
		refute_output --partial lost_events
		assert_stderr_has 'lost 7 events in 1 gap'
	done
	cleanly tc-parse --gaps -e no_such_event trace.txt
	assert_output "$gap"
	cleanly tc-parse -e lost_events trace.txt
	assert_output "$gap"
}

@test "--body names fields, and --text keeps the body" {
	cleanly tc-parse --body 'block_rq=(?<major>\d+),(?<minor>\d+) (?<how>\w+)( (?<more>x))?' \
		-c text,fields <<<'a-1 [000] 1.0: block_rq: 259,076 WS'
	assert_output '{"text":null,"fields":{"major":259,"minor":76,"how":"WS","more":null}}'
	cleanly tc-parse -q --text -e cpu_frequency -c text trace.txt
	assert_output '{"text":"state=100 cpu_id=3 n=2"}'
	cleanly tc-parse --text --to 2084.200005 -e cpu_idle -c text "$ROOT/examples/samples/trace.dat"
	assert_output "{\"text\":\"$(grep -m 1 cpu_idle "$ROOT/examples/samples/trace.txt" | grep -o 'state.*')\"}"
}

@test "wrong values of options are named" {
	trouble "--event" tc-parse -e '(' trace.txt
	trouble "'2-x'" tc-parse --cpu 2-x trace.txt
	trouble "'soon'" tc-parse --from soon trace.txt
	trouble 'later than' tc-parse --from 2 --to 1 trace.txt
	trouble 'no named group' tc-parse --body 'a=(b)' trace.txt
	trouble 'thermal' tc-parse --scope disk trace.txt
}

@test "the fields of one regular event are columns, and mixed ones a JSON cell" {
	cleanly tc-parse -q -e cpu_idle -f csv trace.txt
	assert_output --regexp '^ts,cpu,pid,comm,event,.*,fields.state,fields.cpu_id$'
	cleanly tc-parse -q -e 'cpu_frequency|none' -f tsv trace.txt
	assert_line --index 1 --regexp $'\t''\{"state":100,"cpu_id":3,"n":2\}$'
}

@test "a folder stands for its trace, and trace.dat comes through a pipe" {
	mkdir run empty
	gzip <"$FIXTURES/ftrace/kernel.dat" >run/trace.dat.gz
	tc-parse "$FIXTURES/ftrace/kernel.dat" >expected
	tc-parse run | diff expected -
	zcat run/trace.dat.gz | tc-parse | diff expected -
	trouble 'no trace.dat or trace.txt' tc-parse empty
}

@test "records read back as they were written, tags included" {
	for file in trace.txt "$FIXTURES"/ftrace/kernel.{dat,txt}; do
		tc-parse --tag host=a "$file" >records
		tc-parse --strict records | diff records -
	done
}
