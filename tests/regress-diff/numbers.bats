# Samples: when a number gates, and the records of the other tools.

load ../common
load helpers

BY_NAME=(--key name --metric us)

# Apart, five a side: 2 of the C(10,5) = 252 orders are as extreme.
@test "a number gates only if it is significant, past the threshold and past the floor" {
	for name in slower slight noisy faster; do samples old $name 100 101 102 103 104; done
	samples new slower 120 121 122.4 123 124
	samples new slight 105 105.5 106 107 108
	samples new noisy 90 95 130 140 150
	samples new faster 50 50.5 51 52 53
	gives 1 change,test,old_value,new_value,reason --all "${BY_NAME[@]}" old new <<-'END'
		regressed|slower|102|122.4|
		improved|faster|102|51|
		unchanged|noisy|102|130|not significant
		unchanged|slight|102|106|below the threshold
	END
	gives 1 delta_pct,p,n_old,old_total --only test=slower "${BY_NAME[@]}" old new <<<'20|0.007936507937|5|510'
	gives 1 test --threshold 3 "${BY_NAME[@]}" old new <<<$'slower\nslight\nfaster'
	gives 0 test --floor 25 "${BY_NAME[@]}" old new <<<faster
	gives 1 change,test --key name --metric us:higher old new <<<$'regressed|faster\nimproved|slower'
	gives 1 change,test --key name --metric us:same old new <<<$'regressed|faster\nregressed|slower'
}

@test "with too few samples the thresholds decide, and the record says so" {
	samples old a 100 && samples old b 100 && samples old c 0
	samples new a 106 && samples new b 105 && samples new c 1
	gives 1 test,delta_pct,p,reason "${BY_NAME[@]}" old new <<<$'c|||too few samples to test\na|6||too few samples to test'
}

@test "tied samples of unequal size give p = 1 both ways" {
	samples old a 5 5 5 5 5 5 5 5 5 6
	samples new a 5 5 5
	gives 0 p --all "${BY_NAME[@]}" old new <<<1
	gives 0 p --all "${BY_NAME[@]}" new old <<<1
}

@test "--stat sum sees extra calls, and min the best case" {
	samples old a 10 11 12 13 14
	samples new a 10 11 12 13 14 10 11 12 13 14
	gives 0 test "${BY_NAME[@]}" old new </dev/null
	gives 1 old_value,new_value --stat sum "${BY_NAME[@]}" old new <<<'60|120'
	gives 0 old_value,new_value --all --stat min "${BY_NAME[@]}" old new <<<'10|10'
}

# Six a side can reach 2 / C(12,6) = 0.002, within a tenth of 0.05. With U = 5, p = 38 / 924 is not.
@test "--fdr discounts one lucky number among many" {
	for name in {a..j}; do samples old "$name" 10 11 12 13 14 30; done
	for name in {b..j}; do samples new "$name" 10 11 12 13 14 30; done
	samples new a 20 21 22 23 24 31
	gives 1 test "${BY_NAME[@]}" old new <<<a
	gives 0 test --fdr "${BY_NAME[@]}" old new </dev/null
}

# Five a side reach 2 / C(10,5) = 0.008 at best, which is not within a tenth of 0.05.
@test "--fdr leaves it to the thresholds where the samples are too few for its level" {
	for name in {a..j}; do samples old "$name" {100..104}; done
	for name in {c..j}; do samples new "$name" {100..104}; done
	samples new a {1000..1004}
	samples new b 90 95 130 140 150
	gives 1 test,reason --fdr "${BY_NAME[@]}" old new <<<'a|too few samples to test'
}

@test "a percentage may have its sign" {
	samples old a 100 && samples new a 108
	gives 1 test --threshold 5% "${BY_NAME[@]}" old new <<<a
	gives 0 test --threshold 10% --max-missing 1% "${BY_NAME[@]}" old new </dev/null
	trouble 'not a number' regress-diff --threshold % old new
}

@test "a wrong --key or --metric is trouble that names the columns" {
	samples old a 1
	trouble "no record has 'nam'; there are: name, us" regress-diff --key nam --metric us old old
	trouble "no record has a number in 'ms'" regress-diff --key name --metric ms old old
	trouble "--metric" regress-diff --metric ms "$MADE_UP"/text/bench.txt{,}
	echo '{"name":null,"us":1}' >nulls
	trouble 'null throughout' regress-diff "${BY_NAME[@]}" nulls nulls
}

@test "numbers have a chart, in which a name stays text" {
	samples old '<b>&' 100 && samples old quick 100
	samples new '<b>&' 150 && samples new quick 75
	for format in svg html; do
		run -1 regress-diff -f $format "${BY_NAME[@]}" old new
		assert_output --regexp '<svg.*&lt;b&gt;&amp;.*\+50.*quick.*25'
		refute_output --partial '<b>'
	done
}

@test "two profiles compare through ms-metrics, in NDJSON or CSV" {
	printf '%s\n' 'Name,Accelerator Core,Start Time(us),Duration(us)' {add,mul}',AI_CORE,1,'{10..14} >before.csv
	sed 's/^\(mul.*,\)1/\12/' before.csv >after.csv
	for format in ndjson csv tsv; do
		gives 1 change,test,unit,old_value,new_value --key name,input_shapes --metric duration_us \
			<(ms-metrics -f $format before.csv) <(ms-metrics after.csv) <<<'regressed|mul|us|12|22'
	done
}

@test "two residencies compare through tc-freqhist" {
	trace() { printf ' a-1 [000] %s: cpu_frequency: state=%s cpu_id=0\n' 1.000000 1000 "$1" 2000 11.000000 2000; }
	gives 1 change,test,source,freq_khz,old_value,new_value --key actor,source,freq_khz --metric pct:same \
		<(trace 6.000000 | tc-freqhist) <(trace 9.000000 | tc-freqhist) <<-'END'
			regressed|cpu0|cpufreq|2000|50|20
			regressed|cpu0|cpufreq|1000|50|80
		END
}
