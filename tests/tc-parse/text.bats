# The dialects and wrappers of trace text.

load ../common

# check NAME [FILTER]...: the lines of a case, after the filter, give its records.
check() {
	local file=$FIXTURES/ftrace/cases/$1.txt options

	read -ra options < <(sed -n 's/^# options: //p' "$file") || true
	[ $# -gt 1 ] || set -- "$1" cat
	grep -av '^{' "$file" | "${@:2}" >trace
	cleanly tc-parse --strict "${options[@]}" trace
	assert_output "$(grep -a '^{' "$file")"
}

@test "heads in each dialect" { check heads; }
@test "task names that hold anything" { check comms; }
@test "perf script" { check perf; }
@test "headers, gaps, stacks and continued messages" { check other-lines; }
@test "scheduler events in each spelling" { check sched; }
@test "markers, printks and nested events" { check messages; }
@test "functions, system calls and probes" { check calls; }
@test "the kernel's function graph" { check graph; }
@test "pairs and the types of their values" { check values; }

with_mark() { printf '\xef\xbb\xbf' && cat; }

@test "line ends, colours, byte-order marks and UTF-16 change nothing" {
	for name in heads perf other-lines sched graph; do
		check $name sed 's/$/\r/'
		check $name sed 's/$/\r\r/'
		check $name sed 's/^/\x1b[1;32m/; s/: /\x1b[0m: /'
		check $name tr '\n' '\r'
		check $name head -c -1
		check $name with_mark
		check $name iconv -f UTF-8 -t UTF-16
	done
}

@test "each wrapper gives the text inside it, also with the line ends of adb" {
	for case in page.html:systrace old-page.html:systrace chrome.json:chrome atrace.txt:atrace \
		atrace-z.bin:atrace; do
		for ending in '' '\r' '\r\r'; do
			LC_ALL=C sed -z "s/\n/$ending\n/g" "$FIXTURES/ftrace/wrapped/${case%:*}" >trace
			cleanly tc-parse --strict -e tick -f csv -c ts,n trace
			assert_output $'ts,n\n1.5,1\n2.5,2'
		done
		cleanly tc-parse -r info -f csv --no-header -c format,first_ts trace
		assert_output "${case#*:},1.5"
	done
}

@test "a wrapper that is cut, or holds no trace, is trouble" {
	head -c 150 "$FIXTURES/ftrace/wrapped/chrome.json" >cut.json
	trouble 'cut short' tc-parse -c n cut.json
	assert_output '{"n":1}'
	head -c -9 "$FIXTURES/ftrace/wrapped/atrace-z.bin" >cut.bin
	trouble 'cut short' tc-parse cut.bin
	trouble 'holds no ftrace text' tc-parse <<<'<!DOCTYPE html><p>Not found'
	trouble 'has no "systemTraceEvents"' tc-parse <<<'{"traceEvents": []}'
	trouble 'not a trace' tc-parse <<<'Dear diary'
}

@test "what holds no event that can be read is trouble, and a header alone is not" {
	cleanly tc-parse <<<'# tracer: nop'
	trouble 'no line after the header' tc-parse <<<$'# tracer: mmiotrace\nVERSION 20070824'
	trouble 'not a trace' tc-parse <<<'Chapter 3 summary: none'
	trouble 'perf script' tc-parse < <(printf 'PERFILE2h\0\0\0')
	tar -C "$FIXTURES/ftrace" -czf traces.tgz kernel.txt
	trouble 'unpack it' tc-parse traces.tgz
	assert_output ''
}

@test "a last line that is cut keeps what it has, and invents no event" {
	cleanly tc-parse -c event,fields < <(printf 'sh-1 [000] 1.5: cpu_idle: state=2 cpu_i')
	assert_output '{"event":"cpu_idle","fields":{"state":"2 cpu_i"}}'
	run --separate-stderr tc-parse -c event < <(printf 'sh-1 [000] 1.5: tick: n=1\nsh-1 [000] 1.6: cpu_i')
	assert_output '{"event":"tick"}'
	assert_stderr_has 'stdin:2: '
}

@test "info tells what the header says" {
	cleanly tc-parse -r info -f csv --no-header -c cpus,overwritten,events,gaps,lost,first_ts,last_ts,duration_s <<'END'
# entries-in-buffer/entries-written: 2/12   #P:8
sh-1 [000] .... 2.50: tick: n=1
CPU:0 [LOST 5 EVENTS]
sh-1 [001] .... 1.25: tick: n=2
END
	assert_output 8,10,2,1,5,1.25,2.50,1.25
}
