# Which change a pair of statuses is, what gates, and that broken input never looks green.

load ../common
load helpers

@test "the table of status changes in the manual" {
	local old new kinds kind expected=()

	echo test,status | tee old >new
	while read -r old kinds; do
		for new in pass xfail fail crash compfail skip none; do
			read -r kind kinds <<<"$kinds"
			[ "$old" = none ] || echo "$old-$new,$old" >>old
			[ $new = none ] || echo "$old-$new,$new" >>new
			[ "$kind" = - ] || expected+=("$old-$new|$kind")
		done
	done <<-'END'
		pass     unchanged regressed regressed   regressed   regressed   skipped   missing
		xpass    unchanged regressed regressed   regressed   regressed   skipped   missing
		xfail    fixed     unchanged regressed   regressed   regressed   skipped   missing
		fail     fixed     improved  unchanged   regressed   regressed   skipped   missing
		timeout  fixed     improved  improved    unchanged   regressed   skipped   missing
		compfail fixed     improved  improved    improved    unchanged   skipped   missing
		skip     enabled   enabled   new_failing new_failing new_failing unchanged missing
		none     new       new       new_failing new_failing new_failing new       -
	END
	run -1 rows test,change --all old new
	assert_equal "$(sort <<<"$output")" "$(printf '%s\n' "${expected[@]}" | sort)"
}

@test "the worst comes first, and new passes are only counted" {
	results old a=fail b=pass c=pass d=pass e=pass f=pass
	results new a=pass b=flaky c=fail d=compfail e=skip g=pass h=fail
	gives 1 change,test,gates old new <<-'END'
		regressed|d|true
		regressed|c|true
		new_failing|h|true
		missing|f|false
		skipped|e|false
		flaky|b|false
		fixed|a|false
	END
	run -1 regress-diff -r summary --jq '.changes.new // empty' old new
	assert_output 1
}

@test "a repeated name never hides a failure" {
	results old a=pass a=pass b=fail b=pass
	results new a=fail a=pass b=pass b=fail b=fail
	gives 1 change,test old new <<<$'regressed|a\nnew_failing|b'
}

@test "--fail-on chooses the gate; --jq and -r leave it, and --exit-code replaces it" {
	results old a=pass b=pass c=pass
	results new a=fail b=pass c=pass
	results less a=pass b=pass
	run -1 regress-diff --jq empty old new
	for report in counts summary history; do run -1 regress-diff -r $report old new; done
	run -0 regress-diff --fail-on none old new
	run -0 regress-diff old less
	run -1 regress-diff --fail-on missing old less
	run -0 regress-diff --exit-code --jq empty old new
	run -1 regress-diff --exit-code new old
	trouble "unknown change 'worse'" regress-diff --fail-on worse old new
}

@test "--flaky takes names and patterns" {
	results old 'c++=pass' net/a=pass net/b=fail xnet/a=pass
	results new 'c++=fail' net/a=fail net/b=pass xnet/a=fail
	printf '%s\r\n' '# known' 'c++' 'net/.*' >flakes
	gives 1 change,test --flaky flakes old new <<<$'regressed|xnet/a\nflaky|c++\nflaky|net/a\nflaky|net/b'
}

@test "counts by arch, opt, target and test, where runfail to compfail is a regression" {
	gives 1 dim,value,count -r counts "$MADE_UP/table/ispc.csv" <<-'END'
		arch|x86|2
		opt|O0|1
		opt|O2|1
		target|avx2|1
		target|sse4|1
		test|a.ispc|1
		test|b.ispc|1
	END
}

@test "dimensions are not joined into one text" {
	printf '%s\n' rev,test,arch,target,status 1,a,x86,-64,pass 1,a,x86-64,,fail 2,a,x86,-64,fail 2,a,x86-64,,pass >history
	gives 1 change,arch history <<<$'regressed|x86\nfixed|x86-64'
}

