# Each input format, on made-up files that hold its traps.

load ../common
load helpers

@test "DejaGnu: tool and variant are identity, and the harness's own lines are no tests" {
	reads test,tool,variant,status,raw_status "$MADE_UP/text/run.sum" <<-'END'
		a.c: colons: in a name|gcc|unix|pass|PASS
		twice.c|gcc|unix|pass|PASS
		twice.c|gcc|unix|fail|FAIL
		known.c (PRMS: 1)|gcc|unix|xfail|KFAIL
		lucky.c|gcc|unix|xpass|XPASS
		b.c   -O2  execution test|gcc|unix|error|UNRESOLVED
		c.c|gcc|unix/-m32|skip|UNTESTED
	END
}

@test "DejaGnu: regressions are counted by the file and the opt level in their names" {
	sed 's/^UNRESOLVED:/PASS:/; s/passes\t\t2/passes\t\t3/' "$MADE_UP/text/run.sum" >old.sum
	gives 1 dim,value,count -r counts old.sum "$MADE_UP/text/run.sum" <<-'END'
		tool|gcc|1
		variant|unix|1
		opt|O2|1
		file|b.c|1
		test|b.c   -O2  execution test|1
	END
}

@test "JUnit: suites and class are identity, the strongest child counts, and colours go" {
	reads test,suite,class,status,message "$MADE_UP/xml/run.xml" <<-'END'
		same|outer > Inner|A|pass|
		same|outer > Inner|B|fail|<testcase name="not a test"/>
		a & b 中|outer||pass|
		colour|outer||error|red�
		retried|outer||flaky|once
		off|outer||skip|
		known|outer||xfail|
		unloadable|unloadable||error|no such class
	END
}

@test "JUnit: Latin-1, UTF-16, raw control bytes and documents in a row" {
	case='<testsuite><testcase name="café"><failure/></testcase></testsuite>'
	echo "<?xml version='1.0' encoding='ISO-8859-1'?>$case" | iconv -f utf-8 -t latin1 >latin.xml
	echo "<?xml version='1.0' encoding='UTF-16'?>$case" | iconv -f utf-8 -t utf-16 >wide.xml
	echo "${case/<failure\/>/<failure>$'\e[31m\x01\xff'</failure>}" >raw.xml
	for file in latin wide raw; do
		reads test,status $file.xml <<<'café|fail'
	done
	cat latin.xml "$MADE_UP/xml/run.xml" >both.xml
	gives 0 results -r summary both.xml <<<9
}

@test "JUnit: no entity is expanded, from outside or as a bomb" {
	echo secret >outside
	for entity in "SYSTEM 'file://$PWD/outside'" "'&b;&b;&b;&b;&b;&b;&b;&b;'"; do
		echo "<!DOCTYPE t [<!ENTITY b 'ha'><!ENTITY a $entity>]><testsuite><testcase name='x'><failure>&a;</failure></testcase></testsuite>" >a.xml
		trouble 'declares an entity' regress-diff -r results a.xml
		assert_output ''
	done
	echo '<!ENTITY a "secret">' >outside.dtd
	echo "<!DOCTYPE t SYSTEM 'outside.dtd'><testsuite><testcase name='x'><failure>&a;</failure></testcase></testsuite>" >a.xml
	reads test,status,message a.xml <<<'x|fail|'
}

@test "TAP: subtests, directives, YAML, and what changes from run to run" {
	reads test,suite,status,message "$MADE_UP/text/run.tap" <<-'END'
		empty input|parser|pass|
		long line|parser|fail|ran out of room
		parser||fail|
		a.html#x||skip|no browser
		later # maybe||xfail|
		quick||pass|
		early||xpass|
		6||pass|
	END
}

@test "TAP: a parent may come first, with its subtests in braces" {
	printf '%s\n' 1..3 'not ok 1 - outer {' '    not ok 1 - inner { # TODO later' '        not ok 1 - a' '        1..1' \
		'    }' '    not ok 2 - b' '    1..2' '}' 'ok 2 - parses {' 'ok 3 - parses {x}' >braces.tap
	reads test,suite,status braces.tap <<-'END'
		a|outer > inner|fail
		inner|outer|xfail
		b|outer|fail
		outer||fail
		parses||pass
		parses {x}||pass
	END
	trouble 'cut off' regress-diff -r results <(sed 's/^1..3/1..1/; 7q' braces.tap)
}

