# Real result files, against the tables of the corpus's EXPECTED.md, which another program made.

load ../common
load helpers

setup() {
	common_setup
	need_corpus
	REAL=$CORPUS/results
}

# expected SECTION HEADING: the rows of that table, with tabs between the cells.
expected() {
	awk -F ' *[|] *' -v OFS='\t' -v section="## $1" -v heading="$2" '
		/^## / { inside = $0 == section }
		!/^[|]/ { wanted = 0 }
		inside && wanted && !/^[|]-/ { print $2, $3, $4, $5 }
		$2 == heading { wanted = 1 }' "$REAL/EXPECTED.md"
}

# Counts the lines of stdin, or takes a list "a 2, b 1", and prints either in one form.
tally() {
	sort | uniq -c | awk '{ count = $1; sub(/^ *[0-9]+ /, ""); print $0, count }' | sort
}
listed() {
	[ "$1" = none ] || sort <<<"${1//, /$'\n'}"
}

# Samples have no status, and a package's own record is not among the tests of Go.
@test "every file has its counts by status, and its repeated names" {
	local section file count statuses repeats files=0

	for section in ispc-faildb dejagnu junit tap ktap lit deqp gotest; do
		while IFS=$'\t' read -r file count statuses repeats; do
			echo "$section/$file"
			regress-diff -r results -f tsv --no-header -c raw_status,test,dims "$REAL/$section/$file" |
				grep -aEv $'^(\t|(package|build)-fail)' >found.tsv || true
			assert_equal "$(wc -l <found.tsv)" "$count"
			assert_equal "$(cut -f 1 found.tsv | tally)" "$(listed "$statuses")"
			assert_equal "$(cut -f 2,3 found.tsv | LC_ALL=C sort | LC_ALL=C uniq -d | wc -l)" "$repeats"
			files=$((files + 1))
		done < <(expected $section File)
	done
	assert [ $files -ge 68 ]
}

@test "every pair has its transitions" {
	local section pair unchanged differences pairs=0

	for section in ispc-faildb dejagnu junit ktap lit deqp gotest; do
		while IFS=$'\t' read -r pair unchanged differences _; do
			[[ $pair != *gm2* ]] || continue
			echo "$section: $pair"
			rows old_raw_status,new_raw_status,metric --all --max-missing 100 \
				"$REAL/$section/${pair% → *}" "$REAL/$section/${pair#* → }" >found || true
			awk -F '|' '$3 == "" && $1 != "package-fail" {
				print $1 == $2 ? "unchanged" : ($1 == "" ? "absent" : $1) " → " ($2 == "" ? "absent" : $2)
			}' found | tally >transitions
			assert_equal "$(cat transitions)" "$({ listed "$differences" && echo "unchanged $unchanged"; } | sort)"
			pairs=$((pairs + 1))
		done < <(expected $section 'Old → new')
	done
	assert [ $pairs -ge 16 ]
}

@test "ISPC's regressions are counted by test, arch, opt and target" {
	local pair answer

	while IFS=$'\t' read -r pair _ _ answer; do
		run -1 regress-diff -r counts "$REAL/ispc-faildb/${pair% → *}" "$REAL/ispc-faildb/${pair#* → }"
		assert_equal "$(jq -rs 'def of(d): map(select(.dim == d and .count > 0));
			def by(d): of(d) | map("\(.value // "(none)"): \(.count)") | sort_by(split(":")[0]) | join(", ");
			"regressions \(of("target") | map(.count) | add) in \(of("test") | length) tests; " +
			"by arch {\(by("arch"))}; by opt {\(by("opt"))}"' <<<"$output")" "$answer"
	done < <(expected ispc-faildb 'Old → new')
	assert [ -n "$output" ]
}

@test "without its LLVM and compiler columns, a fail_db pairs across versions" {
	run rows old_raw_status,new_raw_status --all --ignore-dim llvm,compiler "$REAL"/ispc-faildb/2026-0{1-15,6-22}.txt
	assert_equal "$(awk -F '|' '{ print $1 == $2 ? "same" : $0 }' <<<"$output" | tally)" \
		"$(listed 'same 26, |runfail 26, runfail| 12, |compfail 4')"
}