@test "--only, --ignore-dim and --rename" {
	gives 1 test --only opt=O0 "$MADE_UP/table/ispc.csv" <<<b.ispc
	gives 0 test --only arch=x86-64 "$MADE_UP/table/ispc.csv" </dev/null
	trouble 'nothing matches' regress-diff --only arch=arm "$MADE_UP/table/ispc.csv"
	trouble "no dimension 'arc'" regress-diff --only arc=x86 "$MADE_UP/table/ispc.csv"
	printf '%s\n' test,opt,status 'a line 7,O1,pass' >old
	printf '%s\n' test,opt,status 'a line 9,O2,fail' >new
	trouble 'see --rename and --ignore-dim' regress-diff old new
	gives 1 change,test --ignore-dim opt --rename ' line \d+=' old new <<<'regressed|a'
}

@test "an empty, missing or unknown run is trouble on either side" {
	results good a=pass
	results header
	echo 'Segmentation fault' >words
	mkdir folder
	for case in <(:):empty header:empty nowhere:'No such file' words:'not a known format' folder:empty; do
		trouble "${case#*:}" regress-diff good "${case%%:*}"
		trouble "${case#*:}" regress-diff "${case%%:*}" good
	done
	trouble empty regress-diff good <(false)
	gives 0 change --allow-empty good <(:) <<<missing
	trouble 'no revision before' regress-diff good
	trouble 'only two are compared' regress-diff good good good
}

@test "a run that was cut off anywhere in its results is trouble" {
	while read -r file last; do
		for ((count = 1; count < last; count++)); do
			echo "$file, $count lines"
			head -n $count "$MADE_UP/$file" >part
			run -2 regress-diff --max-missing 100 "$MADE_UP/$file" part
		done
	done <<-'END'
		text/run.sum 23
		text/run.tap 18
		text/kernel.log 14
		text/lit.txt 9
		text/ispc.log 10
		xml/run.xml 18
		table/go.json 13
		table/gbench.json 10
		table/lit.json 7
		table/hyperfine.json 6
	END
}

@test "a table or a list that ends inside a line is trouble" {
	printf 'test,arch,status\na,x,pass\nb,x' >a.csv
	printf '{"test":"a","status":"pass"}\n{"test":"b","sta' >a.ndjson
	printf 'a,Fail\nb,Cra' >deqp.txt
	for file in a.csv a.ndjson deqp.txt; do
		trouble 'cut off' regress-diff $file $file
	done
}

@test "what a cut run holds is still listed" {
	printf '%s\n' 1..2 'ok 1 a' 'ok 2 b' >old
	printf '%s\n' 1..2 'not ok 1 a' 'Bail out! no disk' >new
	trouble 'Bail out! no disk' rows change,test old new
	assert_line 'regressed|a'
}

@test "a run that lost most of its tests is trouble" {
	results old {a..j}=pass
	results half {a..e}=pass
	results less {a..d}=pass {k..z}=pass
	run -0 regress-diff old half
	trouble 'lacks 6 of the 10 results' regress-diff old less
	run -0 regress-diff --max-missing 60 old less
	run -2 regress-diff -f markdown old less
	assert_output --partial INCOMPLETE
}

@test "Markdown has the verdict, the worst rows, and how many remain" {
	results old t{1..9}=pass 'a|<b>*c*=pass'
	results new t{1..9}=fail 'a|<b>*c*=crash'
	run -1 regress-diff -f markdown --limit 3 old new
	assert_line --index 0 --regexp '^FAILED: new against old: 10 regressed'
	assert_line --index 1 '| change | test | old | new |'
	assert_line --index 3 --regexp '^\| regressed \| a\\\|(\\<|&lt;)b(\\?>|&gt;)\\\*c\\\* \| pass \| crash \|$'
	assert_line --index 5 '| regressed | t2 | pass | fail |'
	assert_line --index 6 --partial '7 more'
}
