# Input that is broken or ambiguous in ways that are easy to miss.

load ../common
load helpers

# sum FILE LINE...: writes a whole DejaGnu run.
sum() {
	printf '%s\n' '=== gcc tests ===' 'Running target unix' "${@:2}" '=== gcc Summary ===' >"$1"
}

@test "DejaGnu: tests that are lost to an ERROR are trouble, also in a history" {
	sum r1 'PASS: a' 'PASS: b'
	sum noisy 'PASS: a' 'PASS: b' 'ERROR: could not clean up.'
	gives 0 change r1 noisy </dev/null
	sum r2 'PASS: a' 'ERROR: tcl error sourcing b.exp.'
	trouble 'ERROR:' regress-diff r1 r2
	gives 0 change r2 r2 </dev/null
	gives 0 change r2 r1 </dev/null
	cp r2 r3
	for rev in r1 r2 r3; do regress-diff -r results --tag rev=$rev $rev >>history; done
	trouble 'r2 against r1' regress-diff --new r2 history
	trouble 'r3 against r1' regress-diff --old last-good history
}

@test "a job of a matrix is not replaced by another as if that were its retry" {
	for run in r1:linux:pass r1:mac:pass r2:linux:fail r2:mac:pass; do
		IFS=: read -r rev os outcome <<<"$run"
		TAGS="--tag os=$os" append "$rev" a=pass "b=$outcome"
	done
	trouble 'revision r2: the run tagged os=linux is replaced' regress-diff history
	trouble 'os=linux' regress-diff -r results history
	gives 1 change,test,os --key os history <<<'regressed|b|linux'
	gives 0 change --ignore-dim os history </dev/null
	TAGS='--tag os=linux' append r2 a=pass b=pass
	gives 0 change history </dev/null
}

@test "a job of a matrix that died stays red" {
	for os in linux mac; do TAGS="--tag os=$os" append r1 a=pass; done
	run -2 bash -c 'regress-diff -r results --tag rev=r2 --tag os=linux </dev/null >>history'
	TAGS='--tag os=mac' append r2 a=pass
	trouble 'os=linux' regress-diff history
	trouble 'empty' regress-diff --key os history
}

@test "a retry on another host or as another job counts, with a warning" {
	for rev in r1 r2; do
		TAGS="--tag host=a --tag job=$rev-1" append $rev a=fail
		TAGS="--tag host=b --tag job=$rev-2" append $rev a=pass
	done
	run -0 --separate-stderr regress-diff history
	assert_stderr_has 'host=a job=r2-1 is replaced'
}

@test "TAP: only the word SKIP excuses a failure" {
	printf '%s\n' 1..3 'not ok 1 a # skipped files are counted' 'not ok 2 b # SKIP no device' 'ok 3 c # Skipped: later' >run
	reads test,status run <<<$'a # skipped files are counted|fail\nb|skip\nc|skip'
}

@test "TAP: a repeated number does not fill the plan, but any order does" {
	printf '%s\n' 1..2 'ok 2 b' 'ok 1 a' >old
	printf '%s\n' 1..2 'ok 1 a' 'ok 1 a' >new
	trouble 'not numbered 1 to 2' regress-diff old new
	gives 0 change old old </dev/null
	reads test <(cat old old) <<<$'b\na\nb\na'
}

@test "a destroyed report in a folder is trouble, and a file of another kind is not" {
	mkdir old new
	echo '<testsuite name="s"><testcase name="a"/><testcase name="b"/></testsuite>' | tee old/a.xml >new/a.xml
	echo '<project></project>' | tee old/pom.xml >new/pom.xml
	gives 0 change -q old new </dev/null
	echo '<testsuite name="t"><testcase name="z"/></testsuite>' >old/z.xml
	for wreck in '<?xml version="1.0"?><testsu' '<?xml version="1.0"?>' '\0\0\0\0'; do
		printf %b "$wreck" >new/z.xml
		trouble 'z.xml: cut off' regress-diff old new
		trouble 'z.xml: cut off' regress-diff -r results new
	done
	ln -sf nowhere new/z.xml
	trouble 'z.xml: a link that leads nowhere' regress-diff old new
	rm {old,new}/z.xml
	printf '%s\n' 1..1 'ok 1 z' >old/z.out
	echo 'Segmentation fault' >new/z.out
	trouble 'z.out: cut off' regress-diff old new
	mv new/z.{out,tap}
	trouble 'z.tap: cut off' regress-diff -r results new
}