@test "ISPC's run logs have one regression" {
	gives 1 change,test,old,new "$REAL"/ispc-log/{old,new}.log <<<'regressed|./tests/isnan_float.ispc|pass|fail'
	gives 1 results,statuses -r summary "$REAL"/ispc-log/{old,new}.log <<-'END'
		22|{"pass":20,"skip":2}
		22|{"pass":19,"fail":1,"skip":2}
	END
	gives 0 statuses -r summary "$REAL/ispc-log/new.csv" <<<'{"fail":1,"skip":2}'
}

@test "GCC's PASS to FAIL are in two files and two variants" {
	run -1 regress-diff --jq 'select(.old == "pass" and .new == "fail") | (.test | split(" ")[0]), .dims.variant' \
		"$REAL"/dejagnu/gcc-12.{2,4}.0.sum.zst
	assert_equal "$(tally <<<"$output")" "$(listed 'gcc.dg/analyzer/torture/conftest-1.c 12, gcc.dg/analyzer/data-model-4.c 2, unix 7, unix/-fstack-protector 7')"
}

@test "the empty and the incomplete runs are trouble" {
	trouble 'gm2-12.2.0.sum: empty' regress-diff "$REAL"/dejagnu/{libitm,gm2}-12.2.0.sum
	trouble 'declares 6 tests' regress-diff "$REAL"/junit/{catch2,no-cases-but-tests}.xml
	trouble 'Bail out!' regress-diff "$REAL"/tap/{bailout,bailout}.tap
	trouble '4 of the 5 planned' regress-diff "$REAL"/tap/{not-enough,not-enough}.tap
}

@test "a Go build that failed is a compfail" {
	reads status "$REAL/gotest/go-test-build-failed.out" <<<compfail
}

@test "lit's text says what its JSON says" {
	run -1 rows change,test,old,new "$REAL"/lit/demo-{old,new}.json
	gives 1 change,test,old,new "$REAL"/lit/demo-{old,new}.txt <<<"$output"
}

@test "deqp's list of flakes is a --flaky file" {
	run -1 rows change,test --flaky "$REAL/deqp/virgl-gl-flakes.txt" "$REAL"/deqp/virgl-gl-fails-*
	flaky=$(sed -n 's/^flaky|//p' <<<"$output" | sort)
	grep -Ev '^(#|$)' "$REAL/deqp/virgl-gl-flakes.txt" >patterns
	assert_equal "$flaky" "$(cut -d '|' -f 2 <<<"$output" | grep -xEf patterns | sort)"
}

# near COLUMNS TOLERANCE ARGUMENT...: the rows on stdin, in any order, within that share of each number.
near() {
	sort >theirs
	{ rows "$1" --all --threshold 0 "${@:3}" || true; } | sort >ours
	assert_equal "$(wc -l <ours)" "$(wc -l <theirs)"
	run awk -F '|' -v tolerance="$2" '{
		for (i = 1; i <= NF / 2; i++) {
			theirs = $(i + NF / 2)
			if (theirs ~ /^-?[0-9]/ ? $i == "" || ($i - theirs) ^ 2 > (tolerance * theirs) ^ 2 : $i != theirs) print
		}
	}' <(paste -d '|' ours theirs)
	assert_output ''
}

@test "Go benchmarks have benchstat's medians, intervals, p-values and geometric mean" {
	near test,old_value,new_value,p 1e-6 "$REAL"/gobench/{old,new}.txt <<-'END'
		Encode/format=json-48|1718|1422.5|1.0825088e-05
		Encode/format=gob-48|3065.5|3070|0.4461019
	END
	gives 0 old_low,old_high,new_low,new_high --all --only test=Encode/format=gob-48 "$REAL"/gobench/{old,new}.txt <<<'3059|3075|3060|3135'
	run -0 regress-diff -f markdown "$REAL"/gobench/{old,new}.txt
	assert_output --partial 'ns/op -8.94%'
	assert_output --partial '| -17.2 |'

	near test,unit,n_old,n_new,old_value,new_value,p 1e-8 "$REAL"/gobench/crc-{old,new}.txt \
		< <(tail -n +2 "$REAL/gobench/crc-expected.tsv" | cut -f 1-6,8 | tr '\t' '|')
	run rows unit,change --all --threshold 0 "$REAL"/gobench/crc-{old,new}.txt
	assert_equal "$(tally <<<"$output")" "$(listed 'ns/op|improved 15, ns/op|regressed 5, ns/op|unchanged 16, MB/s|improved 13, MB/s|regressed 5, MB/s|unchanged 18')"
}

