# The options and formats that all tools share, by way of tc-parse.
# shellcheck disable=SC2016,SC2154 # jq's variables; bats sets stderr

load ../common

setup() {
	common_setup
	cat >trace.txt <<'END'
sh-1 [000] 1.500000000: tick: big=18446744073709551615 pid=5 load={1 2}
=a,"b"\-2 [001] 2.25: tick: big=7 pid=6 load={3 4}
END
}

@test "a record is one compact line, with every digit" {
	cleanly tc-parse trace.txt
	assert_line --index 0 \
		'{"ts":1.500000000,"cpu":0,"pid":1,"comm":"sh","event":"tick","fields":{"big":18446744073709551615,"pid":5,"load":[1,2]}}'
}

@test "-c picks, orders and reaches inside, and a column comes before a nested key" {
	cleanly tc-parse -c big,pid,fields.pid,load.1,host,tgid --tag host=h trace.txt
	assert_line --index 1 '{"big":7,"pid":2,"fields.pid":6,"load.1":4,"host":"h","tgid":null}'
	cleanly tc-parse -f tsv -c 'cpu,fields.*' trace.txt
	assert_line --index 0 $'cpu\tfields.big\tfields.pid\tfields.load'
}

@test "a column that no record can have is an error, and one that none had a warning" {
	trouble "'cuont'" tc-parse -r counts -c cuont trace.txt
	assert_output ''
	run -0 --separate-stderr tc-parse -c bgi trace.txt
	assert_stderr_has "no record had 'bgi'"
}

@test "CSV quotes where it must and guards formulas; TSV escapes" {
	cleanly tc-parse -f csv -c comm,tgid,load trace.txt
	assert_output $'comm,tgid,load\nsh,,"[1,2]"\n"\'=a,""b""\\",,"[3,4]"'
	cleanly tc-parse -f tsv --no-header -c comm,text <<<$'a\\b-1 [000] 1.0: print: x\ty\nz'
	assert_output $'a\\\\b\tx\\ty\\nz'
	cleanly tc-parse -f csv -c n <<<'a-1 [000] 1.0: tick: n=-5'
	assert_output $'n\n-5'
}

@test "no record still gives a header, and empty input is no trouble" {
	cleanly tc-parse -r counts -f csv </dev/null
	assert_output event,count
	cleanly tc-parse -r counts -f csv --no-header -e none trace.txt
	assert_output ''
}

@test "--jq selects with exact digits, reshapes, and prints strings raw" {
	tc-parse trace.txt >all
	cleanly tc-parse --jq 'select(.pid == 1)' trace.txt
	assert_output "$(head -n 1 all)"
	tc-parse --jq 'if length > 0 then . else empty end' trace.txt | diff all -
	cleanly tc-parse --jq '{who: .pid, n: .fields.load[]}' -f csv trace.txt
	assert_output $'who,n\n1,1\n1,2\n2,3\n2,4'
	cleanly tc-parse --tag host=h --arg glue : --jq '.host + $glue + .comm, .fields.load' trace.txt
	assert_output $'h:sh\n[1,2]\nh:=a,"b"\\\n[3,4]'
}

@test "--jq refuses input, names a wrong program, and goes on past a record that fails" {
	trouble 'stands alone' tc-parse --jq '[inputs]' trace.txt
	trouble 'stands alone' tc-parse --jq '"\(input)"' trace.txt
	trouble 'nosuch/0 is not defined' tc-parse --jq nosuch trace.txt
	trouble 'failed on 1 record: no' tc-parse --jq 'if .pid == 1 then error("no") else .pid end' trace.txt
	assert_output 2
}

@test "a key that has no column is trouble, and is not dropped" {
	trouble "'late'" tc-parse -f csv --jq 'if .pid == 1 then {a: 1} else {a: 2, late: 3} end' trace.txt
	assert_output $'a\n1'
}

@test "tags follow the columns, and cannot hide one" {
	cleanly tc-parse -r counts -f csv --tag rev=a=b --tag host= trace.txt
	assert_output $'event,count,rev,host\ntick,2,a=b,'
	trouble "'pid'" tc-parse --tag pid=1 trace.txt
	trouble KEY=VALUE tc-parse --tag host trace.txt
}

@test "--exit-code is 1 when a record was written, and trouble outranks it" {
	run -1 tc-parse --exit-code trace.txt
	run -0 tc-parse --exit-code --jq 'select(.pid == 3)' -f csv trace.txt
	run -2 tc-parse --exit-code trace.txt missing
}

@test "-o refuses a name that promises what it cannot write" {
	for name in chart.png sheet.xlsx out.ndjson.gz; do
		trouble 'cannot write that kind' tc-parse -o $name trace.txt
		assert [ ! -e $name ]
	done
}

@test "-o takes its format from the extension, keeps the mode, and follows a link" {
	echo old >real.csv
	chmod 640 real.csv
	ln -s real.csv out.CSV
	cleanly tc-parse -r counts -o out.CSV trace.txt
	assert_output ''
	assert_equal "$(stat -c %a real.csv) $(<real.csv)" $'640 event,count\ntick,2'
	tc-parse -r counts -f tsv -o other.csv trace.txt
	assert_equal "$(<other.csv)" $'event\tcount\ntick\t2'
}

@test "-o leaves the old file after trouble, and never replaces an input" {
	echo old >out
	cp trace.txt before
	trouble 'missing: cannot open' tc-parse -o out trace.txt missing
	trouble 'also the output' tc-parse -o trace.txt trace.txt
	trouble 'cannot write' tc-parse -o no/folder trace.txt
	assert_equal "$(<out)" old
	cmp before trace.txt
}

@test "skipped lines make one warning that shows the first; -q hides it and --strict fails" {
	printf 'what\a\nelse\n' >>trace.txt
	run -0 --separate-stderr tc-parse -c pid trace.txt
	assert_regex "$stderr" '^tc-parse: trace.txt:3: skipped 2 lines.*what\\x07$'
	cleanly tc-parse -q trace.txt
	trouble 'skipped 2 lines' tc-parse -q --strict -c pid trace.txt
	assert_output $'{"pid":1}\n{"pid":2}'
}

@test "compressed input is known by its content, and streams may follow each other" {
	tc-parse trace.txt trace.txt >expected
	for packer in gzip zstd xz; do
		{ $packer <trace.txt && $packer <trace.txt; } >packed
		tc-parse packed | diff expected -
		tc-parse - <packed | diff expected -
		tc-parse <(cat packed) | diff expected -
		head -c -5 packed >cut.bin
		trouble 'cut short' tc-parse cut.bin
	done
}

@test "a wrong checksum is trouble" {
	gzip <trace.txt | head -c -8 >bad.gz
	printf '\0\0\0\0\0\0\0\0' >>bad.gz
	trouble corrupt tc-parse bad.gz
}

@test "every tool has help and a version, and names a wrong option, report or format" {
	for source in "$ROOT"/bin/*.c; do
		tool=$(basename "$source" .c)
		cleanly "$tool" --help
		assert_line --index 0 --regexp "^Usage: $tool "
		cleanly "$tool" -V
		assert_output --regexp "^$tool \(diagpipe\) [0-9.]+$"
		trouble 'unknown option --no-such' "$tool" --no-such
		trouble "unknown report 'x'" "$tool" -r x
		trouble "unknown format 'x'" "$tool" -f x
		trouble "'0'" "$tool" -j 0
	done
}