@test "KTAP: in a kernel log, and behind kselftest's marks" {
	reads test,suite,status "$MADE_UP/text/kernel.log" <<-'END'
		add|list|pass
		remove|list|fail
		list||fail
		nanosleep|selftests: timers: sleep|pass
		selftests: timers: sleep||timeout
	END
}

@test "TAP: a parent that fails for its child is one problem" {
	sed 's/not ok \([12]\)/ok \1/' "$MADE_UP/text/run.tap" >old.tap
	gives 1 test,gates,reason old.tap "$MADE_UP/text/run.tap" <<<$'long line|true|\nparser|false|a subtest failed'
}

@test "lit: a nested run and the closing lists are not results, and an unknown code is an error" {
	reads test,status,raw_status,message "$MADE_UP/text/lit.txt" <<-'END'
		S :: a (b).ll|pass|PASS|
		S :: c.ll|fail|FAIL|c.ll:3:10: error: CHECK: expected string not found
		S :: d.ll|flaky|FLAKYPASS|
		S :: e.ll|error|ODD|
	END
	reads test,status,metric,value "$MADE_UP/table/lit.json" <<-'END'
		S :: a.test|pass||
		S :: b.test|compfail||
		S :: a.test||exec_time|1.25
	END
}

@test "lit: what -s prints is a failure list" {
	printf '%s\n' '-- Testing: 9 tests, 2 workers --' 'Testing Time: 1s' '  Passed: 9' >old
	printf '%s\n' '-- Testing: 9 tests, 2 workers --' 'FAIL: S :: a (3 of 9)' 'Testing Time: 1s' '  Passed: 8' '  Failed: 1' >new
	gives 1 change,test,old old new <<<'regressed|S :: a|pass'
	gives 0 change,test new old <<<'fixed|S :: a'
	trouble 'count 1 failures, but only 0 are named' regress-diff old <(grep -v FAIL new)
}

@test "deqp: its words, and a failure list against a full run" {
	reads test,status "$MADE_UP/text/deqp.csv" <<-'END'
		dEQP-VK.api.a|pass
		spec@arb_x@b c|crash
		dEQP-VK.api.d|skip
		dEQP-VK.api.e|flaky
		dEQP-VK.api.f|incomplete
	END
	printf '%s\n' a,Fail b,Crash >old
	printf '%s\n' a,Fail c,Fail >new
	gives 1 change,test old new <<<$'regressed|c\nfixed|b'
	gives 1 change,test --input-format deqp-results old new <<<$'new_failing|c\nmissing|b'
}

@test "deqp: a list that went through a spreadsheet, and a word that is not known" {
	printf '%s\r\n' '"a,b";"Fail";' 'c;crash;' 'd;Wedged;' >list
	reads test,status list <<<$'a,b|fail\nc|crash\nd|error'
}

@test "go test: a package whose tests do not parse has one record" {
	printf '%s\n' '{"ImportPath":"p.test","Action":"build-output","Output":"a_test.go:1: bad\n"}' \
		'{"ImportPath":"p.test","Action":"build-fail"}' '{"Action":"fail","Package":"p","FailedBuild":"p.test"}' >events
	reads test,status,message events <<<'p|compfail|a_test.go:1: bad'
}

@test "go test: reruns fold, a test without an end is incomplete, and a failed build has a record" {
	reads test,package,status,message "$MADE_UP/table/go.json" <<-'END'
		TestA|p|fail|
		TestA/sub|p|fail|a_test.go:7: got 1, want 2
		TestB|p|flaky|
		TestC|p|incomplete|
		q|q|compfail|q.go:1:1: undefined: x
	END
}

@test "ISPC: the three shapes of a fail_db line, and a run log" {
	reads test,status,arch,opt,cpu,os,output "$MADE_UP/text/fail_db.txt" <<-'END'
		./tests/a.ispc|fail|x86|O2||Windows|
		./tests/b.ispc|compfail|genx64|||Linux|
		./tests/c.ispc|fail|xe64|O0|unspec|Linux|spv
	END
	sed 's|/tests/|/tests/func-tests/|' "$MADE_UP/text/fail_db.txt" >moved
	gives 0 change "$MADE_UP/text/fail_db.txt" moved </dev/null
	echo './tests/d.ispc runfail x86' >>moved
	trouble 'a failure cannot be read' regress-diff "$MADE_UP/text/fail_db.txt" moved
	reads test,status,target "$MADE_UP/text/ispc.log" <<-'END'
		./tests/a.ispc|compfail|sse4-i32x4
		./tests/b.ispc|fail|sse4-i32x4
		./tests/c.ispc|skip|sse4-i32x4
	END
}

