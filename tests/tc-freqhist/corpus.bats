# The real traces, against the answers in the corpus's ftrace/EXPECTED.md.

load ../common
load helpers

setup() {
	common_setup
	need_corpus
}

# table_after TEXT: the rows of the first table after that text, with tabs between the cells.
table_after() {
	awk -v text="$1" 'index($0, text) { found = 1 }
		found && /^\|---/ { inside = 1; next }
		inside && !/^\|/ { exit }
		inside { gsub(/`|^\| | \|$/, ""); gsub(/ \| /, "\t"); print }' "$CORPUS/ftrace/EXPECTED.md"
}

# residency_is_expected FILE ROWS
residency_is_expected() {
	local cpus

	table_after "**\`$1\`**, window" | sed 's/unknown/-/' >table
	assert_equal "$(wc -l <table)" "$2"
	for cpus in $(cut -f 1 table | uniq); do
		if [[ $cpus == *,* ]]; then
			rows actor,freq_khz,time_ns,active_ns,activity_unknown_ns --group "cpu$cpus=$cpus" \
				"$(corpus "ftrace/$1")"
		else
			rows actor,freq_khz,time_ns,active_ns,activity_unknown_ns "$(corpus "ftrace/$1")"
		fi | sed -n "s/^cpu$cpus /$cpus /p"
	done >ours
	assert_equal "$(<ours)" "$(tr '\t' ' ' <table)"
}

# thermal BOARD ACTOR ARGUMENT...: a report's records on an actor as the tables name it.
thermal() {
	local name=${2/GPU/devfreq}

	tc-freqhist --group A53=0x39 --group A57=0x6 --group 000000f0=000000f0 \
		--group 0000000f=0000000f -q "${@:3}" --jq "select(.actor == \"$name\")" \
		"$(corpus "ftrace/trappy-thermal-$1.txt")"
}

# near OURS EXPECTED: the numbers agree to the four decimals that the tables have.
near() {
	awk -v ours="$1" -v expected="$2" 'BEGIN {
		count = split(expected, e, /[, ]+/)
		wrong = split(ours, o, /[, ]+/) != count
		for (i = 1; i <= count; i++)
			wrong += (o[i] - e[i]) ^ 2 > 1e-8
		exit wrong
	}' || fail "got $1, expected $2"
}

@test "residency in a trace.dat, to the nanosecond" {
	residency_is_expected lisa-sched-load.dat 18
}

@test "residency in a systrace page" {
	residency_is_expected trappy-surfaceflinger.html 13
}

@test "means and idle states in a trace.dat" {
	trace=$(corpus ftrace/lisa-sched-load.dat)
	cleanly rows actor,window_ns,mean_khz -r summary "$trace"
	assert_equal "$(awk 'NR < 3 { printf "%s %s %.1f\n", $1, $2, $3 }' <<<"$output")" \
		$'cpu0 428082520 719130.8\ncpu1 428082520 511357.8'
	assert_equal "$(rows actor,state,time_ns -r idle "$trace" | sed -n 's/^cpu2 //p')" \
		$'-1 16503160\n0 11745780\n1 39280660\n2 360552920'
}

@test "readings in markers are all that a fixed governor leaves" {
	cleanly rows actor,freq_khz,time_ns,active_ns "$(corpus ftrace/lisa-raw.txt)"
	assert_line --index 0 'cpu0 - 327044000 -'
	assert_line --index 1 'cpu0 950000 6349453000 -'
	assert_line --index 2 'cpu1 - 327139000 -'
	assert_line --index 3 'cpu1 1200000 6349358000 -'
}

@test "each actor's own samples, with their mean and deviation" {
	table_after '### Sample histograms' >table
	assert_equal "$(wc -l <table)" 7
	while IFS=$'\t' read -r board actor counts spread _; do
		sources=${actor#* }
		for source in ${sources/,/}; do
			assert_equal "$(thermal "$board" "${actor%% *}" | jq -rs --arg source "$source" \
				'map(select(.source == $source and .freq_khz) | "\(.freq_khz / 1000): \(.samples)")
				| join(", ")')" "$counts"
			near "$(thermal "$board" "${actor%% *}" -r summary | jq -r --arg source "$source" \
				'select(.source == $source) | "\(.sample_mean_khz / 1000) \(.sample_std_khz / 1000)"')" \
				"$spread"
		done
	done <table
}

@test "load and normalised load" {
	table_after '| First load |' >table
	assert_equal "$(wc -l <table)" 5
	while read -r board actor numbers; do
		near "$(thermal "$board" "$actor" -r load | jq -rs \
			'[(map(.load), map(.normalized_load)) | .[0], add / length] | join(" ")')" \
			"${numbers//$'\t'/ }"
	done <table
}

@test "temperatures, and a window in either kind of time" {
	juno=$(corpus ftrace/trappy-thermal-juno.txt)
	assert_equal "$(rows temp_c -r temp "$juno" | sort | sed -n '1p;$p' | xargs)" '68.781 69.733'
	assert_equal "$(rows temp_c -r temp "$(corpus ftrace/trappy-thermal-exynos.txt)" | sort |
		sed -n '1p;$p' | xargs)" '72.249 77.549'
	for bounds in '--from 1585 --to 1589.1' '--relative --from 1.234726 --to 5.334726'; do
		# shellcheck disable=SC2086 # a list of words
		assert_equal "$(rows temp_c -r temp $bounds "$juno" | sed -n '1p;$p' | xargs)" '68.989 69.53'
	done
}

@test "every report of every trace is the same through tc-parse" {
	for trace in "$CORPUS"/ftrace/*.{txt,html,zst,bin} "$CORPUS"/kernel/{dropped,clock-counter,instance}.dat.zst; do
		tc-parse -q "$trace" >records
		for report in "${REPORTS[@]}"; do
			tc-freqhist -q -r "$report" --clock . "$trace" >direct 2>&1 || echo "status $?" >>direct
			tc-freqhist -q -r "$report" --clock . <records >piped 2>&1 || echo "status $?" >>piped
			diff direct piped || fail "$trace: $report"
		done
	done
}

@test "a server's trace has idle states, and says why it has no frequencies" {
	trouble 'enable power:cpu_frequency' tc-freqhist "$CORPUS/kernel/v7-zstd.dat"
	cleanly rows actor,time_ns -r idle "$CORPUS/kernel/v7-zstd.dat"
	window=$(tc-parse -r info -f tsv --no-header -c duration_s "$CORPUS/kernel/v7-zstd.dat")
	assert_equal "$(awk '{ ns[$1] += $2 } END { for (cpu in ns) printf "%.9f\n", ns[cpu] / 1e9 }' \
		<<<"$output" | uniq)" "$window"
}
