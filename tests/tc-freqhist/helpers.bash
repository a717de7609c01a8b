# shellcheck shell=bash disable=SC2034,SC2154 # the suites use these names, and bats sets those

POWER=$FIXTURES/power
REPORTS=(freq idle summary series load temp cooling)

# rows COLUMNS ARGUMENT...: the report's rows, with blanks between cells and - for null.
rows() {
	tc-freqhist -f tsv --no-header -c "$@" |
		awk -F '\t' '{ for (i = 1; i <= NF; i++) printf "%s%s", $i == "" ? "-" : $i, i < NF ? " " : "\n" }'
	return "${PIPESTATUS[0]}"
}

# The same, with whole milliseconds for the nanoseconds of the made-up traces.
rows_ms() {
	local text
	text=$(rows "$@") || return
	sed -E 's/\b([0-9]{3,})000000\b/\1/g' <<<"$text"
}

# changes COUNT CPUS VALUES: a cpu_frequency event a millisecond, on each CPU in turn.
changes() {
	awk -v count="$1" -v cpus="$2" -v values="$3" 'BEGIN {
		for (i = 0; i < count; i++)
			printf "sh-1 [000] %d.%03d: cpu_frequency: state=%d cpu_id=%d\n", i / 1000, i % 1000,
				100000 + i * 7919 % values, i % cpus
	}'
}
