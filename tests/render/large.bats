# The formats for people on much input: every row, bounded memory, small charts.

load ../common

# changes COUNT CPUS: each CPU swings between two frequencies, but for one peak in the middle.
changes() {
	awk -v count="$1" -v cpus="$2" 'BEGIN {
		for (i = 0; i < count; i++)
			printf "sh-1 [000] %d.%03d: cpu_frequency: state=%d cpu_id=%d\n", i / 1000, i % 1000,
				i == count / 2 ? 9000000 : int(i / cpus) % 2 ? 1000000 : 500000 + i % 7, i % cpus
	}'
}

# within MEGABYTES COMMAND...: runs it into the file `out`, and asserts its peak memory.
within() {
	command time -f %M -o peak "${@:2}" >out
	assert [ "$(<peak)" -lt $(($1 * 1024)) ]
}

@test "every row is written in order, whatever the threads" {
	changes 60000 4 >trace.txt
	awk '{ print substr($3, 1, length($3) - 1) }' trace.txt >expected
	for format in table markdown html; do
		tc-parse -f $format -j 1 trace.txt >one
		tc-parse -f $format -j 4 trace.txt | cmp - one
		grep cpu_frequency one | sed -E 's/^[^0-9]*([0-9.]+).*/\1/' | cmp - expected
	done
}

@test "a table of a million rows takes under 64 MB" {
	need_plain_build
	changes 1000000 4 >trace.txt
	for format in table markdown html; do
		within 64 tc-parse -f $format trace.txt
		assert_equal "$(grep -c cpu_frequency out)" 1000000
	done
}

@test "a chart of a million samples is under 1 MB and keeps its peak, for 1 CPU or 128" {
	need_plain_build
	for cpus in 1 128; do
		changes 1000000 $cpus >trace.txt
		for format in svg html; do
			within 64 tc-freqhist -r series -f $format trace.txt
			assert [ "$(wc -c <out)" -lt 1000000 ]
			xmllint --noout out
			assert grep -q ">cpu$((cpus - 1))<" out
			# Only the peak of 9 GHz can take the axis that far.
			assert grep -qE '>(10|10,?000)</text>' out
		done
	done
}

@test "a page that leaves rows out says how many" {
	changes 60000 4 | tc-freqhist -r series -o page.html
	shown=$(xmllint --xpath 'count(//tbody/tr)' page.html)
	assert grep -q "and $((60000 - shown)) more rows" page.html
}

@test "svg is refused for a report without a chart" {
	changes 2 1 >trace.txt
	trouble chart tc-parse -o events.svg trace.txt
	assert [ ! -e events.svg ]
}
