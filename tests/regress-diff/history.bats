# Histories: appending, choosing revisions, first bad revisions, and the stored form.

load ../common
load helpers

# One test breaks at r12 for good, one fails every fourth night, and one is broken from r5 to r9.
thirty() {
	local at outcome=(pass fail)
	for at in {1..30}; do
		append "r$at" steady=pass "breaks=${outcome[at >= 12]}" "flips=${outcome[at % 4 == 0]}" \
			"mended=${outcome[at >= 5 && at < 10]}"
	done
}

@test "thirty revisions give the first bad one, and tell flaky from broken" {
	thirty
	gives 0 verdict,test,first_bad,last_good,flips,failures,runs -r history --all history <<-'END'
		broken|breaks|r12|r11|1|19|30
		flaky|flips|r4||14|7|30
		fixed|mended|r5|r4|2|5|30
	END
	gives 0 change history </dev/null
	gives 1 change,test --old r9 --new r12 history <<<$'regressed|breaks\nregressed|flips\nfixed|mended'
	trouble "unknown revision 'r31'; the known ones are: r1, r2, r3," regress-diff --new r31 history
}

@test "with --old last-good a regression stays red until it is fixed" {
	append z a=pass b=pass
	append y a=fail b=pass
	append x a=fail b=pass
	run -0 regress-diff history
	gives 1 change,test --old last-good history <<<'regressed|a'
	append w a=pass b=pass
	gives 0 change --old last-good history </dev/null
}

@test "a revision's latest run counts, and runs of other tests or architectures add up" {
	append r1 a=pass b=pass
	append r2 a=fail b=pass
	append r2 a=pass b=pass
	gives 0 change history </dev/null
	append r2 c=fail
	gives 1 change,test history <<<'new_failing|c'
	rm history
	for run in r1:x86:pass r1:arm:fail r2:arm:pass r2:x86:fail; do
		IFS=: read -r rev arch outcome <<<"$run"
		TAGS="--tag arch=$arch" append "$rev" "a=$outcome"
	done
	gives 1 change,arch history <<<$'regressed|x86\nfixed|arm'
}

@test "the summary shows which host and versions differ" {
	TAGS='--tag host=a --tag gcc=12.2 --tag make=4.3' append r1 a=pass
	TAGS='--tag host=b --tag gcc=13.1 --tag make=4.3' append r2 a=fail
	gives 1 rev,failing,context_changes -r summary history <<-'END'
		r1|0|
		r2|1|{"host":{"old":"a","new":"b"},"gcc":{"old":"12.2","new":"13.1"}}
	END
}

@test "a night that died is stored as such, is red, and is no baseline" {
	append r1 a=pass
	run -2 bash -c 'regress-diff -r results --tag rev=r2 </dev/null >>history'
	trouble 'revision r2: stdin: empty' regress-diff history
	append r3 a=fail
	run -1 --separate-stderr rows change,test history
	assert_output 'regressed|a'
	assert_stderr_has 'comparing with r1'
}

# three_runs FORMAT: the files first, second and third. Only the third has a regression.
three_runs() {
	local run
	for run in first:pass second:pass third:fail; do
		TAGS="-f $1" append "${run%:*}" a=pass "b=${run#*:}"
		mv history "${run%:*}"
	done
}

@test "an append that was cut anywhere is trouble, and spoils no earlier or later run" {
	three_runs ndjson
	for ((bytes = 1; bytes < $(wc -c <second) - 1; bytes += 5)); do
		echo "$bytes bytes"
		head -c $bytes second | cat first - >part
		trouble 'cut off' regress-diff part
		cat third >>part
		gives 1 change,test -q part <<<'regressed|b'
	done
}

@test "a history in CSV whose append was cut is never green" {
	three_runs csv
	for ((bytes = 1; bytes < $(wc -c <second) - 1; bytes += 5)); do
		echo "$bytes bytes"
		head -c $bytes second | cat first - >part
		run -2 regress-diff part
		run ! regress-diff <(cat part third)
	done
}

@test "version 1 of the stored form opens whole" {
	for file in "$MADE_UP"/history-v1.{ndjson,csv}; do
		regress-diff -r results "$file" | cmp - "$MADE_UP/history-v1.ndjson"
		gives 1 change,test,old,new,delta_pct,message,gates --old r1 --new r3 "$file" <<-'END'
			regressed|build|pass|compfail|||true
			regressed|child|pass|fail||1 is not 2|true
			regressed|copy|||-50||true
			regressed|parent|pass|fail|||false
			improved|binary|||-10||false
			fixed|=odd, "name"|xfail|pass|||false
		END
		run rows rev,listing,complete,results,samples,context -q --new r3 -r summary "$file"
		assert_output - <<-'END'
			r1|full|true|3|2|{"version":"1.0","host":"a"}
			r2||false|0|0|{"host":"a"}
			r3|full|true|4|2|{"version":"1.1","host":"b"}
			r4|failures|true|4|0|{"host":"b"}
		END
	done
}

@test "a later version of the stored form is refused by name" {
	sed 's/"version":1,/"version":2,/' "$MADE_UP/history-v1.ndjson" >history
	trouble 'version 2 of the format' regress-diff history
}

@test "a history stands for its last revision beside a new run" {
	append r1 a=fail
	append r2 a=pass
	results today a=fail
	gives 1 change history today <<<regressed
	gives 0 change --old r1 history today </dev/null
}