@test "a link, a zone, a timeout or a size is identity where it tells rows apart in both runs" {
	for column in url timezone timeout size_bytes; do
		printf '%s\n' "test,$column,ms" get,{1,2,3},100 >old
		printf '%s\n' "test,$column,ms" get,{1,2},100 get,3,9000 >new
		gives 1 "change,$column" --metric ms old new <<<'regressed|3'
		printf '%s\n' "test,$column,status" get,1,pass get,2,fail >old
		printf '%s\n' "test,$column,status" get,1,fail get,2,pass >new
		gives 1 "change,$column" old new <<<$'regressed|1\nfixed|2'
	done
	printf '%s\n' test,log_url,status a,/1,fail a,/2,fail >old
	printf '%s\n' test,log_url,status a,/3,fail a,/4,fail >new
	gives 0 change old new </dev/null
}

@test "JUnit: a declared failure whose case is lacking is trouble" {
	suite() { echo "<$1 $2><testcase name='a'/><testcase name='b'/></$1>"; }
	suite testsuite '' >old
	trouble 'declares 3 tests, and holds only 2' regress-diff old <(suite testsuite 'tests="3" failures="1"')
	trouble 'declares 3 tests, and holds only 2' regress-diff old <(suite testsuites 'tests="3" errors="1"')
	gives 0 change old <(suite testsuite 'tests="3"') </dev/null
	run -0 --separate-stderr regress-diff old <(suite testsuite 'tests="2" failures="1"')
	assert_stderr_has 'none of its cases failed'
}

@test "a number that becomes NaN is trouble, and one that always was is not" {
	table() { printf '%s\n' test,metric,value a,t,1 b,t,1 "c,t,$1"; }
	go_text() { printf 'Benchmark%s 1 %s ns/op\n' A 1 B 1 C "$1"; }
	gbench() { printf '{"context":{},"benchmarks":[{"name":"a","real_time":1,"cpu_time":1},{"name":"c","cpu_time":1,"real_time":%s}]}\n' "$1"; }
	for format in table go_text gbench; do
		$format 1 >old
		$format NaN >new
		trouble NaN regress-diff old new
		trouble NaN regress-diff old <(regress-diff -r results new)
		gives 0 change new new </dev/null
	done
}

@test "a changed unit is trouble that names both" {
	printf '%s\n' test,metric,value,unit {a,b},t,1,ms c,t,900,ms >old
	printf '%s\n' test,metric,value,unit {a,b},t,1,ms c,t,2,s >new
	trouble "the unit of 't' is 'ms' in old, but 's' in new" regress-diff old new
}

@test "a cut run without changes still gets its verdict in Markdown" {
	printf '%s\n' 1..1 'ok 1 a' >old
	echo 'Bail out! no disk' | cat old - >new
	run -2 --separate-stderr regress-diff -f markdown old new
	assert_line --index 0 --regexp '^INCOMPLETE'
	assert_output --partial 'no disk'
}

@test "a line of --flaky that is a test's name excuses no other" {
	results old 't[1]=pass' t1=pass a.b=pass axb=pass
	sed s/pass/fail/ old >new
	printf '%s\n' 't[1]' a.b >flakes
	gives 1 change,test --flaky flakes old new <<<$'regressed|axb\nregressed|t1\nflaky|a.b\nflaky|t[1]'
}

@test "an archive, and stdin twice, are refused" {
	results old a=pass
	tar cf new.tar old
	tar czf new.tgz old
	printf 'PK\3\4' | cat - old >new.zip
	for file in new.*; do trouble 'tar or zip archive' regress-diff old "$file"; done
	trouble '- is given twice' regress-diff --allow-empty - - <old
}
