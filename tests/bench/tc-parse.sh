# shellcheck shell=bash
# Read by ./run, in a folder for its inputs.

FIXTURES=$ROOT/tests/fixtures/ftrace

# grown FILE: its lines, but for the header, again and again up to 100 MB.
grown() {
	zstd -qdcf "$1" | awk '!/^(#|cpus=|version)/ { lines[++count] = $0; size += length($0) + 1 }
		END { for (; size * copy++ < 1e8;) for (i = 1; i <= count; i++) print lines[i] }'
}

converted() {
	trace-cmd convert -i trace.dat -o converted.dat "$@" >/dev/null 2>&1
	cat converted.dat && rm converted.dat
}

systrace_page() {
	printf '%s\n' '<!DOCTYPE html>' '<script class="trace-data">' '# tracer: nop'
	cat "$1"
	echo '</script>'
}

chrome_json() {
	printf '{"traceEvents":[],"systemTraceEvents":"# tracer: nop\\n'
	sed 's/[\\"]/\\&/g; s/\t/\\t/g; s/$/\\n/' "$1" | tr -d '\000-\037'
	echo '"}'
}

counts_by_awk() {
	awk 'match($0, /[0-9]\.[0-9]+: [a-z_0-9]+:/) {
		split(substr($0, RSTART, RLENGTH - 1), words, " ")
		count[words[2]]++
	} END { for (name in count) print name "\t" count[name] }' "$1" | sort
}

counts_of_records() {
	tc-parse -f tsv --no-header -c event "$1" |
		awk '{ count[$1]++ } END { for (name in count) print name "\t" count[name] }' | sort
}

if [ -n "${CORPUS:-}" ]; then
	input trace.dat zstd -qdc "$CORPUS/kernel/bench.dat.zst"
	dialects=("tracefs:$CORPUS/kernel/v7-plain.tgid.txt.zst" "function:$CORPUS/kernel/function.txt.zst"
		"graph:$CORPUS/kernel/graph.txt.zst" "stacks:$CORPUS/kernel/stack.txt.zst"
		"perf:$CORPUS/ftrace/traceshark-perf-stack.txt" "atrace:$CORPUS/ftrace/catapult-atrace.txt"
		"thermal:$CORPUS/ftrace/trappy-thermal-exynos.txt.zst" "block:$CORPUS/ftrace/perfview-block.txt"
		"suspend:$CORPUS/ftrace/pmgraph-suspend.txt"
		"syscalls:$CORPUS/ftrace/tracecompass-syscalls.txt")
else
	input trace.dat "$HERE/repeat-dat" "$FIXTURES/kernel.dat" 10000 1
	dialects=("tracefs:$FIXTURES/kernel.txt" "function:$FIXTURES/cases/calls.txt"
		"graph:$FIXTURES/cases/graph.txt" "perf:$FIXTURES/cases/perf.txt")
fi
input trace.txt trace-cmd report -t -N trace.dat
input plugins.txt trace-cmd report trace.dat
input raw.txt trace-cmd report -R trace.dat
input latency.txt trace-cmd report -l trace.dat
input v7.dat converted --file-version 7 --compression zstd
input trace.dat.zst zstd -qc trace.dat
input trace.txt.zst zstd -qc trace.txt
input trace.txt.gz gzip -1c trace.txt
input trace.txt.xz xz -0 -T0 -c trace.txt
input trace.ndjson tc-parse trace.txt
input tiny.txt head -n 10 trace.txt
input tenfold.dat "$HERE/repeat-dat" trace.dat 10 10000
input tenfold.txt cat trace.txt{,,,,,,,,,}
for dialect in "${dialects[@]}"; do
	input "${dialect%%:*}.txt" grown "${dialect#*:}"
done
input page.html systrace_page tracefs.txt
input chrome.json chrome_json tracefs.txt
input utf-16.txt iconv -c -f utf-8 -t utf-16 tracefs.txt
input crlf.txt sed 's/$/\r/' tracefs.txt

expected=$(counts_by_awk trace.txt)
agree 'events in text' "$(counts_of_records trace.txt)" "$expected"
agree 'events in trace.dat' "$(counts_of_records trace.dat)" "$expected"
agree 'one event' "$(tc-parse -e sched_switch trace.txt | wc -l)" "$(grep -c ' sched_switch: ' trace.txt)"
expected=$(grep -acE '[0-9]\.[0-9]+: [a-z_0-9]+(:|\(| ->)' tracefs.txt)
for file in page.html chrome.json utf-16.txt crlf.txt; do
	agree "events in $file" "$(tc-parse $file | wc -l)" "$expected"
done
program='select(.pid == 137)'
agree '--jq' "$(tc-parse --jq "$program" trace.txt | wc -l)" "$(grep -cE -- '-137 +\[' trace.txt || true)"

row 'tc-parse, text' trace.txt 'tc-parse trace.txt' "mawk -f $PEERS/split.awk trace.txt" 10
row 'tc-parse -e sched_switch' trace.txt 'tc-parse -e sched_switch trace.txt' \
	'rg -F sched_switch: trace.txt' 0.5
row 'tc-parse, trace.dat' trace.dat 'tc-parse trace.dat' 'trace-cmd report trace.dat' 15
row 'tc-parse --jq' trace.txt "tc-parse --jq '$program' trace.txt" \
	"tc-parse trace.txt | jq -c '$program'" 4

row 'tc-parse, ten lines' tiny.txt 'tc-parse tiny.txt'
for file in tenfold.txt tenfold.dat plugins.txt raw.txt latency.txt "${dialects[@]/%:*/.txt}" \
	page.html chrome.json utf-16.txt crlf.txt trace.ndjson; do
	row "tc-parse $file" "$file" "tc-parse $file"
done
for file in trace.txt.zst trace.txt.gz trace.txt.xz trace.dat.zst; do
	row "tc-parse $file" "${file%.*}" "tc-parse $file"
done
row 'tc-parse, version 7 with zstd' trace.dat 'tc-parse v7.dat'
row 'tc-parse --printed trace.dat' trace.dat 'tc-parse --printed trace.dat'
for file in trace.txt trace.dat; do
	row "cat $file | tc-parse" $file "cat $file | tc-parse"
	for options in '-r counts' '-r info' '-f csv' '-f tsv -c ts,pid,next_comm' \
		'-f csv -e sched_switch' "-e 'sched_.*'" '--pid 137' '--relative' '-q --markers' '--text' \
		'--tag host=a' "--jq '.'" "--jq '{ts,pid}'" "--jq '.fields|length'"; do
		row "tc-parse $options $file" $file "tc-parse $options $file"
	done
done