@test "Go benchmarks: packages stay apart, units have directions, and GOMAXPROCS pairs" {
	reads test,pkg,status,unit,value,better "$MADE_UP/text/bench.txt" <<-'END'
		Bad-8|example.com/a|fail|||
		Sort/n=10-8|example.com/a||ns/op|120.5|lower
		Sort/n=10-8|example.com/a||MB/s|8|higher
		Size-8|example.com/a||size-bytes|100|lower
		Sort/n=10-8|example.com/b||ns/op|7|lower
	END
	sed 's/-8/-16/; s/Model 1/Model 2/; s/ 7 ns/ 9 ns/' "$MADE_UP/text/bench.txt" >other
	gives 1 change,test,new_value "$MADE_UP/text/bench.txt" other <<<'regressed|Sort/n=10-16|9'
}

@test "Google Benchmark: nanoseconds, aggregates only where there are no samples, and errors" {
	reads test,status,metric,value "$MADE_UP/table/gbench.json" <<-'END'
		BM_c|error||
		BM_a||real_time|1500
		BM_b||real_time|0.25
	END
}

@test "hyperfine: a command that fails is a failure, and its times are not judged" {
	sed 's/\[1\], "exit_codes": \[null\]/[9], "exit_codes": [0]/' "$MADE_UP/table/hyperfine.json" >old.json
	gives 1 change,test,new,message old.json "$MADE_UP/table/hyperfine.json" <<<'regressed|make check|fail|killed by a signal'
	run -1 regress-diff --all -f markdown old.json "$MADE_UP/table/hyperfine.json"
	assert_output --partial '| time | s | 2 | 2 |'
}

@test "every format reads the same from a pipe, compressed, with CRLF, as UTF-16 and after storing" {
	for file in "$MADE_UP"/{text,xml}/* "$MADE_UP"/table/*.json; do
		echo "$file"
		regress-diff -r results "$file" >stored
		sed 's/$/\r/' "$file" | iconv -f utf-8 -t utf-16 | gzip | regress-diff -r results | cmp - stored
		regress-diff -r results -f csv "$file" | regress-diff -r results | jq -cS . | cmp - <(jq -cS . stored)
		gives 0 change --fail-on any stored "$file" </dev/null
	done
}

@test "results are found after a long build log, and in a log saved from GitHub Actions" {
	{ seq -f 'cc -c file%g.c' 20000 && cat "$MADE_UP/text/lit.txt"; } >long.log
	sed 's/^/2024-01-31T12:00:00.1234567Z /' "$MADE_UP/text/lit.txt" >stamped.log
	gives 0 change --fail-on any long.log stamped.log </dev/null
}

@test "a folder is one run, and the files of a build matrix stay apart" {
	mkdir -p old/{linux,mac} new/{linux,mac}
	for job in old/linux new/mac; do echo '<testsuite><testcase name="a"/></testsuite>' >$job/r.xml; done
	for job in old/mac new/linux; do echo '<testsuite><testcase name="a"><failure/></testcase></testsuite>' >$job/r.xml; done
	gives 1 change,from old new <<<$'regressed|linux/r.xml\nfixed|mac/r.xml'
	echo words >new/notes.txt
	run -1 --separate-stderr regress-diff old new
	assert_stderr_has 'notes.txt: holds no test results'
	: >new/mac/r.xml
	trouble 'mac/r.xml: empty' regress-diff old new
}

@test "what bats prints compares as TAP" {
	for side in old new; do
		printf '@%s\n' 'test "adds" { true; }' "test \"divides\" { [ $side = old ]; }" >suite.bats
		env -i PATH="${PATH//$BATS_LIBEXEC:/}" bats --tap -T suite.bats >$side.tap 3>&- || true
	done
	gives 1 change,test old.tap new.tap <<<'regressed|divides'
}
