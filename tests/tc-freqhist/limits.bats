# Much input, and the faults of what holds it. The traces are those of `changes` in helpers.bash.

load ../common
load helpers

setup_file() {
	changes 600000 3 100003 >"$BATS_FILE_TMPDIR/many.txt"
	{
		echo 'sh-1 [000] 0.000: tracing_mark_write: TRACE_MARKER_START'
		changes 600000 3 5
	} >"$BATS_FILE_TMPDIR/marked.txt"
}

setup() {
	common_setup
	ln -s "$BATS_FILE_TMPDIR"/*.txt .
	mkdir spool
	export TMPDIR=$PWD/spool
}

@test "300,000 different frequencies add up as awk has them, and leave no file" {
	awk -F '[ =]' '{
		if ($8 in at)
			ms[$8 " " at[$8]] += NR - since[$8]
		at[$8] = $6
		since[$8] = NR
		samples[$8 " " $6]++
	}
	END {
		for (cpu in at)
			ms[cpu " " at[cpu]] += NR - since[cpu]
		for (key in samples)
			print "cpu" key, samples[key], ms[key] ? ms[key] "000000" : 0
	}' many.txt | LC_ALL=C sort >expected
	rows actor,freq_khz,samples,time_ns many.txt | grep -v ' - ' | cmp - expected
	assert_equal "$(ls -A spool)" ''
}

@test "samples that wait in TMPDIR give the same answer" {
	tc-freqhist marked.txt >expected
	tc-freqhist --markers < <(cat marked.txt) | cmp - expected
}

@test "memory stays under 64 MB" {
	need_plain_build
	changes 2000000 1 2000003 >trace.txt
	for options in '' '--markers' '-r summary' '-r series' '--bins 20 -f html'; do
		# shellcheck disable=SC2086 # a list of words
		command time -f %M -o peak tc-freqhist -q $options trace.txt >/dev/null
		assert [ "$(<peak)" -lt $((64 * 1024)) ]
	done
}

@test "a TMPDIR that is missing or full is trouble, and gives no partial totals" {
	echo earlier >out.csv
	for arguments in many.txt '--markers marked.txt'; do
		# shellcheck disable=SC2086 # a list of words
		TMPDIR=$PWD/missing trouble TMPDIR tc-freqhist $arguments
		assert_output ''
		trouble TMPDIR bash -c "trap '' XFSZ; ulimit -f 1000; tc-freqhist -o out.csv $arguments"
		assert_equal "$(<out.csv)" earlier
	done
}

@test "an ordinary trace needs no TMPDIR" {
	TMPDIR=$PWD/missing cleanly tc-freqhist marked.txt
}

@test "a full disk is trouble, and a closed pipe ends the run quietly" {
	trouble 'No space left' bash -c 'tc-freqhist marked.txt >/dev/full'
	run bash -c 'tc-freqhist -r series marked.txt | head -n 1 >/dev/null; echo "${PIPESTATUS[0]}"'
	assert_output 141
}

@test "8192 CPUs and 50,000 zones each get their rows" {
	changes 20000 8192 7 >cpus.txt
	assert_equal "$(rows actor -q -r summary --group all=0-8191 --per-cpu cpus.txt | wc -l)" 8193
	seq 50000 | sed 's/.*/sh-1 [000] &.0: thermal_temperature: thermal_zone=z& id=0 temp_prev=0 temp=1/' |
		tc-freqhist -r temp --bins 3 >out
	assert_equal "$(wc -l <out)" 50000
}

@test "records whose tags all differ are refused" {
	changes 5000 1 2 | tc-parse --jq '.copy = .ts' >records
	trouble 'more than 4096 different sets of tags' tc-freqhist records
	assert_output ''
}

@test "a record nested past the limit is refused" {
	{
		cat "$POWER/tagged.ndjson"
		printf '{"a":%s\n' "$(printf '[%.0s' {1..300})"
	} >deep
	trouble 'deep:5: JSON nested deeper' tc-freqhist deep
}
