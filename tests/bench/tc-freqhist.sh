# shellcheck shell=bash
# Read by ./run, in a folder for its inputs.

made_up() {
	awk -v shape="$1" -v lines="$2" -v cpus="${3:-}" -f "$ROOT/tests/bench/power.awk"
}

# The real trace lasts under half a second, so copies a second apart stay in order.
repeated_lines() {
	zstd -qdc "$CORPUS/ftrace/lisa-sched-load.dat.zst" >one.dat
	trace-cmd report one.dat | awk '/ (cpu_idle|cpu_frequency|sched_switch): / {
		match($0, /[0-9]+\.[0-9]+: /)
		head[++count] = substr($0, 1, RSTART - 1)
		second[count] = int(substr($0, RSTART))
		tail[count] = substr($0, RSTART + length(second[count]))
	}
	END {
		for (copy = 0; copy < 2372; copy++)
			for (i = 1; i <= count; i++)
				print head[i] second[i] + copy tail[i]
	}'
}

# Microseconds in all and active, per CPU and frequency. The peer stops at each CPU's last event, so
# both are given one more for each CPU, all at the same time.
closed_trace() {
	cat "$1"
	for cpu in 0 1 2 3 4 5; do
		echo "end-1 [000] 9000.000000: cpu_idle: state=0 cpu_id=$cpu"
	done
}

peer_answer() {
	closed_trace "$1" | mawk -v OFMT=%.6f -f "$PEERS/residency.awk" |
		awk 'NF == 4 { printf "cpu%s %s %.2f %.2f\n", $1, $2, $3, $4 }' | sort
}

our_answer() {
	tc-freqhist -f tsv --no-header -c actor,freq_khz,time_ns,active_ns |
		awk 'NF == 4 { printf "%s %s %.2f %.2f\n", $1, $2, $3 / 1e9, $4 / 1e9 }' | sort
}

if [ -n "${CORPUS:-}" ]; then
	input trace.txt repeated_lines
	input kernel.dat zstd -qdc "$CORPUS/kernel/bench.dat.zst"
else
	input trace.txt made_up mixed 2100000
fi
input tenth.txt head -n 210000 trace.txt
input tenths/ split -n l/10 ../trace.txt
input trace.ndjson tc-parse trace.txt
input tagged.ndjson tc-parse --tag host=board-1 trace.txt
input trace.txt.zst zstd -qc trace.txt
input trace.txt.gz gzip -1c trace.txt
input 128-cpus.txt made_up mixed 1000000 128
input 4096-cpus.txt made_up mixed 1000000 4096
for shape in frequency thermal markers gaps; do
	input $shape.txt made_up $shape 1000000
done
input pstate.txt made_up pstate 1000000 128
input clocks.txt made_up clocks 100000

expected=$(peer_answer trace.txt)
agree 'residency from text' "$(closed_trace trace.txt | our_answer)" "$expected"
agree 'residency through tc-parse' "$(closed_trace trace.txt | tc-parse | our_answer)" "$expected"
agree 'temperature samples' "$(tc-freqhist -r temp thermal.txt | wc -l)" \
	"$(grep -c thermal_temperature thermal.txt)"

peer="mawk -f $PEERS/residency.awk trace.txt"
row 'tc-freqhist, trace text' trace.txt 'tc-freqhist trace.txt' "$peer" 8
row 'tc-parse | tc-freqhist' trace.txt 'tc-parse trace.txt | tc-freqhist' "$peer" 2

row 'tc-freqhist, a tenth of the text' tenth.txt 'tc-freqhist tenth.txt'
row 'tc-freqhist, text from a pipe' trace.txt 'cat trace.txt | tc-freqhist'
row 'tc-freqhist --per-file, ten tenths' trace.txt 'tc-freqhist --per-file tenths/*'
row 'tc-freqhist, zstd' trace.txt 'tc-freqhist trace.txt.zst'
row 'tc-freqhist, gzip' trace.txt 'tc-freqhist trace.txt.gz'
row 'tc-freqhist, NDJSON' trace.ndjson 'tc-freqhist trace.ndjson'
row 'tc-freqhist, NDJSON with a tag' tagged.ndjson 'tc-freqhist tagged.ndjson'
[ ! -e kernel.dat ] || row 'tc-freqhist -r idle, trace.dat' kernel.dat 'tc-freqhist -r idle kernel.dat'
for options in '-r idle' '-r summary' '-r series' '--activity sched_switch' '-f html' \
	'--group a=0,3-5 --group b=1-2'; do
	row "tc-freqhist $options" trace.txt "tc-freqhist $options trace.txt"
done
row 'tc-freqhist, 128 CPUs' 128-cpus.txt 'tc-freqhist 128-cpus.txt'
row 'tc-freqhist -f svg, 128 CPUs' 128-cpus.txt 'tc-freqhist -f svg 128-cpus.txt'
row 'tc-freqhist, 4096 CPUs in one group' 4096-cpus.txt \
	'tc-freqhist --group all=0-4095 --per-cpu 4096-cpus.txt'
row 'tc-freqhist --markers, half markers' markers.txt 'tc-freqhist --markers markers.txt'
row 'tc-freqhist, a gap in ten lines' gaps.txt 'tc-freqhist gaps.txt'
row 'tc-freqhist, 128 x 30,000 frequencies' pstate.txt 'tc-freqhist pstate.txt'
row 'tc-freqhist --bins, the same' pstate.txt 'tc-freqhist --bins 20 pstate.txt'
row 'tc-freqhist --clock, 100,000 names' clocks.txt 'tc-freqhist --clock . clocks.txt'
row 'tc-freqhist, all changes' frequency.txt 'tc-freqhist frequency.txt'
for options in '-f ndjson' '-f csv' '-f tsv' '-f table' '-f markdown' '-f html' '-f svg' \
	'-c ts,freq_khz' "--jq 'select(.freq_khz>2e6)'"; do
	row "tc-freqhist -r series, all changes, ${options%% \'*}" frequency.txt \
		"tc-freqhist -r series $options frequency.txt"
done
for options in '-r freq' '-r load' '-r temp' '-r temp --bins 30' '-r cooling' \
	'-r load -f svg'; do
	row "tc-freqhist $options, thermal" thermal.txt "tc-freqhist $options thermal.txt"
done