@test "both sides in one file, and one name in two packages, stay apart" {
	for file in units zero smallSample issue19634; do
		cleanly regress-diff -r summary --jq '.dims.note | length' "$REAL/gobench/$file.txt"
		assert_output 2
	done
	cleanly regress-diff -r summary --jq '.dims.pkg | length' "$REAL/gobench/go_fiber_duplicate_names_output.txt"
	assert_output "$(grep '^pkg:' "$REAL/gobench/go_fiber_duplicate_names_output.txt" | sort -u | wc -l)"
}

@test "Google Benchmark's ratios and samples" {
	near test,delta_pct 2e-4 --metric real_time "$REAL"/gbench/test1_run{1,2}.json < <(
		grep '^- test1_run1' "$REAL/EXPECTED.md" | grep -oE 'BM_\w+ [-+][0-9]+\.[0-9]+' | awk '{ print $1 "|" $2 * 100 }'
	)
	near test,n_old,n_new,old_total,new_total 1e-9 --metric real_time "$REAL"/gbench/test3_run{0,1}.json <<-'END'
		BM_One|1|1|10|9
		BM_Two|2|2|17|17
		short|2|3|16|811.54
		medium|2|1|17|5
	END
	near test,old_value 1e-5 --metric real_time "$REAL"/gbench/googlecpp_output.json{,} <<<$'fib_10|214.99\nfib_20|27455.6'
}

@test "hyperfine's medians are its own, and a command that broke is a failure" {
	for file in "$REAL"/hyperfine/*.json; do
		near test,n_old,old_value 1e-12 --jq 'select(.metric)' "$file" "$file" \
			< <(jq -r '.results[] | "\(.command)|\(.times | length)|\(.median)"' "$file")
	done
	near test,delta_pct,p 1e-3 --only test=steady --only test=slower "$REAL"/hyperfine/demo-{old,new}.json \
		<<<$'steady|-7.09|0.05186\nslower|97.05|7.396e-07'
	gives 1 change,test,old,new "$REAL"/hyperfine/demo-{old,new}.json <<<$'regressed|breaks|pass|fail\nregressed|slower||'
}

@test "no file differs from its own stored records" {
	for file in "$REAL"/*/*; do
		[[ $file != */gcc-* ]] && regress-diff -r results "$file" >stored.ndjson 2>/dev/null || continue
		echo "$file"
		regress-diff -r results -f csv "$file" >stored.csv
		gives 0 change --fail-on any stored.ndjson "$file" </dev/null
		gives 0 change --fail-on any "$file" stored.csv </dev/null
	done
}

# slowed FILE NAME FACTOR: a profiler's CSV in which the tasks of that name take longer.
slowed() {
	awk -F , -v OFS=, -v name="$2" -v factor="$3" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i ~ /Duration\(us\)$/) at = i }
		NR > 1 && index($0, "," name) { $at = sprintf("%.3f", $at * factor) }
		{ print }' "$1"
}

@test "a profile does not gate against its rerun, and does when it is a fifth slower" {
	local options=(--key 'name,input_shapes' --metric duration_us)

	ms-metrics "$CORPUS/msprof/prof-matmul" >before
	gives 0 change "${options[@]}" before <(ms-metrics "$CORPUS/msprof/prof-matmul-rerun") </dev/null
	slowed "$CORPUS"/msprof/prof-matmul-rerun/*/*/op_summary_*.csv aclnnMatmul 1.2 >op_summary.csv
	gives 1 change,test "${options[@]}" before <(ms-metrics op_summary.csv) <<<'regressed|aclnnMatmul_BatchMatMulNd_BatchMatMulV2'
}

@test "one slowed operator is found by name in a profile that has no types or shapes" {
	details=$(echo "$CORPUS"/msprof/torch-text-level0/*/*/kernel_details.csv)
	name=$(tail -n +2 "$details" | cut -d , -f 2 | grep ^aclnn | sort | uniq -c | sort -rn | awk 'NR == 1 { print $2 }')
	slowed "$details" "$name," 2 >kernel_details.csv
	gives 1 change,test,delta_pct --key name,input_shapes --metric duration_us \
		<(ms-metrics "$details") <(ms-metrics kernel_details.csv) <<<"regressed|$name|100"
	trouble 'null throughout' regress-diff --key type,input_shapes --metric duration_us \
		<(ms-metrics "$details") <(ms-metrics kernel_details.csv)
}
