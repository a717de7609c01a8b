# Large and odd inputs. The timeouts are far above a linear time, and far below a quadratic one.

load ../common
load helpers

@test "a line, a tag and nesting past their limits are refused, in little memory" {
	need_plain_build
	endless() { ulimit -v 400000 && { printf '%b' "$1" && yes "$2" | tr -d "$3"; } | timeout 60 regress-diff -j1 -r summary; }
	trouble '16 MiB' endless '1..1\nok 1 ' x '\n'
	trouble '16 MiB' endless 'test,status\n' x '\n'
	trouble '16 MiB' endless '<testsuite name="' x '\n'
	trouble 'limit of 256' endless '' '<testsuite>' '\n'
	trouble 'limit of 256' endless '{"test":"a","status":"pass"}\n'"{\"a\":$(printf '[%.0s' {1..300})"'\n' '{}' x
	for depth in {1..300}; do printf '%*sok 1\n' "$depth" ''; done >deep.tap
	trouble 'limit of 256' regress-diff deep.tap deep.tap
}

@test "a run that does not fit under a memory cap is trouble, and -o keeps the old file" {
	need_plain_build
	echo before >out
	capped() { ulimit -v 150000 && { echo test,status && seq -f 't%.0f,pass' 1e9; } | timeout 100 regress-diff -j1 -r results -o out; }
	trouble 'out of memory' capped
	assert_equal "$(cat out)" before
	assert_equal "$(find . -name '*out*' -type f)" ./out
}

@test "many revisions, names, repeats, keys and classes take no quadratic time" {
	need_plain_build
	made() { awk "BEGIN { $1; for (i = 0; i < 100000; i++) { $2 } ${3:-} }"; }

	made 'print "rev,test,status"' 'print i ",a," (i < 7 ? "pass" : "fail")' >revisions
	run -1 timeout 60 regress-diff -r history --old last-good -c first_bad,failures revisions
	assert_output '{"first_bad":"7","failures":99993}'

	made 'print "test,status"' 'print "a,pass\nt" i ",pass"' >old
	made 'print "test,status"' 'print "t" 99999 - i ",pass\na," (i == 5 ? "fail" : "pass")' >new
	run -1 timeout 60 regress-diff -c test old new
	assert_output '{"test":"a"}'

	made '' 'print "{\"test\":\"t" i "\",\"status\":\"pass\",\"k" i "\":\"v\"}"' >keys
	assert_equal "$(timeout 60 regress-diff -r results keys | wc -l)" 100002

	made 'printf "<testsuite name=\"%0500000d\"><!--", 0; for (j = 0; j < 300000; j++) printf "<?xml >"; print "-->"' \
		'print "<testcase classname=\"" i "\"/>"' 'print "</testsuite>"' >classes.xml
	cleanly timeout 60 regress-diff -r counts classes.xml classes.xml
}

@test "the output is the same on one thread and on four" {
	for format in csv ndjson dejagnu gotest; do
		for side in 0 1; do
			awk -v format=$format -v count=30000 -v side=$side -f "$ROOT/tests/bench/results.awk" >$side
		done
		regress-diff -j1 --all 0 1 >one || [ $? = 1 ]
		regress-diff -j4 --all 0 1 >four || [ $? = 1 ]
		cmp one four
		# The multiples of 997, but for 0, which fails on both sides.
		assert_equal "$(grep -c '^{"change":"regressed"' four)" 30
	done
}
