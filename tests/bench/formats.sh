# shellcheck shell=bash
# Read by ./run, in a folder for its inputs. The formats for people, on records of several shapes.

# A million markers. Their text is plain, in wide characters, or full of markup and controls.
markers() {
	awk -v text="$1" 'BEGIN {
		for (i = 0; i < 1000000; i++)
			printf "worker-%d [%03d] %d.%06d: tracing_mark_write: %s %d\n", 100 + i % 97, i % 8,
				50 + i / 5000, i % 5000 * 200, text, i
	}'
}

# A million events of 200,000 kinds.
kinds() {
	awk 'BEGIN {
		for (i = 0; i < 1000000; i++)
			printf "sh-1 [000] 1.%06d: probe_%d: arg=%d\n", i, i * 7919 % 200000, i
	}'
}

changes() {
	awk -v shape=frequency -v lines=1000000 -v cpus="$1" -f "$ROOT/tests/bench/power.awk"
}

input events.txt awk -v shape=mixed -v lines=1000000 -f "$ROOT/tests/bench/power.awk"
input plain.txt markers 'the frame was drawn and handed to the compositor in good time, number'
input wide.txt markers '帧已绘制并及时交给合成器 フレームを描画しました номер кадра'
input markup.txt markers '<a href=x>*b* & [c]|_d_</a>\t<a href=y>*e* & [f]|_g_</a>\a'
input kinds.txt kinds
input 4-cpus.txt changes 4
input 128-cpus.txt changes 128

for format in table markdown html; do
	agree "rows of $format" "$(tc-parse -f $format plain.txt | grep -c compositor)" 1000000
done

for shape in events plain wide markup; do
	for format in ndjson table markdown html; do
		row "-f $format, $shape" $shape.txt "tc-parse -f $format $shape.txt"
	done
	row "-f table in 80 columns, $shape" $shape.txt "COLUMNS=80 tc-parse -f table $shape.txt"
done
for format in ndjson table html svg; do
	row "-f $format, 200,000 names" kinds.txt "tc-parse -r counts -f $format kinds.txt"
	for cpus in 4 128; do
		row "-f $format, a million steps, $cpus CPUs" $cpus-cpus.txt \
			"tc-freqhist -r series -f $format $cpus-cpus.txt"
	done
done
